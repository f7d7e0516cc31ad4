//! Several files, the entry point, and the runtime.

use everypath_ir::{Constant, Function, Origin, Program, Symbol};
use everypath_llvm::{CompileOptions, Loaded, Request, include_dir, reload};

use crate::evaluate::reports;
use crate::support::{Folder, clang, load_valid, lower, request};

#[test]
fn files_of_all_kinds_link() {
    let folder = Folder::new();
    let bitcode = folder.0.path().join("two.bc");
    let source = folder.write("two.c", "static int own(void) { return 20; } int two(void) { return own(); }");
    assert!(
        clang().args(["-c", "-emit-llvm"]).arg(source).arg("-o").arg(&bitcode).status().unwrap().success()
    );
    folder.write("own.h", "static int own(void) { return BASE; }");
    let files = [
        folder.write("with space.c", "#include <own.h>\nint main() { return own() + two() + three(); }"),
        bitcode,
        folder.write("three.ll", "define i32 @three() { ret i32 3 }"),
    ];
    let compile = CompileOptions {
        defines: vec!["BASE=100".into()],
        include_dirs: vec![folder.0.path().into()],
        ..CompileOptions::default()
    };
    assert_eq!(reports(&load_valid(&Request { compile, ..request(&files, &[]) }).program), [123]);
}

#[test]
fn another_entry_runs_alone() {
    let folder = Folder::new();
    let file = folder.write(
        "a.c",
        "void report(long long); static void unused(void) {} int main(void) { unused(); }
        void check(void) { report(5); }",
    );
    let program = load_valid(&Request { entry: "check".into(), ..request(&[file], &[]) }).program;
    assert_eq!(reports(&program), [5, 0]);
    assert!(program.functions.iter().all(|function| function.name != "unused"));
}

#[test]
fn headers_are_found_and_warnings_are_kept() {
    let folder = Folder::new();
    let file = folder.write(
        "a.c",
        "#include <klee/klee.h>\n#include <everypath.h>\n#warning mind this\nint main(void) {}",
    );
    assert!(load_valid(&request(&[file], &[])).warnings.contains("mind this"));
    assert!(include_dir().unwrap().join("klee/klee.h").is_file());
}

#[test]
fn a_trap_calls_abort() {
    assert_eq!(callees(&lower("a.c", "int main(void) { __builtin_trap(); }", &[]), "main")[0].name, "abort");
}

#[test]
fn the_runtime_is_linked_only_when_needed() {
    assert_eq!(with_runtime("int main(void) { return klee_int(0); }").bitcode.runtime, None);

    let loaded =
        with_runtime("#include <stdlib.h>\nint main(int n, char **v) { return atoi(v[0]) + nowhere(); }");
    let program = &loaded.program;
    let names =
        |function| callees(program, function).iter().map(|callee| &callee.name[..]).collect::<Vec<_>>();
    assert_eq!(names(&program.function(program.start).name), ["__everypath_init", "main", "exit"]);
    let kinds: Vec<_> =
        callees(program, "main").iter().map(|callee| (callee.origin, callee.body.is_some())).collect();
    assert_eq!(kinds, [(Origin::Runtime, true), (Origin::Runtime, false)]);
    assert!(program.functions.iter().all(|function| function.name != "qsort"));
    assert!(format!("{:?}", reload(&loaded.bitcode, "main").unwrap()) == format!("{program:?}"));
}

#[test]
fn the_runtime_keeps_its_own_functions_but_not_its_allocator() {
    let text = "char *strdup(const char *);
        void exit(int status) { for (;;); }
        void *malloc(__SIZE_TYPE__ n) { return 0; }
        int main(int n, char **v) { exit(*strdup(v[0])); }";
    let program = with_runtime(text).program;
    let origins = |name: &str| {
        program
            .functions
            .iter()
            .filter(|function| function.name == name)
            .map(|function| function.origin)
            .collect::<Vec<_>>()
    };
    assert_eq!(origins("exit"), [Origin::Runtime, Origin::User]);
    assert_eq!(origins("malloc"), [Origin::User]);
}

fn with_runtime(text: &str) -> Loaded {
    let folder = Folder::new();
    let is_builtin = |name: &str| name.starts_with("klee_");
    load_valid(&Request { is_builtin, ..request(&[folder.write("a.c", text)], &["-fno-builtin"]) })
}

fn callees<'a>(program: &'a Program, function: &str) -> Vec<&'a Function> {
    let callee = |call: &everypath_ir::CallSite| match program.constants[call.callee.index()] {
        Constant::Address(Symbol::Function(id), 0) => program.function(id),
        _ => panic!("an indirect call"),
    };
    crate::support::body(program, function).calls.iter().map(callee).collect()
}
