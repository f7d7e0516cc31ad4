//! The bugs of a report: those of the summary, with what rebuilding their paths adds.

use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::{file_name, printable};
use everypath_artifacts::{BugEntry, PathTotals, Summary, SuppressedBug};
use everypath_ir::{Origin, Position, Program};
use everypath_outcome::{BugKind, StackFrame};
use everypath_report::{Bug, Frame, ThreadStack};

use super::listing::{Listing, test_number};
use super::paths::Rebuilt;
use super::sources::Sources;
use crate::stored_run::StoredRun;
use crate::{report, terminal};

const MOST_FRAMES: usize = 32;

pub fn describe(
    stored: &StoredRun,
    summary: &Summary,
    listing: &Listing,
    rebuilt: &Rebuilt,
    sources: &mut Sources,
) -> Vec<Bug> {
    let program = &stored.program;
    let accepted = summary.suppressed.iter().map(|known| (&known.bug, Some(printable(&known.reason))));
    let describe = |(entry, suppressed): (&BugEntry, Option<String>)| {
        let found = rebuilt.bugs.values().find(|(_, bug)| {
            (bug.kind.name(), file_name(program, bug.position), bug.position.line)
                == (&entry.kind, &entry.file, entry.line)
        });
        let place = match found {
            Some((_, bug)) => sources.place(bug.position),
            None => sources.named(&entry.file, entry.line),
        };
        let (notes, stack) = found.map_or((&[][..], &[][..]), |(_, bug)| (&bug.notes, &bug.stack));
        let note = |(position, text): &(Position, String)| {
            sources.mark(sources.place(*position), position.column, text)
        };
        let notes = notes.iter().map(note).collect();
        let threads = found.iter().flat_map(|(_, bug)| &bug.threads);
        let threads = threads
            .map(|(thread, stack)| ThreadStack { thread: *thread, stack: frames(program, stack, sources) });
        let threads = threads.collect();
        let test = test_number(entry);
        let verb =
            BugKind::from_name(&entry.kind).map_or("replay", |kind| report::replay_verb(program, kind));
        Bug {
            kind: printable(&entry.kind),
            mark: sources.mark(place, entry.column, &entry.message),
            notes,
            stack: frames(program, stack, sources),
            threads,
            row: test.and_then(|test| listing.row_of_test(test)).or(found.map(|(row, _)| *row)),
            replay: test.map(|test| terminal::command(verb, &stored.folder.join(TestFile::KTest.name(test)))),
            suppressed,
        }
    };
    summary.bugs.iter().map(|bug| (bug, None)).chain(accepted).map(describe).collect()
}

/// Calls within the library, and those of a recursion, become one.
fn frames(program: &Program, stack: &[StackFrame], sources: &Sources) -> Vec<Frame> {
    let in_library = |frame: &StackFrame| program.function(frame.function).origin == Origin::Runtime;
    let are_one = |a: &StackFrame, b: &StackFrame| {
        (a.function, a.position) == (b.function, b.position) || in_library(a) && in_library(b)
    };
    let frame = |outermost: &StackFrame| Frame {
        function: printable(&program.function(outermost.function).name),
        place: (!in_library(outermost)).then(|| sources.place(outermost.position)),
    };
    crate::report::without_start_up(program, stack)
        .chunk_by(are_one)
        .filter_map(<[_]>::last)
        .take(MOST_FRAMES)
        .map(frame)
        .collect()
}

/// The summary above several runs may know more: where two programs differ, and which bugs are accepted.
pub fn take_from_overall(summary: &mut Summary, overall: &Summary, folder: &str) {
    let is_same = |a: &BugEntry, b: &BugEntry| {
        (&a.kind, &a.file, a.line, &a.message) == (&b.kind, &b.file, b.line, &b.message)
    };
    let own = |bug: &BugEntry| {
        let test = bug.test.as_ref()?.strip_prefix(folder)?.strip_prefix('/')?;
        Some(BugEntry { test: Some(test.into()), ..bug.clone() })
    };
    let mut further: Vec<_> = overall.bugs.iter().filter_map(own).collect();
    further.retain(|bug| !summary.bugs.iter().any(|known| is_same(known, bug)));
    summary.bugs.extend(further);
    for SuppressedBug { bug, reason } in &overall.suppressed {
        let accepted = summary.bugs.extract_if(.., |known| is_same(known, bug));
        summary.suppressed.extend(accepted.map(|bug| SuppressedBug { bug, reason: reason.clone() }));
    }
}

/// The summary of a run that never ended is empty, so its log must say what it can.
pub fn fill_unfinished(summary: &mut Summary, program: &Program, listing: &Listing, rebuilt: &Rebuilt) {
    let [completed, failed, cut] = listing.outcomes;
    (summary.paths, summary.tests.written) =
        (PathTotals { completed, failed, cut, excluded: 0 }, listing.tests);
    summary.bugs.extend(rebuilt.bugs.values().map(|(row, bug)| BugEntry {
        kind: bug.kind.name().into(),
        file: file_name(program, bug.position).into(),
        line: bug.position.line,
        column: bug.position.column,
        message: bug.message.clone(),
        test: listing.rows[*row as usize].entry.test.map(|test| TestFile::KTest.name(test)),
        faults: None,
    }));
}
