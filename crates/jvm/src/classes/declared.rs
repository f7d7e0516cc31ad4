//! What a class file declares, with no model laid over it. This is what reflection sees.

use cafebabe::attributes::AttributeData;

use super::parse::{ClassBytes, find};
use crate::bytecode::{self, Literal};

pub struct Declared {
    pub fields: Vec<DeclaredMember>,
    /// With the constructors and the initialiser.
    pub methods: Vec<DeclaredMember>,
    pub classes: Vec<String>,
}

pub struct DeclaredMember {
    pub name: String,
    pub descriptor: String,
    pub flags: u16,
    pub exceptions: Vec<String>,
    pub constant: Option<Literal>,
}

impl ClassBytes {
    pub fn declared(&self) -> Option<Declared> {
        let class = self.outline()?;
        let fields = class.fields.iter().map(|field| DeclaredMember {
            name: field.name.to_string(),
            descriptor: field.descriptor.to_string(),
            flags: field.access_flags.bits(),
            exceptions: Vec::new(),
            constant: find(&field.attributes, |data| match data {
                AttributeData::ConstantValue(constant) => Some(bytecode::literal(constant)),
                _ => None,
            }),
        });
        let methods = class.methods.iter().map(|method| {
            let exceptions = find(&method.attributes, |data| match data {
                AttributeData::Exceptions(names) => Some(names.iter().map(ToString::to_string).collect()),
                _ => None,
            });
            DeclaredMember {
                name: method.name.to_string(),
                descriptor: method.descriptor.to_string(),
                flags: method.access_flags.bits(),
                exceptions: exceptions.unwrap_or_default(),
                constant: None,
            }
        });
        let nested = find(&class.attributes, |data| match data {
            AttributeData::InnerClasses(all) => Some(all),
            _ => None,
        });
        let members = nested
            .into_iter()
            .flatten()
            .filter(|inner| inner.outer_class_info.as_deref() == Some(&class.this_class));
        let classes = members.map(|inner| inner.inner_class_info.to_string()).collect();
        Some(Declared { fields: fields.collect(), methods: methods.collect(), classes })
    }
}
