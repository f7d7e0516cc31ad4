//! What a whole run found, and what it left out.

use std::fmt;

use everypath_artifacts::wording;
use everypath_explore::{PathCounts, Totals};

use crate::{Bug, Location, Program};

/// What a whole run found, and what it left out.
#[derive(Clone, Debug)]
#[must_use]
pub struct Summary {
    bugs: Vec<Bug>,
    cuts: Vec<Cut>,
    assumptions: Vec<String>,
    paths: PathCounts,
}

impl Summary {
    /// Whether every path was explored to its end, which is so exactly when there are no [`cuts`](Self::cuts).
    ///
    /// A complete run can have bugs. It can also have checked nothing, if the program's own assumptions exclude
    /// every input; then it has no bugs and no [`completed_paths`](Self::completed_paths).
    pub fn is_complete(&self) -> bool {
        self.cuts.is_empty()
    }

    /// Why the run is not complete, once for each reason and place.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// Each bug once, in the order found, whether or not it was taken from the run.
    pub fn bugs(&self) -> &[Bug] {
        &self.bugs
    }

    /// What the verdict takes for granted, such as a bound on the length of an input, as sentences for a person.
    pub fn assumptions(&self) -> &[String] {
        &self.assumptions
    }

    /// The number of paths that reached their end with no bug.
    pub fn completed_paths(&self) -> u64 {
        self.paths.completed
    }

    /// The number of paths that met a bug.
    pub fn failed_paths(&self) -> u64 {
        self.paths.failed
    }

    pub(crate) fn new(program: &Program, totals: Totals, bugs: Vec<Bug>) -> Self {
        Self {
            bugs,
            cuts: totals.cuts.keys().map(|cut| Cut::new(program, cut)).collect(),
            assumptions: program.0.assumptions.iter().cloned().chain(totals.assumptions).collect(),
            paths: totals.progress.paths,
        }
    }
}

/// A place where a run gave up on some inputs. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    reason: &'static str,
    message: String,
    location: Location,
}

impl Cut {
    /// The name that `summary.json` uses, such as `time-limit` or `unknown-function`. Reasons may be added.
    pub fn reason(&self) -> &'static str {
        self.reason
    }

    /// The reason, for a person. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place in the innermost frame of your code. Its line is 0 for paths that a stopped run only counted.
    pub fn location(&self) -> &Location {
        &self.location
    }

    pub(crate) fn new(program: &Program, cut: &everypath_outcome::Cut) -> Self {
        let mut message = wording::cut_message(&cut.reason);
        // The caller has no command line to put the flag on.
        if let Some(hint) = message.rfind(" (--max-") {
            message.truncate(hint);
        }
        Self {
            reason: wording::cut_name(&cut.reason),
            message,
            location: Location::new(program, cut.position),
        }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}: {}", self.location, self.reason, wording::printable(&self.message))
    }
}
