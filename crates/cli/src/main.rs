//! The `everypath` command.

mod cc;
mod cc_flags;
mod cc_linking;
mod check;
mod cluster;
mod deepest;
mod doctor;
mod equiv;
mod export;
mod extract;
mod flags;
mod front_end;
mod function;
mod grammar;
mod harness;
mod help;
mod klee;
mod merge;
mod plain_path;
mod replay;
mod report;
mod reporting;
mod resume;
mod run;
mod rust;
mod sdk;
mod show;
mod source_text;
mod split;
mod stored_run;
mod study;
mod terminal;
mod test_input;
mod verify;
mod world;

use std::ffi::OsString;

use anyhow::Result;
use clap::{FromArgMatches, Parser};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Explores every path of a C, Rust or Java program, and writes a test for each.
#[derive(Parser)]
#[command(name = "everypath", version, after_help = EXIT_STATUS_HELP)]
enum Verb {
    Run(Box<function::Arguments>),
    Resume(resume::Arguments),
    Split(split::Arguments),
    Merge(merge::Arguments),
    Check(check::Arguments),
    Cargo(Box<rust::cargo::Arguments>),
    Harness(harness::Arguments),
    Verify(Box<verify::Arguments>),
    Equiv(Box<equiv::Arguments>),
    Extract(Box<extract::Arguments>),
    Deepest(Box<deepest::Arguments>),
    Grammar(Box<grammar::Arguments>),
    Show(show::Arguments),
    Report(reporting::Arguments),
    Replay(replay::Arguments),
    Export(export::Arguments),
    Study(study::Arguments),
    /// Compile as clang does, into files that carry their bitcode
    Cc,
    /// Take KLEE's flags, and write KLEE's folder
    Klee,
    /// Try each tool that everypath needs, and say how to mend those that fail
    ///
    /// Exit status: 0 everything required works, 1 something required does not.
    Doctor,
    Sdk(sdk::Arguments),
    Completions(help::completions::Arguments),
    Man(help::manual_pages::Arguments),
}

const EXIT_STATUS_HELP: &str = "Exit status: 0 no bug found, 1 bugs found, 2 bad usage or input, \
    3 no bug found, but no path reached its end or a --require is not met, 4 a fault in everypath itself.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    /// Bugs. For `replay`, tests that did not end as predicted, and for `doctor`, a lacking tool.
    Found = 1,
    BadInput = 2,
    Undecided = 3,
    Fault = 4,
}

fn main() {
    let mut words = std::env::args_os();
    let name = std::path::PathBuf::from(words.next().unwrap_or_default());
    let words: Vec<OsString> = words.collect();
    if name.ends_with("everypath-cc") {
        cc::compile(words);
    }
    // Exiting in the hook keeps the other workers from waiting for the one that died.
    std::panic::set_hook(Box::new(|panic| {
        terminal::error(&format!("everypath has a fault of its own, and this run proves nothing\n{panic}"));
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            terminal::remark(&backtrace.to_string());
        }
        exit(Status::Fault);
    }));
    // The compiler's flags are clang's to parse, and KLEE's have a syntax of their own.
    let outcome = match &words[..] {
        _ if name.ends_with("klee") => Ok(klee::klee(&words)),
        [verb, flag] if verb == "cc" && is_help(flag) => Ok(help::print_help("cc")),
        [verb, flags @ ..] if verb == "cc" => cc::compile(flags.to_vec()),
        [verb, flag] if verb == "klee" && is_help(flag) => {
            let status = klee::klee(&["--help".into()]);
            terminal::print(&format!("\n{}", help::examples_text("klee")));
            Ok(status)
        }
        [verb, flags @ ..] if verb == "klee" => Ok(klee::klee(flags)),
        // Completions would offer it if clap knew it, even as a hidden verb.
        [verb] if verb == replay::launcher::VERB => {
            replay::launcher::serve().map(|()| Status::Clean).map_err(Into::into)
        }
        [verb, build, memory] if verb == cluster::unit::VERB => {
            cluster::unit::serve(build, memory).map(|()| Status::Clean)
        }
        _ => {
            let verb = Verb::from_arg_matches_mut(&mut help::command().get_matches());
            carry_out(verb.unwrap_or_else(|error| error.exit()))
        }
    };
    exit(outcome.unwrap_or_else(|error| {
        terminal::error(format!("{error:#}").trim_end());
        Status::BadInput
    }))
}

fn is_help(flag: &OsString) -> bool {
    flag == "--help" || flag == "-h"
}

fn carry_out(verb: Verb) -> Result<Status> {
    match verb {
        Verb::Klee => Ok(klee::klee(&[])),
        Verb::Run(arguments) => function::run(&arguments),
        Verb::Resume(arguments) => resume::resume(&arguments),
        Verb::Split(arguments) => split::split(&arguments),
        Verb::Merge(arguments) => merge::merge(&arguments),
        Verb::Check(arguments) => check::check(&arguments),
        Verb::Cargo(arguments) => rust::cargo::cargo(&arguments),
        Verb::Harness(arguments) => harness::harness(&arguments),
        Verb::Report(arguments) => reporting::report(&arguments),
        Verb::Export(arguments) => export::export(&arguments),
        Verb::Study(arguments) => study::study(&arguments),
        Verb::Verify(arguments) => verify::verify(&arguments),
        Verb::Equiv(arguments) => equiv::equiv(&arguments),
        Verb::Extract(arguments) => extract::extract(&arguments),
        Verb::Grammar(arguments) => grammar::grammar(&arguments),
        Verb::Deepest(arguments) => deepest::deepest(&arguments),
        Verb::Cc => cc::compile([]),
        Verb::Show(arguments) => show::show(&arguments),
        Verb::Replay(arguments) => replay::replay(&arguments),
        Verb::Doctor => doctor::doctor(),
        Verb::Sdk(arguments) => sdk::sdk(&arguments),
        Verb::Completions(arguments) => Ok(help::completions::completions(&arguments)),
        Verb::Man(arguments) => help::manual_pages::write(&arguments),
    }
}

/// Leaves at once. The exit handlers of libLLVM take longer than a small run does.
fn exit(status: Status) -> ! {
    signal_hook::low_level::exit(status as i32)
}

fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
