//! The flags that name a function, and that change the shapes of its inputs.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use clap::value_parser;
use everypath_harness::{Choices, Extent};

const USUAL_ELEMENTS: u64 = 4;
const USUAL_LINK_DEPTH: u32 = 3;

#[derive(clap::Args, Clone)]
#[group(id = "function-target")]
pub struct Target {
    /// Call this function, on inputs built from its types. For `run`, `all` tries each in turn
    #[arg(long, value_name = "FUNCTION", conflicts_with = "entry", help_heading = "Functions")]
    pub function: Option<String>,
    #[command(flatten)]
    pub shapes: Shapes,
}

#[derive(clap::Args, Clone, Default, PartialEq)]
#[group(id = "function-shapes")]
pub struct Shapes {
    /// The pointer NAME points to N elements. In place of N, name its length, or say `string`
    #[arg(long = "size", value_name = "NAME=N", value_parser = Extent::parse, help_heading = "Functions")]
    sizes: Vec<(String, Extent)>,
    /// The length of the longest array or string [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=4096), help_heading = "Functions")]
    max_elements: Option<u64>,
    /// The number of nodes on the longest chain of links in a list or a tree [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=32), help_heading = "Functions")]
    link_depth: Option<u32>,
    /// Give the parameter or member NAME this C expression, such as compare=by_value or out=stdout
    #[arg(long = "pass", value_name = "NAME=VALUE", value_parser = passed, help_heading = "Functions")]
    passed: Vec<(String, String)>,
    /// Try only inputs that meet this C, Rust or Java condition on the parameters, such as 'k < n'
    #[arg(long = "assume", value_name = "CONDITION", value_parser = one_line, allow_hyphen_values = true)]
    #[arg(help_heading = "Functions")]
    conditions: Vec<String>,
}

impl Target {
    pub fn is_all(&self) -> bool {
        self.function.as_deref() == Some("all")
    }
}

impl Shapes {
    pub fn choices(&self) -> Choices {
        Choices {
            sizes: self.sizes.clone(),
            most_elements: self.max_elements.unwrap_or(USUAL_ELEMENTS),
            link_depth: self.link_depth.unwrap_or(USUAL_LINK_DEPTH),
            passed: self.passed.clone(),
            conditions: self.conditions.clone(),
        }
    }

    pub fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--size", !self.sizes.is_empty()),
            ("--max-elements", self.max_elements.is_some()),
            ("--link-depth", self.link_depth.is_some()),
            ("--pass", !self.passed.is_empty()),
            ("--assume", !self.conditions.is_empty()),
        ];
        flags.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    pub fn refuse_those_for_c(&self) -> Result<()> {
        let given = [("--link-depth", self.link_depth.is_some()), ("--pass", !self.passed.is_empty())];
        given.into_iter().find(|flag| flag.1).map_or(Ok(()), |(flag, _)| {
            bail!("{flag} is for C; in Rust and Java, write a function that builds the value and makes the call, and name that one")
        })
    }

    /// A misspelt name would leave the shapes as they were, with no word of it.
    pub fn check_names(&self, known: &BTreeSet<String>, place: &str) -> Result<()> {
        if let Some((name, _)) = self.sizes.iter().find(|(name, _)| !known.contains(name)) {
            bail!(
                "--size {name}: no pointer parameter or member has that name in {place}; check the spelling"
            );
        }
        if let Some((name, _)) = self.passed.iter().find(|(name, _)| !known.contains(name)) {
            bail!("--pass {name}: no parameter or member has that name in {place}; check the spelling");
        }
        Ok(())
    }
}

fn passed(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name and a C expression, such as compare=by_value")?;
    Ok((name.trim().into(), one_line(value)?))
}

fn one_line(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        text if text.is_empty() || text.contains(['\n', '\r']) => Err("expected an expression on one line"),
        text => Ok(text.into()),
    }
}
