//! Repeats the tests of a network or of firmware in the engine, whose models no native build has.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::{counted, cut_message, file_and_line, file_name, place, printable};
use everypath_artifacts::{BugEntry, KTest, KTestObject, LogEntry, StoredEvents};
use everypath_explore::{Detail, Image, Rebuilder};
use everypath_outcome::{Bug, Ending, Record, Trace};
use everypath_term::Model;

use super::verdict::{Agreement, Verdict};
use super::{Arguments, threads};
use crate::stored_run::{StoredRun, read_test};
use crate::terminal;

pub struct Engine<'a> {
    arguments: &'a Arguments,
    run: &'a StoredRun,
    image: Image<'a>,
    /// Those of the summary, each of which its test must show.
    bugs: Vec<BugEntry>,
}

impl<'a> Engine<'a> {
    pub fn new(arguments: &'a Arguments, run: &'a StoredRun) -> Result<Self> {
        for (flag, is_given) in [("--sanitize", arguments.sanitize), ("--binary", arguments.binary.is_some())]
        {
            if is_given {
                bail!(
                    "{flag} is for native runs, and this program's network, hardware or link to Java exists only in the engine; \
                     without {flag}, its tests are repeated there"
                );
            }
        }
        let summary = run.summary().unwrap_or_default();
        let bugs = summary.bugs.into_iter().chain(summary.suppressed.into_iter().map(|known| known.bug));
        Ok(Self { arguments, run, image: Image::new(&run.program, &run.setup), bugs: bugs.collect() })
    }

    pub fn repeat(&self, file: &Path, entry: Option<&LogEntry>) -> Result<Verdict> {
        let content = read_test(file)?;
        let stored = entry.map(|entry| (&entry.record, self.follow(&entry.record)));
        match stored {
            Some((_, None)) => Ok(self.out_of_time()),
            Some((record, Some(trace))) if self.run.is_test_of(&content, &trace) => {
                self.check_events(file, Some(record), &trace)?;
                self.print_output(&trace);
                Ok(self.judge(file, record, &trace))
            }
            _ => self.repeat_unknown(file, &content),
        }
    }

    /// A test that was changed or renamed has no record, so it runs for as long as its bytes take it.
    fn repeat_unknown(&self, file: &Path, content: &KTest) -> Result<Verdict> {
        if self.run.setup.alloc_may_fail || threads::schedule_file(file).exists() {
            let reason =
                "the run did not write it as it is, so its failing allocations or its schedule are unknown";
            return Ok(Verdict { agreement: Agreement::Skipped, reason: reason.into() });
        }
        let bytes = content.objects.iter().flat_map(|object| &object.bytes).copied().collect();
        let (model, schedule) = (Model::from_bytes(bytes), Vec::new());
        let endless =
            Record { model, ending: Ending::Cut, instructions: u64::MAX, faults: u64::MAX, schedule };
        let Some(trace) = self.follow(&endless) else { return Ok(self.out_of_time()) };
        self.check_events(file, None, &trace)?;
        self.print_output(&trace);
        let asked = KTest::of_path(&content.arguments, &trace.path.inputs, &trace.path.record.model);
        let reason =
            misfit(content, &asked).unwrap_or_else(|| format!("in the engine it {}", self.ending(&trace)));
        Ok(Verdict { agreement: Agreement::NoPrediction, reason })
    }

    fn follow(&self, record: &Record) -> Option<Trace> {
        let deadline = Instant::now().checked_add(self.arguments.max_time);
        Rebuilder::new(&self.image).rebuild(record, &Detail::default(), deadline).0
    }

    fn out_of_time(&self) -> Verdict {
        let time = humantime::format_duration(self.arguments.max_time);
        Verdict {
            agreement: Agreement::Skipped,
            reason: format!("it takes the engine over {time} (--max-time)"),
        }
    }

