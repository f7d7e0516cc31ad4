//! Varies the arguments of the names that the program knows, such as the functions of an interpreter's library.
//!
//! A call is `name ( … )`, or `( name … )` as in Lisp. Commas part its arguments if the language has them.

use std::ops::Range;

use fastrand::Rng;

use crate::input::Input;
use crate::kinds::Kind;
use crate::lexer::Vocabulary;
use crate::literals;
use crate::parser::BRACKETS;
use crate::recombination::Recombiner;
use crate::subject::Verdict;

const MOST_KEPT: usize = 4_096;
const LONGEST: usize = 48;
const MOST_ARGUMENTS: usize = 4;

#[derive(Default)]
pub struct Calls {
    callees: Vec<Input>,
    kept: Vec<Kept>,
    /// Arguments other than literals that the program has accepted, each of other kinds.
    phrases: Vec<Input>,
    /// The phrase that the last input tried as an argument.
    on_trial: Option<Input>,
}

struct Kept {
    input: Input,
    callee: Range<usize>,
    arguments: Arguments,
    turns: u32,
}

pub struct Arguments {
    all: Range<usize>,
    each: Vec<Range<usize>>,
}

impl Calls {
    pub fn add_callee(&mut self, input: &Input, path: Range<usize>, vocabulary: &Vocabulary) {
        if self.callees.len() < MOST_KEPT && arguments(input, &path, vocabulary).is_some() {
            self.callees.push(input.part(path));
            self.keep(input, vocabulary);
        }
    }

    /// Takes an input that found something, if it calls a known name.
    pub fn keep(&mut self, input: &Input, vocabulary: &Vocabulary) {
        if self.kept.len() == MOST_KEPT || input.sentence.len() > LONGEST {
            return;
        }
        let call_at = |start: usize| {
            let known =
                self.callees.iter().filter(|callee| input.spellings[start..].starts_with(&callee.spellings));
            known.map(|callee| start..start + callee.sentence.len()).find_map(|callee| {
                let arguments = arguments(input, &callee, vocabulary)?;
                Some(Kept { input: input.clone(), callee, arguments, turns: 0 })
            })
        };
        let found = (0..input.sentence.len()).find_map(call_at);
        self.kept.extend(found);
    }

    pub fn next(&mut self, parts: &Recombiner, vocabulary: &Vocabulary, random: &mut Rng) -> Option<Input> {
        let some = (0..4).filter_map(|_| random.choice(0..self.kept.len()));
        let chosen = some.min_by_key(|&index| self.kept[index].turns)?;
        self.kept[chosen].turns += 1;
        let kept = &self.kept[chosen];
        let mut list = kept.list();
        let name = kept.input.spellings[kept.callee.end - 1].clone();
        let argument = |random: &mut Rng| self.argument(&name, vocabulary, random);
        let mut on_trial = None;
        match (random.u8(..12), random.choice(0..list.len())) {
            (0, _) => {
                on_trial = parts.phrase(random).filter(|phrase| self.is_unlike_others(phrase));
                list = vec![on_trial.clone().unwrap_or_else(|| argument(random))];
            }
            // Names that were found together often take the same arguments.
            (1 | 2, _) => list = self.kept[literals::near(chosen, self.kept.len(), random)].list(),
            (3..6, Some(at)) => list[at] = argument(random),
            (6..9, Some(_)) if list.len() <= MOST_ARGUMENTS => {
                list.extend((0..random.usize(1..=2)).map(|_| argument(random)));
            }
            _ => list = (0..random.usize(1..=MOST_ARGUMENTS)).map(|_| argument(random)).collect(),
        }
        let mut input = kept.input.clone();
        let joined = join(&list, vocabulary);
        input.splice(kept.arguments.all.clone(), &joined, 0..joined.sentence.len());
        self.on_trial = on_trial;
        Some(input)
    }

