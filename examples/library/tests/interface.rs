//! The library, as a crate that sees only its public interface uses it.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

use everypath::{Ending, ErrorKind, Limits, Program, Sources, Summary};

/// It has two to the power of BYTES paths, and exits with the number of large bytes.
const COUNTING: &str = r#"int main(void) {
  unsigned char bytes[BYTES];
  int count = 0;
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  for (int i = 0; i < BYTES; i++)
    if (bytes[i] > 9)
      count++;
  return count;
}"#;

fn try_load(text: &str, sources: Sources) -> Result<Program, everypath::Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a 'program'.c");
    fs::write(&path, format!("#include <everypath.h>\n#line 1\n{text}\n")).unwrap();
    sources.file(path).load()
}

fn load(text: &str) -> Program {
    try_load(text, Sources::new()).unwrap()
}

fn counting(bytes: u32) -> Program {
    try_load(COUNTING, Sources::new().define(format!("BYTES={bytes}"))).unwrap()
}

fn reasons(summary: &Summary) -> Vec<&str> {
    summary.cuts().iter().map(|cut| cut.reason()).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn the_example_prints_a_bug_and_the_library_prints_nothing() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/../escape.c");
    let output = Command::new(env!("CARGO_BIN_EXE_find-bugs")).arg(program).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let [bug, input, verdict] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(bug.ends_with("escape.c:12: out-of-bounds: write at index 8 of `char buffer[8]`"), "{bug}");
    assert_eq!(input, r#"text = "\"\"\"\"""#);
    assert_eq!(verdict, "complete: 30 completed, 1 failed");
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
}

#[test]
fn each_path_comes_once_with_an_input_that_takes_it() {
    let program = counting(10);
    for jobs in [0, 1, 3] {
        let mut run = program.explore(&Limits::new().jobs(jobs).time(Duration::MAX)).unwrap();
        let mut patterns = BTreeSet::new();
        for path in &mut run {
            let [input] = &path.test().inputs()[..] else { panic!("{path:?}") };
            let large: Vec<bool> = input.bytes().iter().map(|&byte| byte > 9).collect();
            assert_eq!(input.name(), "bytes");
            assert_eq!(*path.ending(), Ending::Exited(large.iter().filter(|&&large| large).count() as u8));
            assert!(patterns.insert(large));
        }
        assert!(run.next().is_none());
        let summary = run.finish();
        assert_eq!((patterns.len(), summary.completed_paths(), summary.is_complete()), (1024, 1024, true));
    }
}

#[test]
fn a_run_that_cannot_end_gives_paths_and_stops_when_told_or_dropped() {
    let program = counting(60);
    assert_eq!(program.explore(&Limits::new()).unwrap().take(100).count(), 100);
    drop(program.explore(&Limits::new()).unwrap());
    assert!(!program.explore(&Limits::new()).unwrap().stop().is_complete());

    let mut run = program.explore(&Limits::new()).unwrap();
    assert!(run.next().is_some());
    let summary = run.stop();
    assert!(!summary.is_complete());
    assert_eq!(reasons(&summary), ["interrupted"]);
}

#[test]
fn each_limit_leaves_the_run_incomplete_and_is_named() {
    let program = counting(60);
    for (limits, reason) in [
        (Limits::new().paths(5), "path-limit"),
        (Limits::new().paths(0), "path-limit"),
        (Limits::new().depth(3), "depth-limit"),
        (Limits::new().time(Duration::ZERO).solver_time(Duration::MAX), "time-limit"),
        (Limits::new().memory(1), "memory-limit"),
    ] {
        let summary = program.explore(&limits).unwrap().finish();
        assert_eq!((summary.is_complete(), reasons(&summary)), (false, vec![reason]));
        assert!(!summary.cuts()[0].message().contains("--"));
    }
}

#[test]
fn a_bug_on_many_paths_is_given_once_and_stays_in_the_summary() {
    let program = load(
        r#"int main(void) {
          int x = klee_int("x"), bonus = 0;
          if (klee_int("y") > 0) bonus++;
          if (x == 1234) return *(volatile int *)0;
          return bonus + 100 / x;
        }"#,
    );
    let mut run = program.explore(&Limits::new()).unwrap();
    let found = run.bugs().map(|bug| {
        let x = i32::from_le_bytes(bug.test().inputs()[0].bytes().try_into().unwrap());
        (bug.location().line(), bug.kind(), x)
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    assert_eq!(found, [(4, "null-dereference", 1234), (5, "division-by-zero", 0)]);
    let summary = run.finish();
    assert_eq!((summary.bugs().len(), summary.failed_paths(), summary.is_complete()), (2, 4, true));
    assert!(summary.bugs()[0].test().to_ktest().starts_with(b"KTEST"));
    assert_eq!(program.explore(&Limits::new()).unwrap().finish().bugs().len(), 2);
}

#[test]
fn an_unknown_function_cuts_its_path() {
    let text = "void mystery(void);\nvoid start(void) { if (klee_int(\"x\")) mystery(); }";
    let mut run = try_load(text, Sources::new().entry("start")).unwrap().explore(&Limits::new()).unwrap();
    let cut =
        run.find_map(|path| if let Ending::Cut(cut) = path.ending() { Some(cut.clone()) } else { None });
    let summary = run.finish();
    assert_eq!(summary.cuts(), [cut.unwrap()]);
    assert_eq!((summary.cuts()[0].reason(), summary.cuts()[0].location().line()), ("unknown-function", 2));
}

#[test]
fn arguments_can_be_symbolic() {
    let text = "#include <stdlib.h>\n#include <string.h>\n\
        int main(int count, char **words) { if (!strcmp(words[1], \"boom\")) abort(); return 0; }";
    let program = try_load(text, Sources::new().arguments(["--sym-arg", "4"])).unwrap();
    let bug = program.explore(&Limits::new()).unwrap().bugs().next().unwrap();
    assert_eq!(bug.kind(), "abort");
    assert!(bug.test().to_string().ends_with(" boom"), "{}", bug.test());
}

#[test]
fn bad_input_is_an_error_that_names_it() {
    let empty = "int main(void) { return 0; }";
    for (result, named) in [
        (Sources::new().load(), "no input file"),
        (Sources::new().file("absent.c").load(), "absent.c"),
        (try_load("int main(void) { return oops; }", Sources::new()), "oops"),
        (try_load(empty, Sources::new().entry("absent")), "`absent`"),
        (try_load(empty, Sources::new().arguments(["--sym-arg"])), "sym-arg"),
        (try_load(empty, Sources::new().arguments(["a\0b"])), "zero byte"),
    ] {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Program);
        assert!(error.to_string().contains(named), "{error}");
    }
}

#[test]
fn a_program_and_its_results_move_between_threads() {
    let program = counting(3);
    let run = program.explore(&Limits::new()).unwrap();
    std::thread::scope(|scope| {
        let paths = scope.spawn(move || run.collect::<Vec<_>>());
        let summary = scope.spawn(|| program.explore(&Limits::new()).unwrap().finish());
        assert_eq!((paths.join().unwrap().len(), summary.join().unwrap().completed_paths()), (8, 8));
    });
}

#[test]
fn no_signal_gets_a_handler() {
    let status = || fs::read_to_string("/proc/self/status").unwrap();
    assert!(counting(3).explore(&Limits::new()).unwrap().finish().is_complete());
    let caught =
        status().lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:")?.trim(), 16).ok());
    // Rust itself catches SIGBUS and SIGSEGV, and the C library keeps those past 31.
    assert_eq!(caught.unwrap() as u32 & !(1 << 6 | 1 << 10), 0);
}
