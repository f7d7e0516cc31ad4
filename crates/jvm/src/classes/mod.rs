//! The classes of a program, loaded as they are named.

mod barriers;
mod declared;
mod members;
mod models;
mod parse;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::declared::DeclaredMember;
pub use self::members::{FieldOf, MethodOf};
use self::parse::ClassBytes;
pub use self::parse::name_in;
use crate::Error;
use crate::bytecode::{Code, Literal, Name};
use crate::class_path::{ClassPath, Owner};
use crate::descriptor::{self, OBJECT, PRIMITIVES};

/// An object begins with the number of its class. In an array, its length follows.
pub const HEADER_BYTES: u32 = 8;
pub const LENGTH_OFFSET: u32 = 4;

const DEEPEST_HIERARCHY: usize = 200;

/// The JVM's flags of classes and members.
pub mod flags {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ENUM: u16 = 0x4000;
}

/// Names what cannot be run, as the reason for a cut.
#[derive(Clone)]
pub struct Unsupported(pub String);

pub struct Classes {
    pub path: ClassPath,
    /// By number. The primitive types come first.
    pub all: Vec<Rc<Class>>,
    by_name: FxHashMap<Name, Result<Rc<Class>, Unsupported>>,
    depth: usize,
    /// The first class that was found and could not be read.
    pub error: Option<Error>,
}

pub struct Class {
    pub number: u32,
    pub definition: Definition,
    pub superclass: Option<Rc<Class>>,
    pub interfaces: Vec<Rc<Class>>,
    /// The numbers of all that it can be assigned to, with its own, in order.
    pub supertypes: Vec<u32>,
    pub component: Option<Rc<Class>>,
    /// Of an instance, with its header.
    pub bytes: u32,
}

/// What a class says of itself.
#[derive(Default)]
pub struct Definition {
    pub name: Name,
    pub is_users: bool,
    pub flags: u16,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub source_file: Option<String>,
    pub nesting: Option<Nesting>,
    /// `None` for a class that everypath has made up.
    pub file: Option<Rc<ClassBytes>>,
}

pub struct Nesting {
    /// `None` for a local or an anonymous class.
    pub outer: Option<Name>,
    pub simple_name: String,
    pub flags: u16,
}

pub struct Field {
    pub name: Name,
    pub descriptor: Name,
    pub flags: u16,
    pub constant: Option<Literal>,
    /// In an instance.
    pub offset: u32,
}

#[derive(Clone)]
pub struct Method {
    pub name: Name,
    pub descriptor: Name,
    pub flags: u16,
    pub is_model: bool,
    /// The file that has it, and its place among the methods there.
    source: Option<(Rc<ClassBytes>, usize)>,
    code: OnceCell<Result<Rc<Code>, Unsupported>>,
}

impl std::ops::Deref for Class {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl Class {
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn is_a(&self, other: &Self) -> bool {
        self.supertypes.binary_search(&other.number).is_ok()
    }
}

impl Method {
    pub fn made(name: &str, descriptor: &str, flags: u16, code: Code) -> Self {
        let code = OnceCell::from(Ok(Rc::new(code)));
        Self { name: name.into(), descriptor: descriptor.into(), flags, is_model: false, source: None, code }
    }

    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

impl Classes {
    pub fn new(path: ClassPath) -> Self {
        let mut classes =
            Self { path, all: Vec::new(), by_name: FxHashMap::default(), depth: 0, error: None };
        for (_, name, ..) in PRIMITIVES {
            let flags = flags::PUBLIC | flags::FINAL | flags::ABSTRACT;
            classes.define(Definition { name: name.into(), flags, ..Definition::default() }).ok();
        }
        classes
    }

