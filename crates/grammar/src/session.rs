//! Shares the work between branches on tokens, values, the learner and inputs from the grammar.

use std::collections::{BTreeSet, VecDeque};

use everypath_explore::{Search, Settings};
use everypath_solver::Solver;
use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::branches::{Branch, Branches};
use crate::calls::Calls;
use crate::completion::Completer;
use crate::feedback::Generator;
use crate::input::Input;
use crate::kinds::Kind;
use crate::learner::{Learner, Oracle};
use crate::names::Names;
use crate::parser::{Parser, Trace};
use crate::recombination::Recombiner;
use crate::rules::{START, Sampler};
use crate::shares::{Shares, Task};
use crate::strings::Strings;
use crate::subject::Verdict;
use crate::values::Values;
use crate::{Mode, TextGrammar};

/// A run ends once it has found nothing for this much work, and for several times all the work before.
const PATIENCE: u64 = 600_000_000;
const PATIENCE_FACTOR: u64 = 4;
const MOST_UNLEARNED: usize = 2_000;
const MOST_TO_VARY: usize = 10_000;
const BATCH: usize = 32;

pub struct Session<'a> {
    pub parser: Parser<'a>,
    pub learner: Learner,
    mode: Mode,
    branches: Branches,
    completer: Completer,
    generator: Generator,
    recombiner: Recombiner,
    names: Names,
    calls: Calls,
    strings: Strings,
    values: Values,
    /// Inputs that found something, in the order in which their values are varied again and again. Each says
    /// whether it has yet to have a turn.
    to_vary: VecDeque<(Input, bool)>,
    /// Valid sentences that may not parse, the shortest first.
    unlearned: BTreeSet<(usize, Vec<Kind>)>,
    /// How often a prefix was completed from each state of the parser.
    completed: FxHashMap<u64, u32>,
    /// How many more times the grammar is to be sampled before it counts as settled.
    refinements: u32,
    last_finding: u64,
    random: Rng,
}

impl<'a> Session<'a> {
    pub fn new(parser: Parser<'a>, settings: &Settings) -> Self {
        // The work on the lexer is no part of the wait for a finding.
        let (mode, last_finding) = (parser.subject.options.mode, parser.subject.work);
        Self {
            names: Names::default(),
            calls: Calls::default(),
            strings: Strings::new(),
            learner: Learner::new(parser.vocabulary.alphabet(), settings.seed),
            parser,
            mode,
            branches: Branches::new(settings.search == Search::DepthFirst, mode != Mode::Tokens),
            completer: Completer::default(),
            generator: Generator::default(),
            recombiner: Recombiner::default(),
            values: Values::new(Solver::new(settings.solver.clone())),
            to_vary: VecDeque::new(),
            unlearned: BTreeSet::new(),
            completed: FxHashMap::default(),
            refinements: 0,
            last_finding,
            random: Rng::with_seed(settings.seed),
        }
    }

    pub fn explore(&mut self, seeds: &[Vec<u8>], known: Option<&TextGrammar>) {
        self.follow(Branch { sentence: Vec::new(), open: Vec::new() }, true);
        seeds.iter().for_each(|text| self.adopt(text, true));
        let mut shares = Shares::default();
        while !self.parser.is_spent() {
            let (work, covered) =
                (self.parser.subject.work, self.parser.subject.progress().covered_instructions);
            if work - self.last_finding > PATIENCE.max(PATIENCE_FACTOR * self.last_finding) {
                break;
            }
            let Some(task) = shares.order().into_iter().find(|&task| self.work_on(task, known)) else {
                break;
            };
            self.parser.subject.work += 100;
            let gain = self.parser.subject.progress().covered_instructions - covered;
            if gain > 0 {
                self.last_finding = self.parser.subject.work;
            }
            shares.charge(task, self.parser.subject.work - work, gain);
        }
    }

    /// Says whether there was anything to do.
    fn work_on(&mut self, task: Task, known: Option<&TextGrammar>) -> bool {
        match task {
            Task::Branch => self
                .branches
                .take(self.parser.vocabulary.alphabet())
                .map(|(branch, is_unexplored)| self.follow(branch, is_unexplored))
                .is_some(),
            Task::Values => self.vary(),
            Task::Strings => {
                let inputs = self.strings.vary(&mut self.parser, &mut self.random);
                for input in inputs.iter().flatten() {
                    self.try_out(input);
                }
                inputs.is_some()
            }
            _ if self.mode != Mode::Grammar => false,
            Task::Learn => self.learn(),
            Task::Recombine => self.recombine(),
            Task::Names => self.sweep_names(),
            Task::Calls => self.vary_calls(),
            Task::Generate => {
                let given = known.map(|known| known.sample(&mut self.random));
                given.iter().for_each(|text| self.adopt(text, false));
                self.generate() || given.is_some()
            }
        }
    }

