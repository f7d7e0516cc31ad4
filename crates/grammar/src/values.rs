//! Asks the solver for other bytes, where sets of kinds cannot say what a decision wants.

use std::ops::Range;

use everypath_machine::Decision;
use everypath_solver::{Answer, PathCondition, Patience, Solver};
use everypath_term::{Model, Term};
use rustc_hash::FxHashMap;

use crate::parser::{PADDING, Parser, Trace};
use crate::subject::{Request, TEXT_START};

/// For each decision in the code, in each of its contexts.
const MOST_TRIES: u32 = 6;
const MOST_QUERIES_OF_A_RUN: usize = 8;
const MOST_DECISIONS: usize = 2_000;
const WORK_PER_QUERY: u64 = 50_000;
const MOST_WORK_OF_A_RUN: u64 = 10_000_000;
const WORK_PER_ASSUMPTION: u64 = 5_000;

pub struct Values {
    pub solver: Solver,
    tries: FxHashMap<u64, u32>,
}

impl Values {
    pub fn new(solver: Solver) -> Self {
        Self { solver, tries: FxHashMap::default() }
    }

    /// Runs a text whose names and numbers are symbolic, and gives texts for the other sides of the decisions on them.
    pub fn vary(&mut self, parser: &mut Parser, text: &[u8], symbolic: Vec<Range<usize>>) -> Vec<Vec<u8>> {
        let lexer = parser.vocabulary.lexer.map(|lexer| lexer.function);
        let request = Request { text, symbolic, lexer, keeps_values: true, ..Request::default() };
        let (run, mut texts, mut queries) = (parser.subject.run(request, &mut |_, _, _| true), Vec::new(), 0);
        let (mut path, most_work) =
            (PathCondition::following(run.model), parser.subject.work + MOST_WORK_OF_A_RUN);
        for decision in run.decisions.into_iter().take(MOST_DECISIONS) {
            if parser.subject.work > most_work {
                break;
            }
            // The lexer's own decisions keep each token of its kind.
            if (lexer.is_none() || !decision.is_within)
                && queries < MOST_QUERIES_OF_A_RUN
                && self.is_due(&decision)
            {
                queries += 1;
                let before = self.solver.work();
                texts.extend(self.other_side(&path, &decision).map(|model| text_of(&model, text.len())));
                parser.subject.work += WORK_PER_QUERY + self.solver.work() - before;
            }
            path.assume(decision.condition);
            parser.subject.work += WORK_PER_ASSUMPTION;
        }
        texts
    }

    /// Without a lexer, a parser may compare several bytes at once, as with a keyword. This gives the sentences that end in one.
    pub fn words(&mut self, sentence: &[u8], trace: &Trace) -> Vec<Vec<u8>> {
        let mut sentences = Vec::new();
        for split in trace.splits.iter().filter(|split| split.index >= sentence.len()) {
            let Some(first) = split.shared_from.filter(|_| self.is_due(&split.decision)) else { continue };
            let mut path = PathCondition::following(trace.model.clone());
            for (offset, &byte) in (TEXT_START..).zip(&sentence[..first.min(sentence.len())]) {
                path.assume(Term::input(offset, 1).equals(&Term::constant(8, byte.into())));
            }
            let found = self.other_side(&path, &split.decision).map(|model| text_of(&model, split.index + 1));
            sentences.extend(found.filter(|text| text.iter().all(|&byte| (1..PADDING[0]).contains(&byte))));
        }
        sentences
    }

    fn is_due(&mut self, decision: &Decision) -> bool {
        let tries = self
            .tries
            .entry(
                decision.context
                    ^ u64::from(matches!(decision.condition.node(), everypath_term::Node::Not(_))),
            )
            .or_default();
        *tries += 1;
        // Later ones are tried ever more seldom, since another text may leave more room.
        *tries <= MOST_TRIES || tries.is_power_of_two()
    }

    fn other_side(&mut self, path: &PathCondition, decision: &Decision) -> Option<Model> {
        match self.solver.check_with(path, &decision.condition.inverted(), Patience::Short) {
            Answer::Possible(model) => Some(model),
            _ => None,
        }
    }
}

fn text_of(model: &Model, length: usize) -> Vec<u8> {
    (TEXT_START..).take(length).map(|offset| model.byte(offset)).collect()
}
