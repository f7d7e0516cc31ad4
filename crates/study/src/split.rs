//! Divides programs 80 to 20, so that no test program has a near-duplicate in training.

use std::collections::{BTreeMap, BTreeSet};

use crate::tokens::{Kind, tokens};

const SHINGLE_TOKENS: usize = 8;
/// The share of their shingles that near-duplicates have in common.
const NEAR: f64 = 0.5;
const KEYWORDS: [&str; 22] = [
    "break", "case", "char", "continue", "default", "do", "double", "else", "enum", "float", "for", "goto",
    "if", "int", "long", "return", "short", "sizeof", "struct", "switch", "void", "while",
];

pub struct Split {
    pub is_test: Vec<bool>,
    /// How many programs have a near-duplicate.
    pub near_duplicates: usize,
}

impl Split {
    /// Takes each program's id and text. The test side is empty only if all programs are alike.
    pub fn new(programs: &[(&str, String)], seed: u64) -> Self {
        let mut groups = groups(programs);
        let near_duplicates = groups.iter().map(Vec::len).filter(|&size| size > 1).sum();
        groups.sort_by_cached_key(|group| group.iter().map(|&member| lot(seed, programs[member].0)).min());
        let wanted = ((programs.len() + 2) / 5).max(1);
        let mut test = Vec::new();
        if groups.len() > 1 {
            for group in &groups {
                if test.len() + group.len() <= wanted {
                    test.extend(group);
                }
            }
            if test.is_empty() {
                test.extend(groups.iter().min_by_key(|group| group.len()).into_iter().flatten());
            }
        }
        Self { is_test: (0..programs.len()).map(|number| test.contains(&number)).collect(), near_duplicates }
    }
}

fn groups(programs: &[(&str, String)]) -> Vec<Vec<usize>> {
    let shingles: Vec<_> = programs.iter().map(|(_, text)| shingles(text)).collect();
    let mut leaders: Vec<_> = (0..programs.len()).collect();
    for (second, other) in shingles.iter().enumerate() {
        for (first, one) in shingles[..second].iter().enumerate() {
            let common = one.intersection(other).count();
            if common as f64 >= NEAR * (one.len() + other.len() - common) as f64 {
                let (from, to) = (leaders[second], leaders[first]);
                leaders.iter_mut().filter(|leader| **leader == from).for_each(|leader| *leader = to);
            }
        }
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    leaders
        .into_iter()
        .enumerate()
        .for_each(|(member, leader)| groups.entry(leader).or_default().push(member));
    groups.into_values().collect()
}

/// Names and literals count only by their kind. Directives and the added calls are alike everywhere.
fn shingles(text: &str) -> BTreeSet<u32> {
    let own = text.lines().filter(|line| !line.starts_with('#') && !line.contains("klee_"));
    let words: Vec<_> = (own.flat_map(tokens))
        .map(|token| match token.kind {
            Kind::Word if !KEYWORDS.contains(&token.text) => "name",
            Kind::Number | Kind::Quoted => "literal",
            _ => token.text,
        })
        .collect();
    let length = words.len().clamp(1, SHINGLE_TOKENS);
    words.windows(length).map(|shingle| crc32fast::hash(shingle.join(" ").as_bytes())).collect()
}

/// A program's place in the order, which adding other programs does not change.
fn lot(seed: u64, id: &str) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 29
    };
    id.bytes().map(u64::from).chain([0, 0]).fold(mix(0, seed), mix)
}

#[cfg(test)]
mod tests {
    use super::Split;

    #[test]
    fn a_renamed_copy_stays_with_its_original() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || -> String {
            (0..60)
                .map(|_| random.choice(["x +", "x *", "1 -", "(", ")", "if ", ";", "x <"]).unwrap())
                .collect()
        };
        let ids: Vec<_> = (0..20).map(|number| format!("program-{number}")).collect();
        let mut programs: Vec<_> = ids.iter().map(|id| (id.as_str(), text())).collect();
        programs[19].1 = programs[0].1.replace('x', "renamed").replace('1', "25") + " return;";
        let splits: Vec<_> = (0..40).map(|seed| Split::new(&programs, seed)).collect();
        for split in &splits {
            assert_eq!((split.is_test[0], split.near_duplicates), (split.is_test[19], 2));
            assert_eq!(split.is_test.iter().filter(|&&is_test| is_test).count(), 4);
        }
        assert!((0..20).all(|program| splits.iter().any(|split| split.is_test[program])));
    }
}
