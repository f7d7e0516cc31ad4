//! The command that builds a run's program with its exported tests.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use everypath_artifacts::Text;
use everypath_export::{CBuild, shell_word};

use super::needs::{Needs, source_texts};
use super::{function, not_a_flag};
use crate::stored_run::StoredRun;

const SOURCE_ENDINGS: [&str; 5] = ["c", "bc", "ll", "o", "a"];

/// The command is for the run's own folder, where its flags mean what they meant. The text is the same for here.
pub fn plan(run: &StoredRun, needs: &Needs, test_file: &Path, harness: &Path) -> Result<(CBuild, String)> {
    let (description, base) = (&run.description, run.description.directory.to_path());
    let (test_file, harness) = (resolved(test_file)?, resolved(harness)?);
    let test_folder = test_file.parent().unwrap_or(&test_file);
    let from_base = |path: &Path| not_a_flag(&relative(path, &base));
    let as_given = |path: &Text| {
        let path = path.to_path();
        not_a_flag(path.strip_prefix(&base).unwrap_or(&path))
    };
    let has_ending = |path: &Text, endings: &[&str]| {
        path.to_path().extension().is_some_and(|ending| endings.iter().any(|known| ending == *known))
    };
    let exported = |source: &&Text| {
        if function::is_harness(run, source) { from_base(&harness) } else { as_given(source) }
    };
    let sources: Vec<_> = description.sources.iter().map(|source| &source.path).collect();
    let lacks_objects = !sources.iter().all(|source| has_ending(source, &SOURCE_ENDINGS));
    let needs_clang = sources.iter().any(|source| has_ending(source, &["bc", "ll"]));

    let mut words: Vec<Vec<u8>> = vec![if needs_clang { "clang" } else { "cc" }.into()];
    words.extend(description.optimization.iter().map(|level| format!("-O{level}").into()));
    words.extend((run.program.target.pointer_width < usize::BITS as u16).then(|| "-m32".into()));
    if needs.makes_harness_calls && source_texts(run).any(|text| calls_without_header(&text)) {
        words.push("-Wno-implicit-function-declaration".into());
    }
    words.extend(description.defines.iter().map(|define| format!("-D{define}").into()));
    let folders = description.include_dirs.iter().map(as_given).chain([from_base(test_folder)]);
    words.extend(folders.map(|folder| [&b"-I"[..], if folder.is_empty() { b"." } else { &folder }].concat()));
    words.extend(description.clang_flags.iter().map(|flag| flag.clone().into()));
    words.push(from_base(&test_file));
    words.extend(
        sources.iter().filter(|source| !lacks_objects || function::is_harness(run, source)).map(exported),
    );
    words.extend(description.native_libraries.iter().map(as_given));

    let in_flags = description.clang_flags.iter().filter_map(|flag| flag.strip_prefix("-D"));
    let macros = description.defines.iter().map(String::as_str).chain(in_flags).filter_map(macro_name);
    let executable = from_base(&test_file.with_extension(""));
    let build = CBuild {
        words,
        executable: if executable.contains(&b'/') { executable } else { [b"./", &executable[..]].concat() },
        folder: relative(&base, test_folder).as_os_str().as_bytes().into(),
        lacks_objects,
        macros: macros.map(String::from).collect(),
        start: needs.start.clone(),
        allocations_may_fail: run.setup.alloc_may_fail,
        reads_clock: needs.reads_clock,
    };
    let command = match relative(&base, &resolved(Path::new("."))?) {
        way if way == Path::new(".") => build.command(),
        way => format!("cd {} && {}", shell_word(&not_a_flag(&way)), build.command()),
    };
    Ok((build, command))
}

fn calls_without_header(source: &str) -> bool {
    let has_one_of = |words: &[&str]| words.iter().any(|word| source.contains(word));
    has_one_of(&["klee_", "__VERIFIER_"]) && !has_one_of(&["klee.h", "everypath.h", super::INPUTS_HEADER])
}

/// Names with a leading underscore steer the system's headers, and must reach them alike in every file.
fn macro_name(define: &str) -> Option<&str> {
    let name =
        define.split(|character: char| !character.is_ascii_alphanumeric() && character != '_').next()?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(name)
}

/// Absolute and without links, though it need not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).context("cannot find the working directory")?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}

/// The way from one absolute path to another.
pub fn relative(path: &Path, from: &Path) -> PathBuf {
    let shared = path.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let ups = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = ups.chain(path.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}
