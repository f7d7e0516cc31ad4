//! The files that `grammar` reads and writes.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use everypath_artifacts::file_names;
use everypath_artifacts::wording::{counted, printable};
use everypath_grammar::{Outcome, TextGrammar};

use crate::run::{self, OutFolder};
use crate::{stored_run, terminal};

const LARGEST_GRAMMAR: u64 = 16 << 20;
const LARGEST_SAMPLE: u64 = 64 << 10;

pub fn read_grammar(path: &Path) -> Result<TextGrammar> {
    let text = read_at_most(path, LARGEST_GRAMMAR)?;
    TextGrammar::parse(&text).map_err(|error| {
        anyhow!("cannot use the grammar {}: {}", path.display(), printable(&error.to_string()))
    })
}

/// A sample that cannot be used is named, and left out.
pub fn read_seeds(sources: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let read = |file: &PathBuf| match file.extension().is_some_and(|end| end == "ktest") {
        true => stored_run::read_test(file)?
            .fuzz_input()
            .map(Vec::from)
            .with_context(|| format!("{} holds no text", file.display())),
        false => read_at_most(file, LARGEST_SAMPLE),
    };
    let files = run::find_seeds(sources)?;
    let texts = files.iter().map(|file| {
        read(file).inspect_err(|error| terminal::warning(&format!("{error:#}, so it is left out")))
    });
    Ok(texts.flatten().collect())
}

fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut text));
    if read.with_context(|| format!("cannot read {}", path.display()))? as u64 > most {
        bail!("{} is larger than {} KiB", path.display(), most >> 10);
    }
    Ok(text)
}

pub fn write(folder: &OutFolder, outcome: &Outcome) -> Result<()> {
    if let Some(grammar) = &outcome.grammar {
        folder.write(file_names::GRAMMAR, grammar.text.to_json().as_bytes())?;
        folder.write(file_names::GRAMMAR_EBNF, grammar.ebnf.as_bytes())?;
    }
    // Both fuzzers know no escapes but these.
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\x{byte:02x}"),
    };
    let lines = outcome
        .dictionary
        .iter()
        .map(|word| format!("\"{}\"\n", word.iter().map(escape).collect::<String>()));
    folder.write(file_names::DICTIONARY, lines.collect::<String>().as_bytes())
}

pub fn generate(flags: &run::Arguments, count: u64) -> Result<()> {
    let [file] = &flags.files[..] else { bail!("--generate takes one grammar.json in place of the program") };
    let file = if file.is_dir() { file.join(file_names::GRAMMAR) } else { file.clone() };
    let (grammar, out) = (read_grammar(&file)?, flags.out.clone().unwrap_or("everypath-inputs".into()));
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    if fs::read_dir(&out)?.next().is_some() {
        bail!("{} is not empty; name another folder with --out", out.display());
    }
    for (number, text) in (1..=count).zip(grammar.samples(flags.seed)) {
        let path = out.join(format!("input{number:06}"));
        File::create_new(&path)
            .and_then(|mut file| file.write_all(&text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    terminal::print(&format!("wrote {} to {}", counted(count, "input"), out.display()));
    Ok(())
}
