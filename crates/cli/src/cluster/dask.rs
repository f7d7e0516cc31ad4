//! The Python process that talks to Dask. `channel.py` is the other side.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::printable;
use everypath_python::{Environment, Package};
use wait_timeout::ChildExt;

use super::{Flags, wire};
use crate::terminal;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../python/", $name)))),*] };
}

const PACKAGE: Package = Package {
    project: include_str!("../../python/pyproject.toml"),
    files: embedded![
        "everypath_cluster/__init__.py",
        "everypath_cluster/__main__.py",
        "everypath_cluster/channel.py",
        "everypath_cluster/connection.py",
        "everypath_cluster/engine.py",
        "everypath_cluster/relay.py",
    ],
    dependencies: "Dask",
    secrets: &[everypath_models::KEY_VARIABLE],
    without_python: "--cluster needs Python 3.11 or newer; install python3, or name one with --cluster-python",
};

/// After that, the process goes on leaving the cluster by itself.
const WAIT_FOR_EXIT: Duration = Duration::from_millis(500);

const GONE: &str =
    "the Python process that talks to Dask has ended early; it needs Python 3.11 or newer, and enough memory";

/// Dropping it, or any end of this process, ends the Python process and a local cluster.
pub struct Dask {
    child: Child,
    messages: Receiver<(String, u64, Vec<u8>)>,
}

pub enum Event {
    /// How many units the cluster can run at once.
    Threads(usize),
    Done {
        unit: u64,
        report: Vec<u8>,
    },
    /// Each time that Dask tried it.
    Died {
        unit: u64,
        death: Death,
    },
}

pub enum Death {
    /// With its last words.
    Engine(String),
    Worker,
}

impl Dask {
    pub fn start(flags: &Flags, local_workers: usize, program: &[u8]) -> Result<Self> {
        let environment = match &flags.cluster_python {
            Some(python) => Environment::of_user(&PACKAGE, python.clone())?,
            None => Environment::prepare(&PACKAGE, terminal::remark)?,
        };
        let mut command = environment.command();
        command.args(["-W", "ignore", "-m", "everypath_cluster"]).args(&flags.address).arg(wire::build()?);
        command.arg(std::env::current_exe().context("cannot find everypath's own file")?);
        command.arg(local_workers.to_string());
        // Otherwise Ctrl-C would reach the engines too, and look like their deaths.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| {
            format!("cannot run {}; name a Python with --cluster-python", command.get_program().display())
        })?;
        let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, messages) = mpsc::channel();
        thread::spawn(
            move || while read_message(&mut output).is_some_and(|read| sender.send(read).is_ok()) {},
        );
        let mut dask = Self { child, messages };
        dask.send(0, program);
        Ok(dask)
    }

    /// Writing fails only when the process has ended, and `next_event` then says why.
    pub fn send(&mut self, number: u64, content: &[u8]) {
        let input = self.child.stdin.as_mut().expect("it is piped");
        let head = format!("{number} {}\n", content.len());
        input.write_all(head.as_bytes()).and_then(|()| input.write_all(content)).ok();
    }

    pub fn next_event(&self, patience: Duration) -> Result<Option<Event>> {
        let (kind, number, content) = match self.messages.recv_timeout(patience) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!(GONE),
        };
        let text = || printable(&String::from_utf8_lossy(&content));
        Ok(Some(match kind.as_str() {
            "threads" => Event::Threads(number as usize),
            "done" => Event::Done { unit: number, report: content },
            "engine-died" => Event::Died { unit: number, death: Death::Engine(text()) },
            "worker-died" => Event::Died { unit: number, death: Death::Worker },
            _ => bail!("{}", text()),
        }))
    }
}

impl Drop for Dask {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait_timeout(WAIT_FOR_EXIT).ok();
    }
}

/// Passes over what a wrapper or a start-up file of the user's Python prints.
fn read_message(output: &mut impl BufRead) -> Option<(String, u64, Vec<u8>)> {
    let (kind, number, length) = output.by_ref().split(b'\n').map_while(io::Result::ok).find_map(|line| {
        let mut words = str::from_utf8(&line).ok()?.strip_prefix("everypath ")?.split(' ');
        Some((words.next()?.to_owned(), words.next()?.parse().ok()?, words.next()?.parse().ok()?))
    })?;
    let mut content = Vec::new();
    let read = output.take(length).read_to_end(&mut content).ok()?;
    (read as u64 == length).then_some((kind, number, content))
}
