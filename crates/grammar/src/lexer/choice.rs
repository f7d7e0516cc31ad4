//! Finds the lexer, and where it leaves a token's kind.
//!
//! A kind does not depend on blanks before the token, differs between punctuation marks, is the same for two numbers or
//! for two names, and is something that the program then branches on.

use everypath_ir::{FunctionId, Origin};
use everypath_machine::{Machine, Place, Returned, State};
use everypath_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lexer, TokenText, Words, at_first_token};
use crate::Error;
use crate::subject::{Request, Subject};

const MARKS: &[u8] = b"()[]{},;:+-*/=<.";
const ALIKE: [[&[u8]; 2]; 3] = [[b"1", b"7"], [b"q", b"z"], [b"\"q\"", b"\"z\""]];
pub const GENERAL: [&[u8]; 7] = [b"q", b"Q", b"1", b"1.5", b"0x1", b"\"q\"", b"'q'"];
const OPENERS: [&[u8]; 6] = [b"a 1", b"1 + 1", b"( a )", b"[ 1 ]", b"{ }", b"\"a\" ;"];
const MOST_CANDIDATES: usize = 16;
/// The share of the time after which no more words are tried at the start of a text.
const LAST_OPENER: f64 = 0.2;
const MOST_PLACES: usize = 12;

/// None if the program has no lexer.
pub fn choose(subject: &mut Subject, wanted: Option<&str>, words: &Words) -> Result<Option<Lexer>, Error> {
    let (program, readers) = (subject.program, readers(subject));
    let names =
        || readers.iter().take(MOST_CANDIDATES).map(|&(id, _)| program.function(id).name.clone()).collect();
    if let Some(name) = wanted {
        // What qualifies a name, such as a package, may be left out.
        let is_it = |own: &str| {
            own.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '$']))
        };
        let Some(&(function, _)) = readers.iter().find(|reader| is_it(&program.function(reader.0).name))
        else {
            let exists =
                program.functions.iter().any(|function| is_it(&function.name) && function.body.is_some());
            return Err(Error::NotALexer { name: name.into(), exists, candidates: names() });
        };
        let found = examine(subject, function, false);
        return found
            .map(|(_, lexer)| Some(lexer))
            .ok_or_else(|| Error::NoKind { name: name.into(), candidates: names() });
    }
    let readers = &readers[..readers.len().min(MOST_CANDIDATES)];
    let mut steppers = readers.to_vec();
    steppers.retain(|reader| OPENERS.iter().any(|text| reads_in_steps(subject, reader.0, text)));
    Ok(likeliest(subject, &steppers).or_else(|| {
        // Where each text begins with a keyword, the parser refuses the others at their first token.
        let lexer = likeliest(subject, readers)?;
        let mut texts = words.whole.iter().map(|word| [word, &b" a"[..]].concat());
        let mut goes_on = |text: &[u8]| {
            !subject.has_spent(LAST_OPENER)
                && is_called_again(subject, &lexer, text)
                && reads_in_steps(subject, lexer.function, text)
        };
        texts.any(|text| goes_on(&text)).then_some(lexer)
    }))
}

fn likeliest(subject: &mut Subject, readers: &[(FunctionId, usize)]) -> Option<Lexer> {
    let mut best = None;
    for &(function, bytes) in readers {
        // Of those that read as much, the innermost comes first.
        if let Some((marks, lexer)) = examine(subject, function, true)
            && best.as_ref().is_none_or(|&(most, _)| (marks, bytes) > most)
        {
            best = Some(((marks, bytes), lexer));
        }
    }
    best.map(|(_, lexer)| lexer)
}

/// The functions within which the text is looked at, with how many of its bytes.
fn readers(subject: &mut Subject) -> Vec<(FunctionId, usize)> {
    let mut found = FxHashMap::<FunctionId, (usize, usize)>::default();
    for text in OPENERS {
        let request = Request {
            text,
            symbolic: std::iter::once(0..text.len()).collect(),
            keeps_calls: true,
            ..Request::default()
        };
        let mut seen = FxHashSet::default();
        for decision in subject.run(request, &mut |_, _, _| true).decisions {
            let byte = decision.condition.footprint().end();
            // The first two are the made-up start and the entry point.
            for (depth, &(function, _)) in
                decision.calls.iter().enumerate().skip(2).filter(|(_, call)| seen.insert((call.0, byte)))
            {
                let (count, shallowest) = found.entry(function).or_insert((0, depth));
                (*count, *shallowest) = (*count + 1, depth.min(*shallowest));
            }
        }
    }
    found.retain(|&id, _| {
        subject.program.function(id).origin == Origin::User && Some(id) != subject.options.fuzz_entry
    });
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|&(id, (count, depth))| std::cmp::Reverse((count, depth, id)));
    found.into_iter().map(|(id, (count, _))| (id, count)).collect()
}

