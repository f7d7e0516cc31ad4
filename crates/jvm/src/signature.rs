//! A method as a harness must know it in order to call it.

use std::rc::Rc;

use crate::class_path::ClassPath;
use crate::classes::{Class, Classes, MethodOf, flags};
use crate::descriptor::{self, PRIMITIVES, STRING};
use crate::{Built, Error, entry};

const MOST_LISTED_METHODS: usize = 12;

#[derive(Clone)]
pub struct Signature {
    /// As source code names it, such as `org.x.Outer.Inner`.
    pub class: String,
    pub name: String,
    /// The package that a caller must be in, unless any will do.
    pub package: Option<String>,
    pub is_private: bool,
    pub receiver: Receiver,
    pub parameters: Vec<(String, Type)>,
    pub result: Option<Type>,
    /// Each class that it declares, and whether that is an unchecked one.
    pub throws: Vec<(String, bool)>,
    /// What `link` knows it by.
    pub symbol: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    None,
    /// The class has a constructor without parameters.
    Constructible,
    Other,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Primitive(Primitive),
    Boxed(Primitive),
    /// A `String` is one of this class.
    Text(String),
    Array(Box<Type>),
    Enum(String),
    Other(String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Primitive {
    /// Its descriptor.
    pub letter: &'static str,
    pub name: &'static str,
    pub bytes: u32,
}

impl Type {
    /// As source code names it.
    pub fn name(&self) -> String {
        match self {
            Self::Primitive(primitive) => primitive.name.into(),
            Self::Boxed(primitive) => {
                short(&descriptor::source_name(descriptor::box_of(primitive.letter).unwrap_or_default()))
                    .into()
            }
            Self::Array(element) => format!("{}[]", element.name()),
            Self::Text(name) | Self::Enum(name) | Self::Other(name) => name.clone(),
        }
    }
}

impl Signature {
    /// `wanted` is `Class.method`, with the types of the parameters in brackets where the name alone is not enough.
    pub fn find(built: &Built, wanted: &str) -> Result<Self, Error> {
        let mut classes = Classes::new(ClassPath::new(built)?);
        let (path, types) = wanted
            .split_once('(')
            .map_or((wanted, None), |(path, types)| (path, Some(types.trim_end_matches(')'))));
        let (owners, name) = match path.rsplit_once('.') {
            Some((class, name)) => {
                (vec![entry::class_named(&entry::with_package(built, class), &mut classes)?], name)
            }
            None => (built.own_classes.iter().filter_map(|class| classes.get(class).ok()).collect(), path),
        };
        let of_class = |class: &Rc<Class>| {
            (0..class.methods.len()).map(|index| MethodOf(class.clone(), index)).collect::<Vec<_>>()
        };
        let mut all: Vec<_> = owners.iter().flat_map(of_class).collect();
        all.retain(|method| !method.has(flags::SYNTHETIC | flags::ABSTRACT) && !method.name.starts_with('<'));
        let named: Vec<_> = all
            .iter()
            .filter(|method| *method.name == *name)
            .map(|method| Self::of(method, &mut classes))
            .collect();
        classes.error.take().map_or(Ok(()), Err)?;
        let plain = |types: &str| {
            types
                .split(',')
                .map(|one| short(one.trim().replace("...", "[]").as_str()).to_owned())
                .collect::<Vec<_>>()
        };
        let fitting: Vec<_> = named
            .iter()
            .filter(|one| types.is_none_or(|types| plain(types) == plain(&one.types())))
            .collect();
        match fitting[..] {
            [only] => Ok(only.clone()),
            _ if named.is_empty() => {
                let mut names: Vec<_> = all.iter().map(|method| method.name.to_string()).collect();
                names.dedup();
                names.truncate(MOST_LISTED_METHODS);
                let hint = if names.is_empty() {
                    "name it as CLASS.METHOD".into()
                } else {
                    format!("there are {}", names.join(", "))
                };
                Err(Error::NoMethod { wanted: wanted.into(), hint })
            }
            _ => Err(Error::SeveralMethods {
                wanted: wanted.into(),
                all: named.iter().map(|one| format!("'{}'", one.heading())).collect(),
            }),
        }
    }

    /// As `find` takes it.
    pub fn heading(&self) -> String {
        format!("{}.{}({})", self.class, self.name, self.types())
    }

    fn types(&self) -> String {
        self.parameters.iter().map(|(_, of)| of.name()).collect::<Vec<_>>().join(",")
    }

    fn of(method: &MethodOf, classes: &mut Classes) -> Self {
        let (class, (parameters, result), details) =
            (&method.0, descriptor::split(&method.descriptor), method.details());
        let constructor = class
            .method("<init>", "()V")
            .filter(|made| !made.has(flags::PRIVATE) && !class.has(flags::ABSTRACT));
        let receiver = match &constructor {
            _ if method.has(flags::STATIC) => Receiver::None,
            Some(_) => Receiver::Constructible,
            None => Receiver::Other,
        };
        let is_open = class.has(flags::PUBLIC)
            && method.has(flags::PUBLIC)
            && (receiver != Receiver::Constructible
                || constructor.is_some_and(|made| made.has(flags::PUBLIC)));
        let mut local = u16::from(receiver != Receiver::None);
        let mut parameter = |(index, of): (usize, &&str)| {
            let name = details
                .variables
                .iter()
                .find(|variable| variable.0 == local)
                .map(|variable| variable.1.clone());
            local += descriptor::Kind::of(of).words();
            (name.unwrap_or_else(|| format!("arg{index}")), type_of(of, classes))
        };
        let parameters = parameters.iter().enumerate().map(&mut parameter).collect();
        let unchecked = ["java/lang/RuntimeException", "java/lang/Error"].map(|name| classes.get(name).ok());
        let thrown = details.throws.iter().filter_map(|name| classes.get(name).ok());
        Self {
            class: canonical(class),
            name: method.name.to_string(),
            package: (!is_open).then(|| descriptor::source_name(descriptor::package(&class.name))),
            is_private: method.has(flags::PRIVATE)
                || class.nesting.as_ref().is_some_and(|nesting| nesting.flags & flags::PRIVATE != 0),
            receiver,
            parameters,
            throws: thrown
                .map(|class| (canonical(&class), unchecked.iter().flatten().any(|wider| class.is_a(wider))))
                .collect(),
            result: (result != "V").then(|| type_of(result, classes)),
            symbol: format!("{}.{}{}", class.name, method.name, method.descriptor),
        }
    }
}

fn type_of(descriptor: &str, classes: &mut Classes) -> Type {
    let name = descriptor::class_name(descriptor);
    if let Some(&(letter, own, bytes, boxed)) =
        PRIMITIVES[..8].iter().find(|primitive| primitive.0 == descriptor || primitive.3 == name)
    {
        let primitive = Primitive { letter, name: own, bytes };
        return if boxed == name { Type::Boxed(primitive) } else { Type::Primitive(primitive) };
    }
    match (descriptor.strip_prefix('['), classes.get(name)) {
        (Some(element), _) => Type::Array(type_of(element, classes).into()),
        _ if [STRING, "java/lang/CharSequence"].contains(&name) => {
            Type::Text(short(&descriptor::source_name(name)).into())
        }
        (_, Ok(class)) if class.has(flags::ENUM) => Type::Enum(canonical(&class)),
        (_, class) => {
            Type::Other(class.map_or_else(|_| descriptor::source_name(name), |class| canonical(&class)))
        }
    }
}

fn canonical(class: &Class) -> String {
    let name = descriptor::source_name(&class.name);
    if class.nesting.is_some() { name.replace('$', ".") } else { name }
}

fn short(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