    /// Takes the verdict on the last input.
    pub fn hear(&mut self, verdict: Verdict) {
        let is_taken = verdict == Verdict::Valid && self.phrases.len() < MOST_KEPT;
        self.phrases.extend(self.on_trial.take().filter(|_| is_taken));
    }

    fn is_unlike_others(&self, phrase: &Input) -> bool {
        phrase.sentence.len() <= LONGEST / 4
            && self.phrases.iter().all(|other| other.sentence != phrase.sentence)
    }

    fn argument(&self, name: &[u8], vocabulary: &Vocabulary, random: &mut Rng) -> Input {
        let chosen = match random.u8(..20) {
            0..6 => literals::number(vocabulary, random),
            6..12 => literals::string(name, vocabulary, random),
            12..14 => list_of_literals(name, vocabulary, random),
            14 => random.choice(&self.callees).cloned(),
            15 | 16 => random.choice(&self.kept).map(Kept::call),
            _ => {
                let some = (0..2).filter_map(|_| random.choice(&self.phrases));
                some.min_by_key(|phrase| phrase.sentence.len()).cloned()
            }
        };
        chosen.unwrap_or_else(|| literals::any(vocabulary, random))
    }
}

impl Kept {
    fn list(&self) -> Vec<Input> {
        self.arguments.each.iter().map(|span| self.input.part(span.clone())).collect()
    }

    /// The call without what surrounds it.
    fn call(&self) -> Input {
        let is_inside_parentheses = self.arguments.all.start == self.callee.end;
        self.input.part(self.callee.start - usize::from(is_inside_parentheses)..self.arguments.all.end + 1)
    }
}

/// None if the name is not called there.
pub fn arguments(input: &Input, callee: &Range<usize>, vocabulary: &Vocabulary) -> Option<Arguments> {
    let opens = |at: usize| input.spellings.get(at).is_some_and(|spelling| **spelling == *b"(");
    let has_commas = vocabulary.spelled(b",").is_some();
    let start = match callee.start.checked_sub(1) {
        Some(before) if opens(before) && !has_commas => callee.end,
        _ if opens(callee.end) => callee.end + 1,
        _ => return None,
    };
    let (mut each, mut first, mut depth) = (Vec::new(), start, 0);
    for (at, spelling) in input.spellings.iter().enumerate().skip(start) {
        let is_bracket = |side: usize| BRACKETS.iter().any(|pair| *pair[side] == **spelling);
        if depth == 0 && (is_bracket(1) || **spelling == *b",") {
            each.extend(Some(first..at).filter(|span| !span.is_empty()));
            first = at + 1;
            if is_bracket(1) {
                return Some(Arguments { all: start..at, each });
            }
        }
        depth += i32::from(is_bracket(0)) - i32::from(is_bracket(1));
        if depth == 0 && !has_commas {
            each.push(std::mem::replace(&mut first, at + 1)..at + 1);
        }
    }
    None
}

fn join(list: &[Input], vocabulary: &Vocabulary) -> Input {
    let (mut joined, comma) =
        (Input::default(), Input::plain(vocabulary.spelled(b",").as_slice(), vocabulary));
    for (index, item) in list.iter().enumerate() {
        if index > 0 {
            joined.append(&comma);
        }
        joined.append(item);
    }
    joined
}

fn list_of_literals(name: &[u8], vocabulary: &Vocabulary, random: &mut Rng) -> Option<Input> {
    let pair = random.choice(&BRACKETS[1..])?.map(|bracket| vocabulary.spelled(bracket));
    let pair: Vec<Kind> = pair.into_iter().collect::<Option<_>>()?;
    let (are_numbers, length) = (random.bool(), random.usize(..8));
    let item = |_| match are_numbers {
        true => literals::number(vocabulary, random),
        false => literals::string(name, vocabulary, random),
    };
    let items = join(&(0..length).filter_map(item).collect::<Vec<_>>(), vocabulary);
    let mut list = Input::plain(&pair, vocabulary);
    list.splice(1..1, &items, 0..items.sentence.len());
    Some(list)
}
