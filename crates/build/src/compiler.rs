//! The command line that makes clang leave bitcode in its objects.

use std::ffi::OsString;
use std::fs;

/// Marks a function whose code is as the front end wrote it, whatever `-O` says.
pub const SOURCE_ATTRIBUTE: &str = "everypath-source";

/// These ask for text, which builds search and edit, or for bitcode alone.
const WITHOUT_OBJECT: [&str; 6] = ["-E", "-S", "-M", "-MM", "-emit-llvm", "-fsyntax-only"];
/// The word after one of these is not a flag of clang's.
const BEFORE_FOREIGN_WORD: [&str; 5] = ["-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-o"];
/// Files of flags may name each other in a circle.
const DEEPEST_NESTING: u32 = 16;

/// Which code an object carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carried {
    Unoptimised,
    Optimised,
}

/// The arguments for clang in place of the user's. One run of it makes both the native code and the bitcode,
/// so the two come from the same text, and the diagnostics and the exit status are clang's own.
pub fn clang_arguments(mut arguments: Vec<OsString>, carried: Carried) -> Vec<OsString> {
    let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    let words = arguments[..end].iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let words = expand_response_files(words, ".".as_ref());
    let is_flag = |index: usize| index == 0 || !BEFORE_FOREIGN_WORD.contains(&&*words[index - 1]);
    if (0..words.len()).any(|index| is_flag(index) && WITHOUT_OBJECT.contains(&&*words[index])) {
        return arguments;
    }
    // Flags for the front end win over the user's `-g0` wherever they stand, and leave assembly files alone.
    let mut added = vec!["--start-no-unused-arguments", "-Xclang", "-debug-info-kind=standalone"];
    added.extend(match carried {
        Carried::Unoptimised => &[
            "-Xclang",
            "-fembed-bitcode=bitcode",
            "-Xclang",
            "-default-function-attr",
            "-Xclang",
            SOURCE_ATTRIBUTE,
        ][..],
        Carried::Optimised => &["-fembed-bitcode=bitcode"],
    });
    added.push("--end-no-unused-arguments");
    if words.iter().any(|word| word.starts_with("-flto")) {
        // Otherwise the objects would not be native ones.
        arguments.insert(end, "-fno-lto".into());
    }
    added.into_iter().map(OsString::from).chain(arguments).collect()
}

/// Puts the words of each `@FILE` in its place. One that cannot be read stays, for clang to complain about.
pub(crate) fn expand_response_files(mut words: Vec<String>, folder: &std::path::Path) -> Vec<String> {
    let contents = |word: &str| shlex::split(&fs::read_to_string(folder.join(word.strip_prefix('@')?)).ok()?);
    let mut allowance = DEEPEST_NESTING;
    while allowance > 0 && words.iter().any(|word| word.starts_with('@')) {
        let mut seen = std::collections::HashSet::new();
        let expand = |word: String| match word.starts_with('@') && seen.insert(word.clone()) {
            true => contents(&word).unwrap_or_else(|| vec![word]),
            false => vec![word],
        };
        words = words.into_iter().flat_map(expand).collect();
        allowance -= 1;
    }
    words
}
