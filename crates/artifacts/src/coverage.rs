//! KLEE's `.cov`, `.path` and `run.istats` files.

use std::collections::BTreeSet;

use everypath_ir::{BlockId, Origin, Program};
use everypath_outcome::BranchOutcome;

use crate::file_names::USER_BITCODE;
use crate::wording::{file_name, place, printable};

/// A `file:line` for each line that has code in the blocks.
pub fn covered_lines(program: &Program, blocks: &[BlockId]) -> String {
    let lines: BTreeSet<_> = blocks
        .iter()
        .flat_map(|block| &program.blocks[block.0 as usize].instructions)
        .filter(|position| position.line != 0)
        .map(|&position| everypath_ir::Position { column: 0, ..position })
        .collect();
    lines.into_iter().map(|position| place(program, position) + "\n").collect()
}

/// A line for each branch: 1 where it was taken, and 0 where not.
pub fn branch_outcomes<'a>(branches: impl IntoIterator<Item = &'a BranchOutcome>) -> String {
    branches.into_iter().map(|branch| if branch.taken { "1\n" } else { "0\n" }).collect()
}

/// How often each instruction of the user's code ran, in callgrind's text format.
pub fn instruction_counts(program: &Program, block_counts: &[u64]) -> String {
    let mut text = format!(
        "version: 1\ncreator: everypath\ncmd: {USER_BITCODE}\n\npositions: instr line\n\
         event: Icov : CoveredInstructions\nevent: I : Instructions\nevent: Iuncov : UncoveredInstructions\n\
         events: Icov I Iuncov\nob={USER_BITCODE}\n"
    );
    let (mut current, mut number) = (None, 0);
    for (block, &count) in program.blocks.iter().zip(block_counts) {
        let function = program.function(block.function);
        if function.origin != Origin::User {
            continue;
        }
        for &position in &block.instructions {
            if current.replace((position.file, block.function)) != Some((position.file, block.function)) {
                let file = printable(file_name(program, position));
                text += &format!("fl={file}\nfn={}\n", printable(&function.name));
            }
            number += 1;
            text +=
                &format!("{number} {} {} {count} {}\n", position.line, count.min(1), u8::from(count == 0));
        }
    }
    text
}
