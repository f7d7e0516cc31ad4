//! Rebuilds a run's tests, each with what it must do.

use std::path::Path;

use anyhow::{Context, Result};
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::wording::{counted, file_and_line, file_name};
use everypath_artifacts::{Invocation, KTest, SuppressedBug, describe_inputs};
use everypath_explore::Detail;
use everypath_export::{Case, CaseBug, EdgeFinder, Expected, NamedInput, Suite};
use everypath_ir::{Language, Program};
use everypath_outcome::{Bug, BugKind, Ending, GivenFile, InputSource, PathResult, Trace};

use super::Format;
use super::function::ResultFinder;
use crate::stored_run::StoredRun;
use crate::test_input::TestInput;

const REGULAR_FILE: u32 = 0o100000;

/// Counts of tests, by the reason.
#[derive(Default)]
pub struct LeftOut {
    cut: u64,
    failing_calls: u64,
    failing_allocations: u64,
    exiting: u64,
    threads: u64,
}

pub fn read(run: &StoredRun, needs_edges: bool) -> Result<(Suite, LeftOut)> {
    let suppressed = run.summary().map(|summary| summary.suppressed).unwrap_or_default();
    let finder = needs_edges.then(|| EdgeFinder::new(&run.program, &run.setup));
    let results = ResultFinder::new(run)?;
    let (mut numbered, mut left_out) = (Vec::new(), LeftOut::default());
    for entry in run.entries()? {
        let entry = entry?;
        let is_there = |test: &u64| run.folder.join(TestFile::KTest.name(*test)).exists();
        let Some(test) = entry.test.filter(is_there) else { continue };
        if !entry.record.schedule.is_empty() {
            left_out.threads += 1;
            continue;
        }
        let name = file_names::raw_test(test);
        let trace = run.rebuild(&entry, &Detail::default());
        match case(run, trace, &suppressed, results.as_ref())
            .with_context(|| format!("cannot export {name}"))?
        {
            None => left_out.failing_calls += 1,
            Some(case) => {
                let edges = finder.as_ref().map(|finder| finder.edges_of(&entry.record)).unwrap_or_default();
                numbered.push((test, Case { name, edges, ..case }));
            }
        }
    }
    numbered.sort_by_key(|(test, _)| *test);
    let (stdin, given_files): (Vec<_>, _) =
        run.setup.files.iter().cloned().partition(|file| file.path.is_empty());
    let suite = Suite {
        program_name: run.setup.arguments.first().cloned().unwrap_or_default(),
        given_files,
        given_stdin: stdin.into_iter().next().map(|file| file.data),
        leaks_are_bugs: run.setup.checks.contains(BugKind::Leak),
        result_kind: results.map(|results| results.kind),
        cases: numbered.into_iter().map(|(_, case)| case).collect(),
    };
    Ok((suite, left_out))
}

/// `None` when a system call must fail, which no exported test can bring about.
fn case(
    run: &StoredRun,
    trace: Trace,
    suppressed: &[SuppressedBug],
    results: Option<&ResultFinder>,
) -> Result<Option<Case>> {
    let path = &trace.path;
    let test = KTest::of_path(&run.setup.arguments, &path.inputs, &path.record.model);
    let invocation = Invocation::of(&test)?;
    if !invocation.failing_calls.is_empty() {
        return Ok(None);
    }
    let inputs = match run.description.fuzz_max_len.and(test.fuzz_input()) {
        Some(data) => vec![NamedInput { name: "data".into(), bytes: data.into(), shown: String::new() }],
        None => own_inputs(&run.program, path, &test, &invocation),
    };
    let symbolic = invocation.variables.iter().map(|(name, value)| [name, &b"="[..], value].concat());
    let files = invocation.files.into_iter().map(|file| GivenFile {
        path: file.name.to_string().into(),
        mode: REGULAR_FILE | file.permissions,
        data: file.data,
    });
    let failing_allocations = path.inputs.iter().filter_map(|input| match input.source {
        InputSource::AllocationFails(number) if path.record.model.byte(input.offset) & 1 == 1 => {
            Some(number + 1)
        }
        _ => None,
    });
    let is_defined = path.bugs.iter().all(|bug| bug.kind == BugKind::Leak);
    let returned = results.filter(|_| is_defined).and_then(|results| results.result_of(&trace));
    Ok(Some(Case {
        inputs,
        values: match run.program.language {
            Language::Java if run.folder.join(file_names::JAVA_HARNESS).exists() => {
                // The harness declares the arguments before the method can print anything.
                let printed = String::from_utf8_lossy(&trace.stderr);
                printed
                    .lines()
                    .map_while(|line| line.strip_prefix(everypath_export::JAVA_MARK))
                    .map(Into::into)
                    .collect()
            }
            Language::Rust | Language::Java => TestInput::of(&run.program, &run.setup, path).values,
            Language::C => Vec::new(),
        },
        arguments: invocation.arguments.into_iter().skip(1).collect(),
        variables: symbolic.chain(run.setup.environment.iter().cloned()).collect(),
        files: files.collect(),
        stdin: invocation.stdin,
        failing_allocations: failing_allocations.collect(),
        bugs: path.bugs.iter().map(|bug| case_bug(run, bug, suppressed)).collect(),
        expected: match path.record.ending {
            Ending::Exited(status) if is_defined => Some(Expected { status, stdout: trace.stdout, returned }),
            _ => None,
        },
        ..Case::default()
    }))
}

