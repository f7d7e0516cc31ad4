//! The tests of Rust harnesses: a file for each crate, and the SDK that they need.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::{counted, grouped, printable};
use everypath_artifacts::{Summary, file_names};
use everypath_export::{HarnessTests, RustBuild, minimize, rust_file, rust_script, shell_word};
use everypath_ir::Language;
use everypath_outcome::BugKind;

use super::c_build::{relative, resolved};
use super::needs::Needs;
use super::output::Output;
use super::{Arguments, Format, cases, exported, not_a_flag};
use crate::stored_run::StoredRun;
use crate::{Status, terminal};

#[derive(Default)]
struct Export {
    /// By the crate's root.
    crates: BTreeMap<PathBuf, Vec<HarnessTests>>,
    remarks: Vec<String>,
    count_before_minimizing: u64,
}

pub fn has_harness(run: &StoredRun) -> bool {
    run.program.language == Language::Rust && run.description.entry.contains("::")
}

pub fn export(arguments: &Arguments, runs: impl Iterator<Item = Result<StoredRun>>) -> Result<Status> {
    if arguments.format.is_some_and(|format| format != Format::Rust) {
        bail!(
            "{} holds the runs of Rust harnesses; leave out --format, or name one of them",
            arguments.folder.display()
        );
    }
    let mut export = Export::default();
    for run in runs {
        let run = run?;
        if let Err(reason) = export.add(&run, arguments.minimize) {
            let name = run.folder.file_name().unwrap_or_default().to_string_lossy();
            export.remarks.push(format!("  left out  {}: {reason:#}", printable(&name)));
        }
    }
    if export.crates.is_empty() {
        let reasons: Vec<_> =
            export.remarks.iter().map(|line| line.trim_start_matches("  left out  ")).collect();
        bail!("{} has no test to export: {}", arguments.folder.display(), reasons.join("; "));
    }
    let (mut output, mut lines, mut steps) = (Output::new(&arguments.out), Vec::new(), Vec::new());
    let (folder, mut stems) = (resolved(&arguments.out)?, Vec::new());
    for (name, text) in everypath_rust::sdk_packages() {
        output.add(&format!("rust/{name}"), text.into());
    }
    for (root, harnesses) in &export.crates {
        let mut stem = format!("{}_test", crate_name(harnesses));
        while stems.contains(&stem) {
            stem.push('_');
        }
        let (tests, script) = (format!("{stem}.rs"), format!("{stem}.sh"));
        stems.push(stem);
        output.add(&tests, rust_file(harnesses).into());
        lines.push(exported(
            harnesses.iter().map(|tests| tests.cases.len()).sum(),
            "test",
            &output.path_of(&tests),
        ));
        let root_folder = root.parent().unwrap_or(root);
        if let Some(package) = package_of(root) {
            steps.extend(cargo_steps(package, root, &folder, &tests));
            continue;
        }
        let way = relative(root_folder, &folder);
        let build = RustBuild {
            crate_name: crate_name(harnesses),
            root_folder: way.as_os_str().as_bytes(),
            root_name: root.file_name().unwrap_or_default().as_bytes(),
            tests: &tests,
        };
        output.add(&script, rust_script(&build).into());
        steps.push(format!("  run with  sh {}", shell_word(&not_a_flag(&output.path_of(&script)))));
    }
    output.write(arguments.force)?;
    lines.extend(
        arguments.minimize.then(|| format!("  minimized from {}", grouped(export.count_before_minimizing))),
    );
    let bugs = export.bug_remarks();
    terminal::print(&[lines, export.remarks, bugs, steps].concat().join("\n"));
    Ok(Status::Clean)
}

