//! The constants that the runtime reads: the text of string literals, and a record of each class.

use std::rc::Rc;

use everypath_ir::{Constant, GlobalId, Operand, Origin, Symbol};
use rustc_hash::FxHashMap;

use super::World;
use crate::classes::Class;
use crate::descriptor;

/// Stands for no class.
pub const NONE: u32 = u32::MAX;

/// Its first words are the offset of the records, their number, and the offset of the tables for reflection.
pub struct Constants {
    global: GlobalId,
    bytes: Vec<u8>,
    literals: FxHashMap<Rc<[u16]>, StringLiteral>,
    /// The literals in the user's code, in its order.
    pub users_texts: Vec<Rc<[u16]>>,
}

#[derive(Clone, Copy)]
pub struct StringLiteral {
    /// Where the statics hold its object, once a path has made that.
    pub object: u32,
    pub text: u32,
}

impl Constants {
    pub fn new(global: GlobalId) -> Self {
        Self { global, bytes: vec![0; 12], literals: FxHashMap::default(), users_texts: Vec::new() }
    }

    /// A list is a count, and then its items. Returns its offset.
    fn add_list<const N: usize>(&mut self, items: impl Iterator<Item = [u8; N]>) -> u32 {
        let (items, offset): (Vec<_>, _) = (items.collect(), self.bytes.len().next_multiple_of(4));
        self.bytes.resize(offset, 0);
        self.bytes.extend((items.len() as u32).to_le_bytes().iter().chain(items.as_flattened()));
        offset as u32
    }

    pub fn add_words(&mut self, words: &[u32]) -> u32 {
        self.add_list(words.iter().map(|word| word.to_le_bytes()))
    }

    pub fn add_units(&mut self, units: &[u16]) -> u32 {
        self.add_list(units.iter().map(|unit| unit.to_le_bytes()))
    }

    pub fn add_text(&mut self, text: &str) -> u32 {
        self.add_list(text.encode_utf16().map(u16::to_le_bytes))
    }
}

impl World<'_> {
    pub fn constants_address(&mut self) -> Operand {
        self.intern(Constant::Address(Symbol::Global(self.constants.global), 0))
    }

    pub fn string_literal(&mut self, units: &Rc<[u16]>) -> StringLiteral {
        if let Some(&known) = self.constants.literals.get(units) {
            return known;
        }
        let text = self.constants.add_units(units);
        let literal = StringLiteral { object: self.reserve_static(8), text };
        self.constants.literals.insert(units.clone(), literal);
        literal
    }

    pub fn write_constants(&mut self, reflection: u32) {
        let records: Vec<_> = self.classes.all.clone().iter().map(|class| self.record(class)).collect();
        let first = self.constants.add_words(records.as_flattened()) + 4;
        let mut bytes = std::mem::take(&mut self.constants.bytes);
        bytes[..12]
            .copy_from_slice([first, records.len() as u32, reflection].map(u32::to_le_bytes).as_flattened());
        let global = &mut self.program.globals[self.constants.global.0 as usize];
        (global.size, global.data) = (bytes.len() as u64, vec![(0, bytes)]);
        self.write_users_texts();
    }

    /// No code reads these. They are the program's strings in the form in which `grammar` looks for keywords.
    fn write_users_texts(&mut self) {
        let texts: Vec<_> =
            self.constants.users_texts.iter().map(|text| String::from_utf16_lossy(text) + "\0").collect();
        if !texts.is_empty() {
            let (id, bytes) =
                (super::add_global(&mut self.program, "the strings", true), texts.concat().into_bytes());
            let global = &mut self.program.globals[id.0 as usize];
            (global.origin, global.size, global.data) = (Origin::User, bytes.len() as u64, vec![(0, bytes)]);
        }
    }

    /// `Classes.java` names these words.
    fn record(&mut self, class: &Class) -> [u32; 10] {
        let number = |class: Option<&Rc<Class>>| class.map_or(NONE, |class| class.number);
        let array = self.classes.loaded(&format!("[{}", descriptor::of_class(&class.name)));
        let element_bytes =
            class.component.as_ref().map(|element| descriptor::bytes(&descriptor::of_class(&element.name)));
        let (constants, nesting) = (&mut self.constants, class.nesting.as_ref());
        [
            constants.add_text(&class.name.replace('/', ".")),
            nesting.map_or(NONE, |nesting| constants.add_text(&nesting.simple_name)),
            nesting
                .and_then(|nesting| nesting.outer.as_ref())
                .map_or(NONE, |outer| constants.add_text(&outer.replace('/', "."))),
            nesting.map_or(class.flags, |nesting| nesting.flags).into(),
            element_bytes.unwrap_or(class.bytes),
            number(class.superclass.as_ref()),
            number(class.component.as_ref()),
            number(array.filter(|array| self.tables.has_instances(array))),
            constants.add_list(class.interfaces.iter().map(|interface| interface.number.to_le_bytes())),
            constants.add_list(class.supertypes.iter().map(|number| number.to_le_bytes())),
        ]
    }
}
