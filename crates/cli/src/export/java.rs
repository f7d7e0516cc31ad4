//! The tests of a Java program or method, for JUnit 5.

use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::JAVA_HARNESS;
use everypath_export::{JunitClass, JunitSubject, Suite, junit_file, shell_word};
use everypath_ir::Origin;

use super::output::Output;
use super::{Announcement, exported};
use crate::stored_run::StoredRun;

const EXITS: [&str; 3] = ["java.lang.System.exit", "java.lang.Runtime.exit", "java.lang.Runtime.halt"];

pub fn add(run: &StoredRun, suite: &Suite, output: &mut Output) -> Result<Announcement> {
    refuse_exits(run)?;
    let (path, entry) = (run.folder.join(JAVA_HARNESS), &run.description.entry);
    let harness = path.exists().then(|| std::fs::read_to_string(&path)).transpose();
    let harness = harness.with_context(|| format!("cannot read {}", path.display()))?;
    let (subject, tested) = match harness.as_deref().and_then(everypath_harness::java::call_in) {
        Some(call) => (JunitSubject::Method(call), call.rsplit_once('(').map_or(call, |(method, _)| method)),
        None => (JunitSubject::Program(entry), entry.strip_suffix(".main").unwrap_or(entry)),
    };
    let package = entry.rsplitn(3, '.').nth(2).filter(|_| harness.is_some());
    let name = class_name(tested);
    let file =
        format!("{}{name}.java", package.map(|package| package.replace('.', "/") + "/").unwrap_or_default());
    output.add(&file, junit_file(suite, &JunitClass { package, name: &name, subject }).into());
    let mut advice = Vec::new();
    if harness.is_none() {
        for (name, text) in everypath_jvm::sdk_sources() {
            output.add(&name.to_string_lossy(), text.into());
        }
        advice.push(
            "  note      the folders beside it are everypath's classes, which the program and the tests need"
                .into(),
        );
    }
    let folder = shell_word(output.path_of("").as_os_str().as_bytes());
    advice.push(format!("  run with  JUnit 5, with {folder} among the sources of your tests"));
    Ok((exported(suite.cases.len(), "test", &output.path_of(&file)), advice))
}

fn refuse_exits(run: &StoredRun) -> Result<()> {
    let program = &run.program;
    let own = program.functions.iter().filter(|function| function.origin == Origin::User);
    let mut called = own
        .flat_map(|function| &function.body)
        .flat_map(|body| &body.calls)
        .filter_map(|call| program.function_in(call.callee));
    match called.find(|&callee| EXITS.contains(&&program.function(callee).name[..])) {
        Some(exit) => bail!(
            "the program calls {}, which would end JUnit; `everypath replay` runs its tests, or let the entry point return an int",
            program.function(exit).name
        ),
        None => Ok(()),
    }
}

/// `org.x.Hex.decode` gives `HexDecodeTest`.
fn class_name(tested: &str) -> String {
    let tested = tested.trim_start_matches("new ");
    let parts: Vec<_> = tested.split('.').collect();
    let first = parts.iter().position(|part| part.starts_with(char::is_uppercase)).unwrap_or(0);
    let capitalised = |part: &&str| {
        let mut letters = part.chars().filter(|letter| letter.is_alphanumeric() || *letter == '_');
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    parts[first..].iter().map(capitalised).collect::<String>() + "Test"
}
