//! An input on which two programs differ: its kind, and how to make it easy to read.

use std::time::{Duration, Instant};

use everypath_ir::Position;
use everypath_machine::Image;
use everypath_outcome::{Cut, CutReason, Gap, Input, PathResult};
use everypath_term::Model;

use super::Group;
use super::results::{Results, written};
use super::walk::Walk;

/// For all groups together. It is spent after any time limit.
const TIME_TO_SIMPLIFY: Duration = Duration::from_millis(500);

pub struct Example {
    pub kind: Kind,
    pub paths: [PathResult; 2],
    pub results: [Results; 2],
    pub(super) clutter: usize,
}

/// What the differences of one group share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub aspect: Aspect,
    /// Whether each status is other than 0.
    pub fails: [bool; 2],
    /// For output, where each program wrote the first byte that differs. Otherwise, or if it wrote no such byte,
    /// where it first wrote to standard error, or else exited.
    pub places: [Position; 2],
}

/// The first of these that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    Status,
    Output,
    Files,
}

impl Kind {
    /// `None` when both do the same on `model`.
    pub(super) fn of(walks: [&Walk; 2], model: &Model, [left, right]: &[Results; 2]) -> Option<Self> {
        let endings = walks.map(|walk| walk.behaviour.complaint.unwrap_or(walk.exit));
        let (aspect, places) = if left.status != right.status {
            (Aspect::Status, endings)
        } else if left.stdout != right.stdout {
            let same = left.stdout.iter().zip(&right.stdout).take_while(|(a, b)| a == b).count();
            let place =
                |side: usize| written(walks[side], model).nth(same).map_or(endings[side], |(_, at)| at);
            (Aspect::Output, [place(0), place(1)])
        } else {
            (left.files != right.files).then_some((Aspect::Files, endings))?
        };
        Some(Self { aspect, fails: [left.status != 0, right.status != 0], places })
    }
}

impl Example {
    /// Runs both programs on the input, and gives a cut unless they differ.
    pub(super) fn confirmed(
        images: &[Image; 2],
        model: &Model,
        is_stopping: impl Fn() -> bool,
    ) -> Result<Self, Cut> {
        let (left, right) =
            (Walk::new(&images[0], model, &is_stopping)?, Walk::new(&images[1], model, &is_stopping)?);
        let walks = [&left, &right];
        let results = Results::of(walks, model);
        let is_exact = |(walk, results): (&&Walk, &Results)| {
            walk.stdout == results.stdout
                && !walk.behaviour.doubts.iter().any(|(doubt, _)| model.holds(doubt))
        };
        let is_sound = walks.iter().zip(&results).all(is_exact) && have_same_inputs(walks);
        let Some(kind) = Kind::of(walks, model, &results).filter(|_| is_sound) else {
            let sentence = "the results may differ, but a run on the input found does not show it".to_owned();
            return Err(Cut {
                reason: CutReason::Unproved(Gap::Unconfirmed, sentence),
                position: right.exit,
            });
        };
        Ok(Self { kind, clutter: clutter(walks, model), results, paths: [left.path, right.path] })
    }

    /// Keeps each change of one byte that leaves a difference of the same kind.
    fn simplify(&mut self, images: &[Image; 2], until: Instant) {
        let inputs = longer_inputs(self.paths.each_ref()).to_vec();
        for input in inputs.iter().filter(|input| Form::of(input) != Form::Hidden) {
            for offset in input.offset..input.offset + input.size {
                let model = self.paths[0].record.model.clone();
                for &byte in Form::of(input).simpler_than(model.byte(offset)) {
                    let changed = model.with_bytes(&[(offset, byte)]);
                    let tried = Self::confirmed(images, &changed, || Instant::now() >= until);
                    if let Some(simpler) = tried.ok().filter(|tried| tried.kind == self.kind) {
                        *self = simpler;
                        break;
                    }
                }
                let is_ended =
                    Form::of(input) == Form::String && self.paths[0].record.model.byte(offset) == 0;
                if is_ended || Instant::now() >= until {
                    break;
                }
            }
        }
    }
}

pub(super) fn simplify_all(images: &[Image; 2], groups: &mut [Group]) {
    let (end, count) = (Instant::now() + TIME_TO_SIMPLIFY, groups.len());
    for (index, group) in groups.iter_mut().enumerate() {
        let now = Instant::now();
        group.example.simplify(images, now + end.saturating_duration_since(now) / (count - index) as u32);
    }
}

/// Inputs are matched by their order. A name that both programs use, and standard input, must be matched with itself.
pub(super) fn have_same_inputs([left, right]: [&Walk; 2]) -> bool {
    let (left, right) = (&left.path.inputs, &right.path.inputs);
    let is_own = |input: &Input, others: &[Input]| {
        input.name != "stdin" && others.iter().all(|other| other.name != input.name)
    };
    let matches = |(a, b): (&Input, &Input)| {
        a.size == b.size && (a.name == b.name || is_own(a, right) && is_own(b, left))
    };
    left.iter().zip(right.iter()).all(matches)
}

/// How hard an input is to read.
pub(super) fn clutter(walks: [&Walk; 2], model: &Model) -> usize {
    let of_input = |input: &Input| {
        let form = Form::of(input);
        let bytes = (input.offset..input.offset + input.size).map(|offset| model.byte(offset));
        let shown = bytes.take_while(|&byte| form != Form::Hidden && (form != Form::String || byte != 0));
        1 + shown.map(|byte| form.simpler_than(byte).len()).sum::<usize>()
    };
    longer_inputs(walks.map(|walk| &walk.path)).iter().map(of_input).sum()
}

fn longer_inputs([left, right]: [&PathResult; 2]) -> &[Input] {
    if left.inputs.len() < right.inputs.len() { &right.inputs } else { &left.inputs }
}

/// How an input is shown. The runtime's are known by their names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// It ends at its first zero.
    String,
    FileContents,
    Numbers,
    Hidden,
}

impl Form {
    fn of(input: &Input) -> Self {
        let name = input.name.as_str();
        if name.strip_prefix("arg").is_some_and(|rest| rest.parse::<u32>().is_ok())
            || name.starts_with("env_")
        {
            Self::String
        } else if name == "stdin" || name.len() == "A_data".len() && name.ends_with("_data") {
            Self::FileContents
        } else if name.ends_with("_stat") || ["n_args", "stdout"].contains(&name) {
            Self::Hidden
        } else {
            Self::Numbers
        }
    }

    /// The best first.
    fn simpler_than(self, byte: u8) -> &'static [u8] {
        match (self, byte) {
            (Self::Hidden, _) | (Self::String | Self::Numbers, 0) => b"",
            (Self::FileContents, b' '..=b'~' | b'\n') => b"",
            (Self::FileContents, _) => b"a",
            (Self::String, b' '..=b'~') | (Self::Numbers, _) => b"\0",
            (Self::String, _) => b"\0a",
        }
    }
}
