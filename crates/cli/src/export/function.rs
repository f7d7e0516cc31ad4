//! The tests of `run --function`: the generated harness, and what the function returns on each path.

use std::path::Path;

use anyhow::{Context, Result};
use everypath_artifacts::Text;
use everypath_artifacts::file_names::FUNCTION_HARNESS;
use everypath_explore::{Detail, rebuild};
use everypath_export::{ResultKind, Suite, function_harness};
use everypath_harness::TRIAL_PREFIX;
use everypath_ir::{Argument, Constant, Function, FunctionId, Operand, Origin, Program, Shape, Symbol};
use everypath_outcome::{Ending, Trace};

use super::c_build::{relative, resolved};
use crate::stored_run::StoredRun;

/// The harness's variable for the result, and its calls that take a small integer and any other result.
const RESULT: &str = "everypath_result";
const SMALL_RESULT_CALL: &str = "__everypath_result";
const OTHER_RESULT_CALL: &str = "everypath_keep";
const STANDARD_ERROR: u64 = 2;

pub fn name(run: &StoredRun) -> Option<&str> {
    run.description.entry.strip_prefix(TRIAL_PREFIX)
}

pub fn is_harness(run: &StoredRun, source: &Text) -> bool {
    name(run).is_some() && source.to_path().ends_with(FUNCTION_HARNESS)
}

/// It includes the user's file by a path that is right from `written_to`, so that the two can move together.
pub fn harness(run: &StoredRun, suite: &Suite, written_to: &Path) -> Result<Option<String>> {
    if name(run).is_none() {
        return Ok(None);
    }
    let (stored, written_to) = (run.folder.join(FUNCTION_HARNESS), resolved(written_to)?);
    let text =
        std::fs::read_to_string(&stored).with_context(|| format!("cannot read {}", stored.display()))?;
    let include = |file: &str| {
        let file = Path::new(file);
        let way = relative(&resolved(file.parent()?).ok()?.join(file.file_name()?), written_to.parent()?);
        way.to_str().filter(|way| !way.contains(['"', '\n'])).map(|way| format!("#include \"{way}\""))
    };
    let name = relative(&written_to, &run.description.directory.to_path());
    Ok(Some(function_harness(&text, &name.to_string_lossy(), suite.result_kind.is_some(), include)))
}

/// A path keeps only an exit status. So this runs it again, in a copy of the program whose harness gives the result away.
pub struct ResultFinder {
    pub kind: ResultKind,
    size: usize,
    copy: StoredRun,
}

impl ResultFinder {
    pub fn new(run: &StoredRun) -> Result<Option<Self>> {
        let variable = run.program.variables.iter().find(|variable| variable.name == RESULT);
        let Some(type_id) = name(run).and(variable).and_then(|variable| variable.type_id) else {
            return Ok(None);
        };
        let described = &run.program.types[type_id.0 as usize];
        let kind = match (&described.shape, described.size) {
            (_, 0 | 9..) => return Ok(None),
            (Shape::Signed | Shape::SignedChar | Shape::Enumeration { .. }, _) => ResultKind::Signed,
            (Shape::Unsigned | Shape::UnsignedChar | Shape::Boolean, _) => ResultKind::Unsigned,
            (Shape::Float, 4 | 8) if !described.name.to_lowercase().contains("complex") => ResultKind::Float,
            (Shape::Pointer { .. }, _) => ResultKind::Pointer,
            _ => return Ok(None),
        };
        let mut copy = StoredRun::open(&run.folder)?;
        give_result_away(&mut copy.program, &run.description.entry);
        Ok(Some(Self { kind, size: described.size as usize, copy }))
    }

    /// `None` when the function does not return, or returns an unset value.
    pub fn result_of(&self, trace: &Trace) -> Option<String> {
        let record = Some(&trace.path.record).filter(|record| matches!(record.ending, Ending::Exited(_)))?;
        let again = rebuild(&self.copy.program, &self.copy.setup, record, &Detail::default());
        let bytes = match again.status {
            None => record.model.value(trace.status.as_ref()?).to_le_bytes().get(..self.size)?.to_vec(),
            Some(_) => {
                again.stderr.strip_prefix(&trace.stderr[..]).filter(|bytes| bytes.len() == self.size)?.into()
            }
        };
        if again.path.bugs.iter().any(|bug| bug.kind != everypath_outcome::BugKind::Leak) {
            return None;
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Some(match (self.kind, self.size) {
            (ResultKind::Signed, _) => everypath_arith::sign_extend(8 * self.size as u32, bits).to_string(),
            (ResultKind::Unsigned, _) => bits.to_string(),
            (ResultKind::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            (ResultKind::Float, _) => format!("{:?}", f64::from_bits(bits)),
            (ResultKind::Pointer, _) => if bits == 0 { "NULL" } else { "not NULL" }.into(),
        })
    }
}

/// A small result is the exit status already, so its call only ends the path, to show that the function has returned.
/// Any other is written to standard error.
fn give_result_away(program: &mut Program, entry: &str) -> Option<()> {
    let entry = program.functions.iter().position(|function| function.name == entry)?;
    let mut calls = program.functions[entry].body.as_ref()?.calls.iter().enumerate();
    let (site, is_small) =
        calls.find_map(
            |(site, call)| match &program.function(program.function_in(call.callee)?).name[..] {
                SMALL_RESULT_CALL => Some((site, true)),
                OTHER_RESULT_CALL => Some((site, false)),
                _ => None,
            },
        )?;
    let (callee, width) = (FunctionId(program.functions.len() as u32), program.target.pointer_width);
    program.functions.push(Function {
        name: if is_small { "everypath_undefined" } else { "__everypath_write" }.into(),
        origin: Origin::Runtime,
        parameters: if is_small { vec![32] } else { vec![32, width, width] },
        results: Vec::new(),
        variadic: false,
        is_in_libc: false,
        body: None,
    });
    let first = program.constants.len() as u32;
    program
        .constants
        .extend([Constant::Address(Symbol::Function(callee), 0), Constant::Integer(STANDARD_ERROR)]);
    let call = &mut program.functions[entry].body.as_mut()?.calls[site];
    call.callee = Operand::constant(first);
    let descriptor =
        Argument { value: Operand::constant(first + 1), width: 32, by_value: None, variadic_offset: 0 };
    call.arguments.splice(..0, (!is_small).then_some(descriptor));
    Some(())
}