    fn check_events(&self, test: &Path, record: Option<&Record>, trace: &Trace) -> Result<()> {
        let (file, mut events) = (test.with_extension("events"), &trace.path.events[..]);
        let is_cut = record.is_some_and(|record| record.ending == Ending::Cut);
        if record.is_some() && !trace.path.turns.is_empty() {
            let file = threads::schedule_file(test);
            if !threads::read_schedule(&file)?.is_of(&trace.path.turns) {
                bail!("{} was changed, and the engine repeats only the run's own schedule", file.display());
            }
        }
        if !file.is_file() {
            if record.is_some() && !is_cut && !events.is_empty() {
                bail!("{} is missing, and its test has events; run again", file.display());
            }
            return Ok(());
        }
        let text = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let stored = StoredEvents::parse(&text)
            .with_context(|| format!("{} is damaged or is not a list of events", file.display()))?;
        // A path that was cut is run to the end of its last block.
        if is_cut {
            events = &events[..events.len().min(stored.events.len())];
        }
        match stored.difference(events) {
            Some(difference) => bail!(
                "{} does not fit its test: {difference}\nEvents follow from the test's bytes, and cannot be edited",
                file.display()
            ),
            None => Ok(()),
        }
    }

    fn judge(&self, file: &Path, record: &Record, trace: &Trace) -> Verdict {
        let (path, ending) = (&trace.path, self.ending(trace));
        let is_shown = |entry: &BugEntry| {
            let key =
                |bug: &Bug| (bug.kind.name(), file_name(&self.run.program, bug.position), bug.position.line);
            path.bugs.iter().any(|bug| key(bug) == (&entry.kind, &entry.file, entry.line))
        };
        let name = file.file_name().and_then(|name| name.to_str());
        let missing = self.bugs.iter().find(|entry| entry.test.as_deref() == name && !is_shown(entry));
        let expected = match (missing, record.ending) {
            (Some(bug), _) => {
                Some(format!("show {} at {}", printable(&bug.kind), file_and_line(&bug.file, bug.line)))
            }
            (_, Ending::Exited(status)) if status_of(trace) != Some(status) => {
                Some(format!("exit with status {status}"))
            }
            _ if path.record.faults != record.faults => {
                Some(format!("meet {}", counted(record.faults, "bug")))
            }
            _ => None,
        };
        let same = match path.events.len() {
            0 => String::new(),
            count => format!(", after the same {}", counted(count as u64, "event")),
        };
        let (agreement, reason) = match expected {
            Some(expected) => {
                (Agreement::Differs, format!("it should {expected}, but in the engine it {ending}"))
            }
            None if !path.bugs.is_empty() => {
                (Agreement::BugConfirmed, format!("in the engine it {ending}{same}"))
            }
            None if record.ending == Ending::Cut => {
                (Agreement::NoPrediction, format!("its path was cut{same}"))
            }
            None => (Agreement::AsPredicted, format!("in the engine it {ending}{same}")),
        };
        Verdict { agreement, reason }
    }

    fn ending(&self, trace: &Trace) -> String {
        let program = &self.run.program;
        let show = |bug: &Bug| format!("shows {} at {}", bug.kind.name(), place(program, bug.position));
        let mut parts: Vec<_> = trace.path.bugs.iter().map(show).collect();
        match (&trace.path.cut, status_of(trace)) {
            (Some(cut), _) => parts.push(format!("is cut: {}", printable(&cut_message(&cut.reason)))),
            (None, Some(status)) => parts.push(format!("exits with status {status}")),
            (None, None) if parts.is_empty() => parts.push("is excluded by an assumption".into()),
            (None, None) => {}
        }
        parts.join(", then ")
    }

    fn print_output(&self, trace: &Trace) {
        if self.arguments.json || self.arguments.target.is_dir() {
            return;
        }
        for (name, output) in [("stdout", &trace.stdout), ("stderr", &trace.stderr)] {
            if !output.is_empty() {
                terminal::print(&format!("{name}:\n{}", terminal::quoted_output(output)));
            }
        }
    }
}

fn status_of(trace: &Trace) -> Option<u8> {
    trace.status.as_ref().map(|status| trace.path.record.model.value(status) as u8)
}

/// Names the first input that the program asks for, and that the test does not have there.
fn misfit(test: &KTest, asked: &KTest) -> Option<String> {
    let shape = |object: &KTestObject| {
        let name = printable(&String::from_utf8_lossy(&object.name));
        format!("`{name}` of {}", counted(object.bytes.len() as u64, "byte"))
    };
    let given = test.objects.iter().map(shape).chain(std::iter::repeat("nothing".into()));
    let (asked, given) = asked.objects.iter().map(shape).zip(given).find(|(asked, given)| asked != given)?;
    Some(format!("the program asks for {asked} where the test has {given}"))
}
