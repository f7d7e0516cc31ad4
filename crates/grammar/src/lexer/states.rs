//! The lexer's states. Two prefixes are one state if it gives the same kind for them, and treats the next byte alike.

use rustc_hash::FxHashMap;

use super::Lexer;
use super::automaton::{Automaton, START};
use crate::kinds::Kinds;
use crate::splits::{Split, Splitter, class_of, hash};
use crate::subject::{Subject, TEXT_START};

const MOST_STATES: usize = 600;
const LONGEST: usize = 24;
const MOST_WORK: u64 = 500_000_000;
const SHARE_OF_TIME: f64 = 0.25;
/// Follows the prefix where the language has no separator.
const FILLER: u8 = 1;
/// So few bytes are each tried, and are taken for the next letters of keywords.
const FEW: usize = 4;
/// How many such letters tell two states apart.
const LOOKAHEAD: usize = 2;

const MOST_COUNTED: usize = 4;
/// Later decisions on a byte are about its value, as in a hash or a message.
const MOST_DECISIONS: usize = 24;

pub struct States {
    states: Vec<State>,
    /// Prefixes after which the lexer starts anew.
    pub comments: Vec<Vec<u8>>,
}

struct State {
    /// The shortest.
    prefix: Vec<u8>,
    behaviour: Behaviour,
    edges: Vec<(Kinds, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Behaviour {
    kind: Option<u64>,
    /// A hash of its decisions on the next byte, unless the token ends without a look at that.
    treatment: Option<u64>,
}

struct Explorer<'e, 'a> {
    subject: &'e mut Subject<'a>,
    lexer: Lexer,
    splitter: Splitter,
    padding: u8,
}

impl Explorer<'_, '_> {
    /// With the decisions on the byte at `index`.
    fn lex(&mut self, prefix: &[u8], index: usize) -> (Option<u64>, Vec<Split>) {
        let text = [prefix, &[self.padding; 2]].concat();
        let (kind, mut run) = self.lexer.first_kind(self.subject, &text, Some(index));
        run.decisions.retain(|decision| decision.is_within);
        run.decisions.truncate(MOST_DECISIONS);
        let mut splits =
            self.splitter.splits(run.decisions, &run.model, TEXT_START..TEXT_START + text.len() as u32);
        // A library that decodes the text looks at bytes before the lexer wants them.
        splits.retain(|split| split.decision.is_users || split.kept != self.splitter.all);
        (kind, splits)
    }

    fn behaviour(&mut self, prefix: &[u8], lookahead: usize) -> Behaviour {
        let (kind, splits) = self.lex(prefix, prefix.len());
        let others =
            splits.iter().map(|split| self.splitter.all - split.kept).filter(|others| others.len() <= FEW);
        let letters: Kinds =
            others.flat_map(|others| others.iter()).filter(u8::is_ascii_alphabetic).collect();
        let further = letters.iter().filter(|_| lookahead > 0 && letters.len() <= FEW);
        let mut further: Vec<_> =
            further.map(|letter| self.behaviour(&[prefix, &[letter]].concat(), lookahead - 1)).collect();
        // A loop may count the digits that it still wants, as in an escape.
        let wanted = splits.last().map(|split| self.splitter.all - split.kept);
        if kind.is_none() && lookahead == LOOKAHEAD && wanted.is_some_and(|wanted| wanted.contains(b'1')) {
            let more = (1..=MOST_COUNTED).map(|count| [prefix, &vec![b'1'; count]].concat());
            further.extend(more.map(|longer| self.behaviour(&longer, 0)));
        }
        let decisions: Vec<_> =
            splits.iter().map(|split| (split.decision.context, split.kept, split.decision.index)).collect();
        Behaviour { kind, treatment: (!decisions.is_empty()).then(|| hash((decisions, further))) }
    }

    /// Divides some of the bytes that are `left` by what follows them.
    fn next_classes(&mut self, prefix: &[u8], left: Kinds) -> Vec<(Kinds, Behaviour)> {
        let (byte, longer) = (left.typical(), |byte| [prefix, &[byte]].concat());
        let class =
            class_of(&self.lex(&longer(byte), prefix.len()).1, prefix.len(), left) | Kinds::only(byte);
        let own = self.behaviour(&longer(byte), LOOKAHEAD);
        // Bytes that take the same branches can still differ, as data: in a kind, or in the state of a table.
        let step = if prefix.is_empty() { 1 } else { class.len().div_ceil(FEW) };
        let mut samples = class.iter().step_by(step).filter(|&other| other != byte);
        if samples.all(|other| self.behaviour(&longer(other), LOOKAHEAD) == own) {
            return vec![(class, own)];
        }
        class.iter().map(|byte| (Kinds::only(byte), self.behaviour(&longer(byte), LOOKAHEAD))).collect()
    }
}

impl States {
    /// `plain` are bytes that are tokens, with their kinds.
    pub fn explore(
        subject: &mut Subject,
        lexer: Lexer,
        separators: &[u8],
        end: Option<u64>,
        plain: &[(u8, u64)],
    ) -> Self {
        let (all, most_work) = ((b' '..=b'~').chain(*b"\t\n").collect::<Kinds>(), subject.work + MOST_WORK);
        let padding = separators.first().copied().unwrap_or(FILLER);
        let mut explorer = Explorer { subject, lexer, splitter: Splitter::new(all), padding };
        let behaviour = Behaviour { kind: end, treatment: Some(0) };
        let mut states = vec![State { prefix: Vec::new(), behaviour, edges: Vec::new() }];
        let (mut known, mut comments) = (FxHashMap::default(), Vec::new());
        for from in 0.. {
            let Some(State { prefix, behaviour: before, .. }) = states.get(from) else { break };
            let (prefix, before) = (prefix.clone(), *before);
            let mut left = if from == START { all - separators.iter().copied().collect() } else { all };
            while !left.is_empty() && before.treatment.is_some() && prefix.len() < LONGEST {
                if explorer.subject.has_spent(SHARE_OF_TIME) || explorer.subject.work > most_work {
                    break;
                }
                for (class, after) in explorer.next_classes(&prefix, left) {
                    left = left - class;
                    let longer = [&prefix[..], &[class.typical()]].concat();
                    let mut is_skipped = |&(byte, kind): &(u8, u64)| {
                        explorer.lex(&[&longer[..], &[byte]].concat(), 0).0 == Some(kind)
                    };
                    if after.kind == end && !plain.is_empty() && plain.iter().all(&mut is_skipped) {
                        comments.push(longer);
                        continue;
                    }
                    // The byte only ended the token before it.
                    if after.treatment.is_none() && (after.kind == before.kind || after.kind.is_none()) {
                        continue;
                    }
                    let to = *known.entry(after).or_insert(states.len());
                    if to == states.len() && to < MOST_STATES {
                        states.push(State { prefix: longer, behaviour: after, edges: Vec::new() });
                    }
                    match states[from].edges.iter_mut().find(|edge| edge.1 == to) {
                        Some(edge) => edge.0 = edge.0 | class,
                        None if to < MOST_STATES => states[from].edges.push((class, to)),
                        None => {}
                    }
                }
            }
        }
        Self { states, comments }
    }

    /// One for each edge that ends a token.
    pub fn spellings(&self) -> Vec<(u64, Vec<u8>)> {
        let edges = self.states.iter().flat_map(|from| from.edges.iter().map(move |edge| (from, edge)));
        edges
            .filter_map(|(from, (bytes, to))| {
                Some((self.states[*to].behaviour.kind?, [&from.prefix[..], &[bytes.typical()]].concat()))
            })
            .collect()
    }

    pub fn spells(&self, kind: u64, text: &[u8]) -> bool {
        let step = |from: usize, &byte: &u8| {
            Some(self.states[from].edges.iter().find(|edge| edge.0.contains(byte))?.1)
        };
        text.iter().try_fold(START, step).is_some_and(|last| self.states[last].behaviour.kind == Some(kind))
    }

    /// None if the kind has just one spelling.
    pub fn automaton(&self, kind: u64) -> Option<Automaton> {
        let states = self.states.iter().enumerate().map(|(index, state)| {
            (index != START && state.behaviour.kind == Some(kind), state.edges.clone())
        });
        let automaton = Automaton { states: states.collect() }.minimal();
        let is_chain = automaton.states.iter().all(|(ends, edges)| match &edges[..] {
            [] => true,
            [(bytes, _)] => !ends && bytes.len() == 1,
            _ => false,
        });
        (!is_chain).then_some(automaton)
    }
}
