//! Prints the bugs of the C files on its command line, each as soon as it is found.

use std::process::ExitCode;
use std::time::Duration;

use everypath::{Error, Limits, Sources};

fn main() -> ExitCode {
    find_bugs().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn find_bugs() -> Result<ExitCode, Error> {
    let program = std::env::args_os().skip(1).fold(Sources::new(), Sources::file).load()?;
    let mut run = program.explore(&Limits::new().time(Duration::from_secs(60)))?;
    for bug in run.bugs() {
        println!("{bug}\n{}", bug.test());
    }

    let summary = run.finish();
    for cut in summary.cuts() {
        println!("left out at {cut}");
    }
    let verdict = if summary.is_complete() { "complete" } else { "incomplete" };
    println!("{verdict}: {} completed, {} failed", summary.completed_paths(), summary.failed_paths());
    Ok(if summary.bugs().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
