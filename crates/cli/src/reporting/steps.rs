//! The conditions of many paths as one tree, in which each is put into words once.

use std::sync::Arc;

use everypath_artifacts::{CPrinter, EssentialConditions};
use everypath_ir::{Position, Program};
use everypath_outcome::{Condition, ConditionSource, Input, Setup, Trace};
use everypath_report::{Place, Steps};
use everypath_term::Term;
use rustc_hash::FxHashMap;

use super::clipped;
use super::sources::Sources;
use crate::show::is_noise_on;

pub const MOST_STEPS_OF_A_PATH: usize = 2000;
pub const LONGEST_CONDITION: usize = 300;

pub struct StepTree<'a> {
    program: &'a Program,
    setup: &'a Setup,
    sources: &'a Sources<'a>,
    nodes: Vec<Node>,
    /// By parent and meaning.
    children: FxHashMap<(u32, u32), u32>,
    labels: Vec<Label>,
    /// A term reads differently on paths that have different inputs, so each key begins with a layout.
    label_indexes: FxHashMap<(u32, Term, Position), u32>,
    numbers: FxHashMap<(u32, Term), String>,
    layouts: FxHashMap<String, u32>,
    meanings: FxHashMap<(Term, Position), u32>,
    last_layout: Option<(Arc<Vec<Input>>, u32)>,
    pub has_shortened: bool,
}

struct Node {
    parent: u32,
    label: u32,
    /// Its children, and the paths that end here.
    ways_on: u32,
    is_implied: bool,
}

struct Label {
    condition: Condition,
    /// The first label with this term and position. Paths that go on to ask for different inputs still share their start.
    meaning: u32,
    /// `None` for what a reader does not need.
    text: Option<String>,
    place: Place,
}

