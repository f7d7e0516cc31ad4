//! Finds the lexer, and where it leaves a token's kind.
//!
//! A kind does not depend on blanks before the token, differs between punctuation marks, is the same for two numbers or
//! for two names, and is something that the program then branches on.

use everypath_ir::{FunctionId, Origin};
use everypath_machine::{Machine, Place, Returned, State};
use everypath_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lexer, at_first_token};
use crate::Error;
use crate::subject::{Request, Subject};

const MARKS: &[u8] = b"()[]{},;:+-*/=<.";
const ALIKE: [[&[u8]; 2]; 3] = [[b"1", b"7"], [b"q", b"z"], [b"\"q\"", b"\"z\""]];
const OPENERS: [&[u8]; 6] = [b"a 1", b"1 + 1", b"( a )", b"[ 1 ]", b"{ }", b"\"a\" ;"];
const MOST_CANDIDATES: usize = 16;
const MOST_PLACES: usize = 12;

/// None if the program has no lexer.
pub fn choose(subject: &mut Subject, wanted: Option<&str>) -> Result<Option<Lexer>, Error> {
    let (program, readers) = (subject.program, readers(subject));
    let names =
        || readers.iter().take(MOST_CANDIDATES).map(|&(id, _)| program.function(id).name.clone()).collect();
    if let Some(name) = wanted {
        let Some(&(function, _)) = readers.iter().find(|reader| program.function(reader.0).name == name)
        else {
            let exists =
                program.functions.iter().any(|function| function.name == name && function.body.is_some());
            return Err(Error::NotALexer { name: name.into(), exists, candidates: names() });
        };
        let found = examine(subject, function, false);
        return found
            .map(|(_, lexer)| Some(lexer))
            .ok_or_else(|| Error::NoKind { name: name.into(), candidates: names() });
    }
    let mut best = None;
    for &(function, bytes) in readers.iter().take(MOST_CANDIDATES) {
        // Of those that read as much, the innermost comes first.
        if reads_in_steps(subject, function)
            && let Some((marks, lexer)) = examine(subject, function, true)
            && best.as_ref().is_none_or(|&(most, _)| (marks, bytes) > most)
        {
            best = Some(((marks, bytes), lexer));
        }
    }
    Ok(best.map(|(_, lexer)| lexer))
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
    let alike = ALIKE.map(|pair| pair.map(&mut values));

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
    let mut ranked: Vec<_> = places.iter().map(|place| (joins(place), distinct(place), *place)).collect();
    ranked.retain(|&(joins, marks, _)| if is_strict { joins && marks >= 2 } else { marks >= 1 });
    ranked.sort_by_key(|&(joins, marks, _)| std::cmp::Reverse((joins, marks)));
    let texts = |place: Place| {
        marks.iter().filter(move |(_, own, _)| own.contains_key(&place)).map(|(mark, ..)| *mark)
    };
    let mut lexers = ranked
        .into_iter()
        .take(MOST_PLACES)
        .map(|(_, marks, place)| (marks, Lexer { function, place, early_calls }));
    lexers.find(|(_, lexer)| texts(lexer.place).take(3).any(|mark| is_branched_on(subject, lexer, &[mark])))
}

/// Whether several calls each look at a part of one text, which a parser's do not.
fn reads_in_steps(subject: &mut Subject, function: FunctionId) -> bool {
    OPENERS.into_iter().any(|text| {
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
    })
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
    let mut hook = |_: &mut Machine, state: &mut State, returned: &Returned| {
        if calls.next() == Some(lexer.early_calls)
            && let Some(value) = returned.read(lexer.place, state)
        {
            let width = 8 * lexer.place.bytes;
            returned.write(
                lexer.place,
                state,
                Term::input(offset, 4).resize(width).plus(&Term::constant(width, value)),
            );
        }
        true
    };
    let run = subject
        .run(Request { text, extra: &[0; 4], lexer: Some(lexer.function), ..Request::default() }, &mut hook);
    run.decisions.iter().any(|decision| !decision.is_within)
}
