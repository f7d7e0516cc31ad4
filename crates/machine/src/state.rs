//! A path between two instructions.

use std::sync::Arc;

use everypath_arith::CompareOp;
use everypath_ir::{CodeIndex, FunctionId, Op, Origin, Position, Program};
use everypath_outcome::{Cut, Ending, Input, PathResult, Record, Seed, StackFrame};
use everypath_solver::PathCondition;
use everypath_term::{Model, Node, Term};

use crate::bookmarks::Trail;
use crate::builtins::{JumpPoint, OutputBuffer, Processes};
use crate::check::Finding;
use crate::known::Known;
use crate::memory::Memory;
use crate::merging::Merging;
use crate::models::{EventList, Watches};
use crate::stack::Stack;
use crate::threads::Threads;
use crate::value::Value;

/// A plain value: it holds no solver, and shares its memory with its relatives.
#[derive(Clone)]
pub struct State {
    /// Never empty.
    pub(crate) frames: Vec<Frame>,
    pub(crate) slots: Vec<Value>,
    pub(crate) memory: Memory,
    pub(crate) stack: Stack,
    pub(crate) heap_end: u64,
    pub(crate) path: PathCondition,
    pub(crate) known: Known,
    pub(crate) inputs: Arc<Vec<Input>>,
    pub(crate) findings: Vec<Arc<Finding>>,
    /// What the harness would like its tests to satisfy.
    pub(crate) preferences: Vec<Term>,
    pub(crate) jump_points: Vec<Arc<JumpPoint>>,
    /// The seeds that meet the path's conditions. While there are any, its model is one of them.
    pub(crate) seeds: Vec<Arc<FollowedSeed>>,
    pub(crate) output_buffer: OutputBuffer,
    pub(crate) processes: Processes,
    pub(crate) fallible_allocations: u32,
    /// A hash of the shapes that a harness has chosen. Paths merge only if they agree on it.
    pub(crate) shape: u64,
    pub(crate) instructions: u64,
    pub(crate) faults: u64,
    pub(crate) constraints: u32,
    pub(crate) equalities: u32,
    /// The branch at which the path stands is already among its `constraints`.
    pub(crate) is_branch_counted: bool,
    /// The path stops at this fault, counting from 1, even if it could survive it.
    pub(crate) last_fault: Option<u64>,
    /// Set from the first region on in which paths merge.
    pub(crate) merging: Option<Box<Merging>>,
    /// Set once a thread has been created. The frames, slots and stack above are then the running thread's.
    pub(crate) threads: Option<Box<Threads>>,
    /// Set once the models of networks and firmware have started.
    pub(crate) watches: Option<Box<Watches>>,
    pub(crate) events: EventList,
    pub(crate) trail: Trail,
}

pub(crate) struct FollowedSeed {
    pub seed: Arc<Seed>,
    pub model: Model,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub function: FunctionId,
    /// A caller's stays at its call.
    pub next: CodeIndex,
    pub first_slot: u32,
    pub first_object: u32,
    pub stack_used_before: u64,
    /// The path's instruction count at the call, which tells this call from later ones at the same depth.
    pub entered_at: u64,
}

impl State {
    /// The number of branches so far at which more than one outcome was possible.
    pub fn constraints(&self) -> u32 {
        self.constraints
    }

    /// How many of the path's conditions say that two values are equal. Each leaves far fewer inputs.
    pub fn equalities(&self) -> u32 {
        self.equalities
    }

    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// Takes its own copy of what every fork counts a reference to, so that workers do not contend for the counts.
    pub fn detach(&mut self) {
        Arc::make_mut(&mut self.inputs);
        self.memory.detach();
    }

    pub fn follows_a_seed(&self) -> bool {
        !self.seeds.is_empty()
    }

    /// Notes the outcome of a branch or an assumption, which the model meets.
    pub(crate) fn learn(&mut self, condition: &Term) {
        self.known.learn(condition, self.path.model());
    }

    pub(crate) fn update_bounds(&mut self) {
        self.known.digest(self.path.model());
    }

    /// Adds a condition, with a model that meets it unless the path's own does.
    pub(crate) fn narrow(&mut self, condition: Term, model: Option<Model>) {
        self.note_loss();
        self.narrow_to_share(condition, model);
    }

