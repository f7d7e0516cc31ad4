//! Runs a job on a local model, in the Python package. `channel.py` is the other side.

use std::io::{self, BufRead, BufReader, Lines, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};

use everypath_python::Environment;
use serde::{Deserialize, Serialize};

use crate::{Answer, Message};

/// A job in progress. Dropping it, or any end of this process, stops the job.
pub struct Worker {
    child: Child,
    /// The package exits when this closes.
    input: ChildStdin,
    events: Lines<BufReader<ChildStdout>>,
}

#[derive(Serialize)]
pub struct Job<'a> {
    /// A name on the hub, or a folder.
    pub model: &'a str,
    /// By default, one for each physical core.
    pub threads: Option<u16>,
    pub max_prompt_tokens: u32,
    #[serde(flatten)]
    pub task: Task<'a>,
}

#[derive(Serialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum Task<'a> {
    /// Goes on from a checkpoint in `folder`, if there is one, and leaves its result in `adapter` there.
    Train {
        examples: &'a [Vec<Message>],
        steps: u32,
        seed: u32,
        folder: &'a Path,
    },
    Answer {
        adapter: Option<&'a Path>,
        questions: Vec<&'a [Message]>,
        max_answer_tokens: u32,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The model is loaded. `shortened` counts the prompts that lost their middle.
    Started {
        device: String,
        shortened: usize,
    },
    /// The losses of the steps that a checkpoint holds.
    Resumed {
        losses: Vec<f64>,
    },
    Stepped {
        loss: f64,
    },
    /// In the order of the questions.
    Answered(Answer),
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Report {
    Done,
    Failed {
        message: String,
    },
    #[serde(untagged)]
    Progress(Event),
}

#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    #[error("{0}")]
    Refused(String),
    #[error("cannot run the model's process: {0}")]
    Unreachable(io::Error),
    #[error("the model's process was killed; if memory ran out, choose a smaller model or shorter prompts")]
    Killed,
    #[error("the model's process stopped early ({0})")]
    Stopped(ExitStatus),
}

const SIGKILL: i32 = 9;

impl Worker {
    pub fn start(environment: &Environment, job: &Job) -> Result<Self, LocalError> {
        Self::spawn(environment, job).map_err(LocalError::Unreachable)
    }

    fn spawn(environment: &Environment, job: &Job) -> io::Result<Self> {
        let mut line = serde_json::to_vec(job)?;
        line.push(b'\n');
        let mut command = environment.command();
        command.args(["-W", "ignore", "-m", "everypath_models"]);
        command.env("HF_HUB_DISABLE_TELEMETRY", "1").env("TOKENIZERS_PARALLELISM", "false");
        // Otherwise glibc gives each large tensor back to the kernel, and faults its pages in again.
        command.env("MALLOC_MMAP_MAX_", "0").env("MALLOC_TRIM_THRESHOLD_", (1u64 << 40).to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take().expect("it is piped");
        let events = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let mut worker = Self { child, input, events };
        worker.input.write_all(&line)?;
        Ok(worker)
    }

    /// None when the job is done.
    pub fn next_event(&mut self) -> Result<Option<Event>, LocalError> {
        let Some(line) = self.events.next().transpose().map_err(LocalError::Unreachable)? else {
            let status = self.child.wait().map_err(LocalError::Unreachable)?;
            let was_killed = status.signal() == Some(SIGKILL);
            return Err(if was_killed { LocalError::Killed } else { LocalError::Stopped(status) });
        };
        match serde_json::from_str(&line).map_err(|cause| LocalError::Unreachable(cause.into()))? {
            Report::Done => Ok(None),
            Report::Failed { message } => Err(LocalError::Refused(message)),
            Report::Progress(event) => Ok(Some(event)),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
