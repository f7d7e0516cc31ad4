//! Tries each word of the program's constants in the place of a name, to find those that mean something there.
//!
//! A table that looks names up by their hash hides them from the solver. A word that few others behave like is known to
//! the program, and may open a scope of its own, so the words are then tried in the next name's place too.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use crate::input::Input;
use crate::kinds::Kind;
use crate::lexer::Vocabulary;
use crate::subject::{Subject, Verdict};

const LONGEST_SENTENCE: usize = 7;
/// A word is special if at most one in so many behaves like it.
const RARITY: usize = 16;

pub struct Names {
    kind: Option<Kind>,
    words: Vec<Rc<[u8]>>,
    /// The words that were special somewhere. Mostly only these are tried as a first name.
    special: Vec<Rc<[u8]>>,
    /// By the kinds from the first name on.
    shapes: BTreeMap<Vec<Kind>, Shape>,
    turn: usize,
}

#[derive(Default)]
struct Shape {
    /// Each input comes with the index of the name to replace.
    waiting: VecDeque<(Input, usize)>,
    runs: usize,
    findings: usize,
}

impl Names {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let is_name = |kind: &Kind| vocabulary.lexer.is_some() && vocabulary.plain(*kind) == b"a";
        let kind = vocabulary.all().iter().find(is_name);
        let words = kind.iter().flat_map(|&kind| &vocabulary.token(kind).words);
        let words = words.map(|word| word[..].into()).collect();
        Self { kind, words, special: Vec::new(), shapes: BTreeMap::new(), turn: 0 }
    }

    /// Takes a valid sentence.
    pub fn add(&mut self, sentence: &[Kind], vocabulary: &Vocabulary) {
        let is_fit = sentence.len() <= LONGEST_SENTENCE && !self.words.is_empty();
        if let Some(index) = self.next_name(sentence, 0).filter(|_| is_fit) {
            let waiting = || [(Input::plain(sentence, vocabulary), index)].into();
            let shape = sentence[index..].iter().take(4).copied().collect();
            self.shapes.entry(shape).or_insert_with(|| Shape { waiting: waiting(), ..Shape::default() });
        }
    }

    fn next_name(&self, sentence: &[Kind], first: usize) -> Option<usize> {
        (first..sentence.len()).find(|&index| Some(sentence[index]) == self.kind)
    }

    /// Tries words in one place. Gives the inputs that showed something new, or `None` if no place waits.
    pub fn sweep(&mut self, subject: &mut Subject, vocabulary: &Vocabulary) -> Option<Vec<Input>> {
        self.turn += 1;
        // Turns go in rotation to a shape that was not tried yet, and to the one that has paid best.
        let cost = |(kinds, shape): &(&Vec<Kind>, &Shape)| {
            let is_out_of_turn = (shape.runs == 0) != self.turn.is_multiple_of(2);
            (is_out_of_turn, shape.runs / (1 + shape.findings), kinds.len())
        };
        let key =
            self.shapes.iter().filter(|(_, shape)| !shape.waiting.is_empty()).min_by_key(cost)?.0.clone();
        let mut shape = self.shapes.remove(&key)?;
        let (input, index) = shape.waiting.pop_front()?;
        let is_first = shape.runs == 0;
        let is_short = is_first && self.special.len() > 1 && !self.turn.is_multiple_of(16);
        let words = if is_short { &self.special } else { &self.words };
        let (mut found, mut alike) = (Vec::new(), BTreeMap::<u64, Vec<Input>>::new());
        let usual = subject.with_functions(&input.text(vocabulary)).1;
        for word in words {
            let mut input = input.clone();
            input.spellings[index] = word.clone();
            let (run, functions) = subject.with_functions(&input.text(vocabulary));
            found.extend(run.is_new.then(|| input.clone()));
            if is_first && run.verdict == Verdict::Valid && functions != usual {
                alike.entry(functions).or_default().push(input);
            }
        }
        (shape.runs, shape.findings) = (shape.runs + self.words.len(), shape.findings + found.len());
        let mut groups: Vec<_> = alike.into_values().collect();
        groups.retain(|group| group.len() * RARITY <= self.words.len());
        groups.sort_by_key(Vec::len);
        for input in groups.into_iter().flatten() {
            if !self.special.contains(&input.spellings[index]) {
                self.special.push(input.spellings[index].clone());
            }
            shape.waiting.extend(self.next_name(&input.sentence, index + 1).map(|next| (input, next)));
        }
        self.shapes.insert(key, shape);
        Some(found)
    }
}
