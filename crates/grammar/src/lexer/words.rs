//! The words in a program's constants: its keywords, operators and the names that it knows.

use everypath_ir::{Origin, Program};
use rustc_hash::FxHashSet;

const LONGEST: usize = 32;
const MOST: usize = 4096;

pub struct Words {
    /// Strings that are one word.
    pub whole: Vec<Vec<u8>>,
    /// Of longer strings, which are mostly messages.
    pub parts: Vec<Vec<u8>>,
}

impl Words {
    pub fn of(program: &Program) -> Self {
        let globals = program.globals.iter().filter(|global| global.origin == Origin::User);
        let runs = globals.flat_map(|global| &global.data);
        let strings = || runs.clone().flat_map(|(_, bytes)| bytes.split(|&byte| byte == 0));
        let mut seen = FxHashSet::default();
        let mut is_new = |word: &&[u8]| is_word(word) && seen.len() < MOST && seen.insert(word.to_vec());
        let whole = strings().filter(&mut is_new).map(Vec::from).collect();
        let parts = strings()
            .filter(|text| text.is_ascii())
            .flat_map(|text| text.split(|byte| b" ,|".contains(byte)));
        Self { whole, parts: parts.filter(is_new).map(Vec::from).collect() }
    }
}

fn is_word(text: &[u8]) -> bool {
    let is_name = text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (2..=LONGEST).contains(&text.len())
        && (is_name || text.len() <= 4 && text.iter().all(u8::is_ascii_punctuation))
}
