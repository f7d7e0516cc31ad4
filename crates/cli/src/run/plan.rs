//! The flags that a run keeps when it is resumed. They are stored as words, which no release can take back.

use anyhow::{Result, anyhow};
use clap::{Args, Command, FromArgMatches, ValueEnum};

use super::Arguments;

impl Arguments {
    pub(super) fn kept_flags(&self) -> Vec<String> {
        let valued = [
            ("search", name(&self.search)),
            ("seed", Some(self.seed.to_string())),
            ("solver", name(&self.solver)),
            ("max-solver-time", self.max_solver_time.map(|time| format!("{}ns", time.as_nanos()))),
            ("max-depth", self.max_depth.map(|depth| depth.to_string())),
            ("max-preemptions", self.max_preemptions.map(|count| count.to_string())),
            ("tests", self.tests.as_ref().and_then(name)),
        ];
        let written = self.write.iter().map(|extra| ("write", name(extra)));
        let required = self.acceptance.required().map(|word| ("require", Some(word)));
        let switches = [
            ("--merge", self.merge),
            ("--no-reduction", self.no_reduction),
            ("--cross-check", self.cross_check),
            ("--profile", self.profile),
        ];
        (valued.into_iter().chain(written).chain(required))
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
            .chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.into()))
            .collect()
    }

    /// Only what `kept_flags` gives means anything in the result.
    pub fn from_kept_flags(flags: &[String]) -> Result<Self> {
        let words = ["run", "program"].into_iter().chain(flags.iter().map(String::as_str));
        let matches = Self::augment_args(Command::new("run")).try_get_matches_from(words);
        matches
            .and_then(|matches| Self::from_arg_matches(&matches))
            .map_err(|_| anyhow!("this everypath does not take its flags, {flags:?}"))
    }
}

fn name(value: &impl ValueEnum) -> Option<String> {
    value.to_possible_value().map(|value| value.get_name().into())
}
