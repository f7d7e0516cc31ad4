//! The proofs to make, each after those that it rests on.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use everypath_artifacts::wording::{place, printable};
use everypath_ir::{FunctionId, Program};
use everypath_llvm::Bitcode;
use everypath_prove::SpecUse;

use crate::terminal;

pub struct Step {
    pub name: String,
    /// It starts at this spec.
    pub program: Program,
    pub entry: FunctionId,
    pub uses: Vec<SpecUse>,
    /// The function for which it stands in elsewhere.
    pub subject: Option<FunctionId>,
    pub is_assumed: bool,
}

struct Planner<'a> {
    bitcode: &'a Bitcode,
    lowered: BTreeMap<String, Program>,
    steps: Vec<Step>,
    /// Each uses the next.
    open: Vec<String>,
}

/// `program` starts at `first`.
pub fn plan(program: Program, first: &str, specs: &[String], bitcode: &Bitcode) -> Result<Vec<Step>> {
    let mut planner = Planner {
        bitcode,
        lowered: [(first.to_owned(), program)].into(),
        steps: Vec::new(),
        open: Vec::new(),
    };
    for name in specs.iter().map(String::as_str).chain([first]) {
        planner.add(name, None, false)?;
    }
    // A spec that is only ever assumed is not also to be proved, unless it was asked for by name.
    let uses: Vec<_> = planner
        .steps
        .iter()
        .flat_map(|step| &step.uses)
        .map(|used| (used.spec.clone(), used.is_assumed))
        .collect();
    let is_only_assumed =
        |name: &String| uses.contains(&(name.clone(), true)) && !uses.contains(&(name.clone(), false));
    planner.steps.retain(|step| step.is_assumed || !is_only_assumed(&step.name));
    Ok(planner.steps)
}

/// The compiler drops a static function that nothing calls, so only the source shows that a spec was meant.
pub fn warn_of_skipped_specs(files: &[PathBuf], specs: &[String]) {
    let sources = files.iter().filter(|file| file.extension().is_some_and(|end| end == "c"));
    for source in sources.filter_map(|file| std::fs::read(file).ok()) {
        for line in String::from_utf8_lossy(&source).lines().filter(|line| !line.trim_end().ends_with(");")) {
            let definition = line.strip_prefix("static ").unwrap_or(line).strip_prefix("void ");
            if let Some((name, _)) = definition.and_then(|rest| rest.split_once('('))
                && name.ends_with("_spec")
                && !specs.iter().any(|spec| spec == name)
            {
                let name = printable(name);
                terminal::warning(&format!(
                    "`{name}` is not verified: a spec is compiled in, is not static, and has no parameters"
                ));
            }
        }
    }
}

impl Planner<'_> {
    fn add(&mut self, name: &str, subject: Option<FunctionId>, is_assumed: bool) -> Result<()> {
        if let Some(start) = self.open.iter().position(|open| open == name) {
            let circle = self.open[start..].join("` uses `");
            bail!(
                "the specs form a circle: `{circle}` uses `{name}`; prove one of them from the real code, without `everypath_use_spec`"
            );
        }
        if let Some(step) =
            self.steps.iter_mut().find(|step| step.name == name && step.is_assumed == is_assumed)
        {
            if step.subject.zip(subject).is_some_and(|(first, second)| first != second) {
                bail!("`{name}` is used for two functions; write a spec for each");
            }
            step.subject = step.subject.or(subject);
            return Ok(());
        }
        let program =
            self.lowered.remove(name).map_or_else(|| crate::front_end::reload(self.bitcode, name), Ok)?;
        let entry = super::function_named(&program, name)
            .with_context(|| format!("`{name}` is an alias; name the function itself"))?;
        let uses = everypath_prove::uses_of(&program, entry)
            .map_err(|error| anyhow!("{}: {error}", place(&program, error.position)))?;
        self.open.push(name.to_owned());
        for used in &uses {
            self.add(&used.spec, Some(used.function), used.is_assumed)?;
            // The ids of two programs agree on all that their specs reach, and on nothing else.
            let (function, spec) = (&program.function(used.function).name, &used.spec);
            let own = self
                .steps
                .iter()
                .find(|step| step.name == *spec)
                .and_then(|step| step.program.functions.get(used.function.0 as usize));
            if own.is_none_or(|own| own.name != *function) {
                let place = place(&program, used.position);
                bail!(
                    "{place}: `{spec}` never calls `{function}`; name the function that it tests, and leave out -O, which inlines calls"
                );
            }
        }
        self.open.pop();
        self.steps.push(Step { name: name.to_owned(), program, entry, uses, subject, is_assumed });
        Ok(())
    }
}
