//! Says how a test is to be run natively.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use everypath_artifacts::KTest;
use everypath_outcome::{BugKind, Ending, InputSource, Setup};

use super::Arguments;
use super::cases::Case;
use super::launcher::{Job, MOST_UNPREDICTED_OUTPUT, NewFile};
use super::threads::{self, Afterwards};

/// How much output past the predicted is kept, to show how it differs.
const SPARE_OUTPUT: usize = 64 << 10;
const REGULAR_FILE: u32 = 0o100000;

pub fn job(arguments: &Arguments, setup: &Setup, executable: &Path, case: &Case) -> Job {
    let invocation = &case.invocation;
    let given = setup.environment.iter().filter_map(|entry| {
        let end = entry.iter().position(|&byte| byte == b'=')?;
        Some((entry[..end].to_vec(), entry[end + 1..].to_vec()))
    });
    let mut variables: Vec<_> = given.chain(invocation.variables.iter().cloned()).collect();
    // The replay library hides its variables from the program. Another executable may not have it.
    let has_library = arguments.binary.is_none() || !invocation.own_objects.is_empty();
    if has_library {
        variables.push((b"EVERYPATH_REPLAY".into(), buffering(arguments, case).into()));
    }
    if setup.alloc_may_fail && has_library {
        variables.push((b"EVERYPATH_FAILING_ALLOCATIONS".into(), failing_allocations(case).into()));
    }
    let objects = invocation.own_objects.iter().map(|&position| case.content.objects[position].clone());
    let files = invocation.files.iter().map(|file| NewFile {
        path: file.name.to_string().into(),
        mode: REGULAR_FILE | file.permissions,
        data: file.data.clone(),
    });
    let given_stdin = setup.files.iter().find(|file| file.path.is_empty()).map(|file| &file.data);
    let ends_cleanly = case.prediction.as_ref().filter(|prediction| prediction.path.bugs.is_empty());
    Job {
        executable: executable.as_os_str().as_bytes().into(),
        arguments: invocation.arguments.clone(),
        variables,
        files: files.collect(),
        stdin: given_stdin.or(invocation.stdin.as_ref()).cloned().unwrap_or_default(),
        test: has_library.then(|| KTest { arguments: Vec::new(), objects: objects.collect() }.to_bytes()),
        schedule: case.schedule.as_ref().map(|schedule| threads::records(schedule, afterwards(case))),
        sanitizer_options: arguments.sanitize.then(|| sanitizer_options(arguments, setup, case)),
        most_output: case.prediction.as_ref().map_or(0, |prediction| prediction.stdout.len())
            + if ends_cleanly.is_some() { SPARE_OUTPUT } else { MOST_UNPREDICTED_OUTPUT },
    }
}

/// Only threads that are left to themselves can show that none of them gets any further.
fn afterwards(case: &Case) -> Afterwards {
    if case.prediction.is_none() || case.predicts(BugKind::Deadlock) {
        Afterwards::GoOn
    } else if case.predicts(BugKind::Panic) {
        Afterwards::LastGoesOn
    } else {
        Afterwards::Stop
    }
}

/// Output is buffered as in any native run, unless the run may end before it is flushed.
fn buffering(arguments: &Arguments, case: &Case) -> &'static str {
    let reaches_exit = case.prediction.as_ref().is_some_and(|prediction| {
        let is_harmless = |kind: BugKind| kind == BugKind::Leak || !arguments.sanitize;
        matches!(prediction.path.record.ending, Ending::Exited(_))
            && prediction.path.bugs.iter().all(|bug| is_harmless(bug.kind))
    });
    if reaches_exit { "buffered" } else { "unbuffered" }
}

fn sanitizer_options(arguments: &Arguments, setup: &Setup, case: &Case) -> (String, String, String) {
    // Naming the frames of a report takes longer than all the rest.
    let symbolize = u8::from(!arguments.target.is_dir());
    let leaks = u8::from(setup.checks.contains(BugKind::Leak));
    // A lost pointer often lingers in a dead frame, where LeakSanitizer would take it for a live one.
    let roots = u8::from(!case.predicts(BugKind::Leak));
    // Rust's threads take other steps when they find a sanitizer's handlers in place.
    let handlers =
        if case.schedule.is_some() { ":handle_segv=0:handle_sigbus=0:use_sigaltstack=0" } else { "" };
    (
        format!("symbolize={symbolize}:allocator_may_return_null=1{handlers}"),
        format!("detect_stack_use_after_return=1:detect_leaks={leaks}"),
        format!("use_stacks={roots}:use_registers={roots}"),
    )
}

fn failing_allocations(case: &Case) -> String {
    let paths = case.prediction.iter().map(|prediction| &prediction.path);
    let failing = paths.flat_map(|path| {
        path.inputs.iter().filter_map(|input| match input.source {
            InputSource::AllocationFails(number) if path.record.model.byte(input.offset) & 1 == 1 => {
                Some(number.to_string())
            }
            _ => None,
        })
    });
    failing.collect::<Vec<_>>().join(",")
}
