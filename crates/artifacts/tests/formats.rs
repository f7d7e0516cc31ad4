//! Each format reads back what it wrote, reads the files of its first version, and rejects damage.

use std::sync::Arc;

use everypath_arith::{BinaryOp, OverflowOp};
use everypath_artifacts::{
    Activity, KTest, KTestError, KTestObject, LogEncoder, LogEntry, LogError, LogReader, RunDescription,
    Summary, queries,
};
use everypath_ir::Position;
use everypath_outcome::{
    BugKind, Checks, Choice, Condition, ConditionSource, Ending, Input, InputSource, PathResult, Record,
    Setup, Trace,
};
use everypath_term::{Model, Table, Term};
use fastrand::Rng;

const KTEST: &[u8] = include_bytes!("format_1/test000001.ktest");
const LOG: &[u8] = include_bytes!("format_1/paths.log");
const SUMMARY: &[u8] = include_bytes!("format_1/summary.json");
const DESCRIPTION: &[u8] = include_bytes!("format_1/run.json");

#[test]
fn a_test_has_klees_layout() {
    let input =
        |name: &str, offset, size, source| Input { name: name.into(), offset, size, source, reading: None };
    let inputs =
        [input("fails", 0, 1, InputSource::AllocationFails(0)), input("n", 1, 3, InputSource::Signed)];
    let test = KTest::of_path(&[b"a".into()], &inputs, &Model::from_bytes(vec![1, 7, 8]));
    let file =
        b"KTEST\0\0\0\x03\0\0\0\x01\0\0\0\x01a\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0\x01n\0\0\0\x03\x07\x08\0";
    assert_eq!(test.to_bytes(), file);
    assert_eq!(KTest::parse(file), Ok(test));
}

#[test]
fn a_damaged_test_is_rejected() {
    for length in 0..KTEST.len() {
        assert!(KTest::parse(&KTEST[..length]).is_err());
    }
    assert_eq!(KTest::parse(&[KTEST, b"??"].concat()), Err(KTestError::StrayBytes(2)));
    assert_eq!(KTest::parse(b"KTEST\0\0\0\x04"), Err(KTestError::UnknownVersion(4)));
    assert_eq!(KTest::parse(b"KTEST\0\0\0\x03\xff\xff\xff\xff"), Err(KTestError::Truncated("an argument")));
}

#[test]
fn the_files_of_a_stored_run_open() {
    let setup = Setup::from(&RunDescription::parse(DESCRIPTION).unwrap().setup);
    assert_eq!(setup.arguments, [&b"fixture"[..], b"word", b"\xff"]);
    // A run checks the kinds that it names, and this one names none for Rust, threads or firmware.
    let unnamed = [
        BugKind::Leak,
        BugKind::Panic,
        BugKind::DataRace,
        BugKind::Deadlock,
        BugKind::Deadline,
        BugKind::Exception,
    ];
    assert_eq!(setup.checks, unnamed.into_iter().fold(Checks::ALL, Checks::without));

    let summary = Summary::parse(SUMMARY).unwrap();
    assert_eq!((summary.paths.completed, summary.paths.failed, summary.paths.cut), (1, 1, 1));
    assert_eq!((summary.bugs[0].line, summary.cuts[0].reason.as_str()), (7, "unknown-function"));
    assert_eq!(Summary::parse(&summary.shortened().to_bytes()).unwrap().cuts[0].count, 1);

    let entries = read_log(LOG);
    assert_eq!(entries.iter().map(|entry| entry.test).collect::<Vec<_>>(), [Some(1), Some(2), Some(3)]);
    let cut = entries.iter().find(|entry| entry.record.ending == Ending::Cut).unwrap();
    assert_eq!(cut.record.model.value(&Term::input(0, 4)), 258);
    assert!(cut.cut.as_ref().unwrap().contains("launch"));

    let bytes = (0..4).map(|offset| entries[0].record.model.byte(offset)).collect();
    let objects = vec![KTestObject { name: b"n".into(), bytes }];
    assert_eq!(KTest::parse(KTEST), Ok(KTest { arguments: setup.arguments, objects }));
}

