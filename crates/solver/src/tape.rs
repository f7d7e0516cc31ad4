//! Facts compiled to a list of steps, for evaluating them on many inputs.

use everypath_arith::mask;
use everypath_term::{Bounds, Model, Node, Term, TermId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fact::{Fact, input_range};
use crate::problem::{Changes, write_input};
use crate::value_set::ValueSet;

pub(crate) struct Tape<'a> {
    /// Operands come first, and so does everything that the goals need.
    pub steps: Vec<Step<'a>>,
    /// In the order of their first use.
    pub variables: Vec<Variable>,
    /// One for each fact, in the same order.
    pub requirements: Vec<Requirement<'a>>,
    pub goal_steps: usize,
}

pub(crate) struct Step<'a> {
    pub node: Node<'a>,
    pub width: u32,
    /// Positions of earlier steps. For an input, the position of its variable and the lowest bit within it.
    pub operands: [u32; 3],
    /// The step reads no variable at this position or later.
    pub variable_limit: u32,
    pub term: &'a Term,
}

/// Inputs that overlap are parts of one variable.
pub(crate) struct Variable {
    pub offset: u32,
    pub bytes: u32,
    pub domain: ValueSet,
}

pub(crate) struct Requirement<'a> {
    pub step: usize,
    pub values: &'a ValueSet,
}

impl<'a> Tape<'a> {
    /// Fails if the facts need more steps than the limit, or a value of more than 64 bits.
    pub fn compile(facts: &[&'a Fact], goal_count: usize, limit: usize) -> Option<Self> {
        let (steps, requirements) = (Vec::with_capacity(64), Vec::with_capacity(facts.len()));
        let mut tape = Self { steps, variables: Vec::new(), requirements, goal_steps: 0 };
        let mut positions = FxHashMap::with_capacity_and_hasher(64, Default::default());
        for (index, fact) in facts.iter().enumerate() {
            let step = tape.append(&fact.subject, &mut positions, limit)?;
            tape.requirements.push(Requirement { step, values: &fact.values });
            if index < goal_count {
                tape.goal_steps = tape.steps.len();
            }
        }
        tape.assign_variables()?;
        for (fact, requirement) in facts.iter().zip(&tape.requirements) {
            if let Some((_, bytes)) = fact.input() {
                let variable = &mut tape.variables[tape.steps[requirement.step].operands[0] as usize];
                if variable.bytes == bytes {
                    variable.domain = variable.domain.intersection(&fact.values);
                }
            }
        }
        Some(tape)
    }

    fn append(
        &mut self,
        root: &'a Term,
        positions: &mut FxHashMap<TermId, u32>,
        limit: usize,
    ) -> Option<usize> {
        let mut pending = SmallVec::<[(&Term, [u32; 3], usize); 16]>::new();
        let mut next = Some(root).filter(|root| root.is_narrow())?;
        loop {
            let mut position = positions.get(&next.id()).copied();
            if position.is_none() {
                pending.push((next, [0; 3], 0));
            }
            loop {
                if self.steps.len() + pending.len() > limit {
                    return None;
                }
                let Some((term, operands, filled)) = pending.last_mut() else {
                    return position.map(|last| last as usize);
                };
                if let Some(position) = position {
                    operands[*filled] = position;
                    *filled += 1;
                }
                if let Some(operand) = term.operands().get(*filled) {
                    next = operand;
                    break;
                }
                position = Some(self.steps.len() as u32);
                positions.insert(term.id(), self.steps.len() as u32);
                self.steps.push(Step {
                    node: term.node(),
                    width: term.width(),
                    operands: *operands,
                    variable_limit: 0,
                    term,
                });
                pending.pop();
            }
        }
    }

    fn assign_variables(&mut self) -> Option<()> {
        let ranges = self.steps.iter().filter_map(|step| input_range(step.term));
        let mut spans: SmallVec<[_; 16]> =
            ranges.map(|(offset, bytes)| (offset, offset + bytes, None)).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, previous| {
            let overlaps = next.0 < previous.1;
            if overlaps {
                previous.1 = previous.1.max(next.1);
            }
            overlaps
        });
        for position in 0..self.steps.len() {
            let (earlier, [step, ..]) = self.steps.split_at_mut(position) else { continue };
            let Node::Input { offset, .. } = step.node else {
                let operands = step.operands[..step.term.operands().len()].iter();
                step.variable_limit =
                    operands.map(|&operand| earlier[operand as usize].variable_limit).max().unwrap_or(0);
                continue;
            };
            let place = spans.partition_point(|span| span.1 <= offset);
            let (start, end, variable) = &mut spans[place];
            let bytes = Some(*end - *start).filter(|&bytes| bytes <= 8)?;
            let variable = *variable.get_or_insert_with(|| {
                self.variables.push(Variable { offset: *start, bytes, domain: ValueSet::full(8 * bytes) });
                self.variables.len() as u32 - 1
            });
            (step.operands, step.variable_limit) = ([variable, 8 * (offset - *start), 0], variable + 1);
        }
        Some(())
    }

    /// The variables' values in the model.
    pub fn read(&self, model: &Model) -> Vec<u64> {
        let value = |&Variable { offset, bytes, .. }: &Variable| {
            (offset..offset + bytes).rev().fold(0, |high, offset| high << 8 | u64::from(model.byte(offset)))
        };
        self.variables.iter().map(value).collect()
    }

    pub fn changes(&self, assignment: &[u64]) -> Changes {
        let mut changes = Changes::new();
        for (variable, &value) in self.variables.iter().zip(assignment) {
            write_input(&mut changes, (variable.offset, variable.bytes), value);
        }
        changes
    }

    /// Computes the value of every step.
    pub fn run(&self, assignment: &[u64], values: &mut Vec<u64>) {
        values.resize(self.steps.len(), 0);
        for (position, step) in self.steps.iter().enumerate() {
            values[position] = match step.node {
                Node::Input { .. } => {
                    assignment[step.operands[0] as usize] >> step.operands[1] & mask(step.width)
                }
                node => node.apply(step.width, &[], |operand, _| values[step.operands[operand] as usize]),
            };
        }
    }

    /// The requirements that these values of the steps do not meet.
    pub fn violated(&self, values: &[u64]) -> impl Iterator<Item = &Requirement<'a>> {
        self.requirements.iter().filter(|requirement| !requirement.values.contains(values[requirement.step]))
    }

    /// The bounds of the steps before the given one under all requirements, or `None` if these conflict.
    pub fn bounds(&self, end: usize) -> Option<Vec<Bounds>> {
        let mut requirements: Vec<_> =
            self.requirements.iter().filter(|requirement| requirement.step < end).collect();
        requirements.sort_unstable_by_key(|requirement| std::cmp::Reverse(requirement.step));
        let mut all = Vec::<Bounds>::with_capacity(end);
        for (position, step) in self.steps[..end].iter().enumerate() {
            let operand = |term: &Term| {
                let place = step.term.operands().iter().position(|operand| operand == term);
                all[step.operands[place.unwrap_or(0)] as usize]
            };
            let mut bounds = Bounds::of(step.node, step.width, operand);
            while let Some(requirement) = requirements.pop_if(|requirement| requirement.step == position) {
                bounds = requirement.values.restrict(bounds)?;
            }
            all.push(bounds);
        }
        Some(all)
    }
}
