//! Runs the parser on a sentence whose kinds are symbolic. The real lexer reads the real text, and its results are
//! swapped for terms as it returns them.

use std::ops::Range;

use everypath_ir::Origin;
use everypath_machine::{Machine, Returned, State};
use everypath_term::{Node, Table, Term};
use rustc_hash::FxHashMap;

use crate::kinds::{END, Kind, Kinds};
use crate::learner::{Hints, Oracle};
use crate::lexer::Vocabulary;
use crate::recombination::Call;
use crate::splits::{Split, Splitter, class_of};
use crate::subject::{Request, Run, Subject, TEXT_START, Verdict};

/// Without a lexer these follow the text, to show what the parser would take there. Few languages have the byte.
pub const PADDING: [u8; 8] = [0x7f; 8];
const MOST_VERDICTS: usize = 1 << 20;
pub const BRACKETS: [[&[u8]; 2]; 3] = [[b"(", b")"], [b"[", b"]"], [b"{", b"}"]];

pub struct Parser<'a> {
    pub subject: Subject<'a>,
    pub vocabulary: Vocabulary,
    splitter: Splitter,
    /// By kind, the lexer's number and the hash of the text.
    values: Option<[Table; 2]>,
    verdicts: FxHashMap<u64, Verdict>,
}

pub struct Trace {
    pub verdict: Verdict,
    pub is_new: bool,
    /// The index after the sentence is that of its end.
    pub splits: Vec<Split>,
    pub model: everypath_term::Model,
}

impl<'a> Parser<'a> {
    pub fn new(subject: Subject<'a>, vocabulary: Vocabulary) -> Self {
        let values = vocabulary.lexer.map(|lexer| {
            [(0, 8 * lexer.place.bytes), (32, 32)].map(|(low, width)| {
                let values =
                    vocabulary.tokens.iter().map(|token| token.value >> low & u64::MAX >> (64 - width));
                Table::new(width, values.chain([0].into_iter().cycle()).take(256).collect())
            })
        });
        Self {
            splitter: Splitter::new(vocabulary.all()),
            subject,
            vocabulary,
            values,
            verdicts: FxHashMap::default(),
        }
    }

    pub fn trace(&mut self, sentence: &[Kind], first_symbolic: usize) -> Trace {
        let text = self.vocabulary.text(sentence);
        self.trace_text(&text, sentence, first_symbolic, false)
    }

    /// `text` spells `sentence`.
    pub fn trace_text(
        &mut self,
        text: &[u8],
        sentence: &[Kind],
        first_symbolic: usize,
        keeps_calls: bool,
    ) -> Trace {
        let (Some(lexer), Some([values, texts])) = (self.vocabulary.lexer, &self.values) else {
            let (plain, padded) = (self.subject.verdict(text), [text, &PADDING].concat());
            let symbolic = std::iter::once(first_symbolic..padded.len()).collect();
            let run = self.subject.run(
                Request { text: &padded, symbolic, keeps_calls, ..Request::default() },
                &mut |_, _, _| true,
            );
            let run = Run { verdict: plain.verdict, is_new: plain.is_new || run.is_new, ..run };
            return self.finish(run, TEXT_START..TEXT_START + padded.len() as u32);
        };
        let (kinds, first, vocabulary) =
            ([sentence, &[END]].concat(), self.subject.extra_start(text), &self.vocabulary);
        let (mut calls, mut next) = (0.., 0);
        let mut hook = |machine: &mut Machine, state: &mut State, returned: &Returned| {
            let Some(actual) =
                lexer.kind(returned, state).filter(|_| calls.next() >= Some(lexer.early_calls))
            else {
                return true;
            };
            let (index, expected) = (next, vocabulary.token(kinds[next]));
            // A name may get a new kind of its own, and a call may repeat a token or come from a macro.
            let is_new_name =
                expected.automaton.is_some() && vocabulary.tokens.iter().all(|token| token.value != actual);
            if actual != expected.value && !is_new_name {
                return true;
            }
            next = sentence.len().min(next + 1);
            if index >= first_symbolic {
                let variable = Term::input(first + index as u32, 1);
                let mut kind = Term::lookup(values, &variable);
                if is_new_name {
                    let is_own = variable.equals(&Term::constant(8, kinds[index].into()));
                    kind = Term::ite(
                        &is_own,
                        &Term::constant(kind.width(), actual & u64::from(u32::MAX)),
                        &kind,
                    );
                }
                machine.fix_variables(state, |term| is_a_kind(term, values, first));
                if let Some(text) = lexer.text {
                    returned.write(text.place, machine, state, Term::lookup(texts, &variable));
                }
                returned.write(lexer.place, machine, state, kind);
            }
            true
        };
        let request =
            Request { text, extra: &kinds, lexer: Some(lexer.function), keeps_calls, ..Request::default() };
        let run = self.subject.run(request, &mut hook);
        self.finish(run, first..first + kinds.len() as u32)
    }

