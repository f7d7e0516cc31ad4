//! The tests as raw files for a fuzzer.

use anyhow::{Result, bail};
use everypath_artifacts::wording::{counted, printable};
use everypath_export::{Case, Suite};
use rustc_hash::FxHashSet;

use super::output::Output;
use super::{Announcement, exported};

const CORPUS: &str = "corpus";
/// A fuzzer stops at a seed that crashes, so those lie apart.
const CRASHES: &str = "crashes";

pub fn add(suite: &Suite, output: &mut Output) -> Result<Announcement> {
    let first = &suite.cases[0];
    if suite
        .cases
        .iter()
        .any(|case| (&case.arguments, &case.variables) != (&first.arguments, &first.variables))
    {
        bail!(
            "a corpus has one file for each test, and these tests differ in their arguments or variables; use --format shell or c"
        );
    }
    let (mut seen, mut seeds, mut crashes) = (FxHashSet::default(), 0, 0);
    for case in &suite.cases {
        let data = only_input(case)?;
        let (folder, count) =
            if case.bugs.is_empty() { (CORPUS, &mut seeds) } else { (CRASHES, &mut crashes) };
        if seen.insert((folder, data)) {
            output.add(&format!("{folder}/{}", case.name), data.into());
            *count += 1;
        }
    }
    if seen.iter().all(|(_, data)| data.is_empty()) {
        bail!("the program takes no input that a file could hold; use --format c");
    }
    output.own_tests_in([CORPUS, CRASHES]);
    let place = printable(&output.path_of(CRASHES).to_string_lossy());
    let bugs = (crashes > 0).then(|| format!("  bugs      {} in {place}", counted(crashes, "input")));
    Ok((exported(seeds as usize, "input", &output.path_of(CORPUS)), bugs.into_iter().collect()))
}

fn only_input(case: &Case) -> Result<&[u8]> {
    let (own, files) =
        (case.inputs.iter().map(|input| &input.bytes), case.files.iter().map(|file| &file.data));
    match own.chain(files).chain(&case.stdin).collect::<Vec<_>>()[..] {
        [] => Ok(&[]),
        [only] => Ok(only),
        ref several => bail!(
            "a corpus has one file for each test, and {} has {} inputs; use --format c",
            case.name,
            several.len()
        ),
    }
}
