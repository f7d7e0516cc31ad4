//! The flags that say which results of `run` are good enough.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use everypath_artifacts::Summary;
use everypath_artifacts::wording::{counted, file_and_line, printable};

use crate::{Status, check, terminal};

const REQUIRE: &str = "require";
/// How `check` hands a target its suppressions.
pub const SUPPRESSIONS_FLAG: &str = "suppressions";

/// The reasons for a cut that no budget mends.
const UNSUPPORTED: [&str; 4] = ["unsupported", "unknown-function", "unknown-variable", "fixed-value"];

#[derive(Clone, Default)]
pub struct Acceptance {
    requirements: Vec<Requirement>,
    pub(super) suppressions: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Requirement {
    Complete,
    Supported,
    /// In percent.
    Coverage(f64),
}

impl Acceptance {
    /// As `--require` takes them.
    pub(super) fn required(&self) -> impl Iterator<Item = String> {
        self.requirements.iter().map(|requirement| requirement.word())
    }

    /// Says which requirements are not met. Bugs still decide the status.
    pub fn judge(&self, summary: &Summary, status: Status) -> Status {
        // The requirements are for the whole run, so `merge` judges them.
        if summary.part.is_some() {
            return status;
        }
        let unmet: Vec<_> =
            self.requirements.iter().filter_map(|required| required.shortfall(summary)).collect();
        unmet.iter().for_each(|line| terminal::remark(&format!("unmet: --require {line}")));
        if status == Status::Clean && !unmet.is_empty() { Status::Undecided } else { status }
    }
}

impl Requirement {
    fn parse(text: &str) -> Result<Self, String> {
        match (text.trim(), text.trim().strip_prefix("coverage=")) {
            ("complete", _) => Ok(Self::Complete),
            ("supported", _) => Ok(Self::Supported),
            (_, Some(number)) => (number.trim_end_matches('%').parse().ok())
                .filter(|percent| (0.0..=100.0).contains(percent))
                .map(Self::Coverage)
                .ok_or_else(|| "expected a percentage from 0 to 100, as in coverage=90".into()),
            _ => Err("expected complete, supported or coverage=N".into()),
        }
    }

    fn word(self) -> String {
        match self {
            Self::Complete => "complete".into(),
            Self::Supported => "supported".into(),
            Self::Coverage(least) => format!("coverage={least}"),
        }
    }

    fn shortfall(self, summary: &Summary) -> Option<String> {
        if let Some((name, why)) =
            summary.functions.iter().find_map(|one| Some((&one.name, one.skipped.as_ref()?)))
        {
            let required = self.word();
            return Some(everypath_artifacts::wording::printable(&format!(
                "{required}: `{name}` was skipped: {why}"
            )));
        }
        let cuts = |reasons: Option<&[&str]>| {
            let is_meant = |reason: &str| reasons.is_none_or(|reasons| reasons.contains(&reason));
            let cuts = summary.cuts.iter().filter(|cut| is_meant(&cut.reason));
            let worst = cuts.clone().max_by_key(|cut| cut.count)?;
            let paths = counted(cuts.map(|cut| cut.count).sum(), "path");
            if worst.file.is_empty() {
                return Some(printable(&worst.message));
            }
            Some(format!(
                "{paths} cut, as at {}: {}",
                file_and_line(&worst.file, worst.line),
                printable(&worst.message)
            ))
        };
        match self {
            Self::Complete => (!summary.complete).then(|| {
                format!("complete: {}", cuts(None).unwrap_or_else(|| "the run is incomplete".into()))
            }),
            Self::Supported => cuts(Some(&UNSUPPORTED)).map(|cuts| format!("supported: {cuts}")),
            Self::Coverage(least) => {
                let (covered, all) =
                    (summary.coverage.covered_instructions, summary.coverage.coverable_instructions);
                let percent = 100.0 * covered as f64 / all.max(1) as f64;
                // Rounded down, so that the figure is never the one that was asked for.
                let shown = (10.0 * percent).floor() / 10.0;
                (percent < least)
                    .then(|| format!("coverage={least}: {shown}% of the instructions were covered"))
            }
        }
    }
}

impl clap::Args for Acceptance {
    fn augment_args(command: Command) -> Command {
        // Other verbs share the flags of `run`, and have verdicts of their own.
        if command.get_name() != "run" {
            return command;
        }
        let require = (Arg::new(REQUIRE).long(REQUIRE).value_name("LIST").help_heading("Results"))
            .help("Exit with 3 unless the run is `complete`, met only what is `supported`, or has `coverage=N` percent")
            .value_parser(Requirement::parse)
            .value_delimiter(',')
            .action(ArgAction::Append);
        let suppressions = Arg::new(SUPPRESSIONS_FLAG)
            .long(SUPPRESSIONS_FLAG)
            .value_parser(value_parser!(PathBuf))
            .hide(true);
        let command = command.arg(require).arg(suppressions);
        match check::find_project_file() {
            None => command,
            // Clap shows the usage to whoever names no file.
            Some(_) => command.override_usage(
                "everypath run [OPTIONS] <FILE>... [-- <ARGS>...]\n       \
                 everypath check [TARGET]...    (runs the targets of everypath.toml)",
            ),
        }
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Acceptance {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            requirements: matches
                .try_get_many(REQUIRE)
                .ok()
                .flatten()
                .into_iter()
                .flatten()
                .copied()
                .collect(),
            suppressions: matches.try_get_one(SUPPRESSIONS_FLAG).ok().flatten().cloned(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
