//! Bad input gets a message that names the cause.

use std::path::PathBuf;

use everypath_llvm::{Bitcode, Request, load, reload};

use crate::support::{Folder, load_valid, request};

const MAIN: &str = "int main(void) { return 0; }";

#[track_caller]
fn assert_fails(files: &[(&str, &str)], flags: &[&str], expected: &[&str]) {
    let folder = Folder::new();
    let paths: Vec<PathBuf> = files.iter().map(|(name, text)| folder.write(name, text)).collect();
    let message = load(&request(&paths, flags)).unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

fn bitcode() -> Vec<u8> {
    let folder = Folder::new();
    let text = "struct s { int a[3]; } g = {{1, 2}}; int main(int n, char **v) { while (n < 9) n += g.a[n]; return n; }";
    load_valid(&request(&[folder.write("a.c", text)], &[])).bitcode.user
}

#[test]
fn files_that_cannot_be_used() {
    assert_fails(&[], &[], &["no input file"]);
    assert_fails(&[("a.txt", MAIN)], &[], &["a.txt", ".c, .rs, .bc or .ll"]);
    let message = load(&request(&["absent.c".into()], &[])).unwrap_err().to_string();
    assert!(message.starts_with("cannot read absent.c: No such file"), "{message}");
}

#[test]
fn compile_and_link_errors() {
    assert_fails(&[("a.c", "int main(void) { return x; }")], &[], &["a.c:1:25", "undeclared identifier 'x'"]);
    assert_fails(&[("a.c", MAIN), ("b.c", MAIN)], &[], &["cannot link", "b.c", "'main'", "multiply defined"]);
    assert_fails(
        &[("a.c", MAIN), ("b.ll", "target triple = \"riscv64-linux-gnu\"")],
        &[],
        &["b.ll", "compiled for riscv64"],
    );
}

#[test]
fn entries_that_cannot_run() {
    assert_fails(
        &[("a.c", "int main(void); int f(void) { return main(); }")],
        &[],
        &["not define `main`", "--entry"],
    );
    let folder = Folder::new();
    let file = folder.write("a.c", "int f(int x) { return x; }");
    let message = load(&Request { entry: "f".into(), ..request(&[file], &[]) }).unwrap_err().to_string();
    assert!(message.starts_with("cannot start at `f`"), "{message}");
}

#[test]
fn targets_that_cannot_run() {
    assert_fails(&[("a.c", MAIN)], &["--target=powerpc64-linux-gnu"], &["powerpc64", "big-endian"]);
    assert_fails(&[("a.c", MAIN)], &["--target=msp430"], &["msp430", "pointers of an unusual size"]);
}

#[test]
fn code_that_is_not_valid() {
    assert_fails(&[("a.bc", "")], &[], &["a.bc is not valid"]);
    assert_fails(&[("a.bc", MAIN)], &[], &["a.bc is not valid"]);
    assert_fails(&[("a.ll", "define nonsense")], &[], &["a.ll:1:8"]);
    let circular = "define i32 @main() { %a = add i32 %b, 1\n %b = add i32 %a, 1\n ret i32 %b }\n";
    assert_fails(&[("a.ll", circular)], &[], &["does not dominate"]);
    // With debug information, LLVM finds this out while reading, and treats it as fatal.
    let flags = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    assert_fails(&[("a.ll", &format!("{circular}{flags}"))], &[], &["a.ll is not valid", "Broken module"]);
}

#[test]
fn cut_and_damaged_bitcode_never_ends_the_process() {
    let whole = bitcode();
    let attempt = |user: Vec<u8>| reload(&Bitcode { user, runtime: None, classes: Vec::new() }, "main");
    assert!(attempt(whole[..whole.len() / 8 * 4].to_vec()).unwrap_err().to_string().contains("is not valid"));
    let damaged = (0..whole.len()).step_by(41).map(|index| {
        let mut bytes = whole.clone();
        bytes[index] ^= 0x10;
        attempt(bytes)
    });
    assert!(damaged.filter(Result::is_err).count() > 10);
    assert!(attempt(whole).is_ok());
}

#[test]
fn bitcode_from_a_newer_llvm() {
    // An identification block whose one record spells the name in 6-bit chunks.
    let mut fields: Vec<(u32, u32)> =
        vec![(0xdec0_4342, 32), (1, 2), (13, 8), (5, 4), (0, 18), (0, 32), (3, 5), (1, 6), (8, 6)];
    fields.extend(
        "LLVM99.0".bytes().flat_map(|letter| [(u32::from(letter & 31 | 32), 6), (u32::from(letter >> 5), 6)]),
    );
    let bits: Vec<u8> = fields
        .iter()
        .flat_map(|&(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u8))
        .collect();
    let bytes: Vec<u8> =
        bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |high, bit| high << 1 | bit)).collect();
    let folder = Folder::new();
    let message = load(&request(&[folder.write("new.bc", bytes)], &[])).unwrap_err().to_string();
    assert!(
        message.contains("new.bc was made by LLVM 99") && message.contains("EVERYPATH_LIBLLVM"),
        "{message}"
    );
}
