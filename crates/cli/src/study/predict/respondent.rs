//! Which model is asked, and how.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use everypath_models::{Endpoint, Patience};
use everypath_study::Folder;

use super::Arguments;
use crate::study::train::MAX_PROMPT_TOKENS;
use crate::study::train::examples::{Examples, Half, checksum};
use crate::study::train::record::{Training, resolve_model, version_of};

pub struct Respondent {
    pub model: String,
    pub tuned: bool,
    pub max_answer_tokens: u32,
    pub place: Place,
}

pub enum Place {
    Local { adapter: Option<Adapter>, max_prompt_tokens: u32 },
    Remote(Box<Endpoint>),
}

pub struct Adapter {
    pub folder: PathBuf,
    weights: u32,
}

const LONGEST_NAME_IN_LABEL: usize = 120;

impl Respondent {
    pub fn choose(folder: &Folder, arguments: &Arguments) -> Result<Self> {
        let &Arguments { tuned, max_answer_tokens, retries, .. } = arguments;
        let (model, place) = match (&arguments.model, &arguments.endpoint) {
            (None, _) => return Self::trained(folder, arguments),
            (Some(model), Some(url)) => {
                let patience = Patience { timeout: Duration::from_secs(arguments.timeout.into()), retries };
                (model.clone(), Place::Remote(Box::new(Endpoint::new(url, &patience)?)))
            }
            (Some(model), None) => {
                (resolve_model(model)?, Place::Local { adapter: None, max_prompt_tokens: MAX_PROMPT_TOKENS })
            }
        };
        Ok(Self { model, tuned, max_answer_tokens, place })
    }

    fn trained(folder: &Folder, arguments: &Arguments) -> Result<Self> {
        let dataset = &arguments.dataset;
        let fix = format!("run `everypath study train --dataset {dataset}`");
        let place = folder.models().join(dataset);
        let Training { settings, weights, .. } = Training::read(&place)?
            .with_context(|| format!("{} has no trained model; {fix}, or give --model", place.display()))?;
        let tuned = !arguments.untuned;
        if tuned {
            // After a new split, the model may have been trained on the very programs that it is tested on.
            let examples = Examples::read(folder, dataset, Half::Train)?.checksum();
            ensure!(examples == settings.examples, "the dataset has changed since the training; {fix}");
            let is_same = version_of(&settings.model) == settings.model_version;
            ensure!(is_same, "{} has changed since the training; {fix}", settings.model);
        }
        let adapter = tuned.then_some(Adapter { folder: place, weights });
        Ok(Self {
            model: settings.model,
            tuned,
            max_answer_tokens: arguments.max_answer_tokens,
            place: Place::Local { adapter, max_prompt_tokens: settings.max_prompt_tokens },
        })
    }

    /// Names the folder of its answers.
    pub fn label(&self, dataset: &str) -> String {
        let name = match &self.place {
            Place::Local { .. } => self.model.clone(),
            Place::Remote(endpoint) => format!("{}-at-{}", self.model, endpoint.authority()),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let words: Vec<_> = name.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
        let name = words.join("_");
        let end = &name[name.len().saturating_sub(LONGEST_NAME_IN_LABEL)..];
        format!("{dataset}-{}-{end}", if self.tuned { "tuned" } else { "untuned" })
    }

    /// Changes whenever the same question might get another answer.
    pub fn checksum(&self) -> u32 {
        let place = match &self.place {
            Place::Local { adapter, max_prompt_tokens } => {
                let weights = adapter.as_ref().map(|adapter| adapter.weights);
                checksum(&(version_of(&self.model), weights, max_prompt_tokens))
            }
            Place::Remote(endpoint) => checksum(&(endpoint.authority(), endpoint.path())),
        };
        checksum(&(&self.model, self.max_answer_tokens, place))
    }
}
