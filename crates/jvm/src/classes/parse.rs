//! Reads class files. Most classes are only named, so their bytecode is read when a method is needed.

use std::cell::OnceCell;
use std::rc::Rc;

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::{ClassFile, ParseOptions};

use super::{Definition, Field, Method, Nesting, models};
use crate::Error;
use crate::bytecode::{self, Code, Name};
use crate::class_path::{Found, Owner};

const MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];
/// A file's major version is this much above that of its Java.
const VERSION_OFFSET: u16 = 44;

type Parsed<'a> = Result<ClassFile<'a>, String>;

self_cell::self_cell!(
    struct WithCode {
        owner: Rc<[u8]>,
        #[not_covariant]
        dependent: Parsed,
    }
);

pub struct ClassBytes {
    bytes: Rc<[u8]>,
    place: String,
    rename: fn(&str) -> Name,
    with_code: OnceCell<WithCode>,
}

pub fn name_in(bytes: &[u8], place: &str, jdk: u16) -> Result<String, Error> {
    Ok(outline(bytes, place, jdk)?.this_class.to_string())
}

fn outline<'a>(bytes: &'a [u8], place: &str, jdk: u16) -> Result<ClassFile<'a>, Error> {
    if let Some(&[_, _, high, low, ..]) = bytes.strip_prefix(&MAGIC)
        && let version = u16::from_be_bytes([high, low]).saturating_sub(VERSION_OFFSET)
        && version > jdk
    {
        return Err(Error::TooNew { place: place.into(), version, jdk });
    }
    cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false))
        .map_err(|error| Error::damaged(place, error))
}

pub fn parse(Found { bytes, owner, place }: Found, name: &str, jdk: u16) -> Result<Definition, Error> {
    let is_model = owner == Owner::Everypath;
    let rename: fn(&str) -> Name = if is_model { models::with_real_names } else { |name| name.into() };
    let file = Rc::new(ClassBytes { bytes: bytes.into(), place, rename, with_code: OnceCell::new() });
    let class = outline(&file.bytes, &file.place, jdk)?;
    if *rename(&class.this_class) != *name {
        return Err(Error::damaged(&file.place, format!("it holds the class {}", class.this_class)));
    }
    let fields = class.fields.iter().map(|field| Field {
        name: (*field.name).into(),
        descriptor: rename(&field.descriptor.to_string()),
        flags: field.access_flags.bits(),
        constant: find(&field.attributes, |data| match data {
            AttributeData::ConstantValue(constant) => Some(bytecode::literal(constant)),
            _ => None,
        }),
        offset: 0,
    });
    let methods = class.methods.iter().enumerate().map(|(index, method)| Method {
        name: (*method.name).into(),
        descriptor: rename(&method.descriptor.to_string()),
        flags: method.access_flags.bits(),
        is_model,
        source: Some((file.clone(), index)),
        code: OnceCell::new(),
    });
    let nested = find(&class.attributes, |data| match data {
        AttributeData::InnerClasses(all) => {
            all.iter().find(|inner| inner.inner_class_info == *class.this_class)
        }
        _ => None,
    });
    Ok(Definition {
        name: name.into(),
        is_users: owner == Owner::User,
        flags: class.access_flags.bits(),
        superclass: class.super_class.as_deref().map(rename),
        interfaces: class.interfaces.iter().map(|name| rename(name)).collect(),
        fields: fields.collect(),
        methods: methods.collect(),
        source_file: find(&class.attributes, |data| match data {
            AttributeData::SourceFile(name) => Some(name.to_string()),
            _ => None,
        }),
        file: Some(file.clone()),
        nesting: nested.map(|inner| Nesting {
            outer: inner.outer_class_info.as_deref().map(rename),
            simple_name: inner.inner_name.as_deref().unwrap_or_default().into(),
            flags: inner.access_flags.bits(),
        }),
    })
}

/// What only a harness needs to know of a method.
#[derive(Default)]
pub struct Details {
    /// The variables that it starts with, by their numbers.
    pub variables: Vec<(u16, String)>,
    pub throws: Vec<String>,
}

impl Method {
    pub fn details(&self) -> Details {
        let mut details = Details::default();
        let Some((file, index)) = &self.source else { return details };
        let Ok(class) = outline(&file.bytes, &file.place, u16::MAX) else { return details };
        for attribute in &class.methods[*index].attributes {
            match &attribute.data {
                AttributeData::Exceptions(classes) => {
                    details.throws.extend(classes.iter().map(|name| name.to_string()))
                }
                AttributeData::Code(code) => {
                    let table = find(&code.attributes, |data| match data {
                        AttributeData::LocalVariableTable(table) => Some(table),
                        _ => None,
                    });
                    let first = table.into_iter().flatten().filter(|variable| variable.start_pc == 0);
                    details
                        .variables
                        .extend(first.map(|variable| (variable.index, variable.name.to_string())));
                }
                _ => {}
            }
        }
        details
    }
}

impl ClassBytes {
    pub(super) fn outline(&self) -> Option<ClassFile<'_>> {
        outline(&self.bytes, &self.place, u16::MAX).ok()
    }

    /// `None` for a native or an abstract method.
    pub(super) fn code(&self, method: usize) -> Result<Option<Code>, Error> {
        let parse = || {
            WithCode::new(self.bytes.clone(), |bytes| {
                cafebabe::parse_class(bytes).map_err(|error| error.to_string())
            })
        };
        self.with_code.get_or_init(parse).with_dependent(|_, class| {
            let class = class.as_ref().map_err(|reason| Error::damaged(&self.place, reason))?;
            Ok(find(&class.methods[method].attributes, |data| match data {
                AttributeData::Code(code) => Some(bytecode::decode(class, code, self.rename)),
                _ => None,
            }))
        })
    }
}

pub(super) fn find<'a, 'b, T>(
    attributes: &'a [AttributeInfo<'b>],
    pick: impl Fn(&'a AttributeData<'b>) -> Option<T>,
) -> Option<T> {
    attributes.iter().find_map(|attribute| pick(&attribute.data))
}