impl Export {
    fn add(&mut self, run: &StoredRun, is_minimized: bool) -> Result<()> {
        let (mut suite, mut left_out) = cases::read(run, is_minimized)?;
        Needs::of(run, &suite).check(Format::Rust)?;
        let (harness, directory) = (run.description.entry.clone(), run.description.directory.to_path());
        if !has_harness(run) && harness != "main" {
            bail!("`{}` is no harness; call it from one, or use `everypath replay`", printable(&harness));
        }
        let mut sources = run.description.sources.iter().map(|source| directory.join(source.path.to_path()));
        let root =
            resolved(&sources.find(|path| everypath_rust::is_source(path)).context("it has no Rust file")?)?;
        left_out.drop_unfit(&mut suite, Format::Rust);
        let name = printable(&harness);
        self.remarks.extend(left_out.lines().iter().map(|line| format!("  left out  {name}: {line}")));
        if suite.cases.is_empty() {
            bail!("it has no test; see `--tests` and the budgets of `run`");
        }
        if !run.summary().is_ok_and(|summary| summary.complete && !summary.tests.capped) {
            self.remarks.push(format!(
                "  note      {name} was incomplete or capped its tests, so some paths have none"
            ));
        }
        if !self.crates.contains_key(&root) {
            run.warn_of_changed_sources(super::EXPECTS_THE_OLD);
        }
        self.count_before_minimizing += suite.cases.len() as u64;
        if is_minimized {
            minimize(&mut suite.cases);
        }
        let tests = HarnessTests { harness, should_panic: should_panic(run), cases: suite.cases };
        self.crates.entry(root).or_default().push(tests);
        Ok(())
    }

    fn bug_remarks(&self) -> Vec<String> {
        let (mut open, mut needs_a_checker) = (0, false);
        for tests in self.crates.values().flatten() {
            for case in &tests.cases {
                let mut bugs = case.bugs.iter().filter(|bug| !bug.is_suppressed);
                if bugs.any(|bug| !(tests.should_panic && bug.kind == BugKind::Panic)) {
                    (open, needs_a_checker) = (open + 1, needs_a_checker || case.sanitizer().is_some());
                }
            }
        }
        let bugs = (open > 0)
            .then(|| format!("  bugs      {} will fail for as long as a bug shows", counted(open, "test")));
        let note = "  note      a memory bug that does not crash shows only under Miri or a sanitizer";
        bugs.into_iter().chain(needs_a_checker.then(|| note.into())).collect()
    }
}

/// The summary of all harnesses, which one that should panic always has, leaves out the panics that were expected.
fn should_panic(run: &StoredRun) -> bool {
    let text = std::fs::read(run.folder.join("..").join(file_names::SUMMARY)).unwrap_or_default();
    let (Ok(overall), Ok(own)) = (Summary::parse(&text), run.summary()) else { return false };
    overall
        .functions
        .iter()
        .any(|entry| entry.name == run.description.entry && entry.bugs < own.bugs.len() as u64)
}

fn crate_name(harnesses: &[HarnessTests]) -> &str {
    harnesses.iter().find_map(|tests| tests.harness.split_once("::")).map_or("main", |(name, _)| name)
}

fn package_of(root: &Path) -> Option<&Path> {
    everypath_rust::target_with_root(root).ok()??;
    root.ancestors().find(|folder| folder.join(everypath_rust::MANIFEST).is_file())
}

fn cargo_steps(package: &Path, root: &Path, folder: &Path, tests: &str) -> Vec<String> {
    let quoted = |path: PathBuf| format!("{:?}", path.to_string_lossy());
    let sdk = |name: &str| quoted(relative(&folder.join("rust").join(name), package));
    let here = resolved(Path::new(".")).unwrap_or_default();
    let shown = |path: &Path| printable(&relative(path, &here).to_string_lossy());
    vec![
        format!("  1. add to [dev-dependencies] in {}:", shown(&package.join(everypath_rust::MANIFEST))),
        format!("       everypath-sdk = {{ path = {} }}", sdk("everypath-sdk")),
        format!("       everypath-kani = {{ path = {} }}", sdk("everypath-kani")),
        format!("  2. add to {}:", shown(root)),
        format!(
            "       #[cfg(test)] #[path = {}] mod everypath_tests;",
            quoted(relative(&folder.join(tests), root.parent().unwrap_or(root)))
        ),
        "  3. where `cfg` or `cfg_attr` asks for `everypath` or `kani`, ask for `any(everypath, test)` or `any(kani, test)`".into(),
        "  4. run `cargo test everypath_tests`".into(),
    ]
}
