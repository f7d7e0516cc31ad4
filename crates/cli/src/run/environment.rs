//! The flags that say what a program finds around it: arguments, variables and files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use everypath_artifacts::{ArgumentItem, ENVIRONMENT_FLAGS};
use everypath_outcome::Setup;

use super::snapshot::Snapshot;

const HEADING: &str = "Environment";

#[derive(clap::Args, Clone)]
pub struct EnvironmentArguments {
    #[command(flatten)]
    symbolic: SymbolicFlags,
    /// Set an environment variable. The program sees no others
    #[arg(long = "env", value_name = "NAME=VALUE", help_heading = HEADING)]
    variables: Vec<OsString>,
    /// Give the program this file as its standard input
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    stdin: Option<PathBuf>,
    /// Let the program see a copy of this file or folder
    #[arg(long = "mount", value_name = "PATH", help_heading = HEADING)]
    mounts: Vec<PathBuf>,
}

impl EnvironmentArguments {
    /// Fills in the arguments, variables and files.
    pub fn setup(&self, name: &[u8], program_arguments: &[OsString]) -> Result<Setup> {
        let words = self.symbolic.0.iter().chain(program_arguments).map(|word| word.as_bytes());
        let arguments: Vec<_> = [name].into_iter().chain(words).map(Vec::from).collect();
        let items = ArgumentItem::parse_all(&arguments)?;
        let mut snapshot = Snapshot::default();
        if let Some(file) = &self.stdin {
            if items.iter().any(|item| matches!(item, ArgumentItem::Stdin { .. })) {
                bail!("--stdin and --sym-stdin both give standard input; keep one");
            }
            snapshot.add_stdin(file)?;
        }
        for path in &self.mounts {
            snapshot.add_mount(path)?;
        }
        for item in &items {
            if let ArgumentItem::Files { count, .. } = *item
                && let Some(name) = ('A'..).take(count as usize).find(|name| snapshot.has(&name.to_string()))
            {
                bail!("--mount and --sym-files both give a file named {name}; rename yours");
            }
        }
        let environment = self.environment(&items)?;
        Ok(Setup { arguments, environment, files: snapshot.into_files(), ..Setup::default() })
    }

    /// Sorted by name, as a replay passes them. Of two with one name, the later counts.
    fn environment(&self, items: &[ArgumentItem]) -> Result<Vec<Vec<u8>>> {
        let mut by_name = BTreeMap::new();
        for variable in &self.variables {
            let text = variable.as_bytes();
            let Some(end @ 1..) = text.iter().position(|&byte| byte == b'=') else {
                bail!("--env takes NAME=VALUE, and got {variable:?}");
            };
            if items
                .iter()
                .any(|item| matches!(item, ArgumentItem::Variable { name, .. } if *name == text[..end]))
            {
                bail!("--env and --sym-env both set {}; keep one", String::from_utf8_lossy(&text[..end]));
            }
            by_name.insert(&text[..end], text.to_vec());
        }
        Ok(by_name.into_values().collect())
    }
}

/// The words of the symbolic flags in the order given, which a derived parser would lose.
#[derive(Clone)]
struct SymbolicFlags(Vec<OsString>);

impl clap::Args for SymbolicFlags {
    fn augment_args(command: Command) -> Command {
        command.args(ENVIRONMENT_FLAGS.iter().map(|flag| {
            let argument = Arg::new(flag.name).long(flag.name).help(flag.help).help_heading(HEADING);
            match flag.operands {
                [] => argument.action(ArgAction::SetTrue),
                operands => (argument.action(ArgAction::Append).value_parser(value_parser!(OsString)))
                    .value_names(operands)
                    .num_args(operands.len())
                    .allow_negative_numbers(true),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SymbolicFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut by_position = BTreeMap::<usize, Vec<OsString>>::new();
        for flag in &ENVIRONMENT_FLAGS {
            let name = OsString::from(format!("--{}", flag.name));
            if flag.operands.is_empty() {
                let position = matches.index_of(flag.name).filter(|_| matches.get_flag(flag.name));
                by_position.extend(position.map(|position| (position, vec![name])));
                continue;
            }
            let positions = matches.indices_of(flag.name).into_iter().flatten().step_by(flag.operands.len());
            let uses = matches.get_occurrences::<OsString>(flag.name).into_iter().flatten();
            for (position, operands) in positions.zip(uses) {
                by_position.insert(position, [&name].into_iter().chain(operands).cloned().collect());
            }
        }
        Ok(Self(by_position.into_values().flatten().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
