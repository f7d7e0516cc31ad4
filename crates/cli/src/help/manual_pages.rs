//! `everypath man`.

use std::fs;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::examples;
use crate::Status;

const ENVIRONMENT: [(&str, &str); 4] = [
    ("EVERYPATH_CLANG", "The compiler, in place of clang or the newest clang-NN on the PATH"),
    ("EVERYPATH_LIBLLVM", "The libLLVM to load"),
    ("EVERYPATH_CACHE", "The folder for the compiled runtime, in place of ~/.cache/everypath"),
    ("NO_COLOR", "Turns colour off, unless it is empty"),
];

/// Write the manual pages: everypath.1, and one for each verb
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the pages
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn write(arguments: &Arguments) -> Result<Status> {
    let folder = &arguments.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (verb, command) in super::verbs(&super::for_reference()) {
        let manual = Man::new(command.clone()).source(concat!("everypath ", env!("CARGO_PKG_VERSION")));
        let path = folder.join(manual.get_filename());
        page(&manual, &verb, command)
            .and_then(|page| fs::write(&path, page))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Status::Clean)
}

fn page(manual: &Man, verb: &str, command: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_description_section(&mut page)?;
    manual.render_options_section(&mut page)?;
    if command.has_subcommands() {
        manual.render_subcommands_section(&mut page)?;
    }

    let mut rest = Roff::new();
    rest.control("SH", ["EXAMPLES"]);
    for example in examples::of(verb) {
        rest.control("TP", []).text([bold(example.command)]).text([roman(example.purpose)]);
    }
    if let Some(notes) = super::notes(command) {
        rest.control("SH", ["NOTES"]).text([roman(notes)]);
    }
    if verb.is_empty() {
        rest.control("SH", ["ENVIRONMENT"]);
        for (variable, effect) in ENVIRONMENT {
            rest.control("TP", []).text([bold(variable)]).text([roman(effect)]);
        }
    } else {
        rest.control("SH", ["SEE ALSO"]).text([bold("everypath"), roman("(1)")]);
    }
    rest.to_writer(&mut page)?;
    Ok(page)
}
