//! Bugs in SARIF 2.1.0, which code scanning services and editors read.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Bug, Emphasis, Frame, Mark, Place, Report, Run, SourceState, ThreadStack};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "%SRCROOT%";
/// The last ones, which are nearest to the bug.
const MOST_STEPS: usize = 100;

/// All runs make one run of SARIF, since services refuse several of one tool.
pub fn sarif(report: &Report) -> String {
    let root = report.runs.first().map_or(Path::new("/"), |run| &run.directory);
    let locators = || report.runs.iter().map(|run| Locator { run, root });
    let kinds: BTreeSet<_> = report.runs.iter().flat_map(|run| &run.bugs).map(|bug| &bug.kind).collect();
    let rule = |kind: &String| json!({"id": kind, "shortDescription": message(&kind.replace('-', " "))});
    // Several runs may come upon one bug.
    let mut seen = BTreeSet::new();
    let bugs = locators().flat_map(|at| at.run.bugs.iter().map(move |bug| (at, bug)));
    let distinct = bugs.filter(|(at, bug)| {
        let Place { file, line } = bug.mark.place;
        seen.insert((
            &bug.kind,
            &bug.mark.message,
            &at.run.sources[file].path,
            line,
            bug.suppressed.is_some(),
        ))
    });
    let results = distinct.map(|(at, bug)| at.result(bug));
    let verdict = &report.verdict;
    let headline = format!("{}: {}", verdict.word, verdict.sentence);
    let mut notices = vec![notice(if verdict.complete { "note" } else { "warning" }, &headline)];
    notices.extend(verdict.reasons.iter().map(|reason| notice("warning", reason)));
    notices.extend(verdict.assumes.iter().map(|line| notice("note", &format!("assumes: {line}"))));
    for source in report.runs.iter().flat_map(|run| &run.sources) {
        if source.state == SourceState::Changed {
            notices.push(notice("warning", &format!("{} has changed since it was compiled", source.name)));
        }
    }
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "everypath",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": kinds.into_iter().map(rule).collect::<Vec<_>>(),
            }},
            "originalUriBaseIds": {ROOT: {"uri": format!("file://{}/", encoded(root).trim_end_matches('/'))}},
            "columnKind": "utf16CodeUnits",
            "invocations": [{
                "executionSuccessful": !["fault", "unfinished"].contains(&verdict.word.as_str()),
                "toolExecutionNotifications": notices,
            }],
            "results": results.collect::<Vec<_>>(),
            "properties": {"verdict": verdict.word, "complete": verdict.complete},
        }],
    });
    format!("{log:#}\n")
}

#[derive(Clone, Copy)]
struct Locator<'a> {
    run: &'a Run,
    root: &'a Path,
}

