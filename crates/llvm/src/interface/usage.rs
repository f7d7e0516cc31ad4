//! What a function, and those that it calls, do with a pointer parameter.

use rustc_hash::FxHashSet;

use crate::binding::{Value, ValueKind, opcode};

/// Library functions that write through their first argument without reading it.
const FILLERS: [&str; 11] = [
    "strcpy", "strncpy", "stpcpy", "sprintf", "snprintf", "fgets", "gets", "fread", "memset", "memcpy",
    "memmove",
];

/// It follows the pointer through local variables and calls, and no further. So it is a hint, and never a proof.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Whether it is moved, or subscripted, by something other than a constant.
    pub is_indexed: bool,
    /// The number of elements that its constant subscripts need.
    pub least_elements: u64,
    /// Whether the library takes it for a string.
    pub is_string: bool,
    pub is_read: bool,
    pub is_written: bool,
    pub is_freed: bool,
    pub is_tested_for_null: bool,
}

impl Usage {
    /// Of what an unoptimised function keeps at this address.
    pub(super) fn of_variable(address: Value) -> Self {
        let (mut usage, mut seen) = (Self::default(), FxHashSet::default());
        let mut waiting: Vec<_> = loads_of(address).map(|load| (load, Reach::Start)).collect();
        while let Some((pointer, reach)) = waiting.pop() {
            if seen.insert((pointer, reach)) {
                for user in pointer.users().filter(|user| user.kind() == ValueKind::Instruction) {
                    usage.note(pointer, reach, user, &mut waiting);
                }
            }
        }
        usage
    }

    fn note(&mut self, pointer: Value, reach: Reach, user: Value, waiting: &mut Vec<(Value, Reach)>) {
        match user.opcode() {
            opcode::LOAD => self.is_read = true,
            opcode::STORE if user.operand(1) == pointer => self.is_written = true,
            opcode::STORE if is_local(user.operand(1)) => {
                self.is_indexed |= reach == Reach::Element;
                waiting.extend(loads_of(user.operand(1)).map(|load| (load, reach)));
            }
            opcode::STORE => self.is_read = true,
            opcode::ELEMENT_POINTER if reach == Reach::Inside => waiting.push((user, reach)),
            opcode::ELEMENT_POINTER if user.operand_count() > 2 => waiting.push((user, Reach::Inside)),
            opcode::ELEMENT_POINTER if user.operand_count() == 2 => {
                match user
                    .operand(1)
                    .small_integer()
                    .filter(|&index| index < 1 << 16 && reach == Reach::Start)
                {
                    Some(index) => self.least_elements = self.least_elements.max(index + 1),
                    None => self.is_indexed = true,
                }
                waiting.push((user, Reach::Element));
            }
            opcode::COMPARE => {
                let has_null = (0..2).any(|index| user.operand(index).kind() == ValueKind::Zero);
                self.is_tested_for_null |= has_null && reach == Reach::Start;
            }
            opcode::PHI | opcode::SELECT => waiting.push((user, reach)),
            opcode::CALL => {
                for index in (0..user.argument_count()).filter(|&index| user.operand(index) == pointer) {
                    match user.called_function() {
                        Some(callee) if callee.is_declaration() => {
                            self.note_library(user, callee, index, reach)
                        }
                        Some(callee) if index < callee.content_type().parameter_count() => {
                            waiting.push((callee.parameter(index), reach));
                        }
                        _ => self.is_read = true,
                    }
                }
            }
            _ => {}
        }
    }

    fn note_library(&mut self, call: Value, callee: Value, index: u32, reach: Reach) {
        let name = callee.name();
        let name = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next()).unwrap_or(&name);
        self.is_freed |= name == "free" || name == "realloc";
        if name == "free" {
            return;
        }
        let fills = index == 0 && FILLERS.contains(&name) || index > 0 && name.ends_with("scanf");
        self.is_written |= fills || index == 0 && name.ends_with("cat");
        self.is_read |= !fills;
        if reach != Reach::Inside {
            let takes_strings =
                name.starts_with("str") && !name.starts_with("strn") || name.starts_with("ato");
            self.is_string |= !fills && (takes_strings || name.ends_with("printf") || name.ends_with("puts"));
            // The assignment of a structure is a copy of constant length.
            let is_sized = name.starts_with("mem") && call.argument_count() > 2;
            self.is_indexed |= is_sized && call.operand(2).small_integer().is_none() || name == "qsort";
        }
    }
}

/// Where in its target a pointer that comes from the parameter points.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Start,
    Element,
    /// To a member of an element.
    Inside,
}

fn is_local(address: Value) -> bool {
    address.kind() == ValueKind::Instruction && address.opcode() == opcode::ALLOCA
}

fn loads_of(address: Value) -> impl Iterator<Item = Value> {
    address.users().filter(|user| user.kind() == ValueKind::Instruction && user.opcode() == opcode::LOAD)
}
