//! Reads the datasets, and the answers of each model.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use everypath_artifacts::wording::{counted, printable};
use everypath_study::{
    Answer, Chat, Collection, ContenderKind, Dataset, Folder, Prediction, Program, Verdict,
};

use crate::terminal;

/// What one contender says of each test program.
pub struct Answers<'a> {
    pub name: String,
    /// Names its folders.
    pub label: String,
    pub kind: ContenderKind,
    pub claims: Vec<(&'a Program, Claim)>,
}

pub enum Claim {
    Answer { answer: Answer, seconds: f64 },
    Deepest,
    None(Verdict),
}

struct TestSet<'a> {
    name: String,
    questions: Vec<(&'a Program, u32)>,
    guess: Answer,
}

/// The models first. Datasets with the same test programs and the same guess share their baselines.
pub fn all<'a>(folder: &Folder, collection: &'a Collection) -> Result<Vec<Answers<'a>>> {
    let mut sets = Vec::new();
    for place in entries(&folder.datasets())?.into_iter().filter(|place| place.is_dir()) {
        match TestSet::read(&place, collection) {
            Ok(set) => sets.push(set),
            Err(error) => terminal::warning(&printable(&format!(
                "the dataset {} is not scored: {error:#}; run `everypath study dataset` again",
                name(&place)
            ))),
        }
    }
    if sets.is_empty() {
        bail!("{} has no usable dataset; run `everypath study dataset` first", folder.path().display());
    }
    let mut all = Vec::new();
    for place in entries(&folder.predictions())?.into_iter().filter(|place| place.is_dir()) {
        match predictions(&place, &sets) {
            Ok(answers) => all.push(answers),
            Err(error) => {
                terminal::warning(&printable(&format!("{} is not scored: {error:#}", place.display())))
            }
        }
    }
    let is_like =
        |one: &TestSet, other: &TestSet| one.guess == other.guess && one.programs().eq(other.programs());
    let distinct: Vec<_> = (sets.iter().enumerate())
        .filter(|(number, set)| !sets[..*number].iter().any(|earlier| is_like(earlier, set)))
        .collect();
    for (_, set) in &distinct {
        let suffix = if distinct.len() > 1 { format!(", {}", set.name) } else { String::new() };
        let baseline = |name: &str, kind, claim: &dyn Fn() -> Claim| Answers {
            name: format!("{name}{suffix}"),
            label: name.replace(' ', "-") + &suffix.replace(", ", "-"),
            kind,
            claims: set.programs().map(|program| (program, claim())).collect(),
        };
        let guess = || Claim::Answer { answer: set.guess.clone(), seconds: 0.0 };
        all.push(baseline("constant guess", ContenderKind::ConstantGuess, &guess));
        all.push(baseline("everypath deepest", ContenderKind::Deepest, &|| Claim::Deepest));
    }
    Ok(all)
}

impl<'a> TestSet<'a> {
    fn read(place: &Path, collection: &'a Collection) -> Result<Self> {
        let dataset: Dataset =
            Folder::read(&place.join("dataset.json"))?.context("it has no dataset.json")?;
        let chats = |file: &str| {
            let text = fs::read(place.join(file)).with_context(|| format!("cannot read its {file}"))?;
            Chat::parse_lines(&text).with_context(|| format!("its {file} is damaged"))
        };
        let (train, test) = (chats("train.jsonl")?, chats("test.jsonl")?);
        ensure!(test.len() == dataset.test.len(), "its test.jsonl does not match its dataset.json");
        let question = |(id, chat): (&String, &Chat)| {
            let truth = Answer::parse(chat.answer());
            let is_it = |program: &&Program| {
                let counts = (Some(program.files), Some(program.most_constrained.constraints.into()));
                program.id == *id && (truth.files, truth.constraints) == counts
            };
            let program = collection.programs.iter().find(is_it);
            Ok((program.with_context(|| format!("{id} has changed since"))?, chat.question()))
        };
        let training: Vec<_> = train.iter().map(|chat| Answer::parse(chat.answer())).collect();
        Ok(Self {
            name: name(place),
            questions: dataset.test.iter().zip(&test).map(question).collect::<Result<_>>()?,
            guess: Answer::constant_guess(&training),
        })
    }

    fn programs(&self) -> impl Iterator<Item = &'a Program> {
        self.questions.iter().map(|(program, _)| *program)
    }
}

fn predictions<'a>(place: &Path, sets: &[TestSet<'a>]) -> Result<Answers<'a>> {
    let files = entries(place)?.into_iter().filter(|file| file.extension().is_some_and(|end| end == "json"));
    let first = files.filter_map(|file| Folder::read::<Prediction>(&file).ok()?).next();
    let Prediction { model, dataset, tuned, .. } = first.context("it has no readable prediction")?;
    let set = sets.iter().find(|set| set.name == dataset);
    let set = set.with_context(|| format!("there is no usable dataset {dataset}"))?;
    let claim = |program: &Program, question| match Folder::read::<Prediction>(
        &place.join(format!("{}.json", program.id)),
    ) {
        Ok(Some(prediction)) if prediction.question != question => Claim::None(Verdict::Stale),
        Ok(Some(Prediction { answer, seconds, .. })) => {
            Claim::Answer { answer: Answer::parse(&answer), seconds }
        }
        Ok(None) => Claim::None(Verdict::Missing),
        Err(error) => {
            terminal::warning(&printable(&format!("{error}; it counts as wrong")));
            Claim::None(Verdict::Missing)
        }
    };
    let claims: Vec<_> =
        set.questions.iter().map(|&(program, question)| (program, claim(program, question))).collect();
    let stale = claims.iter().filter(|(_, claim)| matches!(claim, Claim::None(Verdict::Stale))).count();
    if stale > 0 {
        terminal::warning(&printable(&format!(
            "{} has {} to questions that have changed since, counted as wrong; run `everypath study predict` again",
            place.display(),
            counted(stale as u64, "stale answer"),
        )));
    }
    let name_shown = format!("prediction: {} {model}, {dataset}", if tuned { "tuned" } else { "untuned" });
    Ok(Answers { name: name_shown, label: name(place), kind: ContenderKind::Model, claims })
}

/// In order of name. A folder that is not there has none.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn name(place: &Path) -> String {
    place.file_name().unwrap_or_default().to_string_lossy().into()
}
