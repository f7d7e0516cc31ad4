//! All that is made from the description of the command line: help, completions, manual pages and the reference.

pub mod completions;
mod examples;
#[cfg(test)]
mod flag_reference;
pub mod manual_pages;

use clap::{Command, CommandFactory};

use crate::{Status, Verb, terminal};

/// The whole command line, with the examples at the end of each verb's help.
pub fn command() -> Command {
    with_examples(Verb::command(), "")
}

/// Prints the help of a verb whose flags clap does not parse.
pub fn print_help(verb: &str) -> Status {
    let mut command = command();
    command.build();
    let verb = command.find_subcommand_mut(verb).expect("the caller names a verb");
    terminal::print(verb.render_long_help().to_string().trim_end());
    Status::Clean
}

pub fn examples_text(verb: &str) -> String {
    let lines = examples::of(verb).map(|example| format!("\n  # {}\n  {}", example.purpose, example.command));
    format!("Examples:{}", lines.collect::<String>())
}

fn with_examples(command: Command, verb: &str) -> Command {
    let text = examples_text(verb);
    let text = notes(&command).map_or(text.clone(), |notes| format!("{text}\n\n{notes}"));
    command.after_help(text).mut_subcommands(|inner| {
        let verb = inner_verb(verb, &inner);
        with_examples(inner, &verb)
    })
}

/// What a verb says after its flags, such as its exit status. Examples come from the table alone, where they are tested.
fn notes(command: &Command) -> Option<String> {
    command.get_after_help().map(ToString::to_string)
}

/// A command and all below it, each with its verb, such as `study train`. That of `everypath` itself is empty.
fn verbs(command: &Command) -> Vec<(String, &Command)> {
    fn visit<'a>(verb: String, command: &'a Command, found: &mut Vec<(String, &'a Command)>) {
        found.push((verb.clone(), command));
        for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
            visit(inner_verb(&verb, inner), inner, found);
        }
    }
    let mut found = Vec::new();
    visit(String::new(), command, &mut found);
    found
}

/// The command line with names and defaults filled in, and with neither examples nor the verb `help`.
fn for_reference() -> Command {
    let mut command = Verb::command().disable_help_subcommand(true);
    command.build();
    command
}

fn inner_verb(outer: &str, inner: &Command) -> String {
    format!("{outer} {}", inner.get_name()).trim_start().into()
}