#[test]
fn what_a_run_stores_for_a_report_opens() {
    let activity = Activity::parse(include_bytes!("format_1/activity.json")).unwrap();
    assert_eq!(activity.costs.iter().map(|cost| cost.forks).sum::<u64>(), 17);
    assert_eq!(activity.sides.as_ref().map(Vec::len), Some(6));
    assert_eq!(Activity::parse(&activity.to_bytes()).unwrap().blocks, activity.blocks);

    let entries = read_log(include_bytes!("format_2/paths.log"));
    assert_eq!(entries.iter().map(|entry| entry.depth).collect::<Vec<_>>(), [Some(3); 18]);
    assert_eq!(read_log(LOG)[0].depth, None);
}

#[test]
fn a_log_with_schedules_opens() {
    let entries = read_log(include_bytes!("format_3/paths.log"));
    let threads = |entry: &LogEntry| entry.record.schedule.iter().map(|choice| choice.thread()).max();
    assert_eq!(entries.iter().map(threads).collect::<Vec<_>>(), [Some(2); 5]);
}

#[test]
fn a_newer_format_is_named() {
    let newer = br#"{"format": 2, "everypath": "9.0"}"#;
    assert!(Summary::parse(newer).unwrap_err().to_string().contains("format 2"));
    assert!(RunDescription::parse(newer).is_err() && RunDescription::is_one(newer));
    assert!(!RunDescription::is_one(SUMMARY));
    assert!(matches!(LogReader::new(&b"everypath paths\n\x04"[..]), Err(LogError::UnknownVersion(4))));
}

#[test]
fn a_log_torn_anywhere_gives_its_whole_entries() {
    let (mut random, mut encoder, mut model) = (Rng::with_seed(1), LogEncoder::default(), Vec::new());
    let (mut file, mut written) = (Vec::new(), Vec::new());
    for number in 1..80 {
        model.resize(random.usize(1..200), 0);
        for _ in 0..random.u32(..6) {
            let at = random.usize(..model.len());
            model[at] = random.u8(..);
        }
        let ending = [Ending::Exited(random.u8(..)), Ending::Stopped, Ending::Cut][random.usize(..3)];
        let (instructions, faults) = (random.u64(..), random.u64(..3));
        let schedule = (0..random.usize(..3) * 70).map(|_| Choice(random.u8(..))).collect();
        let record =
            Record { model: Model::from_bytes(model.clone()), ending, instructions, faults, schedule };
        let cut = (ending == Ending::Cut).then(|| "why".to_owned());
        let depth = random.u32(..);
        let entry = LogEntry { record, test: random.bool().then_some(number), depth: Some(depth), cut };
        encoder.append(&entry.record, entry.test, depth, entry.cut.as_deref());
        encoder.flush(&mut file).unwrap();
        written.push((file.len(), format!("{entry:?}")));
    }
    let read: Vec<_> =
        read_log(&[&file[..], &[0; 9]].concat()).iter().map(|entry| format!("{entry:?}")).collect();
    assert!(read.iter().eq(written.iter().map(|(_, entry)| entry)));
    for length in 0..file.len() {
        assert_eq!(read_log(&file[..length]).len(), written.partition_point(|(end, _)| *end <= length));
    }
}

#[test]
fn a_damaged_entry_is_an_error() {
    let keeps_what_was_never_there = b"everypath paths\n\x01\x07\0\0\0\0\0\x05\0";
    let mut reader = LogReader::new(&keeps_what_was_never_there[..]).unwrap();
    assert!(matches!(reader.next(), Some(Err(LogError::Damaged(1)))));
    assert!(reader.next().is_none());
}

fn read_log(file: &[u8]) -> Vec<LogEntry> {
    LogReader::new(file).unwrap().map(Result::unwrap).collect()
}

