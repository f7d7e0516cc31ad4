//! Finds the field or the method that a name means, by the JVM's rules.

use std::rc::Rc;

use super::{Class, Classes, Field, Method, Unsupported, flags};
use crate::bytecode::{Code, Member};
use crate::descriptor;

/// A class, and the index of one of its own members.
#[derive(Clone)]
pub struct FieldOf(pub Rc<Class>, pub usize);

#[derive(Clone)]
pub struct MethodOf(pub Rc<Class>, pub usize);

impl std::ops::Deref for FieldOf {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.0.fields[self.1]
    }
}

impl std::ops::Deref for MethodOf {
    type Target = Method;

    fn deref(&self) -> &Method {
        &self.0.methods[self.1]
    }
}

impl MethodOf {
    pub fn full_name(&self) -> String {
        format!("{}.{}", descriptor::source_name(&self.0.name), self.name)
    }
}

impl Class {
    pub fn method(self: &Rc<Self>, name: &str, descriptor: &str) -> Option<MethodOf> {
        let index = self
            .methods
            .iter()
            .position(|method| *method.name == *name && *method.descriptor == *descriptor)?;
        Some(MethodOf(self.clone(), index))
    }

    pub fn field(self: &Rc<Self>, is_it: &impl Fn(&Field) -> bool) -> Option<FieldOf> {
        let own = self.fields.iter().position(is_it).map(|index| FieldOf(self.clone(), index));
        own.or_else(|| self.interfaces.iter().chain(&self.superclass).find_map(|parent| parent.field(is_it)))
    }

    fn with_superclasses(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |class| class.superclass.as_ref())
    }
}

impl Classes {
    pub fn field(&mut self, member: &Member) -> Result<FieldOf, Unsupported> {
        let found = self
            .get(&member.class)?
            .field(&|field| field.name == member.name && field.descriptor == member.descriptor);
        found.ok_or_else(|| Unsupported(format!("the field {member}, which its class does not have")))
    }

    pub fn method(&mut self, member: &Member) -> Result<MethodOf, Unsupported> {
        let (class, Member { name, descriptor, .. }) = (self.get(&member.class)?, member);
        let inherited = class.with_superclasses().find_map(|class| class.method(name, descriptor));
        inherited.or_else(|| self.of_interfaces(&class, name, descriptor)).ok_or_else(|| {
            // A handle takes any descriptor.
            let is_handle = class.name.starts_with("java/lang/invoke/");
            Unsupported(if is_handle {
                format!("{member} (reflection)")
            } else {
                format!("the method {member}, which its class does not have")
            })
        })
    }

    /// The method that runs when `named` is called on an instance of `class`.
    pub fn select(&self, class: &Rc<Class>, named: &MethodOf) -> MethodOf {
        let mut chain: Vec<_> = class
            .with_superclasses()
            .filter_map(|class| class.method(&named.name, &named.descriptor))
            .collect();
        chain.retain(|method| !method.has(flags::PRIVATE | flags::STATIC));
        if !named.has(flags::PUBLIC | flags::PROTECTED) {
            // Another package overrides it only once a subclass in its own has opened it.
            let is_near =
                |method: &MethodOf| descriptor::package(&method.0.name) == descriptor::package(&named.0.name);
            if !chain.iter().any(|method| is_near(method) && method.has(flags::PUBLIC | flags::PROTECTED)) {
                chain.retain(is_near);
            }
        }
        let inherited = chain.into_iter().next();
        inherited
            .or_else(|| self.of_interfaces(class, &named.name, &named.descriptor))
            .unwrap_or_else(|| named.clone())
    }

    /// One that no other interface of the class overrides, and if possible one with code.
    fn of_interfaces(&self, class: &Class, name: &str, descriptor: &str) -> Option<MethodOf> {
        let interfaces = class
            .supertypes
            .iter()
            .map(|&number| &self.all[number as usize])
            .filter(|class| class.has(flags::INTERFACE));
        let mut all: Vec<_> = interfaces.filter_map(|interface| interface.method(name, descriptor)).collect();
        all.retain(|method| !method.has(flags::PRIVATE | flags::STATIC));
        let is_overridden = |method: &MethodOf| {
            all.iter().any(|other| other.0.number != method.0.number && other.0.is_a(&method.0))
        };
        all.iter()
            .filter(|method| !is_overridden(method))
            .min_by_key(|method| method.has(flags::ABSTRACT))
            .cloned()
    }

    pub fn code(&mut self, method: &MethodOf) -> Result<Rc<Code>, Unsupported> {
        let decode = || match method.source.as_ref().map_or(Ok(None), |(file, index)| file.code(*index)) {
            Ok(Some(code)) => Ok(Rc::new(code)),
            Ok(None) => {
                let kind = if method.has(flags::NATIVE) { "native" } else { "abstract" };
                Err(Unsupported(format!("the {kind} method {}", method.full_name())))
            }
            Err(error) => Err(Unsupported(self.error.get_or_insert(error).to_string())),
        };
        method.code.get_or_init(decode).clone()
    }
}
