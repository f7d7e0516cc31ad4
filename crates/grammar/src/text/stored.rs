//! A grammar in the format of The Fuzzing Book: each `<name>` has a list of expansions.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use serde_json::Value;

const START: &str = "<start>";
/// Of the shortest text that a rule gives, in bytes and expansions.
const MOST_SIZE: u64 = 1 << 20;

pub struct TextGrammar {
    rules: Vec<(String, Vec<String>)>,
    /// The same, with each expansion in pieces.
    pieces: Vec<Vec<Vec<Piece>>>,
    /// By rule, the size of its shortest text and the expansion that gives it.
    shortest: Vec<(u64, usize)>,
}

#[derive(Clone)]
enum Piece {
    Text(String),
    Rule(usize),
}

#[derive(Debug, thiserror::Error)]
pub enum GrammarError {
    #[error("it is not JSON: {0}")]
    Syntax(serde_json::Error),
    #[error("it must be an object with a rule for <start>, such as {{\"<start>\": [\"a\", \"(<start>)\"]}}")]
    NoStart,
    #[error("the name of the rule {0:?} must be in angle brackets, with no blank or other bracket")]
    Name(String),
    #[error("the rule {0} must be a list of one or more strings")]
    Shape(String),
    #[error("the rule {rule} uses {missing}, which has no rule")]
    Undefined { rule: String, missing: String },
    #[error("the rule {0} never ends, or only after {MOST_SIZE} bytes; give it an expansion that does")]
    Endless(String),
}

impl TextGrammar {
    pub fn parse(text: &[u8]) -> Result<Self, GrammarError> {
        let value = serde_json::from_str(String::from_utf8_lossy(text).trim_start_matches('\u{feff}'));
        let Value::Object(object) = value.map_err(GrammarError::Syntax)? else {
            return Err(GrammarError::NoStart);
        };
        let mut rules = Vec::new();
        for (name, expansions) in &object {
            // An expansion may come with options, as a pair.
            let text = |expansion: &Value| expansion.get(0).unwrap_or(expansion).as_str().map(String::from);
            let texts =
                expansions.as_array().and_then(|list| list.iter().map(text).collect::<Option<Vec<_>>>());
            if parts(name) != [(true, &name[..])] {
                return Err(GrammarError::Name(name.clone()));
            }
            let texts =
                texts.filter(|texts| !texts.is_empty()).ok_or_else(|| GrammarError::Shape(name.clone()))?;
            let mut used = texts.iter().flat_map(|text| parts(text));
            if let Some((_, missing)) = used.find(|&(is_name, part)| is_name && !object.contains_key(part)) {
                return Err(GrammarError::Undefined { rule: name.clone(), missing: missing.into() });
            }
            rules.push((name.clone(), texts));
        }
        let start = rules.iter().position(|rule| rule.0 == START).ok_or(GrammarError::NoStart)?;
        rules.swap(0, start);
        let grammar = Self::new(rules);
        // The rule to mend is one that needs itself, and not one that only uses it.
        let endless = |rule: usize| grammar.shortest[rule].0 >= MOST_SIZE;
        let Some(first) = (0..grammar.rules.len()).find(|&rule| endless(rule)) else { return Ok(grammar) };
        let inner = |&rule: &usize| grammar.uses(rule).find(|&inner| endless(inner));
        let cause =
            std::iter::successors(Some(first), inner).take(grammar.rules.len() + 1).last().unwrap_or(first);
        Err(GrammarError::Endless(grammar.rules[cause].0.clone()))
    }

