//! `everypath export`.

mod c_build;
mod cases;
mod corpus;
mod function;
mod java;
mod needs;
mod output;
mod rust;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use everypath_artifacts::wording::{counted, grouped, printable};
use everypath_export::{Minimum, Suite, c_file, minimize, shell_script, shell_word};

use self::cases::LeftOut;
use self::needs::Needs;
use self::output::Output;
use crate::stored_run::StoredRun;
use crate::{Status, terminal};

const HEADERS: [&str; 5] =
    ["everypath.h", "everypath/firmware.h", "everypath/model.h", "everypath/network.h", "klee/klee.h"];
const EXPECTS_THE_OLD: &str = "the tests expect what it did then";
const INPUTS_HEADER: &str = "everypath/inputs.h";

/// Write a run's tests as regression tests that need no everypath
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run
    #[arg(value_name = "DIR", default_value = "everypath-last")]
    folder: PathBuf,
    /// What to write [default: corpus for a libFuzzer harness, shell for a command-line program, otherwise c, rust or junit]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Keep the fewest tests that have the same line and branch coverage, and every bug
    #[arg(long)]
    minimize: bool,
    /// The folder for the tests
    #[arg(long, value_name = "DIR", default_value = "everypath-tests")]
    out: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A C file to link with the program
    C,
    /// A POSIX shell script that takes the program's executable
    Shell,
    /// A raw file for each input, for a fuzzer
    Corpus,
    /// A file of #[test] functions, for Rust harnesses
    Rust,
    /// A class of JUnit 5 tests, for Java
    Junit,
}

pub fn export(arguments: &Arguments) -> Result<Status> {
    let harnesses = StoredRun::of_harnesses(&arguments.folder);
    if !harnesses.is_empty() {
        return rust::export(arguments, harnesses.into_iter().map(|(_, folder)| StoredRun::open(&folder)));
    }
    let run = StoredRun::open(&arguments.folder)?;
    if run.program.has_models() {
        bail!(
            "exported tests run natively, and this program's network or hardware exists only in the engine; \
             `{}` repeats its tests there",
            terminal::command("replay", &arguments.folder)
        );
    }
    if run.has_java_sides() {
        bail!(
            "this comparison has a side in Java, so no native program can repeat it; `{}` does so in the engine",
            terminal::command("replay", &arguments.folder)
        );
    }
    if arguments.format.is_none_or(|format| format == Format::Rust) && rust::has_harness(&run) {
        return rust::export(arguments, [Ok(run)].into_iter());
    }
    let (mut suite, mut left_out) = cases::read(&run, arguments.minimize)?;
    let needs = Needs::of(&run, &suite);
    let format = arguments.format.unwrap_or_else(|| needs.usual_format());
    needs.check(format)?;
    if format == Format::Rust {
        return rust::export(arguments, [Ok(run)].into_iter());
    }
    left_out.drop_unfit(&mut suite, format);
    if suite.cases.is_empty() {
        let reasons: String = left_out.lines().iter().map(|line| format!(": {line}")).collect();
        bail!(
            "{} has no test to export{reasons}; see `--tests` and the budgets of `run`",
            run.folder.display()
        );
    }
    let count_before = suite.cases.len() as u64;
    let minimum = arguments.minimize.then(|| minimize(&mut suite.cases));

    let mut output = Output::new(&arguments.out);
    let (written, advice) = match format {
        Format::C | Format::Rust => add_c_file(&run, &suite, &needs, &mut output)?,
        Format::Junit => java::add(&run, &suite, &mut output)?,
        Format::Shell => add_script(&run, &suite, &needs, &mut output),
        Format::Corpus => corpus::add(&suite, &mut output)?,
    };
    output.write(arguments.force)?;
    run.warn_of_changed_sources(EXPECTS_THE_OLD);
    let mut lines = vec![written];
    lines.extend(minimum.map(|minimum| {
        let claim = match minimum {
            Minimum::Exact => "no fewer have the same coverage and bugs",
            Minimum::Greedy => "chosen greedily, so none is spare, but fewer might do",
        };
        format!("  minimized from {}: {claim}", grouped(count_before))
    }));
    lines.extend(remarks(&run, &suite, &left_out, format));
    terminal::print(&[lines, advice].concat().join("\n"));
    Ok(Status::Clean)
}