fn own_inputs(
    program: &Program,
    path: &PathResult,
    test: &KTest,
    invocation: &Invocation,
) -> Vec<NamedInput> {
    let inputs: Vec<_> =
        path.inputs.iter().filter(|input| !matches!(input.source, InputSource::AllocationFails(_))).collect();
    let named = |&position: &usize| {
        let nameless = everypath_outcome::Input { name: String::new(), ..inputs[position].clone() };
        let line = describe_inputs(program, &[nameless], &path.record.model).concat();
        let object = test.objects[position].clone();
        NamedInput { name: object.name, bytes: object.bytes, shown: line.trim_start_matches(" = ").into() }
    };
    invocation.own_objects.iter().map(named).collect()
}

fn case_bug(run: &StoredRun, bug: &Bug, suppressed: &[SuppressedBug]) -> CaseBug {
    let (kind, file, line) = (bug.kind.name(), file_name(&run.program, bug.position), bug.position.line);
    let is_it = |known: &SuppressedBug| {
        (&known.bug.kind[..], &known.bug.file[..], known.bug.line) == (kind, file, line)
    };
    let short = Path::new(file).strip_prefix(run.description.directory.to_path()).ok().and_then(Path::to_str);
    CaseBug {
        kind: bug.kind,
        place: file_and_line(short.unwrap_or(file), line),
        is_suppressed: suppressed.iter().any(is_it),
    }
}

impl LeftOut {
    /// A corpus expects nothing, so the input of a cut path serves it as well as any.
    pub fn drop_unfit(&mut self, suite: &mut Suite, format: Format) {
        let before = suite.cases.len();
        if format == Format::Corpus {
            suite.cases.retain(|case| case.failing_allocations.is_empty());
            self.failing_allocations = (before - suite.cases.len()) as u64;
        } else {
            suite.cases.retain(|case| case.expected.is_some() || !case.bugs.is_empty());
            self.cut = (before - suite.cases.len()) as u64;
        }
        if format == Format::Rust {
            let before = suite.cases.len();
            suite.cases.retain(|case| case.failing_allocations.is_empty());
            let between = suite.cases.len();
            suite.cases.retain(|case| case.expected.as_ref().is_none_or(|expected| expected.status == 0));
            (self.failing_allocations, self.exiting) =
                ((before - between) as u64, (between - suite.cases.len()) as u64);
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let reasons = [
            (self.cut, "whose path was cut, so that no result is known"),
            (self.failing_calls, "in which a system call must fail"),
            (self.failing_allocations, "in which an allocation must fail"),
            (self.threads, "with threads, whose schedule only `everypath replay` can follow"),
            (self.exiting, "in which the program exits, which would end all tests"),
        ];
        let met = reasons.into_iter().filter(|(count, _)| *count > 0);
        met.map(|(count, reason)| format!("{} {reason}", counted(count, "test"))).collect()
    }
}
