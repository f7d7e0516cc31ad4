//! Which objects a call gets, and which it leaves behind.

use everypath_ir::{Shape, Type, TypeId};
use everypath_llvm::{Declared, Signature};

use crate::layout::{self, MOST_BYTES, Pointers};
use crate::{Error, Subject};

/// A parameter's name, and the number of elements that it points to.
pub type Size = (String, u64);

#[derive(Clone)]
pub struct Plan {
    pub function: String,
    /// The result comes first, and then the parameters in order.
    pub objects: Vec<Object>,
    /// What the choice of inputs takes for granted, a sentence each.
    pub assumes: Vec<String>,
}

#[derive(Clone)]
pub struct Object {
    pub name: String,
    pub role: Role,
    /// Of a buffer, the type of its elements.
    pub type_id: TypeId,
    pub bytes: u64,
    /// How C spells that type.
    pub spelling: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Result,
    Value,
    /// A parameter that `shape` builds, anew for each call.
    Built,
    /// The result of a call with such parameters, which is compared by all that it leads to.
    Root,
    /// What a parameter points to, with its number of elements.
    Buffer(u64),
    Global,
    /// A global that starts with its initial value.
    InitialisedGlobal,
}

impl Plan {
    pub fn new(subject: &Subject, sizes: &[Size]) -> Result<Self, Error> {
        let mut plan = Self::shared(subject, subject.signature(), &[subject], sizes)?;
        plan.assumes.extend(subject.assumes.iter().cloned());
        let state =
            subject.interface.state.iter().filter(|variable| variable.is_reached && !variable.is_constant());
        plan.assumes.extend(state.map(|variable| {
            format!(
                "`{}` starts with its initial value, and what is written to it is left out",
                variable.name
            )
        }));
        Ok(plan)
    }

    /// A size may use the name that any of the subjects gives its parameter.
    pub(crate) fn shared(
        subject: &Subject,
        signature: &Signature,
        all: &[&Subject],
        sizes: &[Size],
    ) -> Result<Self, Error> {
        let mut by_position = vec![None; signature.parameters.len()];
        for (name, count) in sizes {
            let position = all.iter().find_map(|subject| {
                let is_it = |one: &Declared| one.name == *name && is_pointer(subject, one);
                subject.signature().parameters.iter().position(is_it)
            });
            let slot = position.and_then(|position| by_position.get_mut(position));
            let slot = slot.ok_or_else(|| Error::UnusedSize {
                name: name.clone(),
                prototype: signature.prototype.clone(),
            })?;
            if slot.replace(*count).is_some_and(|earlier| earlier != *count) {
                return Err(Error::ConflictingSizes(name.clone()));
            }
        }
        Self::with_sizes(subject, signature, &by_position)
    }

    /// For parameters that `shape` builds.
    pub(crate) fn built(subject: &Subject, signature: &Signature, result: Role) -> Self {
        let result = signature.result.iter().map(|declared| Object::plain(subject, declared, result));
        let parameters =
            signature.parameters.iter().map(|declared| Object::plain(subject, declared, Role::Built));
        Self {
            function: signature.name.clone(),
            objects: result.chain(parameters).collect(),
            assumes: Vec::new(),
        }
    }

    fn with_sizes(subject: &Subject, signature: &Signature, sizes: &[Option<u64>]) -> Result<Self, Error> {
        if signature.is_variadic {
            return Err(Error::Variadic(signature.name.clone()));
        }
        let mut plan = Self { function: signature.name.clone(), objects: Vec::new(), assumes: Vec::new() };
        if let Some(result) = &signature.result {
            plan.add(subject, Object::plain(subject, result, Role::Result))?;
        }
        for (parameter, &size) in signature.parameters.iter().zip(sizes) {
            let object = match subject.type_of(parameter.type_id).shape {
                Shape::Pointer { .. } => plan.buffer(subject, parameter, size)?,
                _ => Object::plain(subject, parameter, Role::Value),
            };
            plan.add(subject, object)?;
        }
        if plan.buffers().count() > 1 {
            plan.assumes.push("no two pointer parameters overlap".into());
        }
        if plan.buffers().next().is_some() {
            plan.assumes
                .push("nothing depends on where the buffers lie: they are aligned, and in one order".into());
        }
        Ok(plan)
    }

