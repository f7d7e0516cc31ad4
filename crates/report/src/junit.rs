//! Bugs and verdicts as JUnit's XML: a suite for each run, with a case for its verdict and one for each bug.

use crate::{Bug, Report, Run, Verdict};

struct Case {
    name: String,
    /// The name of its element, a message, and more text.
    trouble: Option<(&'static str, String, String)>,
}

pub fn junit(report: &Report) -> String {
    let mut text =
        String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"everypath\">\n");
    if report.runs.len() != 1 {
        text += &suite(&report.title, 0.0, &[verdict_case(&report.verdict)]);
    }
    for run in &report.runs {
        let verdict = if report.runs.len() == 1 { &report.verdict } else { &run.verdict };
        let bugs = run.bugs.iter().map(|bug| bug_case(run, bug));
        let cases: Vec<_> = std::iter::once(verdict_case(verdict)).chain(bugs).collect();
        text +=
            &suite(if run.name.is_empty() { &report.title } else { &run.name }, run.summary.seconds, &cases);
    }
    text + "</testsuites>\n"
}

/// A run that is not complete has neither passed nor failed.
fn verdict_case(verdict: &Verdict) -> Case {
    let element = if ["fault", "unfinished"].contains(&verdict.word.as_str()) { "error" } else { "skipped" };
    let message = format!("{}: {}", verdict.word, verdict.sentence);
    let trouble = (!verdict.complete).then(|| (element, message, verdict.reasons.join("\n")));
    Case { name: "every path explored".into(), trouble }
}

fn bug_case(run: &Run, bug: &Bug) -> Case {
    let mut lines: Vec<_> =
        bug.notes.iter().map(|note| format!("{}: {}", run.place_text(note.place), note.message)).collect();
    lines.extend(
        run.input_of(bug.row).filter(|input| !input.is_empty()).map(|input| format!("input: {input}")),
    );
    lines.extend(bug.replay.iter().map(|command| format!("replay: {command}")));
    let (element, message) = match &bug.suppressed {
        Some(reason) => ("skipped", format!("{} (suppressed: {reason})", bug.mark.message)),
        None => ("failure", bug.mark.message.clone()),
    };
    let name = format!("{} at {}", bug.kind, run.place_text(bug.mark.place));
    Case { name, trouble: Some((element, message, lines.join("\n"))) }
}

fn suite(name: &str, seconds: f64, cases: &[Case]) -> String {
    let troubles = cases.iter().filter_map(|case| case.trouble.as_ref());
    let [failures, errors, skipped] = ["failure", "error", "skipped"]
        .map(|kind| troubles.clone().filter(|trouble| trouble.0 == kind).count());
    let name = escaped(name);
    let mut text = format!(
        "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" \
         skipped=\"{skipped}\" time=\"{seconds:.3}\">\n",
        cases.len()
    );
    for case in cases {
        text += &format!("    <testcase classname=\"{name}\" name=\"{}\"", escaped(&case.name));
        text += &match &case.trouble {
            None => "/>\n".into(),
            Some((element, message, more)) => format!(
                ">\n      <{element} message=\"{}\">{}</{element}>\n    </testcase>\n",
                escaped(message),
                escaped(more)
            ),
        };
    }
    text + "  </testsuite>\n"
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        // XML has no way to hold these.
        '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}' => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