impl Locator<'_> {
    fn result(self, bug: &Bug) -> Value {
        let related = bug.notes.iter().enumerate().map(|(id, note)| {
            let mut location = self.mark(note);
            location["id"] = id.into();
            location
        });
        let suppression = |reason| json!({"kind": "external", "status": "accepted", "justification": reason});
        let mut result = json!({
            "ruleId": bug.kind,
            "level": "error",
            "message": message(&bug.mark.message),
            "locations": [self.mark(&bug.mark)],
            "relatedLocations": related.collect::<Vec<_>>(),
            "suppressions": bug.suppressed.iter().map(suppression).collect::<Vec<_>>(),
            "properties": {"test": self.run.test_of(bug.row), "input": self.run.input_of(bug.row), "replay": bug.replay},
        });
        let flows: Vec<_> =
            [self.schedule(bug), self.events(bug), self.branches(bug)].into_iter().flatten().collect();
        if !flows.is_empty() {
            result["codeFlows"] = flows.into();
        }
        let of_thread = |own: &ThreadStack| json!({"message": message(&format!("thread {}", own.thread)), "frames": self.frames(&own.stack)});
        if !bug.threads.is_empty() {
            result["stacks"] = bug.threads.iter().map(of_thread).collect();
        } else if !bug.stack.is_empty() {
            result["stacks"] = json!([{"frames": self.frames(&bug.stack)}]);
        }
        result
    }

    /// A code flow with one thread flow for each thread.
    fn schedule(self, bug: &Bug) -> Option<Value> {
        let mut threads = BTreeMap::<u8, Vec<Value>>::new();
        for (order, moment) in self.run.schedule_of(bug.row).into_iter().enumerate() {
            let step = self.step(order, moment.place, &moment.text, moment.emphasis == Emphasis::Failing);
            threads.entry(moment.thread).or_default().push(step);
        }
        let flow = |(thread, steps)| json!({"id": format!("thread {thread}"), "locations": steps});
        let flows: Vec<_> = threads.into_iter().map(flow).collect();
        (!flows.is_empty()).then(|| json!({"message": message("The schedule"), "threadFlows": flows}))
    }

    /// A code flow with one thread flow for each column that events come from.
    fn events(self, bug: &Bug) -> Option<Value> {
        let (chart, events) = self.run.chart_of(bug.row)?;
        let names: BTreeMap<_, _> = chart.columns.iter().cloned().collect();
        let mut columns = BTreeMap::<i32, Vec<Value>>::new();
        for (order, event) in events.enumerate() {
            let text = match event.from == event.to {
                true => event.text.clone(),
                false => format!("to {}: {}", names[&event.to], event.text),
            };
            columns.entry(event.from).or_default().push(self.step(order, event.place, &text, event.is_fault));
        }
        let flow = |(column, steps)| json!({"id": names[&column], "locations": steps});
        let flows: Vec<_> = columns.into_iter().map(flow).collect();
        Some(json!({"message": message("The events"), "threadFlows": flows}))
    }

    fn step(self, order: usize, place: Place, text: &str, is_essential: bool) -> Value {
        let location = match place.line {
            0 => json!({"message": message(text)}),
            _ => self.location(place, text),
        };
        let importance = if is_essential { "essential" } else { "important" };
        json!({"location": location, "executionOrder": order + 1, "importance": importance})
    }

    fn branches(self, bug: &Bug) -> Option<Value> {
        let steps = self.run.steps_of(bug.row).filter(|steps| !steps.is_empty())?;
        let last = steps[steps.len().saturating_sub(MOST_STEPS)..].iter();
        let locations = last.map(|(text, place)| self.location(*place, text)).chain([self.mark(&bug.mark)]);
        let locations: Vec<_> = locations.map(|location| json!({"location": location})).collect();
        Some(json!({"threadFlows": [{"locations": locations}]}))
    }

    fn frames(self, stack: &[Frame]) -> Value {
        let frame = |frame: &Frame| match frame.place {
            Some(place) => json!({"location": self.location(place, &frame.function)}),
            None => json!({"location": {"message": message(&frame.function)}}),
        };
        stack.iter().map(frame).collect()
    }

    fn mark(self, mark: &Mark) -> Value {
        let mut location = self.location(mark.place, &mark.message);
        if let Some((start, end)) = mark.span {
            let region = &mut location["physicalLocation"]["region"];
            (region["startColumn"], region["endColumn"]) = ((start + 1).into(), (end + 1).into());
        }
        location
    }

    fn location(self, place: Place, text: &str) -> Value {
        let path = &self.run.sources[place.file].path;
        let mut physical = match path.strip_prefix(self.root) {
            Ok(relative) => json!({"artifactLocation": {"uri": encoded(relative), "uriBaseId": ROOT}}),
            Err(_) => json!({"artifactLocation": {"uri": format!("file://{}", encoded(path))}}),
        };
        if place.line != 0 {
            physical["region"] = json!({"startLine": place.line});
        }
        json!({"physicalLocation": physical, "message": message(text)})
    }
}

fn notice(level: &str, text: &str) -> Value {
    json!({"level": level, "message": message(text)})
}

/// In a message, braces are placeholders and `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn encoded(path: &Path) -> String {
    let encode = |&byte: &u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    path.as_os_str().as_bytes().iter().map(encode).collect()
}
