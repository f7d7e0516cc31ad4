//! Tries each word of the program's constants in the place of a name, to find those that mean something there.
//!
//! A table that looks names up by their hash hides them from the solver. A word that reaches code which few others
//! reach is known to the program. It may open a scope of its own, so the words are then tried in the name after it too.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use everypath_ir::BlockId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::Input;
use crate::kinds::Kind;
use crate::lexer::Vocabulary;
use crate::splits::hash;
use crate::subject::{Subject, Verdict};

const LONGEST_SENTENCE: usize = 12;
const MOST_SHAPES: usize = 4_096;
/// A block is a word's own if at most so many reach it, which leaves room for another name of the same thing.
const MOST_OWNERS: usize = 2;
/// A word may open a scope if it reaches blocks that at most one word in so many reaches.
const RARITY: usize = 8;
const MOST_SCOPES_OF_A_PLACE: usize = 10;
/// Fewer known words in one place may be chance, as when two hashes collide.
const FEWEST_KNOWN: usize = 3;
const LONGEST_PATH: usize = 5;

#[derive(Default)]
pub struct Names {
    /// By the kinds before and after a name, the shortest sentence that has one there. None once it was swept.
    shapes: BTreeMap<[Option<Kind>; 3], Option<Place>>,
    /// Places that earlier sweeps point to. They come first.
    leads: VecDeque<Place>,
    led_to: FxHashSet<u64>,
    owned: FxHashSet<BlockId>,
}

#[derive(Clone)]
struct Place {
    input: Input,
    /// A name, or several with marks between them.
    path: Range<usize>,
    /// The name to replace.
    index: usize,
}

#[derive(Default)]
pub struct Sweep {
    /// The inputs that showed something new.
    pub findings: Vec<Input>,
    /// Inputs with the path of a name that the program knows.
    pub known: Vec<(Input, Range<usize>)>,
}

impl Names {
    /// Takes a valid sentence.
    pub fn add(&mut self, sentence: &[Kind], vocabulary: &Vocabulary) {
        if sentence.len() > LONGEST_SENTENCE || vocabulary.words.is_empty() {
            return;
        }
        let name = vocabulary.spelled(b"a");
        for index in (0..sentence.len()).filter(|&index| Some(sentence[index]) == name) {
            let before = |distance| index.checked_sub(distance).map(|at| sentence[at]);
            let shape = [before(2), before(1), sentence.get(index + 1).copied()];
            let is_wanted = match self.shapes.get(&shape) {
                Some(known) => {
                    known.as_ref().is_some_and(|place| sentence.len() < place.input.sentence.len())
                }
                None => self.shapes.len() < MOST_SHAPES,
            };
            if is_wanted {
                let input = Input::plain(sentence, vocabulary);
                self.shapes.insert(shape, Some(Place { input, path: index..index + 1, index }));
            }
        }
    }

    /// Tries the words in one place, if any waits.
    pub fn sweep(&mut self, subject: &mut Subject, vocabulary: &Vocabulary) -> Option<Sweep> {
        let words = &vocabulary.words;
        let place = self.leads.pop_front().or_else(|| self.likeliest(vocabulary))?;
        let usual: FxHashSet<_> = subject.with_blocks(&place.input.text(vocabulary)).1.into_iter().collect();
        let (mut sweep, mut tried) = (Sweep::default(), Vec::new());
        let mut visitors = FxHashMap::<BlockId, usize>::default();
        for word in words {
            let mut input = place.input.clone();
            input.spellings[place.index] = word[..].into();
            let (run, mut blocks) = subject.with_blocks(&input.text(vocabulary));
            sweep.findings.extend(run.is_new.then(|| input.clone()));
            blocks.retain(|block| !usual.contains(block));
            blocks.iter().for_each(|&block| *visitors.entry(block).or_default() += 1);
            tried.push((input, blocks));
        }
        if place.index + 1 < place.path.end {
            let rare = |blocks: &[BlockId]| {
                blocks.iter().filter(|block| visitors[block] <= MOST_OWNERS.max(words.len() / RARITY)).count()
            };
            tried.retain(|(_, blocks)| rare(blocks) > 0);
            tried.sort_by_cached_key(|(_, blocks)| Reverse(rare(blocks)));
            for (input, _) in tried.into_iter().take(MOST_SCOPES_OF_A_PLACE) {
                self.lead_to(Place { input, path: place.path.clone(), index: place.index + 2 });
            }
            return Some(sweep);
        }
        for (input, mut blocks) in tried {
            blocks.retain(|block| visitors[block] <= MOST_OWNERS && self.owned.insert(*block));
            if !blocks.is_empty() {
                sweep.known.push((input, place.path.clone()));
            }
        }
        if sweep.known.len() >= FEWEST_KNOWN && place.path.len() < LONGEST_PATH {
            self.lengthen(&place, subject, vocabulary);
        }
        Some(sweep)
    }

    /// What is called does the most, so a name beside a parenthesis comes first.
    fn likeliest(&mut self, vocabulary: &Vocabulary) -> Option<Place> {
        let cost = |place: &Place| {
            let is_called = crate::calls::arguments(&place.input, &place.path, vocabulary).is_some();
            place.input.sentence.len() * if is_called { 1 } else { 2 }
        };
        self.shapes
            .values_mut()
            .filter(|place| place.is_some())
            .min_by_key(|place| place.as_ref().map(cost))?
            .take()
    }

    /// Finds the marks that may join another name to the path.
    fn lengthen(&mut self, place: &Place, subject: &mut Subject, vocabulary: &Vocabulary) {
        let is_mark = |&kind: &Kind| vocabulary.plain(kind).first().is_some_and(u8::is_ascii_punctuation);
        for mark in vocabulary.all().iter().filter(is_mark) {
            let (mut input, end) = (place.input.clone(), place.path.end);
            input.splice(end..end, &Input::plain(&[mark, input.sentence[place.index]], vocabulary), 0..2);
            if subject.verdict(&input.text(vocabulary)).verdict == Verdict::Valid {
                self.lead_to(Place { input, path: place.path.start..end + 2, index: place.index });
            }
        }
    }

    fn lead_to(&mut self, place: Place) {
        let key = hash((&place.input.spellings[place.path.clone()], place.index - place.path.start));
        if self.leads.len() < MOST_SHAPES && self.led_to.insert(key) {
            // A scope is looked into before others are looked for.
            if place.index + 1 == place.path.end {
                self.leads.push_front(place);
            } else {
                self.leads.push_back(place);
            }
        }
    }
}
