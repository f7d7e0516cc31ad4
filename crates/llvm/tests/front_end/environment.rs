//! What depends on the environment. Each case runs in a copy of this process.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use everypath_llvm::{Request, find_clang, load};

use crate::support::{Folder, load_valid, request};

/// Tells the copy which file to load.
const FILE_VARIABLE: &str = "EVERYPATH_TEST_FILE";
const MAIN: &str = "int main(void) { return 0; }";

/// Loads a file in a copy of this process, and gives what that printed.
fn load_with(folder: &Folder, file: &str, variables: &[(&str, &Path)]) -> String {
    let mut copy = Command::new(env::current_exe().unwrap());
    copy.args(["--exact", "environment::the_environment_is_respected", "--nocapture"])
        .current_dir(folder.0.path());
    let output = copy.env(FILE_VARIABLE, file).envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_environment_is_respected() {
    if let Some(file) = env::var_os(FILE_VARIABLE) {
        let is_builtin = |_: &str| false;
        match load(&Request { is_builtin, ..request(&[file.into()], &[]) }) {
            Ok(loaded) => println!("loaded {:?}", loaded.program.files),
            Err(error) => println!("{error}"),
        }
        return;
    }
    let folder = Folder::new();
    let file = folder.write("-a.c", MAIN);
    folder.write("a.bc", load_valid(&request(std::slice::from_ref(&file), &[])).bitcode.user);
    let (nothing, empty) = (Path::new("/nonexistent/file"), Path::new(""));
    let no_clang = [("PATH", nothing), ("EVERYPATH_CLANG", empty)];
    let cases: [(_, &[_], _); 7] = [
        ("-a.c", &[], "loaded [\"-a.c\""),
        ("a.bc", &no_clang, "loaded"),
        ("-a.c", &no_clang, "found no clang of version 18 or newer"),
        ("-a.c", &[("EVERYPATH_CLANG", nothing)], "cannot run /nonexistent/file"),
        ("a.bc", &[("EVERYPATH_LIBLLVM", nothing)], "cannot use /nonexistent/file"),
        ("a.bc", &[("EVERYPATH_LIBLLVM", Path::new("libm.so.6"))], "it is not libLLVM"),
        ("-a.c", &[("EVERYPATH_CACHE", &file.join("below"))], "set EVERYPATH_CACHE to a writable folder"),
    ];
    for (file, variables, expected) in cases {
        let printed = load_with(&folder, file, variables);
        assert!(printed.contains(expected), "{variables:?}: {printed}");
    }
}

/// The other tests use the library that loads fastest. This repeats some with the one that came with clang.
#[test]
fn clangs_own_library_lowers_the_same() {
    request(&[], &[]);
    let clang = fs::canonicalize(find_clang().unwrap()).unwrap();
    let files = fs::read_dir(clang.ancestors().nth(2).unwrap().join("lib"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_library = |path: &PathBuf| {
        path.file_name().unwrap().to_string_lossy().starts_with("libLLVM.so") && path.exists()
    };
    let library = files.filter(is_library).max().unwrap_or_default();
    let mut copy = Command::new(env::current_exe().unwrap());
    copy.args(["source::", "shape::", "behaviour::globals", "behaviour::control", "behaviour::handwritten"]);
    let output = copy.env("EVERYPATH_LIBLLVM", library).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
