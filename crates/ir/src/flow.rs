//! Where control can go from an op, within its function and beyond.

use std::collections::BTreeSet;

use crate::{Body, CallSite, CodeIndex, Constant, FunctionId, GlobalId, Op, Program, Symbol};

/// The functions and globals that some code names, directly or through each other.
#[derive(Default)]
pub struct Reach {
    pub functions: BTreeSet<FunctionId>,
    pub globals: BTreeSet<GlobalId>,
}

impl Body {
    pub fn successors(&self, index: CodeIndex) -> Vec<CodeIndex> {
        match self.code[index as usize] {
            Op::Jump { target } => vec![target],
            Op::Branch { then, otherwise, .. } | Op::BranchIf { then, otherwise, .. } => {
                vec![then, otherwise]
            }
            Op::Switch { table, .. } => {
                let switch = &self.switches[table as usize];
                switch.cases.iter().map(|case| case.1).chain([switch.default]).collect()
            }
            Op::Return { .. } | Op::Unreachable | Op::Unsupported { .. } => Vec::new(),
            Op::Call { site } if self.unwinds => {
                [index + 1].into_iter().chain(self.calls[site as usize].unwind).collect()
            }
            _ => vec![index + 1],
        }
    }

    /// Whether the code runs straight into a call that does not return, as that of a failed assertion does.
    pub fn is_dead_end(&self, mut index: CodeIndex) -> bool {
        const MOST_STEPS: usize = 32;
        for _ in 0..MOST_STEPS {
            match self.successors(index)[..] {
                [] => return self.code[index as usize] == Op::Unreachable,
                [next] => index = next,
                _ => break,
            }
        }
        false
    }

    /// Each call, with its place in the code.
    pub fn call_sites(&self) -> impl Iterator<Item = (CodeIndex, &CallSite)> {
        (0..).zip(&self.code).filter_map(|(index, op)| match *op {
            Op::Call { site } => Some((index, &self.calls[site as usize])),
            _ => None,
        })
    }
}

impl Program {
    /// The function whose address an operand is, if it is a constant.
    pub fn function_in(&self, operand: crate::Operand) -> Option<FunctionId> {
        match operand.is_constant().then(|| &self.constants[operand.index()])? {
            &Constant::Address(Symbol::Function(id), 0) => Some(id),
            _ => None,
        }
    }

    /// What the roots can reach without running a function for which `skips` holds.
    pub fn reach(&self, roots: &[FunctionId], skips: impl Fn(FunctionId) -> bool) -> Reach {
        let mut reach = Reach::default();
        let mut waiting: Vec<_> = roots.iter().copied().map(Symbol::Function).collect();
        while let Some(symbol) = waiting.pop() {
            match symbol {
                Symbol::Global(id) if reach.globals.insert(id) => {
                    waiting.extend(self.globals[id.0 as usize].pointers.iter().map(|pointer| pointer.1));
                }
                Symbol::Function(id) if !skips(id) && reach.functions.insert(id) => {
                    let length = self.function(id).body.as_ref().map_or(0, |body| body.code.len());
                    for index in 0..length as CodeIndex {
                        self.visit_reads(id, index, |operand, _| {
                            if operand.is_constant()
                                && let Constant::Address(symbol, _) = self.constants[operand.index()]
                            {
                                waiting.push(symbol);
                            }
                        });
                    }
                }
                _ => {}
            }
        }
        reach
    }
}