impl<'a> StepTree<'a> {
    pub fn new(program: &'a Program, setup: &'a Setup, sources: &'a Sources) -> Self {
        let (term, source, position) =
            (Term::boolean(true), ConditionSource::Assumption, Position::default());
        let rest = Label {
            condition: Condition { term, source, position, implied: false },
            meaning: 0,
            text: Some("…".into()),
            place: sources.place(position),
        };
        Self {
            program,
            setup,
            sources,
            nodes: vec![Node { parent: 0, label: 0, ways_on: 0, is_implied: false }],
            children: FxHashMap::default(),
            labels: vec![rest],
            label_indexes: FxHashMap::default(),
            numbers: FxHashMap::default(),
            layouts: FxHashMap::default(),
            meanings: FxHashMap::default(),
            last_layout: None,
            has_shortened: false,
        }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Gives the path's last step.
    pub fn add(&mut self, trace: &Trace) -> u32 {
        let (layout, mut step, mut shown) = (self.layout(trace), 0, 0);
        let mut is_noise = None;
        for condition in &trace.conditions {
            if shown == MOST_STEPS_OF_A_PATH {
                self.has_shortened = true;
                return self.child(step, 0);
            }
            let key = (layout, condition.term.clone(), condition.position);
            let label = self.label_indexes.get(&key).copied().unwrap_or_else(|| {
                let is_noise = is_noise.get_or_insert_with(|| is_noise_on(self.setup, &trace.path));
                let label = self.new_label(condition, trace, is_noise(condition));
                self.label_indexes.insert(key, label);
                label
            });
            let Label { text, condition, .. } = &self.labels[label as usize];
            // A hidden check still forks, where its other side is a bug.
            if text.is_some() || condition.source == ConditionSource::Check {
                (step, shown) = (self.child(step, label), shown + 1);
            }
        }
        self.nodes[step as usize].ways_on += 1;
        step
    }

    pub fn number_text(&mut self, number: &Term, trace: &Trace) -> &str {
        let key = (self.layout(trace), number.clone());
        self.numbers.entry(key).or_insert_with(|| {
            let mut printer = CPrinter::new(self.program, &trace.path.inputs, [number]);
            clipped(with_definitions(printer.signed(number), printer), LONGEST_CONDITION)
        })
    }

    /// Once the tree has every path of a complete run, a branch or a check that never forks had no other side.
    pub fn mark_implied(&mut self) {
        for step in 1..self.nodes.len() {
            let Node { parent, label, .. } = self.nodes[step];
            self.nodes[step].is_implied = self.nodes[parent as usize].ways_on == 1
                && self.labels[label as usize].condition.source != ConditionSource::Assumption;
        }
    }

    pub fn conditions(&self, last_step: u32) -> Vec<Condition> {
        let upwards = std::iter::successors(Some(last_step), |&step| Some(self.nodes[step as usize].parent));
        let nodes = upwards.take_while(|&step| step != 0).map(|step| &self.nodes[step as usize]);
        let needed = nodes.filter(|node| !node.is_implied);
        let labels = needed.map(|node| &self.labels[node.label as usize]);
        let telling = labels
            .filter(|label| label.text.is_some() || EssentialConditions::avoids_overflow(&label.condition));
        let mut conditions: Vec<_> = telling.map(|label| label.condition.clone()).collect();
        conditions.reverse();
        conditions
    }

    /// Keeps the steps that a reader needs, and renumbers the given ones to match.
    pub fn finish(mut self, last_steps: &mut [Option<u32>]) -> Steps {
        let mut steps = Steps { parent: vec![0], condition: vec![0], conditions: Vec::new() };
        let (mut renumbered, mut texts) = (vec![0], vec![None; self.labels.len()]);
        for node in &self.nodes[1..] {
            let (label, parent) = (&mut self.labels[node.label as usize], renumbered[node.parent as usize]);
            let text = &mut texts[node.label as usize];
            if !node.is_implied
                && let Some(words) = label.text.take()
            {
                *text = Some(steps.conditions.len() as u32);
                steps.conditions.push((words, label.place));
            }
            match text.filter(|_| !node.is_implied) {
                None => renumbered.push(parent),
                Some(text) => {
                    renumbered.push(steps.parent.len() as u32);
                    steps.parent.push(parent);
                    steps.condition.push(text);
                }
            }
        }
        last_steps.iter_mut().flatten().for_each(|step| *step = renumbered[*step as usize]);
        steps
    }

    fn child(&mut self, parent: u32, label: u32) -> u32 {
        *self.children.entry((parent, self.labels[label as usize].meaning)).or_insert_with(|| {
            self.nodes[parent as usize].ways_on += 1;
            self.nodes.push(Node { parent, label, ways_on: 0, is_implied: false });
            self.nodes.len() as u32 - 1
        })
    }

    fn new_label(&mut self, condition: &Condition, trace: &Trace, is_noise: bool) -> u32 {
        let text = (!is_noise && !EssentialConditions::avoids_overflow(condition)).then(|| {
            let mut printer = CPrinter::new(self.program, &trace.path.inputs, [&condition.term]);
            let plain = printer.conjunction(std::slice::from_ref(&condition.term)).unwrap_or_default();
            // Steps are joined by `&&`.
            let plain =
                if plain.contains("||") || plain.contains(" ? ") { format!("({plain})") } else { plain };
            let whole = with_definitions(plain, printer);
            self.has_shortened |= whole.chars().nth(LONGEST_CONDITION).is_some();
            clipped(whole, LONGEST_CONDITION)
        });
        let next = self.labels.len() as u32;
        let meaning = *self.meanings.entry((condition.term.clone(), condition.position)).or_insert(next);
        let place = self.sources.place(condition.position);
        self.labels.push(Label { condition: condition.clone(), meaning, text, place });
        next
    }

    fn layout(&mut self, trace: &Trace) -> u32 {
        let inputs = &trace.path.inputs;
        let is_same = |a: &Input, b: &Input| {
            (&a.name, a.offset, a.size, a.source) == (&b.name, b.offset, b.size, b.source)
        };
        if let Some((last, layout)) = &self.last_layout
            && last.len() == inputs.len()
            && last.iter().zip(inputs.iter()).all(|(a, b)| is_same(a, b))
        {
            return *layout;
        }
        let next = self.layouts.len() as u32;
        let layout = *self.layouts.entry(format!("{inputs:?}")).or_insert(next);
        self.last_layout = Some((inputs.clone(), layout));
        layout
    }
}

pub fn with_definitions(text: String, printer: CPrinter) -> String {
    match printer.definitions() {
        definitions if definitions.is_empty() => text,
        definitions => format!("{text} /* where {} */", definitions.join("; ")),
    }
}
