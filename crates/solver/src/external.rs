//! An SMT-LIB2 solver as a child process, which is killed when its time is up.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use everypath_term::{SmtQuery, Term, smt2_query};
use serde::{Deserialize, Serialize};

use crate::GaveUp;
use crate::deadline::Deadline;
use crate::problem::Changes;

/// The program that gets the queries which the built-in layers cannot answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Backend {
    #[default]
    Z3,
    Bitwuzla,
    Cvc5,
    Yices,
}

impl Backend {
    fn program(self) -> &'static str {
        match self {
            Self::Z3 => "z3",
            Self::Bitwuzla => "bitwuzla",
            Self::Cvc5 => "cvc5",
            Self::Yices => "yices-smt2",
        }
    }

    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Z3 => &["-in", "-smt2", "-memory:4096"],
            Self::Cvc5 => &["--lang=smt2", "--fp-exp"],
            Self::Bitwuzla | Self::Yices => &[],
        }
    }

    fn where_to_get(self) -> &'static str {
        match self {
            Self::Z3 => "install it with `apt install z3` or `brew install z3`",
            Self::Cvc5 => "install it with `apt install cvc5`, or from https://cvc5.github.io",
            Self::Bitwuzla => "install it from https://bitwuzla.github.io",
            Self::Yices => "install it from https://yices.csl.sri.com",
        }
    }
}

const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) struct External {
    backend: Backend,
    idle: Option<(Process, Pipes)>,
}

/// Is killed when dropped.
struct Process(Child);

struct Pipes {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the child is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl External {
    pub fn new(backend: Backend) -> Self {
        Self { backend, idle: None }
    }

    /// Gives values for the bytes that the conditions read, or `None` if they cannot all hold.
    pub fn solve(&mut self, conditions: &[Term], deadline: &Deadline) -> Result<Option<Changes>, GaveUp> {
        let (backend, program) = (self.backend, self.backend.program());
        if backend == Backend::Yices && conditions.iter().any(Term::has_floats) {
            return Err(GaveUp::Failed("Yices has no floats; choose z3, bitwuzla or cvc5".to_owned()));
        }
        deadline.check()?;
        let (process, mut pipes) = self.idle.take().map_or_else(|| start(backend), Ok)?;
        let failed = |cause: &dyn std::fmt::Display| GaveUp::Failed(format!("{program} failed: {cause}"));
        let (conditions, allowed, (sender, receiver)) =
            (conditions.to_vec(), deadline.remaining(), mpsc::channel());
        // Printing, writing and reading can each take long, so none of them happens on this thread.
        let converse = move || {
            let reply = pipes.ask(backend, &smt2_query(&conditions), allowed);
            let _ = sender.send((pipes, reply));
        };
        std::thread::Builder::new().spawn(converse).map_err(|error| failed(&error))?;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok((pipes, Ok(reply))) => {
                    // Only z3 is known to be as good as new after a reset.
                    self.idle = (backend == Backend::Z3).then_some((process, pipes));
                    return Ok(reply);
                }
                Ok((_, Err(error))) => return Err(deadline.check().err().unwrap_or_else(|| failed(&error))),
                Err(RecvTimeoutError::Timeout) => deadline.check()?,
                Err(error) => return Err(failed(&error)),
            }
        }
    }
}

fn start(backend: Backend) -> Result<(Process, Pipes), GaveUp> {
    let program = backend.program();
    let mut command = Command::new(program);
    command.args(backend.arguments()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Otherwise Ctrl-C would reach the child first, and look like a crash.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut process = command.spawn().map(Process).map_err(|error| {
        GaveUp::Failed(match error.kind() {
            io::ErrorKind::NotFound => {
                format!("this query needs `{program}`, which is not on the PATH; {}", backend.where_to_get())
            }
            _ => format!("cannot start `{program}`: {error}"),
        })
    })?;
    let pipes = process.0.stdin.take().zip(process.0.stdout.take());
    let (input, output) = pipes.ok_or_else(|| GaveUp::Failed(format!("cannot connect to `{program}`")))?;
    Ok((process, Pipes { input, output: BufReader::new(output) }))
}

impl Pipes {
    fn ask(&mut self, backend: Backend, query: &SmtQuery, allowed: Duration) -> io::Result<Option<Changes>> {
        // The child's own limit matters only if this process is killed before it can kill the child.
        let milliseconds = allowed.as_millis().saturating_add(2000).min(u32::MAX.into());
        let preamble = match backend {
            Backend::Z3 => format!("(reset)\n(set-option :timeout {milliseconds})\n"),
            _ => String::new(),
        };
        let SmtQuery { logic, commands, bytes } = query;
        let script = format!(
            "{preamble}(set-option :produce-models true)\n(set-logic {logic})\n{commands}(check-sat)\n"
        );
        self.input.write_all(script.as_bytes())?;
        match self.read_reply()?.trim() {
            "unsat" => return Ok(None),
            "sat" if bytes.is_empty() => return Ok(Some(Changes::new())),
            "sat" => {}
            other => return Err(io::Error::other(format!("it answered `{other}`"))),
        }
        let names: Vec<String> = bytes.iter().map(|&offset| SmtQuery::byte_name(offset)).collect();
        self.input.write_all(format!("(get-value ({}))\n", names.join(" ")).as_bytes())?;
        let reply = self.read_reply()?;
        let values = parse_bytes(&reply).filter(|values| values.len() == bytes.len());
        let values =
            values.ok_or_else(|| io::Error::other(format!("its model is unreadable: {}", reply.trim())))?;
        Ok(Some(bytes.iter().copied().zip(values).collect()))
    }

    /// Reads lines up to the end of one expression.
    fn read_reply(&mut self) -> io::Result<String> {
        let (mut reply, mut depth) = (String::new(), 0);
        while reply.trim().is_empty() || depth > 0 && !reply.starts_with("(error") {
            let start = reply.len();
            if self.output.read_line(&mut reply)? == 0 {
                return Err(io::Error::other("it ended without an answer, perhaps for lack of memory"));
            }
            depth +=
                reply[start..].matches('(').count() as isize - reply[start..].matches(')').count() as isize;
        }
        Ok(reply)
    }
}

/// The literals in a reply to `get-value`, in any of their three notations.
fn parse_bytes(reply: &str) -> Option<Vec<u8>> {
    let literal = |token: &str| {
        let notations = [("#x", 16), ("#b", 2), ("bv", 10)];
        notations
            .into_iter()
            .find_map(|(prefix, radix)| Some(u8::from_str_radix(token.strip_prefix(prefix)?, radix).ok()))
    };
    reply
        .split(|character: char| character.is_whitespace() || "()".contains(character))
        .filter_map(literal)
        .collect()
}
