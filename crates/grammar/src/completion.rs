//! Completes a prefix to a valid sentence.
//!
//! At the end of a prefix a parser first asks for what is optional, and last for what it must have. So that is tried
//! first, unless a valid sentence has shown a short way on from the same demand.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::kinds::{END, Kind, Kinds};
use crate::parser::{Parser, Trace};
use crate::splits::hash;
use crate::subject::Verdict;

const MOST_PROBES: usize = 80;
const MOST_ADDED: usize = 24;
/// The guess at how many tokens follow one that was never tried.
const UNTRIED: f32 = 5.0;

#[derive(Default)]
pub struct Completer {
    moves: FxHashMap<(u64, Kind), Move>,
    /// By kind, how often the parser went on after it.
    accepted: FxHashMap<Kind, u32>,
    /// By kind, how often it was part of a completion.
    helped: FxHashMap<Kind, u32>,
}

#[derive(Clone, Copy, Default)]
struct Move {
    /// The fewest tokens that have followed it.
    fewest: Option<u8>,
    refusals: u8,
    dead_ends: u8,
}

/// What a parser wants after a prefix.
pub struct Demand {
    /// Tells the parser's state, without most of its stack.
    pub state: u64,
    last: u64,
    /// In the order in which it asked.
    options: Vec<Kinds>,
}

impl Completer {
    /// None if the parser does not get to the end of the prefix, or wants nothing but the end there.
    pub fn demand(&self, parser: &mut Parser, prefix: &[Kind], trace: &Trace) -> Option<Demand> {
        let all = parser.vocabulary.all() - Kinds::only(END);
        let of = |trace: &Trace| {
            let asked = trace.splits.iter().filter(|split| split.index == prefix.len());
            let mut asked: Vec<_> =
                asked.filter(|split| !(all & split.kept).is_empty() && !split.kept.includes(all)).collect();
            // A message about the error looks at the token too, but seldom for one or two kinds.
            let narrow = asked.iter().rposition(|split| (all - split.kept).len() <= 2);
            let first = *asked.first()?;
            let later = narrow.map_or(0, |narrow| asked.len() - narrow - 1);
            asked.rotate_right(later);
            let last = asked.last()?;
            let last = hash((last.decision.context, last.kept));
            let options = asked.iter().map(|split| all - split.kept).collect();
            Some(Demand {
                state: hash((first.decision.context, first.kept, asked.len().min(4), last)),
                last,
                options,
            })
        };
        of(trace).or_else(|| {
            // Some parsers test for the end before all else. A token that they seldom want gets further.
            trace.splits.iter().find(|split| split.index == prefix.len())?;
            let unwanted = all.iter().min_by_key(|kind| self.accepted.get(kind))?;
            of(&parser.trace(&[prefix, &[unwanted]].concat(), prefix.len()))
        })
    }

    pub fn complete(
        &mut self,
        parser: &mut Parser,
        prefix: &[Kind],
        mut demand: Demand,
        random: &mut Rng,
    ) -> Option<Vec<Kind>> {
        let (mut sentence, mut made, mut refused) = (prefix.to_vec(), Vec::new(), Kinds::default());
        for _ in 0..MOST_PROBES {
            let Some(kind) = self.choose(&demand, refused, &made, random) else { break };
            sentence.push(kind);
            let trace = parser.trace(&sentence, sentence.len() - 1);
            if trace.verdict == Verdict::Valid {
                made.push((demand.last, kind));
                for (after, &(last, kind)) in (0..).zip(made.iter().rev()) {
                    let known = self.moves.entry((last, kind)).or_default();
                    *known = Move {
                        fewest: Some(known.fewest.map_or(after, |fewest| fewest.min(after))),
                        dead_ends: 0,
                        ..*known
                    };
                    *self.helped.entry(kind).or_default() += 1;
                }
                return Some(sentence);
            }
            if let Some(next) = self.demand(parser, &sentence, &trace) {
                *self.accepted.entry(kind).or_default() += 1;
                made.push((demand.last, kind));
                (demand, refused) = (next, Kinds::default());
            } else {
                let known = self.moves.entry((demand.last, kind)).or_default();
                known.refusals = known.refusals.saturating_add(1);
                let class =
                    crate::splits::class_of(&trace.splits, sentence.len() - 1, parser.vocabulary.all());
                refused = refused | class | Kinds::only(kind);
                sentence.pop();
            }
            if made.len() > MOST_ADDED || parser.subject.is_spent() {
                break;
            }
        }
        made.sort_unstable();
        made.dedup();
        for step in made {
            let known = self.moves.entry(step).or_default();
            known.dead_ends = known.dead_ends.saturating_add(1);
        }
        None
    }

    fn choose(
        &self,
        demand: &Demand,
        refused: Kinds,
        made: &[(u64, Kind)],
        random: &mut Rng,
    ) -> Option<Kind> {
        let (mut best, mut seen) = (None, refused);
        for (rank, &option) in demand.options.iter().rev().enumerate() {
            for kind in (option - seen).iter() {
                let known = self.moves.get(&(demand.last, kind)).copied().unwrap_or_default();
                let helped = self.helped.get(&kind).map_or(0.0, |&count| (count as f32).ln_1p().min(2.0));
                let guess = UNTRIED + (rank as f32).min(3.0) + (option.len() as f32).ln() / 2.0 - helped;
                let repeats = made.iter().filter(|&&step| step == (demand.last, kind)).count();
                // Closing brackets come many in a row, so a move that is known to help may repeat more freely.
                let cost = known
                    .fewest
                    .map_or(guess + 2.0 * f32::from(known.refusals) + 3.0 * repeats as f32, |fewest| {
                        f32::from(fewest) + 0.7 * repeats as f32
                    })
                    + 0.5 * f32::from(known.dead_ends)
                    + 1.5 * random.f32();
                if best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, kind));
                }
            }
            seen = seen | option;
        }
        best.map(|(_, kind)| kind)
    }
}