    /// The first rule is the start.
    pub(super) fn new(rules: Vec<(String, Vec<String>)>) -> Self {
        let numbers: FxHashMap<_, _> =
            rules.iter().enumerate().map(|(number, rule)| (&rule.0[..], number)).collect();
        let piece = |(is_name, part): (bool, &str)| {
            numbers.get(part).filter(|_| is_name).map_or(Piece::Text(part.into()), |&rule| Piece::Rule(rule))
        };
        let pieces: Vec<Vec<Vec<_>>> = rules
            .iter()
            .map(|rule| rule.1.iter().map(|text| parts(text).into_iter().map(piece).collect()).collect())
            .collect();
        let (mut shortest, mut has_changed) = (vec![(MOST_SIZE, 0); rules.len()], true);
        while std::mem::take(&mut has_changed) {
            for (rule, expansions) in pieces.iter().enumerate().rev() {
                for (index, expansion) in expansions.iter().enumerate() {
                    let size = |piece: &Piece| match piece {
                        Piece::Text(text) => text.len() as u64,
                        Piece::Rule(inner) => shortest[*inner].0,
                    };
                    let size = 1 + expansion.iter().map(size).sum::<u64>();
                    if size < shortest[rule].0 {
                        (shortest[rule], has_changed) = ((size, index), true);
                    }
                }
            }
        }
        Self { rules, pieces, shortest }
    }

    fn uses(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.pieces[rule]
            .iter()
            .flatten()
            .filter_map(|piece| if let Piece::Rule(inner) = piece { Some(*inner) } else { None })
    }

    /// Without the expansions that never end, and the rules that nothing uses.
    pub(super) fn without_unused(mut self) -> Self {
        for ((_, texts), expansions) in self.rules.iter_mut().zip(&mut self.pieces) {
            let is_endless =
                |piece: &Piece| matches!(piece, Piece::Rule(inner) if self.shortest[*inner].0 >= MOST_SIZE);
            let pairs = std::mem::take(texts).into_iter().zip(std::mem::take(expansions));
            (*texts, *expansions) = pairs.filter(|(_, pieces)| !pieces.iter().any(is_endless)).unzip();
        }
        let (mut is_used, mut waiting) = (vec![false; self.rules.len()], vec![0]);
        while let Some(rule) = waiting.pop() {
            if !std::mem::replace(&mut is_used[rule], true) {
                waiting.extend(self.uses(rule));
            }
        }
        Self::new(
            self.rules
                .into_iter()
                .zip(is_used)
                .filter_map(|(rule, is_used)| is_used.then_some(rule))
                .collect(),
        )
    }

    pub fn to_json(&self) -> String {
        let line = |(name, expansions): &(String, Vec<String>)| {
            format!("  {}: {}", Value::from(&name[..]), Value::from(&expansions[..]))
        };
        format!("{{\n{}\n}}\n", self.rules.iter().map(line).collect::<Vec<_>>().join(",\n"))
    }

    pub(crate) fn sample(&self, random: &mut Rng) -> Vec<u8> {
        let (mut budget, mut text, start) = (random.u32(8..200), Vec::new(), Piece::Rule(0));
        let mut waiting = vec![&start];
        while let Some(piece) = waiting.pop() {
            match *piece {
                Piece::Text(ref part) => text.extend(part.bytes()),
                Piece::Rule(rule) => {
                    budget = budget.saturating_sub(1);
                    let chosen = if budget > 0 {
                        random.usize(..self.pieces[rule].len())
                    } else {
                        self.shortest[rule].1
                    };
                    waiting.extend(self.pieces[rule][chosen].iter().rev());
                }
            }
        }
        text
    }

    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Vec<u8>> {
        let mut random = Rng::with_seed(seed);
        std::iter::repeat_with(move || self.sample(&mut random))
    }
}

/// Each with whether it is a name.
fn parts(text: &str) -> Vec<(bool, &str)> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (start, _) in text.match_indices('<') {
        let inner = text[start + 1..]
            .find(['<', '>', ' '])
            .filter(|&length| length > 0 && text[start + 1 + length..].starts_with('>'));
        if let Some(length) = inner {
            parts.extend([(false, &text[done..start]), (true, &text[start..start + length + 2])]);
            done = start + length + 2;
        }
    }
    parts.push((false, &text[done..]));
    parts.retain(|(_, part)| !part.is_empty());
    parts
}
