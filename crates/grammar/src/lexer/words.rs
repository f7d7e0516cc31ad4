//! The words in a program's constants: its keywords, operators and the names that it knows.

use everypath_ir::Program;
use rustc_hash::FxHashSet;

const LONGEST: usize = 32;
const MOST: usize = 4096;

/// Strings that are one word come first, since sentences are mostly messages.
pub fn constant_words(program: &Program) -> Vec<Vec<u8>> {
    let runs = program.globals.iter().flat_map(|global| &global.data);
    let strings = || runs.clone().flat_map(|(_, bytes)| bytes.split(|&byte| byte == 0));
    let is_word = |word: &&[u8]| {
        let is_name = word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (2..=LONGEST).contains(&word.len())
            && (is_name || word.len() <= 4 && word.iter().all(u8::is_ascii_punctuation))
    };
    let parts =
        strings().filter(|text| text.is_ascii()).flat_map(|text| text.split(|byte| b" ,|".contains(byte)));
    let mut seen = FxHashSet::default();
    strings()
        .chain(parts)
        .filter(is_word)
        .filter(|&word| seen.insert(word))
        .take(MOST)
        .map(Vec::from)
        .collect()
}