/// The first line of what `export` prints, and the last ones.
type Announcement = (String, Vec<String>);

fn add_c_file(run: &StoredRun, suite: &Suite, needs: &Needs, output: &mut Output) -> Result<Announcement> {
    let name = format!("{}_test.c", stem(run, suite));
    let harness_name = format!("{}_harness.c", stem(run, suite));
    let (build, command) = c_build::plan(run, needs, &output.path_of(&name), &output.path_of(&harness_name))?;
    if let Some(harness) = function::harness(run, suite, &output.path_of(&harness_name))? {
        output.add(&harness_name, harness.into());
    }
    let headers = everypath_llvm::include_dir()?;
    for header in HEADERS.into_iter().chain(needs.builds_inputs.then_some(INPUTS_HEADER)) {
        let path = headers.join(header);
        output.add(header, std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    output.add(&name, c_file(suite, &build).into());
    Ok((exported(suite.cases.len(), "test", &output.path_of(&name)), vec![format!("  run with  {command}")]))
}

fn add_script(run: &StoredRun, suite: &Suite, needs: &Needs, output: &mut Output) -> Announcement {
    let name = format!("{}_test.sh", stem(run, suite));
    output.add(&name, shell_script(suite).into());
    if needs.reads_clock {
        terminal::warning("the program reads the clock, which a script cannot set; --format c can");
    }
    let path = output.path_of(&name);
    let command = format!("  run with  sh {} PROGRAM", shell_word(&not_a_flag(&path)));
    (exported(suite.cases.len(), "test", &path), vec![command])
}

fn exported(count: usize, noun: &str, path: &Path) -> String {
    format!("exported {} to {}", counted(count as u64, noun), printable(&path.to_string_lossy()))
}

fn remarks(run: &StoredRun, suite: &Suite, left_out: &LeftOut, format: Format) -> Vec<String> {
    let mut lines: Vec<_> = left_out.lines().iter().map(|line| format!("  left out  {line}")).collect();
    let open =
        suite.cases.iter().filter(|case| case.bugs.iter().any(|bug| !bug.is_suppressed)).count() as u64;
    if open > 0 && format != Format::Corpus {
        lines.push(format!("  bugs      {} will fail for as long as a bug shows", counted(open, "test")));
        if format != Format::Junit && suite.cases.iter().any(|case| case.sanitizer().is_some()) {
            lines.push("  note      without -fsanitize, a bug that does not crash counts as known, and the status is 0".into());
        }
    }
    if function::name(run).is_some() && suite.result_kind.is_none() && format == Format::C {
        lines.push("  note      no result of this function is compared, so the tests catch only crashes and changed output".into());
    }
    if !run.summary().is_ok_and(|summary| summary.complete && !summary.tests.capped) {
        lines.push("  note      the run was incomplete or capped its tests, so some paths have none".into());
    }
    lines
}

/// The name of what is tested, fit for a file.
fn stem(run: &StoredRun, suite: &Suite) -> String {
    let entry = function::name(run).unwrap_or(&run.description.entry);
    let name = if run.description.entry == "main" {
        String::from_utf8_lossy(&suite.program_name)
    } else {
        entry.into()
    };
    let is_plain = |character: char| character.is_alphanumeric() || character == '-';
    name.chars().take(50).map(|character| if is_plain(character) { character } else { '_' }).collect()
}

fn not_a_flag(path: &Path) -> Vec<u8> {
    match path.as_os_str().as_bytes() {
        bytes @ [b'-' | b'@', ..] => [b"./", bytes].concat(),
        bytes => bytes.into(),
    }
}
