//! One function as a program: its harness in the folder of results, and the flags that run it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{DESCRIPTION, FUNCTION_HARNESS, JAVA_HARNESS, RUST_HARNESS};
use everypath_artifacts::wording::file_name;
use everypath_harness::{Subject, TRIAL_PREFIX, Trial};
use everypath_llvm::CompileOptions;
use everypath_outcome::{Bug, PathResult};

use super::{Target, java, rust};
use crate::run::{self, Audience, HeldFolder, OutFolder, Run};
use crate::{report, terminal};

pub struct Harnessed {
    flags: run::Arguments,
    harness: PathBuf,
    folder: HeldFolder,
}

impl Harnessed {
    /// `None` when no function is named.
    pub fn new(flags: &run::Arguments, target: &Target) -> Result<Option<Self>> {
        let Some(function) = &target.function else {
            return target.shapes.first_given().map_or(Ok(None), |flag| {
                bail!("{flag} shapes the inputs of a function; name one with --function")
            });
        };
        if target.is_all() {
            bail!("only `run` takes --function all; name one function");
        }
        if flags.files.iter().any(|file| everypath_jvm::is_java(file)) {
            let mut flags = flags.clone();
            let folder = java::harness(&mut flags, function, &target.shapes)?;
            return Ok(Some(Self {
                flags,
                harness: folder.path().join(JAVA_HARNESS),
                folder: HeldFolder::new(folder),
            }));
        }
        if let Some((place, found)) = rust::find(flags, function)? {
            target.shapes.refuse_those_for_c()?;
            let trial = everypath_harness::rust::Trial::new(&found, &target.shapes.choices())?;
            let (mut flags, folder) = (flags.clone(), OutFolder::claim(flags.out.as_deref())?);
            flags.program_name = flags.program_name.or(flags.files[0].file_stem().map(Into::into));
            flags.files.remove(place);
            rust::add(&mut flags, vec![trial.addition]);
            rust::keep(&flags, &folder)?;
            flags.entry = Some(trial.entry);
            return Ok(Some(Self {
                flags,
                harness: folder.path().join(RUST_HARNESS),
                folder: HeldFolder::new(folder),
            }));
        }
        if flags.files.iter().any(|file| rust::is_rust(file)) {
            everypath_llvm::open_newest_library()?;
        }
        let (file, subject) = find(&flags.files, function, &compile_options(flags)?)?;
        let signature = subject.signatures().iter().find(|signature| signature.name == *function);
        let signature = signature.context("the function has no debug information; leave out `nodebug`")?;
        let choices = target.shapes.choices();
        let trial = Trial::new(&subject, signature, &choices)?;
        target.shapes.check_names(&trial.chosen, &format!("`{}`", signature.prototype))?;
        trial.check()?;

        // With the harness among the results, a replay builds from the user's sources as they are then.
        let folder = OutFolder::claim(flags.out.as_deref())?;
        folder.write(FUNCTION_HARNESS, (Trial::head(&subject) + &trial.body()).as_bytes())?;
        let (mut flags, harness) = (flags.clone(), folder.path().join(FUNCTION_HARNESS));
        flags.program_name = flags.program_name.or(flags.files[0].file_stem().map(Into::into));
        flags.files[file].clone_from(&harness);
        flags.entry = Some(trial.entry());
        Ok(Some(Self { flags, harness, folder: HeldFolder::new(folder) }))
    }

    /// Gives `work` the flags that run the harness.
    pub fn attempt<T>(&self, work: impl FnOnce(&run::Arguments) -> Result<T>) -> Result<T> {
        work(&self.flags).inspect_err(|_| {
            // Alone it would keep the next run from taking the folder.
            if !self.harness.with_file_name(DESCRIPTION).exists() {
                std::fs::remove_file(&self.harness).ok();
            }
        })
    }
}

impl Audience for Harnessed {
    fn claim_folder(&self) -> Result<OutFolder> {
        self.folder.take()
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        print_report(run, bug, path, test);
    }

    fn wants_extras(&self) -> bool {
        true
    }
}

/// The frames of the harness say nothing.
pub fn print_report(run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
    let mut shown = bug.clone();
    shown.stack.retain(|frame| !run.program.function(frame.function).name.starts_with(TRIAL_PREFIX));
    shown.stack.retain(|frame| !rust::is_added(file_name(&run.program, frame.position)));
    shown.depth -= bug.stack.len() - shown.stack.len();
    terminal::print(&report::render(&run.program, &run.setup, &shown, path, test));
}

pub(super) fn compile_options(flags: &run::Arguments) -> Result<CompileOptions> {
    Ok(flags.request(&flags.setup()?).compile)
}

pub(super) fn is_source(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "c" || extension == "h")
}

/// The first of the files that defines the function, and its place among them.
pub(super) fn find(files: &[PathBuf], function: &str, options: &CompileOptions) -> Result<(usize, Subject)> {
    let sources = || files.iter().enumerate().filter(|(_, file)| is_source(file));
    for (index, file) in sources() {
        let subject = Subject::read_all(file, options)?;
        if subject.signatures().iter().any(|signature| signature.name == function) {
            return Ok((index, subject));
        }
    }
    // Its body may be in a header. Otherwise the first file says which functions there are.
    let mut first_error = None;
    for (index, file) in
        sources().chain(files.iter().enumerate().take(usize::from(sources().next().is_none())))
    {
        match Subject::read(file, function, None, options) {
            Ok(subject) => return Ok((index, subject)),
            Err(error) => drop(first_error.get_or_insert(error)),
        }
    }
    Err(first_error.context("name the C file that defines the function")?.into())
}
