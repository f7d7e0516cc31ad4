//! Which specs a proof uses, and the summaries by which they stand in.

use std::sync::Arc;

use everypath_ir::{FunctionId, Position, Program};
use everypath_machine::{Image, Milestone, Role, Summary};

use crate::{Task, attempt};

/// A call of `everypath_use_spec` or `everypath_assume_spec`.
#[derive(Clone, Debug)]
pub struct SpecUse {
    pub function: FunctionId,
    pub spec: String,
    pub is_assumed: bool,
    pub position: Position,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SpecError {
    pub position: Position,
    message: String,
}

/// The uses in all that the entry can call. They hold for its whole proof.
pub fn uses_of(program: &Program, entry: FunctionId) -> Result<Vec<SpecUse>, SpecError> {
    let is_other_spec = |id: FunctionId| id != entry && program.function(id).name.ends_with("_spec");
    let mut uses = Vec::<SpecUse>::new();
    for id in program.reach(&[entry], is_other_spec).functions {
        let Some(body) = &program.function(id).body else { continue };
        for (index, site) in body.call_sites() {
            let is_assumed = match program.function_in(site.callee).map(|id| &program.function(id).name[..]) {
                Some("__everypath_use_spec") => false,
                Some("__everypath_assume_spec") => true,
                _ => continue,
            };
            let position = body.positions[index as usize];
            let error = |message: String| SpecError { position, message };
            let named = |index: usize| program.function_in(site.arguments.get(index)?.value);
            let (function, spec) = named(0)
                .zip(named(1))
                .ok_or_else(|| error("name a function and its spec here, and no pointers to them".into()))?;
            let (name, spec) = (&program.function(function).name, program.function(spec));
            if !spec.name.ends_with("_spec") || !spec.parameters.is_empty() || spec.body.is_none() {
                let message = format!(
                    "`{}` is no spec; define one as `void {name}_spec(void)`, with a name that ends in `_spec`",
                    spec.name
                );
                return Err(error(message));
            }
            match uses.iter().find(|earlier| earlier.function == function) {
                Some(earlier) if (&earlier.spec, earlier.is_assumed) == (&spec.name, is_assumed) => {}
                Some(earlier) => {
                    return Err(error(format!(
                        "`{}` already stands in for `{name}`; use one spec in each proof",
                        earlier.spec
                    )));
                }
                None => uses.push(SpecUse { function, spec: spec.name.clone(), is_assumed, position }),
            }
        }
    }
    Ok(uses)
}

/// The summary of a spec that is taken on trust.
pub fn assume(task: Task, subject: FunctionId) -> Result<Arc<Summary>, String> {
    let (image, mut proving) = (Image::new(task.program, task.setup), task.proving());
    proving.roles.insert(subject, Role::Assumed { spec: task.entry });
    let before_call = attempt::merge(&image, attempt::start(&image), proving, task.settings, None);
    if before_call.counterexample.is_some() || !before_call.is_decisive() {
        return Err("fails or is undecided even before its call; verify it with --entry to see why".into());
    }
    summarise(task, &image, subject, &before_call.totals.milestones, true)
}

pub(crate) fn summarise(
    task: Task,
    image: &Image,
    subject: FunctionId,
    seen: &[Milestone],
    is_assumed: bool,
) -> Result<Arc<Summary>, String> {
    let name = &task.program.function(subject).name;
    let summary = summary_from(task, image, subject, seen, is_assumed);
    summary.map(Arc::new).map_err(|why| format!("cannot stand in for `{name}`, since {why}"))
}

fn summary_from(
    task: Task,
    image: &Image,
    subject: FunctionId,
    seen: &[Milestone],
    is_assumed: bool,
) -> Result<Summary, &'static str> {
    let (mut calls, mut returns, mut passes) = (Vec::new(), Vec::new(), Vec::new());
    for milestone in seen {
        match milestone {
            Milestone::Called(call) => calls.push(call),
            Milestone::Returned(effects) => returns.push(effects.clone()),
            Milestone::Unfit(why) => return Err(why),
            Milestone::Finished(_) | Milestone::Observed(_) => {}
        }
    }
    let call = match calls[..] {
        [] => return Err("it never calls that function"),
        [only] => only,
        _ => return Err("it comes to the call in several ways that do not merge"),
    };
    let effects = if is_assumed { call.assumed_effects(image)? } else { call.abstracted(&returns)? };
    let mut proving = task.proving();
    proving.roles.insert(subject, Role::Abstracted { spec: task.entry, effects: Arc::new(effects.clone()) });
    let after_call = attempt::merge(image, call.state(), proving, task.settings, None);
    for milestone in &after_call.totals.milestones {
        match milestone {
            Milestone::Finished(condition) => passes.push(condition.clone()),
            Milestone::Unfit(why) => return Err(why),
            _ => {}
        }
    }
    if after_call.counterexample.is_some() || !after_call.is_decisive() {
        return Err("its checks after the call cannot be followed for all results; bound their loops");
    }
    if passes.is_empty() {
        return Err("no result passes its checks");
    }
    call.summary(image, &task.program.function(task.entry).name, effects, &passes)
}