#[test]
fn a_kquery_labels_shared_terms_and_declares_its_arrays() {
    let (x, byte) = (Term::input(0, 4), Term::input(4, 1));
    let square = Term::binary(BinaryOp::Multiply, &x, &x);
    let entry = Term::lookup(&Table::new(16, vec![258, 900, 3]), &byte);
    let terms = [
        Term::overflows(OverflowOp::UnsignedMultiply, &square, &square).inverted(),
        entry.below(&Term::constant(16, 500)),
    ];
    let input = |name: &str, offset, size| Input {
        name: name.into(),
        offset,
        size,
        source: InputSource::Signed,
        reading: None,
    };
    let condition = |term| Condition {
        term,
        source: ConditionSource::Branch,
        position: Position::default(),
        implied: false,
    };
    let trace = Trace {
        path: PathResult {
            record: Record {
                model: Model::default(),
                ending: Ending::Cut,
                instructions: 0,
                faults: 0,
                schedule: Vec::new(),
            },
            inputs: Arc::new(vec![input("p.x", 0, 4), input("w8", 4, 1)]),
            bugs: Vec::new(),
            cut: None,
            constraints: 2,
            new_blocks: Vec::new(),
            new_sides: Vec::new(),
            turns: Vec::new(),
            events: Vec::new(),
        },
        conditions: terms.map(condition).into(),
        branches: Vec::new(),
        status: None,
        stdout: Vec::new(),
        stderr: Vec::new(),
    };
    assert_eq!(
        queries::kquery(&trace),
        "array p_x[4] : w32 -> w8 = symbolic\n\
         array input_w8[1] : w32 -> w8 = symbolic\n\
         array table.0[6] : w32 -> w8 = [2 1 132 3 3 0]\n\
         (query [(Eq false (Ne (ZExt w64 (Mul w32 N0:(Mul w32 N1:(ReadLSB w32 0 p_x) N1) N0)) \
         (Mul w64 (ZExt w64 N0) (ZExt w64 N0))))\n        \
         (Ult (Extract w16 0 (ReadLSB w16 (Mul w32 (w32 2) (Select w32 (Ult (ZExt w40 N2:(Read w8 0 input_w8)) \
         (w40 2)) (Extract w32 0 (ZExt w40 N2)) (w32 2))) table.0)) (w16 500))]\n       false)\n"
    );
}

#[test]
fn a_stored_schedule_is_read_as_any_editor_saves_it() {
    use everypath_artifacts::Schedule;
    use everypath_outcome::Action::{Create, Lock, Run};

    let stored = include_str!("format_1/test000001.schedule");
    let saved = [b"\xef\xbb\xbf", stored.replace('\n', "\r\n").as_bytes(), b"# caf\xe9"].concat();
    for bytes in [stored.as_bytes(), &saved] {
        let steps = Schedule::parse(bytes).unwrap().steps;
        let steps: Vec<_> =
            steps.iter().map(|step| (step.line, step.thread, step.action, step.is_marked)).collect();
        assert_eq!(steps, [(3, 0, Create, false), (4, 1, Run, true), (5, 1, Lock, true), (6, 0, Run, false)]);
    }
    for (from, to, message) in [
        ("schedule 1", "schedule 2", "it has version 2"),
        ("everypath", "", "does not start with"),
        ("0 create", "1 run", "step 1, on line 3, should have `0 create`"),
        ("1 run", "64 run", "step 2, on line 4, should have a thread's number"),
        ("1 lock", "1 look", "step 3, on line 5, should have an action"),
        ("fails", "early", "should have `fails` or nothing"),
    ] {
        let error = Schedule::parse(stored.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn stored_events_are_read_as_any_editor_saves_them() {
    use everypath_artifacts::StoredEvents;

    let stored = include_str!("format_1/test000001.events");
    let saved = [b"\xef\xbb\xbf", stored.replace('\n', "\r\n").as_bytes(), b"# caf\xe9"].concat();
    for bytes in [stored.as_bytes(), &saved] {
        let events = StoredEvents::parse(bytes).unwrap().events;
        let read: Vec<_> = (events.iter())
            .map(|(line, event)| (*line, event.from, event.to, event.is_fault, event.text.as_str()))
            .collect();
        let first = (3, 0, 1, false, "sends \"#1\\\" é\n");
        assert_eq!(read, [first, (4, 0, 1, true, "lost"), (5, -1, 0, false, "time-out")]);
        assert!(events.iter().all(|(_, event)| stored.contains(&event.to_string())));
    }
    for (from, to, message) in [
        ("events 1", "events 2", "it has version 2"),
        ("everypath", "", "does not start with"),
        ("fault 0", "flaw 0", "event 2, on line 4, should have `event` or `fault`"),
        ("event -1 0", "event -1", "event 3, on line 5, should have the numbers of two nodes"),
        ("\"lost\"", "\"lost", "should have a text in double quotes"),
        ("\"lost\"", "2 \"lost\"", "should have a text in double quotes"),
        ("\"lost\"", "\"lost\" twice", "should have nothing but a comment"),
    ] {
        let error = StoredEvents::parse(stored.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
