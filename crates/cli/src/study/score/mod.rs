//! `everypath study score`.

mod answers;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use everypath_artifacts::wording::printable;
use everypath_artifacts::{Summary, file_names};
use everypath_study::{Answer, Contender, ContenderKind, Entry, Folder, Program, Score, Tables, Verdict};

use self::answers::{Answers, Claim};
use super::dataset::collected::{self, FullRun, Kept};
use crate::stored_run::StoredRun;
use crate::{Status, flags, terminal};

/// Judge each model's answers with the solver, and compare them with a constant guess and with `deepest`
#[derive(clap::Args)]
#[group(id = "score")]
pub struct Arguments {
    /// The time for judging one path, and for running one input
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = flags::duration)]
    max_time: Duration,
}

pub fn score(folder: &Folder, arguments: &Arguments) -> Result<Status> {
    let collection = collected::collection(folder)?;
    let all = answers::all(folder, &collection)?;
    let bar = super::progress_bar("score", all.iter().map(|answers| answers.claims.len()).sum());
    let mut contenders = Vec::new();
    for answers in &all {
        let entries = answers.claims.iter().map(|(program, claim)| {
            let id = printable(&program.id);
            bar.set_message(id.clone());
            let scorer = Scorer { folder, answers, program, time: arguments.max_time };
            scorer.entry(claim).inspect(|_| bar.inc(1)).with_context(|| format!("cannot score {id}"))
        });
        let entries = entries.collect::<Result<_>>()?;
        // One model can answer from several endpoints.
        let is_ambiguous = all.iter().filter(|other| other.name == answers.name).count() > 1;
        let name = if is_ambiguous { format!("prediction: {}", answers.label) } else { answers.name.clone() };
        contenders.push(Contender { name, kind: answers.kind, entries });
    }
    bar.finish_and_clear();

    let (tables, place) = (Tables::new(&contenders), folder.path().join("scores"));
    for (name, text) in [
        ("tables.txt", &tables.text),
        ("tables.md", &tables.markdown),
        ("programs.csv", &tables.programs_csv),
        ("comparison.csv", &tables.comparison_csv),
    ] {
        Folder::write_bytes(&place.join(name), text.as_bytes())?;
    }
    terminal::print(&tables.text);
    let study = printable(&folder.path().to_string_lossy());
    terminal::print(&format!("tables: {study}/scores"));
    if all.iter().any(|answers| answers.kind == ContenderKind::Model) {
        terminal::print(&format!(
            "predicted inputs, for --seed-dir: {study}/{PREDICTED_INPUTS}/LABEL/PROGRAM"
        ));
    }
    Ok(Status::Clean)
}

const PREDICTED_INPUTS: &str = "predicted-inputs";

struct Scorer<'a, 'p> {
    folder: &'a Folder,
    answers: &'a Answers<'p>,
    program: &'p Program,
    time: Duration,
}

impl<'p> Scorer<'_, 'p> {
    fn entry(&self, claim: &Claim) -> Result<Entry<'p>> {
        let Self { folder, answers, program, time } = *self;
        let file = folder.run(&program.id).join(file_names::SUMMARY);
        let summary =
            fs::read(&file).map_err(anyhow::Error::from).and_then(|text| Ok(Summary::parse(&text)?));
        let summary = summary.with_context(|| format!("cannot read {}", file.display()))?;
        let kept = folder.path().join("scores").join(&answers.label).join(format!("{}.json", program.id));
        let seeds = folder.path().join(PREDICTED_INPUTS).join(&answers.label).join(&program.id);
        let seeds = (answers.kind == ContenderKind::Model).then_some(seeds.as_path());
        let (score, seconds) = match (claim, &program.deepest) {
            (Claim::Answer { answer, seconds }, _) => {
                if seeds.is_some_and(|seeds| !seeds.exists()) {
                    fs::remove_file(&kept).ok();
                }
                let score = Kept::or_make(&kept, &(program, answer, time), || self.judged(answer, seeds))?;
                (score, Some(*seconds))
            }
            (Claim::Deepest, Some(deepest)) => {
                let score = Kept::or_make(&kept, &(program, time), || {
                    let input = collected::input_of(
                        &StoredRun::open(&folder.deepest(&program.id))?,
                        &deepest.path.test,
                    )?;
                    Ok(Score {
                        constraints: Some(deepest.path.constraints.into()),
                        complexity: Some(
                            deepest.path.complexity.conditions + deepest.path.complexity.operations,
                        ),
                        ..FullRun::open(folder, program)?.judge(time)?.score_input(&input)
                    })
                })?;
                (score, Some(deepest.seconds))
            }
            (Claim::Deepest, None) => (Score::without_answer(Verdict::Missing), None),
            (Claim::None(verdict), _) => {
                seeds.map(fs::remove_dir_all);
                (Score::without_answer(*verdict), None)
            }
        };
        Ok(Entry { program, covered_instructions: summary.coverage.covered_instructions, score, seconds })
    }

    fn judged(&self, answer: &Answer, seeds: Option<&Path>) -> Result<Score> {
        let (score, tests) = FullRun::open(self.folder, self.program)?.judge(self.time)?.score(answer);
        if let Some(seeds) = seeds {
            fs::remove_dir_all(seeds).ok();
            fs::create_dir_all(seeds).with_context(|| format!("cannot make {}", seeds.display()))?;
            for (number, test) in (1..).zip(tests) {
                Folder::write_bytes(&seeds.join(format!("predicted{number:06}.ktest")), &test.to_bytes())?;
            }
        }
        Ok(score)
    }
}
