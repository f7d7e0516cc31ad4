//! The flags of `grammar`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use everypath_grammar::Validity;
use everypath_ir::{BlockId, Program};

use crate::run;

const IDLE_FLAGS: [&str; 7] =
    ["max_preemptions", "merge", "profile", "jobs", "max_depth", "max_memory", "alloc_may_fail"];

/// Explore a parser by tokens, and learn its grammar on the way
///
/// The text arrives on standard input, in the file that an argument @@ stands for, or through a libFuzzer harness.
#[derive(clap::Args)]
#[group(id = "grammar-flags")]
#[command(mut_args = adapt_flag)]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
    /// The function that gives the next token, or `none` to work on bytes [default: the likeliest]
    #[arg(long, value_name = "FUNCTION", help_heading = "Grammar")]
    pub lexer: Option<String>,
    /// When a text is valid: exit=STATUS, prints=TEXT, lacks=TEXT, calls=FUNCTION or avoids=FUNCTION
    #[arg(long, value_name = "RULE", default_value = "exit=0", value_parser = Rule::parse, help_heading = "Grammar")]
    pub valid: Rule,
    /// How much of the method to use
    #[arg(long, value_enum, default_value = "grammar", help_heading = "Grammar")]
    pub mode: ModeName,
    /// Start from this grammar.json
    #[arg(long, value_name = "FILE", help_heading = "Grammar")]
    pub grammar: Option<PathBuf>,
    /// Run nothing: FILE is a grammar.json, and this many inputs are written from it to --out [default: everypath-inputs]
    #[arg(long, value_name = "N", conflicts_with_all = ["lexer", "grammar"], help_heading = "Grammar")]
    pub generate: Option<u64>,
}

fn adapt_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "max_time" => flag.help("Stop after this long, or once nothing new is found [default: 60s]"),
        "seed_sources" => flag.help("Start from these sample texts"),
        name if IDLE_FLAGS.contains(&name) => flag.hide(true),
        _ => flag,
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ModeName {
    /// Symbolic bytes, as in `run`
    Bytes,
    /// Symbolic tokens
    Tokens,
    /// Symbolic tokens, with unexplored branches on early tokens first
    Ordered,
    /// That, and a grammar that is learned and used
    Grammar,
}

#[derive(Clone)]
pub enum Rule {
    Exit(u8),
    Prints(String),
    Lacks(String),
    Calls(String),
    Avoids(String),
}

impl Rule {
    fn parse(text: &str) -> Result<Self, String> {
        match text.split_once('=').filter(|(_, value)| !value.is_empty()) {
            Some(("exit", status)) => {
                status.parse().map(Self::Exit).map_err(|_| "a status is from 0 to 255".into())
            }
            Some(("prints", text)) => Ok(Self::Prints(text.into())),
            Some(("lacks", text)) => Ok(Self::Lacks(text.into())),
            Some(("calls", name)) => Ok(Self::Calls(name.into())),
            Some(("avoids", name)) => Ok(Self::Avoids(name.into())),
            _ => Err("give exit=STATUS, prints=TEXT, lacks=TEXT, calls=FUNCTION or avoids=FUNCTION".into()),
        }
    }

    pub fn resolve(&self, program: &Program) -> Result<Validity> {
        let first_block = |name: &str| {
            let function = super::function_named(program, name);
            let blocks =
                (0..).map(BlockId).zip(&program.blocks).filter(|(_, block)| Some(block.function) == function);
            let first = blocks.min_by_key(|(_, block)| block.start).map(|found| found.0);
            first.with_context(|| format!("--valid names `{name}`, but the program calls no such function"))
        };
        Ok(match self {
            Self::Exit(status) => Validity::Exits(*status),
            Self::Prints(text) => Validity::Prints(text.clone().into()),
            Self::Lacks(text) => Validity::Lacks(text.clone().into()),
            Self::Calls(name) => Validity::Calls(first_block(name)?),
            Self::Avoids(name) => Validity::Avoids(first_block(name)?),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(out, "exit={status}"),
            Self::Prints(text) => write!(out, "prints={text}"),
            Self::Lacks(text) => write!(out, "lacks={text}"),
            Self::Calls(name) => write!(out, "calls={name}"),
            Self::Avoids(name) => write!(out, "avoids={name}"),
        }
    }
}
