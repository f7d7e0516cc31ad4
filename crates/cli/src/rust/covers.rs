//! Whether each `cover!` of a Rust program was satisfied.

use std::collections::BTreeMap;

use everypath_artifacts::{CoverEntry, wording};
use everypath_ir::{CallSite, Constant, Language, Op, Origin, Program, Symbol};

const HOOK: &str = "everypath_sdk::__private::covered";

/// A `cover!` calls the hook where its condition holds, and a block ends at a call.
pub fn covers(program: &Program, block_counts: &[u64]) -> Vec<CoverEntry> {
    let mut found = BTreeMap::new();
    let own = program.functions.iter().filter(|function| function.origin == Origin::User);
    for body in
        own.filter(|_| program.language == Language::Rust).filter_map(|function| function.body.as_ref())
    {
        let mut is_reached = false;
        for (op, &position) in body.code.iter().zip(&body.positions) {
            match *op {
                Op::Enter { block, .. } => {
                    is_reached = block_counts.get(block.0 as usize).is_some_and(|&count| count > 0)
                }
                Op::Call { site } if calls_the_hook(program, &body.calls[site as usize]) => {
                    let text = text_of(program, &body.calls[site as usize]).unwrap_or_default();
                    *found.entry((position, text)).or_insert(false) |= is_reached;
                }
                _ => {}
            }
        }
    }
    let entry = |((position, text), is_satisfied)| CoverEntry {
        text,
        file: wording::file_name(program, position).into(),
        line: position.line,
        is_satisfied,
    };
    found.into_iter().map(entry).collect()
}

fn calls_the_hook(program: &Program, site: &CallSite) -> bool {
    site.callee.is_constant()
        && matches!(program.constants[site.callee.index()], Constant::Address(Symbol::Function(id), 0) if program.function(id).name == HOOK)
}

fn text_of(program: &Program, site: &CallSite) -> Option<String> {
    let text = site.arguments.first().filter(|argument| argument.value.is_constant())?;
    let Constant::Address(Symbol::Global(id), 0) = program.constants[text.value.index()] else { return None };
    Some(String::from_utf8_lossy(&program.globals[id.0 as usize].data.first()?.1).into())
}