    fn finish(&mut self, run: Run, variables: Range<u32>) -> Trace {
        let splits = self.splitter.splits(run.decisions, &run.model, variables);
        Trace { verdict: run.verdict, is_new: run.is_new, splits, model: run.model }
    }

    /// The kinds in a text, as far as the program reads it and they are known.
    pub fn sentence_of(&mut self, text: &[u8]) -> (Option<Vec<Kind>>, Run) {
        let Some(lexer) = self.vocabulary.lexer else {
            return (
                Some(text.to_vec()).filter(|text| text.is_ascii() && !text.contains(&END)),
                self.subject.verdict(text),
            );
        };
        let mut values = Vec::new();
        let mut hook = |_: &mut Machine, state: &mut State, returned: &Returned| {
            values.push(lexer.kind(returned, state));
            true
        };
        let run =
            self.subject.run(Request { text, lexer: Some(lexer.function), ..Request::default() }, &mut hook);
        let tokens = || self.vocabulary.tokens.iter();
        let name = tokens().position(|token| token.spellings[0] == b"a");
        let kinds = values.iter().skip(lexer.early_calls).map(|&value| {
            tokens().position(|token| Some(token.value) == value).or(name).map(|kind| kind as Kind)
        });
        (kinds.filter(|&kind| kind != Some(END)).collect(), run)
    }

    /// The tokens that each call consumed. A token is consumed where it is last looked at before the next one.
    pub fn calls(&self, length: usize, splits: &[Split]) -> Vec<Call> {
        let mut consumers = vec![&[][..]; length];
        let mut is_settled = vec![false; length];
        for (at, split) in splits.iter().enumerate().filter(|(_, split)| split.index < length) {
            let is_last = splits.get(at + 1).is_none_or(|next| next.index == split.index + 1);
            if is_last || !is_settled[split.index] {
                (consumers[split.index], is_settled[split.index]) = (&split.decision.calls[..], is_last);
            }
        }
        let mut phrases = Vec::new();
        for depth in 0..consumers.iter().map(|calls| calls.len()).max().unwrap_or(0) {
            let mut start = 0;
            for run in consumers.chunk_by(|a, b| a.get(depth) == b.get(depth)) {
                if let Some(&(function, _)) = run[0].get(depth)
                    && self.subject.program.function(function).origin == Origin::User
                {
                    phrases.push((function, start..start + run.len()));
                }
                start += run.len();
            }
        }
        phrases
    }
}

/// Without a package and a class. A number after a dot only tells two functions of one name apart.
fn unqualified(name: &str) -> &str {
    name.rsplit('.').find(|part| !part.starts_with(|first: char| first.is_ascii_digit())).unwrap_or(name)
}

/// As the lexer gave it, and not something that the parser has computed from it.
fn is_a_kind(term: &Term, values: &Table, first: u32) -> bool {
    let own = term
        .footprint()
        .single_byte()
        .filter(|&offset| offset >= first)
        .map(|offset| Term::lookup(values, &Term::input(offset, 1)));
    own.is_some_and(|own| own == *term || matches!(term.node(), Node::Ite(_, _, rest) if *rest == own))
}

impl Oracle for Parser<'_> {
    fn verdict(&mut self, sentence: &[Kind]) -> Verdict {
        if self.verdicts.len() > MOST_VERDICTS {
            self.verdicts.clear();
        }
        self.subject.work += 200;
        let text = self.vocabulary.text(sentence);
        *self
            .verdicts
            .entry(crate::splits::hash(&text))
            .or_insert_with(|| self.subject.verdict(&text).verdict)
    }

    fn hints(&mut self, sentence: &[Kind]) -> Hints {
        let trace = self.trace_text(&self.vocabulary.text(sentence), sentence, 0, true);
        let all = self.vocabulary.all() - Kinds::only(END);
        let classes =
            (0..sentence.len()).map(|at| class_of(&trace.splits, at, all) | Kinds::only(sentence[at]));
        let named = |(function, span): Call| {
            (span, Some(unqualified(&self.subject.program.function(function).name).into()))
        };
        let mut phrases: Vec<_> = self.calls(sentence.len(), &trace.splits).into_iter().map(named).collect();
        let mut open = Vec::new();
        for (at, &kind) in sentence.iter().enumerate() {
            let spelling = self.vocabulary.plain(kind);
            if let Some([_, closer]) = BRACKETS.iter().find(|pair| pair[0] == spelling) {
                open.push((at, *closer));
            } else if let Some((start, _)) = open.pop_if(|(_, closer)| *closer == spelling) {
                phrases.push((start..at + 1, None));
            }
        }
        Hints { classes: classes.collect(), phrases }
    }

    fn is_spent(&self) -> bool {
        self.subject.is_spent()
    }
}
