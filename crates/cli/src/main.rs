//! The `everypath` command.

mod cc;
mod cc_flags;
mod cc_linking;
mod check;
mod deepest;
mod equiv;
mod export;
mod extract;
mod flags;
mod function;
mod harness;
mod klee;
mod replay;
mod report;
mod reporting;
mod run;
mod show;
mod source_text;
mod stored_run;
mod study;
mod terminal;
mod test_input;
mod verify;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Explores every path of a C program, and writes a test for each.
#[derive(Parser)]
#[command(name = "everypath", version, after_help = EXIT_STATUS_HELP)]
enum Verb {
    Run(Box<function::Arguments>),
    Check(check::Arguments),
    Harness(harness::Arguments),
    Verify(Box<verify::Arguments>),
    Equiv(Box<equiv::Arguments>),
    Extract(Box<extract::Arguments>),
    Deepest(Box<deepest::Arguments>),
    Show(show::Arguments),
    Report(reporting::Arguments),
    Replay(replay::Arguments),
    Export(export::Arguments),
    Study(study::Arguments),
    /// Compile as clang does, into files that carry their bitcode
    Cc,
    /// Take KLEE's flags, and write KLEE's folder
    Klee,
    #[command(name = replay::launcher::VERB, hide = true)]
    Launcher,
}

const EXIT_STATUS_HELP: &str = "Exit status: 0 no bug found, 1 bugs found, 2 bad usage or input, \
    3 no bug found and no path reached its end, 4 a fault in everypath itself.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    /// Bugs, or for `replay` tests that did not end as predicted.
    Found = 1,
    BadInput = 2,
    Undecided = 3,
    Fault = 4,
}

fn main() {
    // The compiler's flags are clang's to parse, `--help` among them.
    let mut words = std::env::args_os();
    let name = std::path::PathBuf::from(words.next().unwrap_or_default());
    if name.ends_with("everypath-cc") || words.next().is_some_and(|verb| verb == "cc") {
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
    // KLEE's flags have a syntax of their own.
    let is_named_klee = name.ends_with("klee");
    if is_named_klee || std::env::args_os().nth(1).is_some_and(|verb| verb == "klee") {
        exit(klee::klee(&std::env::args_os().skip(if is_named_klee { 1 } else { 2 }).collect::<Vec<_>>()));
    }
    let outcome = match Verb::parse() {
        Verb::Klee => Ok(klee::klee(&[])),
        Verb::Run(arguments) => function::run(&arguments),
        Verb::Check(arguments) => check::check(&arguments),
        Verb::Harness(arguments) => harness::harness(&arguments),
        Verb::Report(arguments) => reporting::report(&arguments),
        Verb::Export(arguments) => export::export(&arguments),
        Verb::Study(arguments) => study::study(&arguments),
        Verb::Verify(arguments) => verify::verify(&arguments),
        Verb::Equiv(arguments) => equiv::equiv(&arguments),
        Verb::Extract(arguments) => extract::extract(&arguments),
        Verb::Deepest(arguments) => deepest::deepest(&arguments),
        Verb::Cc => cc::compile([]),
        Verb::Launcher => replay::launcher::serve().map(|()| Status::Clean).map_err(Into::into),
        Verb::Show(arguments) => show::show(&arguments),
        Verb::Replay(arguments) => replay::replay(&arguments),
    };
    exit(outcome.unwrap_or_else(|error| {
        terminal::error(format!("{error:#}").trim_end());
        Status::BadInput
    }))
}

/// Leaves at once. The exit handlers of libLLVM take longer than a small run does.
fn exit(status: Status) -> ! {
    signal_hook::low_level::exit(status as i32)
}

fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
