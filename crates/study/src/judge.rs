//! Decides whether an answer is right, with the engine and the solver.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use everypath_artifacts::{KTest, Summary};
use everypath_ir::{BlockId, Origin, Program};
use everypath_machine::Image;
use everypath_outcome::{Ending, Setup};
use everypath_term::{Model, Term};

use crate::answer::Answer;
use crate::path::{NoPath, Path, TimedSolver};
use crate::scalars::Scalars;
use crate::score::{Score, Verdict};
use crate::{condition, input_line};

/// An input that meets a right condition may overflow, and so take another path. Then the next is tried.
const MOST_PATHS_TRIED: usize = 24;

/// A collected program, with what its full run found.
pub struct Judge<'a> {
    pub(crate) image: Image<'a>,
    pub(crate) summary: &'a Summary,
    pub(crate) deepest: Path,
    pub(crate) scalars: Scalars,
    setup: &'a Setup,
    constraints: u32,
    time: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error("its most constrained path cannot be run again within {0:?}")]
    TooSlow(Duration),
    #[error("its most constrained test breaks the program's assumptions")]
    Excluded,
}

impl<'a> Judge<'a> {
    /// `deepest` is an input of a most constrained path. `time` limits each later question, and each input.
    pub fn new(
        program: &'a Program,
        setup: &'a Setup,
        summary: &'a Summary,
        deepest: &Model,
        time: Duration,
    ) -> Result<Self, JudgeError> {
        let image = Image::new(program, setup);
        let deepest = Path::of(&image, deepest, Instant::now() + time).map_err(|reason| match reason {
            NoPath::Excluded => JudgeError::Excluded,
            NoPath::Undecided => JudgeError::TooSlow(time),
        })?;
        let scalars = Scalars::of(program, setup, &deepest.result.inputs);
        let constraints = summary.most_constrained.as_ref().map_or(0, |most| most.constraints);
        Ok(Self { image, summary, deepest, scalars, setup, constraints, time })
    }

    /// Also gives a test for each input that is well formed and meets the program's assumptions.
    pub fn score(&self, answer: &Answer) -> (Score, Vec<KTest>) {
        let models =
            answer.inputs.iter().map(|line| input_line::parse(line, &self.scalars, self.deepest.model()));
        let models: Vec<_> = models.collect();
        let paths: Vec<_> = (models.iter())
            .map(|model| model.as_ref().map(|model| Path::of(&self.image, model, self.deadline())))
            .collect();
        let first = paths.first().and_then(|path| path.as_ref()?.as_ref().ok());
        let path = match answer.path.as_ref().map(|text| condition::parse(text, &self.scalars)) {
            Some(Some(condition)) => self.verdict(&condition, first).unwrap_or(Verdict::Undecided),
            _ => Verdict::Malformed,
        };
        let mut tests = Vec::new();
        for (model, path) in models.iter().flatten().zip(paths.iter().flatten()) {
            let inputs = match path {
                Ok(path) => &path.result.inputs,
                Err(NoPath::Undecided) => &self.deepest.result.inputs,
                Err(NoPath::Excluded) => continue,
            };
            let test = KTest::of_path(&self.setup.arguments, inputs, model);
            if !tests.contains(&test) {
                tests.push(test);
            }
        }
        let score = Score {
            files: answer.files,
            constraints: answer.constraints,
            complexity: answer.complexity,
            path,
            is_input_right: first.is_some_and(|path| self.is_deepest(path)),
            inputs: tests.len() as u64,
            ..self.reach(&paths.iter().flatten().flatten().collect::<Vec<_>>())
        };
        (score, tests)
    }

    /// For an input that comes with its path's own condition.
    pub fn score_input(&self, model: &Model) -> Score {
        match Path::of(&self.image, model, self.deadline()) {
            Ok(path) => {
                let is_input_right = self.is_deepest(&path);
                let verdict = if is_input_right { Verdict::Right } else { Verdict::Wrong };
                Score { path: verdict, is_input_right, inputs: 1, ..self.reach(&[&path]) }
            }
            Err(_) => Score::without_answer(Verdict::Undecided),
        }
    }

    pub(crate) fn deadline(&self) -> Instant {
        Instant::now() + self.time
    }

    fn is_deepest(&self, path: &Path) -> bool {
        let has_ended = path.result.record.ending != Ending::Cut || !self.summary.complete;
        has_ended && path.result.constraints >= self.constraints
    }

    fn verdict(&self, condition: &Term, predicted: Option<&Path>) -> Result<Verdict, NoPath> {
        let deadline = self.deadline();
        let mut solver = TimedSolver::new(deadline);
        let is_right = |path: &Path, solver: &mut TimedSolver| {
            Ok::<_, NoPath>(self.is_deepest(path) && path.is_described_by(condition, solver)?)
        };
        for path in predicted.into_iter().chain([&self.deepest]) {
            if is_right(path, &mut solver)? {
                return Ok(Verdict::Right);
            }
        }
        let (assumed, mut untried) = (self.deepest.within(self.deepest.assumptions()), condition.clone());
        for tried in 0..MOST_PATHS_TRIED {
            let Some(model) = solver.model(&assumed, &untried)? else {
                return Ok(if tried == 0 { Verdict::Unsatisfiable } else { Verdict::Wrong });
            };
            let path = match Path::of(&self.image, &model, deadline) {
                Err(NoPath::Excluded) => return Ok(Verdict::Wrong),
                path => path?,
            };
            if is_right(&path, &mut solver)? {
                return Ok(Verdict::Right);
            }
            match path.terms().last() {
                Some(bug) if path.result.record.ending == Ending::Stopped => {
                    untried = untried.and(&bug.inverted())
                }
                _ => return Ok(Verdict::Wrong),
            }
        }
        Ok(Verdict::Undecided)
    }

    /// What the paths cover and find. Only bugs that the full run has count.
    fn reach(&self, paths: &[&Path]) -> Score {
        let blocks: BTreeSet<_> = paths.iter().flat_map(|path| &path.blocks).collect();
        let met = || paths.iter().flat_map(|path| &path.result.bugs);
        let found = self.summary.bugs.iter().filter(|known| {
            met().any(|bug| bug.kind.name() == known.kind && bug.position.line == known.line)
        });
        Score {
            covered_instructions: blocks.into_iter().map(|&block| self.user_instructions(block)).sum(),
            bugs: found.count() as u64,
            ..Score::without_answer(Verdict::Missing)
        }
    }

    pub(crate) fn user_instructions(&self, block: BlockId) -> u64 {
        let program = self.image.program();
        let block = &program.blocks[block.0 as usize];
        if program.function(block.function).origin == Origin::User {
            block.instructions.len() as u64
        } else {
            0
        }
    }
}
