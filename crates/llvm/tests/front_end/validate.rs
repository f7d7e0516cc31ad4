//! The structural promises that the machine relies on.

use everypath_ir::{Block, Body, FunctionId, Op, Program};

pub fn validate(program: &mut Program) {
    assert_eq!(program.files.len(), program.directories.len());
    for global in &program.globals {
        assert!(
            global.data.iter().all(|(offset, bytes)| offset + bytes.len() as u64 <= global.size),
            "{}",
            global.name
        );
    }
    let mut entered = 0;
    for (id, function) in (0..).zip(&mut program.functions) {
        let Some(body) = &mut function.body else { continue };
        let name = &function.name;
        assert_eq!(body.code.len(), body.positions.len(), "{name}");
        assert!(
            body.positions.iter().all(|position| (position.file.0 as usize) < program.files.len()),
            "{name}"
        );
        assert!(function.parameters.len().max(body.slot_variables.len()) <= body.slots as usize, "{name}");
        for op in &body.code {
            assert!(
                !matches!(op, Op::Return { count, .. } if *count as usize != function.results.len()),
                "{name}"
            );
        }
        check_operands(body, program.constants.len(), name);
        check_jumps(body, name);
        entered += check_blocks(body, FunctionId(id), &program.blocks, name);
    }
    assert_eq!(entered, program.blocks.len());
}

fn check_operands(body: &mut Body, constants: usize, name: &str) {
    let slots = body.slots as usize;
    for index in 0..body.code.len() {
        let mut written = Vec::new();
        body.visit_results(index, |slot| {
            assert!((slot.0 as usize) < slots && !written.contains(slot), "{name} at {index}");
            written.push(*slot);
        });
        body.visit_operands(index, |operand| {
            assert!(
                operand.index() < if operand.is_constant() { constants } else { slots },
                "{name} at {index}"
            );
        });
    }
}

fn check_jumps(body: &mut Body, name: &str) {
    let code = body.code.clone();
    for index in 0..code.len() {
        body.visit_targets(index, |&mut target| {
            assert!((target as usize) < code.len(), "{name} at {index}");
            // Every loop has a backward jump, so every loop then counts its instructions.
            assert!(
                target as usize > index || matches!(code[target as usize], Op::Enter { .. }),
                "{name} at {index}"
            );
        });
    }
    let ends = matches!(
        code[code.len() - 1],
        Op::Jump { .. }
            | Op::Branch { .. }
            | Op::BranchIf { .. }
            | Op::Switch { .. }
            | Op::Return { .. }
            | Op::Unreachable
            | Op::Unsupported { .. }
    );
    assert!(ends, "{name} runs off its end");
    assert!(body.switches.iter().all(|switch| switch.cases.is_sorted_by(|a, b| a.0 < b.0)), "{name}");
}

fn check_blocks(body: &Body, function: FunctionId, blocks: &[Block], name: &str) -> usize {
    let mut count = 0;
    for (index, op) in body.code.iter().enumerate() {
        if let Op::Enter { block, instructions } = *op {
            let block = &blocks[block.0 as usize];
            assert_eq!((block.function, block.start as usize), (function, index), "{name}");
            assert_eq!(block.instructions.len(), instructions as usize, "{name}");
            count += 1;
        } else {
            assert!(
                index > 0 && !matches!(body.code[index - 1], Op::Call { .. }),
                "{name} lacks a block at {index}"
            );
        }
    }
    count
}
