//! The variables through which a function can remember or change something.

use rustc_hash::FxHashSet;

use super::{Declared, Reader};
use crate::binding::{Linkage, Value, ValueKind, opcode};

/// A variable of static lifetime that is not `const`.
pub struct StateVariable {
    /// For a function's own, `function.variable`.
    pub name: String,
    /// `None` if its type is not known, or only a function can name it.
    pub declared: Option<Declared>,
    /// Equal texts mean equal contents. It is `None` when all is zero.
    pub initial: Option<String>,
    pub is_reached: bool,
    /// Whether another file defines it.
    pub is_external: bool,
    /// Whether the file does more with it than read it.
    pub may_be_written: bool,
    is_static: bool,
}

/// A variable `EXTERNAL_TWINg` tells the type of the external `g`, which has no debug information.
pub const EXTERNAL_TWIN: &str = "everypath_probe_like_";

impl StateVariable {
    /// Whether nothing can change it.
    pub fn is_constant(&self) -> bool {
        self.is_static && !self.may_be_written
    }
}

pub(super) fn variables(reader: &mut Reader, root: Value) -> Vec<StateVariable> {
    let (module, reached) = (reader.module, reached_from(root));
    let writable =
        module.variables().filter(|variable| !variable.is_read_only() && variable.linkage() != Linkage::List);
    let describe = |variable: Value| {
        let name = variable.name();
        let described = module.symbol(&format!("{EXTERNAL_TWIN}{name}")).unwrap_or(variable);
        let of = described.global_variable().and_then(|node| node.variable_type(module));
        let initial = variable.initializer().filter(|initial| initial.kind() != ValueKind::Zero);
        StateVariable {
            declared: of.filter(|_| !name.contains('.')).map(|of| reader.declared(name.clone(), of)),
            name,
            initial: initial.map(Value::print),
            is_reached: reached.contains(&variable),
            is_external: variable.is_declaration(),
            may_be_written: may_be_written(variable),
            is_static: variable.linkage() == Linkage::Local,
        }
    };
    writable.map(describe).collect()
}

fn reached_from(root: Value) -> FxHashSet<Value> {
    let (mut reached, mut waiting) = (FxHashSet::default(), vec![root]);
    let operands = |user: Value| (0..user.operand_count()).map(move |index| user.operand(index));
    while let Some(value) = waiting.pop() {
        if !reached.insert(value) {
            continue;
        }
        match value.kind() {
            ValueKind::Function => {
                waiting.extend(value.blocks().flat_map(|block| block.instructions()).flat_map(operands));
            }
            ValueKind::Variable => waiting.extend(value.initializer()),
            ValueKind::Alias => waiting.push(value.aliasee()),
            ValueKind::Indirect => waiting.push(value.resolver()),
            ValueKind::Expression | ValueKind::Aggregate => waiting.extend(operands(value)),
            _ => {}
        }
    }
    reached
}

fn may_be_written(variable: Value) -> bool {
    let mut users: Vec<_> = variable.users().collect();
    while let Some(user) = users.pop() {
        let operation = match user.kind() {
            ValueKind::Instruction => user.opcode(),
            ValueKind::Expression => user.expression_opcode(),
            _ => return true,
        };
        match operation {
            opcode::LOAD => {}
            opcode::ELEMENT_POINTER => users.extend(user.users()),
            _ => return true,
        }
    }
    false
}
