//! The `cargo-everypath` command, which Cargo starts for `cargo everypath`.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let everypath = std::env::current_exe().unwrap_or_default().with_file_name("everypath");
    let mut words = std::env::args_os().skip(1).peekable();
    words.next_if(|word| word == "everypath");
    let error = Command::new(&everypath).arg("cargo").args(words).exec();
    eprintln!("error: cannot run {}: {error}; install it beside this command", everypath.display());
    ExitCode::from(2)
}
