//! `everypath study train`.

pub(super) mod examples;
pub(super) mod record;

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use everypath_models::{Event, Job, Task, Worker};
use everypath_study::Folder;
use rustix::fs::{FlockOperation, flock};

use self::examples::{Examples, Half};
use self::record::{Settings, Training, WEIGHTS};
use crate::{Status, terminal};

pub(super) const MAX_PROMPT_TOKENS: u32 = 4096;

/// Fine-tune a language model on a dataset, with LoRA
#[derive(clap::Args)]
pub struct Arguments {
    /// The dataset, which also names the tuned model
    #[arg(long, value_name = "NAME", default_value = "plain")]
    dataset: String,
    /// A name on the model hub, or a folder
    #[arg(long, value_name = "NAME", default_value = "Qwen/Qwen2.5-Coder-1.5B-Instruct")]
    model: String,
    /// Passes over the examples
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// Stop after this many steps, of one example each
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_steps: Option<u32>,
    /// A longer prompt loses its middle
    #[arg(long, value_name = "N", default_value_t = MAX_PROMPT_TOKENS)]
    #[arg(value_parser = value_parser!(u32).range(16..))]
    max_prompt_tokens: u32,
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

pub fn train(folder: &Folder, arguments: &Arguments) -> Result<Status> {
    let examples = Examples::read(folder, &arguments.dataset, Half::Train)?;
    let model = record::resolve_model(&arguments.model)?;
    let steps = arguments.epochs.saturating_mul(examples.programs.len() as u32);
    let settings = Settings {
        model_version: record::version_of(&model),
        model,
        examples: examples.checksum(),
        steps: steps.min(arguments.max_steps.unwrap_or(u32::MAX)),
        max_prompt_tokens: arguments.max_prompt_tokens,
        // NumPy takes no wider seed.
        seed: examples.seed as u32,
    };
    let place = folder.models().join(&arguments.dataset);
    let shown = place.display();
    let _lock = lock(&place)?;
    if Training::read(&place).ok().flatten().is_some_and(|training| training.settings == settings) {
        terminal::print(&format!("{shown} is already trained with these settings."));
        return Ok(Status::Clean);
    }

    // Each choice of settings has checkpoints of its own, so that a mistyped flag loses nothing.
    let unfinished = place.join("unfinished");
    let work = unfinished.join(format!("{:08x}", examples::checksum(&settings)));
    let losses = run_steps(&settings, &examples, &work, arguments.jobs)?;
    let keep_adapter = || {
        for name in ["adapter_config.json", WEIGHTS] {
            fs::rename(work.join("adapter").join(name), place.join(name))?;
        }
        record::weights_in(&place)
    };
    let weights = keep_adapter().with_context(|| format!("cannot write {shown}"))?;
    let training = Training { settings, weights, losses };
    Folder::write(&Training::path(&place), &training)?;
    fs::remove_dir_all(unfinished).ok();

    let Training { settings: Settings { model, steps, .. }, losses, .. } = &training;
    let tenth = losses.len().div_ceil(10);
    let (first, last) = (mean(&losses[..tenth]), mean(&losses[losses.len() - tenth..]));
    terminal::print(&format!(
        "Tuned {model} up to step {steps}. The loss went from {first:.3} to {last:.3}.\nThe model is in {shown}."
    ));
    Ok(Status::Clean)
}

/// Returns each step's loss, with those from before a kill.
fn run_steps(
    settings: &Settings,
    examples: &Examples,
    work: &Path,
    threads: Option<u16>,
) -> Result<Vec<f64>> {
    let &Settings { ref model, steps, max_prompt_tokens, seed, .. } = settings;
    let task = Task::Train { examples: &examples.conversations, steps, seed, folder: work };
    let environment = everypath_models::environment(terminal::remark)?;
    let mut worker = Worker::start(&environment, &Job { model, threads, max_prompt_tokens, task })?;
    let bar = super::progress_bar("train", steps as usize);
    let mut losses = Vec::new();
    while let Some(event) = worker.next_event().inspect_err(|_| bar.finish_and_clear())? {
        match event {
            Event::Started { device, shortened } => announce_start(model, &device, shortened),
            Event::Resumed { losses: earlier } => {
                losses = earlier;
                if !losses.is_empty() {
                    terminal::remark(&format!("Going on after step {}.", losses.len()));
                }
                bar.set_position(losses.len() as u64);
                bar.reset_eta();
            }
            Event::Stepped { loss } => {
                losses.push(loss);
                bar.set_message(format!("loss {loss:.3}"));
                bar.inc(1);
                // Training takes long enough that a log should show it too.
                if bar.is_hidden() {
                    terminal::remark(&format!("step {} of {steps}: loss {loss:.3}", losses.len()));
                }
            }
            Event::Answered(_) => {}
        }
    }
    bar.finish_and_clear();
    Ok(losses)
}

pub(super) fn announce_start(model: &str, device: &str, shortened: usize) {
    terminal::remark(&format!("Loaded {model} on the device `{device}`."));
    if shortened > 0 {
        terminal::warning(&format!("{shortened} of the prompts had too many tokens, and lost their middle"));
    }
}

/// Makes a folder, and keeps other processes out of it while the result lives.
pub(super) fn lock(place: &Path) -> Result<File> {
    let opened = fs::create_dir_all(place).and_then(|()| File::open(place));
    let file = opened.with_context(|| format!("cannot write {}", place.display()))?;
    let is_taken =
        flock(&file, FlockOperation::NonBlockingLockExclusive) == Err(rustix::io::Errno::WOULDBLOCK);
    ensure!(!is_taken, "another everypath is writing {}; wait for it to end", place.display());
    Ok(file)
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}
