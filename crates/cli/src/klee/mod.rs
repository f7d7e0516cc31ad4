//! `everypath klee`: KLEE's command line, folder, closing lines and exit status.

mod endings;
mod flags;
mod listener;
mod statistics;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, FromArgMatches};
use everypath_artifacts::wording::{counted, file_and_line, printable};
use everypath_artifacts::{ENVIRONMENT_FLAGS, Summary, file_names};
use flags::{Options, Request};
use listener::{Listener, Log, say};

use crate::run::{self, Finished};
use crate::{Status, terminal};

const HELP: &str = "\
Usage: klee [FLAGS] FILE [ARGS]

Explores FILE with everypath, and writes KLEE's folder beside it. Flags take one dash or two.

Input:   --entry-point --link-llvm-lib --libc --posix-runtime --env-file --seed-file --seed-dir
Search:  --search --rng-initial-seed --jobs
Limits:  --max-time --max-memory --max-solver-time --max-depth --max-forks --max-instructions --max-tests
Output:  --output-dir --only-output-states-covering-new --emit-all-errors --exit-on-error --write-no-tests
         --write-kqueries --write-smt2s --write-cov --write-paths --write-sym-paths --dump-states-on-halt
         --output-istats --output-stats --output-source
Checks:  --check-div-zero --check-overshift --external-calls
In ARGS: --sym-arg N, --sym-args MIN MAX N, --sym-files COUNT N, --sym-stdin N, --sym-stdout,
         --sym-env NAME N, --max-fail N, --fd-fail

Flags that only tune KLEE are accepted with a note. Any other is an error.";

/// Like KLEE, it ends with 0 whether or not it finds bugs, and with 1 when it cannot go on.
pub fn klee(words: &[OsString]) -> Status {
    let outcome = flags::parse(words).and_then(|request| match request {
        Request::Run(options) => explore(&options, words),
        Request::Help => {
            terminal::print(HELP);
            Ok(Status::Clean)
        }
        Request::Version => {
            terminal::print(concat!("everypath ", env!("CARGO_PKG_VERSION"), ", in place of KLEE 3"));
            Ok(Status::Clean)
        }
    });
    outcome.unwrap_or_else(|error| {
        say(format!("ERROR: {error:#}").trim_end());
        Status::Found
    })
}

fn explore(options: &Options, words: &[OsString]) -> Result<Status> {
    let (arguments, started) = (run_arguments(options)?, SystemTime::now());
    let listener = Listener::new(options);
    for note in &options.notes {
        listener.log().message(&format!("NOTE: {note}"));
    }
    let is_flag = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--").or(word.strip_prefix('-')));
        ENVIRONMENT_FLAGS.iter().any(|flag| Some(flag.name) == name)
    };
    if !options.switches.get("posix-runtime") && options.program_arguments.iter().any(is_flag) {
        listener
            .log()
            .message("NOTE: the flags of the symbolic environment work here even without --posix-runtime");
    }
    let Finished { run, summary, block_counts, summary_written } = run::execute(&arguments, &listener)?;
    let mut log = listener.log();
    warn_of_gaps(&summary, &mut log);
    let folder = &run.folder;
    if options.switches.get("output-source")
        && let Err(error) = disassemble(folder.path())
    {
        log.warn(&format!("cannot write assembly.ll: {error:#}"));
    }
    let totals = [
        ("total instructions", summary.instructions),
        ("completed paths", summary.paths.completed),
        ("partially completed paths", summary.paths.failed + summary.paths.cut + summary.paths.excluded),
        ("generated tests", summary.tests.written),
    ];
    terminal::remark("");
    let closing_lines = totals.map(|(name, count)| say(&format!("done: {name} = {count}"))).concat();
    summary_written?;
    folder.write("info", (info(words, started, &summary) + &closing_lines).as_bytes())?;
    folder.write("messages.txt", log.messages.as_bytes())?;
    folder.write("warnings.txt", log.warnings.as_bytes())?;
    if options.switches.get("output-stats") {
        statistics::write(&folder.path().join("run.stats"), &run.program, &summary, &block_counts)
            .with_context(|| folder.cannot_write("run.stats"))?;
    }
    match (&log.fatal_error, &summary.write_error) {
        (Some(error), _) => bail!("EXITING ON ERROR:\nError: {error}"),
        (_, Some(error)) => bail!("{error}"),
        _ => Ok(Status::Clean),
    }
}

fn run_arguments(options: &Options) -> Result<run::Arguments> {
    // With a leading `./`, no name reads as a flag.
    let file = |file: &std::path::PathBuf| match file.to_string_lossy().starts_with('-') {
        true => Path::new(".").join(file).into_os_string(),
        false => file.into(),
    };
    let words = (options.run_flags.iter().cloned().chain(options.files.iter().map(file)))
        .chain(["--".into()])
        .chain(options.program_arguments.iter().cloned());
    let command = run::Arguments::augment_args(clap::Command::new("klee").no_binary_name(true));
    let parsed =
        command.try_get_matches_from(words).and_then(|matches| run::Arguments::from_arg_matches(&matches));
    let mut arguments = parsed.map_err(|error| {
        anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
    })?;
    arguments.program_name = Some(options.files[0].clone().into());
    Ok(arguments)
}

/// Some cuts have no input, and so no file that would tell of them.
fn warn_of_gaps(summary: &Summary, log: &mut Log) {
    for message in summary.messages.keys() {
        log.warn(&printable(message));
    }
    for assumption in &summary.assumes {
        log.message(&format!("NOTE: {}", printable(assumption)));
    }
    for places in summary.cuts.chunk_by(|a, b| a.message == b.message) {
        let paths = counted(places.iter().map(|cut| cut.count).sum(), "path");
        let place = file_and_line(&places[0].file, places[0].line);
        log.warn(&format!("{paths} cut, as at {place}: {}", printable(&places[0].message)));
    }
}

fn disassemble(folder: &Path) -> Result<()> {
    let mut clang = Command::new(std::path::absolute(everypath_llvm::find_clang()?)?);
    clang.args(["-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "assembly.ll"]);
    let output = clang.arg(file_names::USER_BITCODE).current_dir(folder).stdin(Stdio::null()).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(())
}

fn info(words: &[OsString], started: SystemTime, summary: &Summary) -> String {
    let date = |time| humantime::format_rfc3339_seconds(time).to_string().replace('T', " ").replace('Z', "");
    let command: Vec<_> = words.iter().map(|word| printable(&word.to_string_lossy())).collect();
    let (seconds, paths) = (summary.seconds as u64, summary.paths);
    format!(
        "klee {}\nPID: {}\nStarted: {}\nFinished: {}\nElapsed: {:02}:{:02}:{:02}\n\
         KLEE: done: explored paths = {}\nKLEE: done: total queries = {}\n\n",
        command.join(" "),
        std::process::id(),
        date(started),
        date(SystemTime::now()),
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        paths.completed + paths.failed + paths.cut + paths.excluded,
        summary.solver.queries,
    )
}