    pub fn get(&mut self, name: &str) -> Result<Rc<Class>, Unsupported> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let endless = Err(Unsupported(format!(
            "the class {}, whose superclasses have no end",
            descriptor::source_name(name)
        )));
        if self.depth > DEEPEST_HIERARCHY {
            return endless;
        }
        self.by_name.insert(name.into(), endless);
        self.depth += 1;
        let class = match name.strip_prefix('[') {
            Some(component) => self.define_array(name, descriptor::class_name(component)),
            None => self.load(name),
        };
        self.depth -= 1;
        self.by_name.insert(name.into(), class.clone());
        class
    }

    pub fn loaded(&self, name: &str) -> Option<&Rc<Class>> {
        self.by_name.get(name)?.as_ref().ok()
    }

    pub fn array_of(&mut self, component: &Class) -> Result<Rc<Class>, Unsupported> {
        self.get(&format!("[{}", descriptor::of_class(&component.name)))
    }

    fn load(&mut self, name: &str) -> Result<Rc<Class>, Unsupported> {
        match self.read(name) {
            Ok(Some(definition)) => self.define(definition),
            Ok(None) => Err(Unsupported(format!(
                "the class {}, which is neither in the JDK nor in {}",
                descriptor::source_name(name),
                self.path.notes.searched.join(", ")
            ))),
            Err(error) => Err(Unsupported(self.error.get_or_insert(error).to_string())),
        }
    }

    fn read(&mut self, name: &str) -> Result<Option<Definition>, Error> {
        let Some(found) = self.path.find(name)? else { return Ok(None) };
        let (owner, version) = (found.owner, self.path.notes.jdk_version);
        let mut definition = parse::parse(found, name, version)?;
        if owner == Owner::Jdk {
            barriers::apply(&mut definition);
        }
        let model = models::name_of_model(name);
        if let Some(found) = (owner != Owner::User).then(|| self.path.find_own(&model)).transpose()?.flatten()
        {
            models::apply(parse::parse(found, name, version)?, &mut definition);
        }
        Ok(Some(definition))
    }

    pub fn define(&mut self, definition: Definition) -> Result<Rc<Class>, Unsupported> {
        self.link(definition, None, Vec::new())
    }

    fn define_array(&mut self, name: &str, component: &str) -> Result<Rc<Class>, Unsupported> {
        let (component, mut supertypes) = (self.get(component)?, Vec::new());
        for &wider in component.supertypes.iter().filter(|&&number| number != component.number) {
            supertypes.push(self.array_of(&self.all[wider as usize].clone())?.number);
        }
        let definition = Definition {
            name: name.into(),
            flags: component.flags & flags::PUBLIC | flags::FINAL | flags::ABSTRACT,
            superclass: Some(OBJECT.into()),
            interfaces: vec!["java/lang/Cloneable".into(), "java/io/Serializable".into()],
            ..Definition::default()
        };
        self.link(definition, Some(component), supertypes)
    }

    fn link(
        &mut self,
        mut definition: Definition,
        component: Option<Rc<Class>>,
        mut supertypes: Vec<u32>,
    ) -> Result<Rc<Class>, Unsupported> {
        let superclass = definition.superclass.as_ref().map(|name| self.get(name)).transpose()?;
        let interfaces =
            definition.interfaces.iter().map(|name| self.get(name)).collect::<Result<Vec<_>, _>>()?;
        let number = self.all.len() as u32;
        supertypes.extend(
            superclass.iter().chain(&interfaces).flat_map(|parent| &parent.supertypes).chain([&number]),
        );
        supertypes.sort_unstable();
        supertypes.dedup();
        let mut bytes = superclass.as_ref().map_or(HEADER_BYTES, |superclass| superclass.bytes);
        for field in definition.fields.iter_mut().filter(|field| field.flags & flags::STATIC == 0) {
            let size = descriptor::bytes(&field.descriptor).max(1);
            field.offset = bytes.next_multiple_of(size);
            bytes = field.offset + size;
        }
        let class =
            Rc::new(Class { number, definition, superclass, interfaces, supertypes, component, bytes });
        self.all.push(class.clone());
        self.by_name.insert(class.name.clone(), Ok(class.clone()));
        Ok(class)
    }
}