/// With the number of marks that it tells apart.
fn examine(subject: &mut Subject, function: FunctionId, is_strict: bool) -> Option<(usize, Lexer)> {
    let early_calls = early_calls(subject, function)?;
    let (mut places, mut known) = (Vec::new(), FxHashSet::default());
    let mut values = |text: &[u8]| {
        let mut values = FxHashMap::default();
        at_first_token(subject, function, early_calls, text, None, |state, returned| {
            for place in returned.places(state) {
                places.extend(known.insert(place).then_some(place));
                values.extend(returned.read(place, state).map(|value| (place, value)));
            }
        });
        values
    };
    let end = values(b"");
    let marks: Vec<_> =
        MARKS.iter().map(|&mark| (mark, values(&[mark]), values(&[b' ', b' ', mark]))).collect();
    let (alike, general) = (ALIKE.map(|pair| pair.map(&mut values)), GENERAL.map(&mut values));
    let (text_places, places): (Vec<_>, Vec<_>) = places.into_iter().partition(|place| place.is_text());

    let distinct = |place: &Place| {
        let steady =
            marks.iter().filter(|(_, own, spaced)| !is_strict || own.get(place) == spaced.get(place));
        let kinds: FxHashSet<_> = steady
            .filter_map(|(_, own, _)| own.get(place))
            .filter(|&kind| Some(kind) != end.get(place))
            .collect();
        kinds.len()
    };
    let joins = |place: &Place| {
        let joined =
            alike.iter().filter_map(|[a, b]| a.get(place).filter(|&kind| Some(kind) == b.get(place)));
        // A function that gives the next byte joins the two strings, but gives each letter a value of its own.
        let is_a_byte = alike
            .iter()
            .flatten()
            .zip(ALIKE.iter().flatten())
            .all(|(own, text)| own.get(place) == Some(&text[0].into()));
        !is_a_byte && joined.into_iter().any(|kind| Some(kind) != end.get(place))
    };
    // Of those that tell as many marks apart, the first.
    let text_place =
        text_places.iter().rev().map(|place| (distinct(place), *place)).max_by_key(|text| text.0);
    // Of two that tell as many apart, one that needs no text comes first.
    let rank = |place: &Place| {
        let (joins, own) = (joins(place), distinct(place));
        let is_a_marks = |number: &u64| marks.iter().any(|(_, own, _)| own.get(place) == Some(number));
        let general = || {
            general.each_ref().map(|values| values.get(place).copied().filter(|number| !is_a_marks(number)))
        };
        match text_place {
            Some((all, text))
                if joins && (1..=all / 2).contains(&own) && general() != [None; GENERAL.len()] =>
            {
                (joins, (all, false), *place, Some(TokenText { place: text, general: general() }))
            }
            _ => (joins, (own, true), *place, None),
        }
    };
    let mut ranked: Vec<_> = places.iter().map(rank).collect();
    ranked.retain(|&(joins, (marks, _), ..)| if is_strict { joins && marks >= 2 } else { marks >= 1 });
    ranked.sort_by_key(|&(joins, marks, ..)| std::cmp::Reverse((joins, marks)));
    let texts = |place: Place| {
        marks.iter().filter(move |(_, own, _)| own.contains_key(&place)).map(|(mark, ..)| *mark)
    };
    let mut lexers = ranked
        .into_iter()
        .take(MOST_PLACES)
        .map(|(_, (marks, _), place, text)| (marks, Lexer { function, place, text, early_calls }));
    lexers.find(|(_, lexer)| texts(lexer.place).take(3).any(|mark| is_branched_on(subject, lexer, &[mark])))
}

/// Whether several calls each look at a part of the text, which a parser's do not.
fn reads_in_steps(subject: &mut Subject, function: FunctionId, text: &[u8]) -> bool {
    let (mut steps, mut seen) = (0, 0);
    let mut hook = |machine: &mut Machine, _: &mut State, _: &Returned| {
        let within = machine
            .probe
            .iter()
            .flat_map(|probe| &probe.decisions)
            .filter(|decision| decision.is_within)
            .count();
        steps += usize::from(std::mem::replace(&mut seen, within) < within);
        steps < 2
    };
    let symbolic = std::iter::once(0..text.len()).collect();
    subject.run(Request { text, symbolic, lexer: Some(function), ..Request::default() }, &mut hook);
    steps == 2
}

/// Nothing is symbolic here, so it is far cheaper to ask.
fn is_called_again(subject: &mut Subject, lexer: &Lexer, text: &[u8]) -> bool {
    let mut is_again = false;
    at_first_token(subject, lexer.function, lexer.early_calls + 1, text, None, |_, _| is_again = true);
    is_again
}

/// None if no call of it looks at the text.
fn early_calls(subject: &mut Subject, function: FunctionId) -> Option<usize> {
    OPENERS.into_iter().find_map(|text| {
        let (mut calls, mut has_looked) = (0, false);
        let mut hook = |machine: &mut Machine, _: &mut State, _: &Returned| {
            has_looked =
                machine.probe.iter().flat_map(|probe| &probe.decisions).any(|decision| decision.is_within);
            calls += usize::from(!has_looked);
            !has_looked
        };
        let symbolic = std::iter::once(0..text.len()).collect();
        subject.run(Request { text, symbolic, lexer: Some(function), ..Request::default() }, &mut hook);
        has_looked.then_some(calls)
    })
}

fn is_branched_on(subject: &mut Subject, lexer: &Lexer, text: &[u8]) -> bool {
    let (offset, mut calls) = (subject.extra_start(text), 0..);
    let mut hook = |machine: &mut Machine, state: &mut State, returned: &Returned| {
        let places = [Some(lexer.place), lexer.text.map(|text| text.place)];
        let is_first = calls.next() == Some(lexer.early_calls);
        for place in places.into_iter().flatten().filter(|_| is_first) {
            if let Some(value) = returned.read(place, state) {
                let width = 8 * place.bytes.min(4);
                let term = Term::input(offset, 4).resize(width).plus(&Term::constant(width, value));
                returned.write(place, machine, state, term);
            }
        }
        true
    };
    let run = subject
        .run(Request { text, extra: &[0; 4], lexer: Some(lexer.function), ..Request::default() }, &mut hook);
    run.decisions.iter().any(|decision| !decision.is_within)
}