    fn buffer(
        &mut self,
        subject: &Subject,
        parameter: &Declared,
        size: Option<u64>,
    ) -> Result<Object, Error> {
        let name = parameter.name.clone();
        let (type_id, spelling) = match (&subject.type_of(parameter.type_id).shape, &parameter.pointee_type) {
            (Shape::Pointer { pointee: Some(pointee) }, Some(spelling)) => (*pointee, spelling.clone()),
            _ => (subject.byte_type(), "unsigned char".into()),
        };
        self.check(subject, &format!("{name}[0]"), type_id, Pointers::Refused)?;
        let element = subject.type_of(type_id);
        let unit =
            if element.size == 1 { "bytes".into() } else { format!("elements of {} bytes", element.size) };
        let count = match (size, &element.shape) {
            (Some(count), _) => count,
            (None, Shape::Structure { .. } | Shape::Union { .. }) => 1,
            (None, _) => return Err(Error::UnknownSize { name, unit }),
        };
        let plural = if count == 1 { "" } else { "s" };
        self.assumes.push(format!("`{name}` points to {count} element{plural} (--size {name}={count})"));
        Ok(Object {
            name,
            role: Role::Buffer(count),
            type_id,
            bytes: element.size.saturating_mul(count),
            spelling,
        })
    }

    fn add(&mut self, subject: &Subject, object: Object) -> Result<(), Error> {
        if object.bytes.max(subject.type_of(object.type_id).size) > MOST_BYTES {
            return Err(Error::TooLarge { name: object.name, most: MOST_BYTES });
        }
        let pointers = if object.role == Role::Result { Pointers::Allowed } else { Pointers::Refused };
        self.check(subject, &object.name, object.type_id, pointers)?;
        self.objects.push(object);
        Ok(())
    }

    fn check(&self, subject: &Subject, name: &str, of: TypeId, pointers: Pointers) -> Result<(), Error> {
        layout::obstacle(subject.types(), of, pointers).map_or(Ok(()), |(path, problem)| {
            Err(Error::Unbuildable {
                place: format!("{name}{path}"),
                problem,
                function: self.function.clone(),
            })
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Object> {
        self.objects
            .iter()
            .filter(|object| !matches!(object.role, Role::Result | Role::Root | Role::InitialisedGlobal))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| !matches!(object.role, Role::Value | Role::Built | Role::Root))
    }

    /// Each buffer, with the number that stands for its start where a result holds a pointer. Zero is null.
    pub fn buffers(&self) -> impl Iterator<Item = (&Object, u64)> {
        let buffers = self.objects.iter().filter(|object| matches!(object.role, Role::Buffer(_)));
        buffers.scan(1, |next, buffer| Some((buffer, std::mem::replace(next, *next + buffer.bytes + 1))))
    }

    /// C for the pointer that such a number stands for.
    pub fn pointer_text(&self, place: u128) -> Option<String> {
        let (buffer, start) = self.buffers().take_while(|&(_, start)| u128::from(start) <= place).last()?;
        let (name, offset) = (&buffer.name, place as u64 - start);
        let stride = if let Role::Buffer(count @ 1..) = buffer.role { buffer.bytes / count } else { 1 };
        Some(match offset % stride {
            0 => format!("{name} + {}", offset / stride),
            _ => format!("(char *){name} + {offset}"),
        })
    }
}

impl Object {
    pub(crate) fn plain(subject: &Subject, declared: &Declared, role: Role) -> Self {
        let Type { size, shape, .. } = subject.type_of(declared.type_id);
        let spelling = match role {
            Role::Global | Role::InitialisedGlobal => format!("__typeof__({})", declared.name),
            _ if matches!(shape, Shape::Pointer { .. }) => "void *".into(),
            _ => declared.own_type.clone(),
        };
        Self { name: declared.name.clone(), role, type_id: declared.type_id, bytes: *size, spelling }
    }

    /// Its number of elements, which is one unless it is a buffer.
    pub fn count(&self) -> u64 {
        if let Role::Buffer(count) = self.role { count } else { 1 }
    }
}

/// Reads `PARAM=N`.
pub fn parse_size(text: &str) -> Result<Size, &'static str> {
    let parts = text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    parts.ok_or("expected a parameter and a number of elements, such as data=16")
}

pub(crate) fn is_pointer(subject: &Subject, declared: &Declared) -> bool {
    matches!(subject.type_of(declared.type_id).shape, Shape::Pointer { .. })
}