    fn follow(&mut self, branch: Branch, is_unexplored: bool) {
        // Earlier bytes have had their turn, and as terms they would only slow the run down.
        let first =
            if self.parser.vocabulary.lexer.is_some() { 0 } else { branch.open.len().saturating_sub(1) };
        let (trace, all) = (self.parser.trace(&branch.sentence, first), self.parser.vocabulary.all());
        self.branches.add(&branch, &trace, all, false);
        self.note(Input::plain(&branch.sentence, &self.parser.vocabulary), trace.verdict, trace.is_new);
        if self.parser.vocabulary.lexer.is_none() {
            for sentence in self.values.words(&branch.sentence, &trace) {
                let open = sentence.iter().map(|&kind| crate::kinds::Kinds::only(kind)).collect();
                self.follow(Branch { sentence, open }, true);
            }
        }
        if self.mode == Mode::Grammar && trace.verdict == Verdict::Invalid {
            self.complete(&branch, trace, is_unexplored);
        }
    }

    fn complete(&mut self, branch: &Branch, mut trace: Trace, is_unexplored: bool) {
        let prefix = &branch.sentence[..branch.open.len().min(branch.sentence.len())];
        if prefix.len() < branch.sentence.len() {
            // The old rest of the sentence did not fit.
            if trace.splits.iter().all(|split| split.index < prefix.len()) {
                return;
            }
            trace = self.parser.trace(prefix, prefix.len());
            self.note(Input::plain(prefix, &self.parser.vocabulary), trace.verdict, trace.is_new);
        }
        let Some(demand) = self.completer.demand(&mut self.parser, prefix, &trace) else { return };
        let count = self.completed.entry(crate::splits::hash((demand.state, prefix.last()))).or_default();
        *count += 1;
        if (is_unexplored || trace.is_new || *count <= 3 || count.is_power_of_two())
            && let Some(sentence) =
                self.completer.complete(&mut self.parser, prefix, demand, &mut self.random)
        {
            let is_first = *count == 1;
            self.branch_out(&Input::plain(&sentence, &self.parser.vocabulary), is_first);
        }
    }

    /// Looks for unexplored branches along an input.
    fn branch_out(&mut self, input: &Input, is_worth_keeping: bool) {
        let trace = self.parser.trace_text(&input.text(&self.parser.vocabulary), &input.sentence, 0, false);
        let branch = Branch { sentence: input.sentence.clone(), open: Vec::new() };
        self.branches.add(&branch, &trace, self.parser.vocabulary.all(), true);
        self.note(input.clone(), trace.verdict, trace.is_new || is_worth_keeping);
    }

    fn note(&mut self, input: Input, verdict: Verdict, is_new: bool) {
        if verdict == Verdict::Valid && self.mode == Mode::Grammar {
            self.names.add(&input.sentence, &self.parser.vocabulary);
            self.unlearned.insert((input.sentence.len(), input.sentence.clone()));
            if self.unlearned.len() > MOST_UNLEARNED {
                self.unlearned.pop_last();
            }
        }
        // A parser may act on a value before it refuses the rest.
        if is_new {
            self.to_vary.push_front((input.clone(), true));
            self.to_vary.truncate(MOST_TO_VARY);
        }
        if is_new && self.mode == Mode::Grammar {
            let trace =
                self.parser.trace_text(&input.text(&self.parser.vocabulary), &input.sentence, 0, true);
            let calls = self.parser.calls(input.sentence.len(), &trace.splits);
            self.recombiner.keep(input.clone(), calls, verdict == Verdict::Valid);
        }
        if is_new && verdict != Verdict::Invalid {
            self.strings.keep(&input, &self.parser.vocabulary);
            self.calls.keep(&input, &self.parser.vocabulary);
            self.generator.keep(input);
        }
    }

    /// Takes a text from the user, or from the user's grammar.
    fn adopt(&mut self, text: &[u8], is_a_test: bool) {
        let (sentence, run) = self.parser.sentence_of(text);
        let is_new = is_a_test && self.parser.subject.confirm(text) || run.is_new;
        if let Some(sentence) = sentence {
            self.branch_out(&Input::plain(&sentence, &self.parser.vocabulary), is_new);
        }
    }

