//! The three crates as everypath builds them: with plain rustc and `cfg(everypath)`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const WHOLE_PROGRAM: &str = "-g -Clinker=true -Clto=fat -Ccodegen-units=1 -Coverflow-checks=on";

static LIBRARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-sdk");
    fs::create_dir_all(&folder).unwrap();
    for (package, flags) in [
        ("everypath-macros", "--crate-name=everypath_macros --crate-type=proc-macro"),
        ("everypath-sdk", "--crate-name=everypath_sdk --crate-type=rlib --extern=everypath_macros"),
        (
            "everypath-kani",
            "--crate-name=kani --crate-type=rlib --extern=everypath_macros --extern=everypath_sdk",
        ),
    ] {
        let source = Path::new(ROOT).join("..").join(package).join("src/lib.rs");
        succeed(rustc(&folder, &source, &format!("--edition=2024 -Dwarnings {flags}")));
    }
    folder
});

fn rustc(folder: &Path, source: &Path, flags: &str) -> Output {
    let mut command = Command::new("rustc");
    command
        .arg(source)
        .args(["--cfg=everypath", "--cfg=kani", "-L"])
        .arg(folder)
        .arg("--out-dir")
        .arg(folder);
    command.args(flags.split(' ')).output().unwrap()
}

fn compile(source: &Path, flags: &str) -> Output {
    rustc(&LIBRARIES, source, &format!("--extern=everypath_sdk --extern=kani {flags}"))
}

fn succeed(output: Output) {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The symbols of harnesses and options that the sample program defines, without its crate's name.
fn exported(name: &str, flags: &str) -> BTreeSet<String> {
    let source = Path::new(ROOT).join("tests/programs/harnesses.rs");
    succeed(compile(&source, &format!("--crate-name={name} {flags}")));
    let module = fs::read_to_string(LIBRARIES.join(format!("{name}.ll"))).unwrap();
    let definitions = module.lines().filter(|line| line.starts_with("define") || line.starts_with("@\""));
    definitions
        .filter_map(|line| line.split_once("@\"everypath.")?.1.split_once('"'))
        .filter(|(symbol, _)| !symbol.starts_with("site."))
        .map(|(symbol, _)| symbol.replace(&format!(".{name}::"), " "))
        .collect()
}

fn expected() -> BTreeSet<String> {
    BTreeSet::from(
        [
            "harness top",
            "harness outer::inner::nested",
            "harness first",
            "harness second",
            "harness in_a_body",
            "should_panic top",
            "should_panic outer::inner::nested",
            "stub outer::inner::nested|a::b|c::d",
            "stub outer::inner::nested|<u8 as Pair<u8,u8>>::get|e",
        ]
        .map(String::from),
    )
}

#[test]
fn harnesses_are_exported_in_every_edition() {
    for edition in [2015, 2018, 2021, 2024] {
        let flags = format!("--edition={edition} --crate-type=rlib --emit=llvm-ir");
        assert_eq!(exported(&format!("edition_{edition}"), &flags), expected());
    }
}

#[test]
fn harnesses_survive_link_time_optimisation() {
    let flags = format!("--edition=2021 --emit=llvm-ir,link {WHOLE_PROGRAM}");
    for kind in ["bin", "staticlib"] {
        assert_eq!(exported(kind, &format!("{flags} -Cpanic=abort --crate-type={kind}")), expected());
    }
    let mut with_tests = expected();
    with_tests.insert("harness only_in_tests".into());
    assert_eq!(exported("tests", &format!("{flags} --test")), with_tests);
}

#[test]
fn each_misuse_is_explained() {
    let misuses = [
        ("#[derive(everypath_sdk::Arbitrary)] union A { a: u8 }", "cannot be derived for a union"),
        ("#[derive(kani::Arbitrary)] enum B {}", "without variants"),
        ("#[derive(everypath_sdk::Arbitrary)] struct C(#[bounded] String);", "needs the largest size"),
        ("#[derive(everypath_sdk::Arbitrary)] struct D(String);", "a collection needs a bound"),
        ("#[everypath_sdk::harness] fn e(_: u8) {}", "cannot have parameters"),
        ("#[kani::proof] fn f<T>() {}", "cannot be generic"),
        ("#[everypath_sdk::harness] struct G;", "only a function"),
        ("#[everypath_sdk::harness] fn h() -> bool { false }", "cannot return a value"),
        ("#[everypath_sdk::harness] async fn i() {}", "cannot be `async`"),
        ("#[everypath_sdk::harness(fast)] fn j() {}", "the only option"),
        ("#[kani::stub(a)] fn k() {}", "needs two paths"),
        ("#[kani::proof(schedule = 1)] fn l() {}", "no options"),
    ];
    let source = LIBRARIES.join("misuses.rs");
    fs::write(&source, misuses.map(|(line, _)| line).join("\n")).unwrap();
    let output = compile(&source, "--edition=2021 --crate-type=rlib --emit=metadata");
    let errors = String::from_utf8_lossy(&output.stderr);
    for (index, (_, words)) in misuses.iter().enumerate() {
        let place = format!("misuses.rs:{}:", index + 1);
        assert!(
            errors.split("\n\n").any(|error| error.contains(words) && error.contains(&place)),
            "{words}: {errors}"
        );
    }
}