    /// Likewise, where siblings take all other inputs.
    pub(crate) fn narrow_to_share(&mut self, condition: Term, model: Option<Model>) {
        if let Some(merging) = &mut self.merging {
            merging.lineage.add(&condition);
        }
        self.trail.note(&condition, self.instructions);
        self.seeds.retain(|seed| seed.model.holds(&condition));
        self.equalities += u32::from(matches!(condition.node(), Node::Compare(CompareOp::Equal, ..)));
        match model {
            Some(model) => self.path.assume_with(condition, model),
            None => self.path.assume(condition),
        }
    }

    pub fn is_before_a_block(&self, program: &Program) -> bool {
        matches!(self.code(program)[self.frame().next as usize], Op::Enter { .. })
    }

    pub(crate) fn code<'p>(&self, program: &'p Program) -> &'p [Op] {
        program.function(self.frame().function).body.as_ref().map_or(&[], |body| &body.code)
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn has_bugs(&self) -> bool {
        !self.findings.is_empty()
    }

    /// Where each call in progress stands, innermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = (FunctionId, CodeIndex)> + ExactSizeIterator {
        self.frames.iter().rev().map(|frame| (frame.function, frame.next))
    }

    /// The known numbers and pointer offsets in the variables of that many innermost calls, such as loop counters.
    pub fn counters<'s>(&'s self, program: &'s Program, calls: usize) -> impl Iterator<Item = u64> + 's {
        let variables = self.frames.iter().rev().take(calls).flat_map(|frame| {
            let body = program.function(frame.function).body.as_ref();
            let names = body.map_or(&[][..], |body| &body.slot_variables);
            names.iter().zip(&self.slots[frame.first_slot as usize..]).filter(|(name, _)| name.is_some())
        });
        variables.filter_map(|(_, value)| match *value {
            Value::Int(number) => Some(number),
            Value::Pointer { object, address, .. } => {
                Some(address.wrapping_sub(self.memory.get(object)?.base))
            }
            _ => None,
        })
    }

    /// The position in the innermost frame of the user's code.
    pub fn position(&self, program: &Program) -> Position {
        user_position(program, &self.frames)
    }

    /// A path that may have merged gives only the input and the bugs. Its counts come from running that input again.
    pub fn result(&self, ending: Ending, cut: Option<Cut>) -> PathResult {
        self.result_with(self.path.model(), ending, cut)
    }

    pub(crate) fn result_with(&self, model: &Model, ending: Ending, cut: Option<Cut>) -> PathResult {
        let (inputs, own_model) = match &self.merging {
            Some(merging) => merging.inputs_taken(&self.inputs, model),
            None if self.threads.is_some() => side_by_side(self.inputs.iter(), model),
            None => (self.inputs.clone(), model.clone()),
        };
        let (schedule, turns) = self.threads.as_ref().map(|threads| threads.schedule()).unwrap_or_default();
        PathResult {
            record: Record {
                model: own_model,
                ending,
                instructions: self.instructions,
                faults: self.faults,
                schedule,
            },
            inputs,
            bugs: self.findings.iter().map(|finding| finding.bug(model)).collect(),
            cut,
            constraints: self.constraints,
            new_blocks: Vec::new(),
            new_sides: Vec::new(),
            turns,
            events: self.events_under(model),
        }
    }

    #[inline(always)]
    pub(crate) fn frame(&self) -> &Frame {
        self.frames.last().expect("a path has a frame")
    }

    #[inline(always)]
    pub(crate) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a path has a frame")
    }
}

impl Frame {
    pub fn describe(&self, program: &Program) -> StackFrame {
        let body = program.function(self.function).body.as_ref().expect("a running function has a body");
        // Code that the compiler made up, such as a prologue, has no line. The next that has one is close.
        let positions = &body.positions[self.next as usize..];
        let position =
            *positions.iter().take(64).find(|position| position.line != 0).unwrap_or(&positions[0]);
        StackFrame { function: self.function, position }
    }
}

/// The inputs as a plain run would lay them out, and their bytes.
pub(crate) fn side_by_side<'i>(
    inputs: impl Iterator<Item = &'i Input>,
    model: &Model,
) -> (Arc<Vec<Input>>, Model) {
    let (mut taken, mut bytes) = (Vec::new(), Vec::new());
    for input in inputs {
        taken.push(Input { offset: bytes.len() as u32, ..input.clone() });
        bytes.extend((input.offset..input.offset + input.size).map(|at| model.byte(at)));
    }
    (Arc::new(taken), Model::from_bytes(bytes))
}

pub(crate) fn user_position(program: &Program, frames: &[Frame]) -> Position {
    let frame = frames.iter().rev().find(|frame| program.function(frame.function).origin == Origin::User);
    frame.map(|frame| frame.describe(program).position).unwrap_or_default()
}
