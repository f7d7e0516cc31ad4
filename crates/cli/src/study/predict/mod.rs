//! `everypath study predict`.

mod cache;
mod respondent;

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use everypath_artifacts::wording::printable;
use everypath_models::{Endpoint, EndpointError, Event, Job, Task, Worker};
use everypath_study::Folder;
use indicatif::ProgressBar;

use self::cache::{Cache, Question};
use self::respondent::{Place, Respondent};
use super::train::examples::{Examples, Half};
use crate::{Status, terminal};

/// Ask a language model about a dataset's test programs
#[derive(clap::Args)]
pub struct Arguments {
    /// The dataset. By default, the model that was trained on it is asked
    #[arg(long, value_name = "NAME", default_value = "plain")]
    dataset: String,
    /// Ask that model as it was before the training
    #[arg(long, conflicts_with = "tuned")]
    untuned: bool,
    /// Ask another model: the endpoint's, or else a name on the model hub or a folder
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// An OpenAI-compatible server. Its key is read from EVERYPATH_API_KEY
    #[arg(long, value_name = "URL", requires = "model")]
    endpoint: Option<String>,
    /// Record that --model was fine-tuned on the dataset elsewhere
    #[arg(long, requires = "model")]
    tuned: bool,
    /// Cut an answer off after this many tokens
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = value_parser!(u32).range(1..))]
    max_answer_tokens: u32,
    /// Further tries when the endpoint is busy, broken or silent
    #[arg(long, value_name = "N", default_value_t = 5, requires = "endpoint")]
    retries: u32,
    /// How long each try may take
    #[arg(long, value_name = "SECONDS", default_value_t = 600, requires = "endpoint")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// Threads for a local model [default: all cores]
    #[arg(long, short, value_name = "N", conflicts_with = "endpoint")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

pub fn predict(folder: &Folder, arguments: &Arguments) -> Result<Status> {
    let examples = Examples::read(folder, &arguments.dataset, Half::Test)?;
    let mut respondent = Respondent::choose(folder, arguments)?;
    let mut cache = Cache::open(folder, &arguments.dataset, &respondent)?;
    let all = examples.programs.iter().zip(&examples.conversations);
    let all = all.map(|(program, messages)| Question { program, messages: &messages[..messages.len() - 1] });
    let open: Vec<_> = all.filter(|question| !cache.has(question)).collect();
    let total = examples.programs.len();
    let cached = total - open.len();

    let bar = super::progress_bar("predict", total).with_position(cached as u64);
    let (model, max_answer_tokens) = (&respondent.model, respondent.max_answer_tokens);
    let outcome = match &mut respondent.place {
        _ if open.is_empty() => Ok(()),
        Place::Remote(endpoint) => ask_endpoint(endpoint, model, max_answer_tokens, &open, &mut cache, &bar),
        Place::Local { adapter, max_prompt_tokens } => {
            let adapter = adapter.as_ref().map(|adapter| adapter.folder.as_path());
            let questions = open.iter().map(|question| question.messages).collect();
            let task = Task::Answer { adapter, questions, max_answer_tokens };
            let job = Job { model, threads: arguments.jobs, max_prompt_tokens: *max_prompt_tokens, task };
            ask_local(&job, &open, &mut cache, &bar)
        }
    };
    bar.finish_and_clear();
    outcome.map_err(|error| {
        let stored = cached + open.iter().filter(|question| cache.has(question)).count();
        anyhow!("{error:#}\n{stored} of {total} answers are stored. The same command asks only for the rest.")
    })?;
    let place = cache.place.display();
    terminal::print(&format!("Predictions: {} new, {cached} stored before, in {place}", open.len()));
    Ok(Status::Clean)
}

fn ask_local(job: &Job, open: &[Question], cache: &mut Cache, bar: &ProgressBar) -> Result<()> {
    let mut worker = Worker::start(&everypath_models::environment(terminal::remark)?, job)?;
    let mut questions = open.iter();
    while let Some(event) = worker.next_event()? {
        match event {
            Event::Started { device, shortened } => {
                super::train::announce_start(job.model, &device, shortened);
                bar.reset_eta();
                bar.tick();
            }
            Event::Answered(answer) => {
                cache.store(questions.next().context("the model gave an answer too many")?, answer)?;
                bar.inc(1);
            }
            Event::Resumed { .. } | Event::Stepped { .. } => {}
        }
    }
    Ok(())
}

fn ask_endpoint(
    endpoint: &mut Endpoint,
    model: &str,
    max_answer_tokens: u32,
    open: &[Question],
    cache: &mut Cache,
    bar: &ProgressBar,
) -> Result<()> {
    if endpoint.sends_key_unencrypted() {
        terminal::warning("the key is sent unencrypted; use an https:// URL if there is one");
    }
    let mut unanswered = 0;
    for question in open {
        let program = printable(question.program);
        let warn = |text: &str| bar.suspend(|| terminal::warning(&format!("{program}: {text}")));
        bar.set_message(program.clone());
        match endpoint.ask(model, question.messages, max_answer_tokens, warn) {
            Ok(answer) => cache.store(question, answer)?,
            Err(EndpointError::Question(why)) => {
                warn(&why);
                unanswered += 1;
            }
            Err(error) => return Err(error.into()),
        }
        bar.inc(1);
    }
    ensure!(unanswered == 0, "the endpoint did not answer {unanswered} of the questions");
    Ok(())
}