    fn vary(&mut self) -> bool {
        let vocabulary = &self.parser.vocabulary;
        let Some((mut input, is_fresh)) = self.to_vary.pop_front() else { return false };
        self.to_vary.push_back((input.clone(), false));
        // A wider spelling has room for more values.
        for (kind, spelling) in input.sentence.iter().zip(&mut input.spellings) {
            let Some(automaton) = &vocabulary.token(*kind).automaton else { continue };
            if is_fresh && vocabulary.plain(*kind) == b"1" {
                *spelling = automaton.spelling(self.random.usize(4..=10), &mut self.random).into();
            } else if self.random.bool() {
                *spelling = automaton.spelling(self.random.usize(1..=10), &mut self.random).into();
            }
        }
        let has_value = |kind: Kind| vocabulary.lexer.is_none() || vocabulary.token(kind).automaton.is_some();
        let (text, spans) = (input.text(vocabulary), input.spans(vocabulary));
        let symbolic = spans
            .iter()
            .zip(&input.sentence)
            .filter(|(_, kind)| has_value(**kind))
            .map(|(span, _)| span.clone())
            .collect();
        for other in self.values.vary(&mut self.parser, &text, symbolic) {
            let (sentence, run) = self.parser.sentence_of(&other);
            if let Some(sentence) = sentence.filter(|sentence| sentence.len() == spans.len()) {
                let spellings = spans.iter().map(|span| other[span.clone()].into()).collect();
                self.note(Input { sentence, spellings }, run.verdict, run.is_new);
            }
        }
        true
    }

    fn learn(&mut self) -> bool {
        let known = self.learner.samples.len();
        let has_changed = match self.unlearned.pop_first() {
            // Its spellings may have been what made it valid.
            Some((length, sentence)) if self.refinements == 0 || self.random.u8(..16) > 0 => {
                self.parser.subject.work += 20 * (length * self.learner.grammar.rules.len()) as u64;
                !self.learner.grammar.parses(&sentence)
                    && self.parser.verdict(&sentence) == Verdict::Valid
                    && self.learner.learn(&sentence, &mut self.parser)
            }
            waiting if self.refinements > 0 => {
                self.unlearned.extend(waiting);
                self.refinements -= 1;
                self.learner.refine(&mut self.parser)
            }
            _ => return false,
        };
        if has_changed {
            (self.refinements, self.last_finding) = (5, self.parser.subject.work);
            self.generator.forget_phrases();
        }
        for index in known..self.learner.samples.len() {
            let input = Input::plain(&self.learner.samples[index], &self.parser.vocabulary);
            self.parser.subject.confirm(&input.text(&self.parser.vocabulary));
            self.branch_out(&input, false);
        }
        has_changed || !self.parser.is_spent()
    }

    fn generate(&mut self) -> bool {
        let grammar = self.learner.grammar.clone();
        let sampler = Sampler::new(&grammar);
        for turn in (0..BATCH).filter(|_| sampler.has(START)) {
            let input = self.generator.next(&sampler, &self.parser.vocabulary, &mut self.random);
            let run = self.parser.subject.verdict(&input.text(&self.parser.vocabulary));
            if run.is_new || turn == 0 && !self.branches.has_unexplored() {
                self.branch_out(&input, run.is_new);
            }
        }
        (0..BATCH / 2).for_each(|_| self.stray(&sampler));
        sampler.has(START)
    }

    fn recombine(&mut self) -> bool {
        for _ in 0..BATCH {
            let Some(input) = self.recombiner.next(&self.parser.vocabulary, &mut self.random) else {
                return false;
            };
            if self.try_out(&input) == Verdict::Valid {
                self.names.add(&input.sentence, &self.parser.vocabulary);
            }
        }
        true
    }

    fn sweep_names(&mut self) -> bool {
        let Some(sweep) = self.names.sweep(&mut self.parser.subject, &self.parser.vocabulary) else {
            return false;
        };
        sweep.findings.iter().for_each(|input| self.branch_out(input, true));
        for (input, path) in sweep.known {
            self.calls.add_callee(&input, path, &self.parser.vocabulary);
        }
        true
    }

    fn vary_calls(&mut self) -> bool {
        for _ in 0..BATCH {
            let Some(input) = self.calls.next(&self.recombiner, &self.parser.vocabulary, &mut self.random)
            else {
                return false;
            };
            let verdict = self.try_out(&input);
            self.calls.hear(verdict);
        }
        true
    }

    /// Runs an input, and explores along it if it shows something new.
    fn try_out(&mut self, input: &Input) -> Verdict {
        let run = self.parser.subject.verdict(&input.text(&self.parser.vocabulary));
        if run.is_new {
            self.branch_out(input, true);
        }
        run.verdict
    }

    /// Puts some phrase in the place of a token of a sample. That finds where a rule is too narrow, which the branches
    /// of a table-driven parser seldom show.
    fn stray(&mut self, sampler: &Sampler) {
        let (Some(sample), Some(rule)) =
            (self.random.choice(&self.learner.samples), self.random.choice(0..sampler.grammar.rules.len()))
        else {
            return;
        };
        if sampler.is_useful(rule) {
            let start = self.random.usize(..=sample.len());
            let end = sample.len().min(start + usize::from(self.random.bool()));
            let sentence =
                [&sample[..start], &sampler.tree_of(rule, 0, &mut self.random).sentence(), &sample[end..]]
                    .concat();
            let verdict = self.parser.verdict(&sentence);
            self.note(Input::plain(&sentence, &self.parser.vocabulary), verdict, false);
        }
    }

    pub fn solver(&self) -> &Solver {
        &self.values.solver
    }
}
