//! From one C file to its record.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::{Complexity, queries};
use everypath_explore::Detail;
use everypath_hard_coded::Error;
use everypath_llvm::CompileOptions;
use everypath_study::{Deepest, Folder, Input, LeftOut, MostConstrained, Program};

use super::choice::{self, Choice, Merit};
use super::engine::{self, Failure};
use super::{Arguments, Outcome};
use crate::stored_run::{self, StoredRun};

pub fn collect(folder: &Folder, arguments: &Arguments, file: &Path, id: &str) -> Result<Outcome> {
    let name = file.to_string_lossy().into_owned();
    let leave_out = |reason: &str, message: &str| {
        Ok(Outcome::LeftOut(LeftOut { file: name.clone(), reason: reason.into(), message: message.into() }))
    };
    let original =
        match everypath_hard_coded::Program::read(&arguments.source.join(file), &CompileOptions::default()) {
            Ok(original) => original,
            Err(error @ Error::NoMain) => return leave_out("no-main", &error.to_string()),
            Err(Error::Compile(messages)) => {
                let first = engine::first_error(&messages).unwrap_or(&messages);
                return leave_out("compile-error", &format!("it does not compile: {first}"));
            }
            Err(error @ (Error::Clang(_) | Error::FrontEnd(_))) => return Err(error.into()),
            Err(error) => return leave_out("unreadable", &error.to_string()),
        };
    if let (Some(function), false) = (&original.reads_input_with, arguments.reads_input) {
        return leave_out("reads-input", &format!("it calls {function}; --reads-input keeps such programs"));
    }

    let (source, out, most_paths) = (folder.source(id), folder.run(id), arguments.max_paths.to_string());
    let run = |Choice { data, bound }: Choice, flags: &[&str], limit| {
        Folder::write_bytes(&source, &original.rewritten(data, bound))?;
        // Depth first decides each branch where it meets it, so its counts of constraints are exact.
        let words = [&["run", "--search", "dfs", "--max-paths", &most_paths], flags].concat();
        engine::run(&words, &source, &out, limit)
    };
    let (merit, choice) = choice::choose(&original.data, |choice| {
        Ok(run(choice, &["--tests", "none"], arguments.max_time)?
            .map_or(Merit::NoPathEnds, |summary| Merit::of(&summary)))
    })?;
    // Writing the files must not make a complete run incomplete.
    let is_complete = matches!(merit, Merit::OnePath | Merit::AllPaths);
    let limit = arguments.max_time.saturating_mul(if is_complete { 10 } else { 1 });
    let summary = match run(choice, &["--tests", "all", "--write", "kquery,smt2,istats"], limit)? {
        Ok(summary) => summary,
        Err(Failure(message)) if message.ends_with("file not found") => {
            return leave_out("several-files", &format!("it needs another file: {message}"));
        }
        Err(Failure(message)) => return leave_out("failed", &message),
    };
    let incomplete =
        summary.cuts.iter().max_by_key(|cut| (Some(&cut.reason) == summary.stopped_by.as_ref(), cut.count));
    if let Some(cut) =
        summary.cuts.iter().find(|cut| matches!(&*cut.reason, "unknown-function" | "unknown-variable"))
        && Merit::of(&summary) == Merit::NoPathEnds
    {
        return leave_out("several-files", &cut.message);
    }
    let Some(leader) = summary.most_constrained.clone().filter(|_| Merit::of(&summary) > Merit::NoPathEnds)
    else {
        let why = incomplete.map_or("each is excluded", |cut| &cut.message);
        return leave_out("no-end", &format!("no path reaches its end: {why}"));
    };
    let (complexities, test) = (complexities(&out)?, leader.test.unwrap_or_default());
    let Some(&complexity) = TestFile::KTest.number(&test).and_then(|number| complexities.get(&number)) else {
        return leave_out("failed", "its most constrained path has no test");
    };
    let most_constrained = MostConstrained { test, constraints: leader.constraints, complexity };
    let test = stored_run::read_test(&out.join(&most_constrained.test))?;
    let inputs = test.objects.iter().map(|object| Input {
        name: String::from_utf8_lossy(&object.name).into(),
        bytes: object.bytes.len() as u64,
    });
    let late = (summary.tests.without_details > 0)
        .then(|| "no time was left to write each test's conditions".into());
    let total: u64 = complexities.values().map(|size| size.conditions + size.operations).sum();
    Ok(Outcome::Program(Box::new(Program {
        id: id.into(),
        file: name,
        lines_of_code: lines_of_code(&original.text),
        inputs: inputs.collect(),
        incomplete: incomplete.map(|cut| cut.message.clone()).or(late),
        files: summary.tests.written,
        bugs: summary.bugs.len() as u64,
        average_complexity: total as f64 / complexities.len().max(1) as f64,
        most_constrained,
        seconds: summary.seconds,
        deepest: deepest(folder, id, limit)?,
    })))
}

fn deepest(folder: &Folder, id: &str, limit: Duration) -> Result<Option<Deepest>> {
    let out = folder.deepest(id);
    let summary = engine::run(&["deepest"], &folder.source(id), &out, limit)?;
    Ok(summary.ok().and_then(|summary| {
        let found = summary.most_constrained?;
        let path = MostConstrained {
            test: found.test?,
            constraints: found.constraints,
            complexity: found.complexity?,
        };
        Some(Deepest { path, proved: found.proved?, seconds: summary.seconds })
    }))
}

/// Of each test, in the order of their numbers.
fn complexities(out: &Path) -> Result<BTreeMap<u64, Complexity>> {
    let (run, mut sizes) = (StoredRun::open(out)?, BTreeMap::new());
    for entry in run.entries()? {
        let entry = entry?;
        sizes.extend(
            entry.test.map(|test| (test, queries::complexity(&run.rebuild(&entry, &Detail::default())))),
        );
    }
    Ok(sizes)
}

/// Lines with more than blanks and comments.
fn lines_of_code(text: &[u8]) -> u64 {
    let (mut lines, mut has_code, mut closer, mut rest) = (0, false, &b""[..], text);
    while let Some(&byte) = rest.first() {
        let mut step = 1;
        match (closer, rest) {
            (b"", [b'/', b'*', ..]) => (closer, step) = (b"*/", 2),
            (b"", [b'/', b'/', ..]) => closer = b"\n",
            (b"", [b'"' | b'\'', ..]) => (closer, has_code) = (&rest[..1], true),
            (b"", _) => has_code |= byte.is_ascii_graphic(),
            (b"\"" | b"'", [b'\\', b'\\' | b'"' | b'\'', ..]) => step = 2,
            (b"\"" | b"'", [b'\n', ..]) => closer = b"",
            _ if rest.starts_with(closer) => (step, closer) = (closer.len(), b""),
            _ => {}
        }
        lines += u64::from(byte == b'\n' && std::mem::take(&mut has_code));
        rest = &rest[step..];
    }
    lines + u64::from(has_code)
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_blank_lines_are_not_code() {
        let text = b"// a\r\n\r\n/* b\n c */ int x; // d\nchar *s = \"/*\\\"\";\n  /**/\nint y;";
        assert_eq!(super::lines_of_code(text), 3);
    }
}
