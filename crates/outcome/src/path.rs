//! A path that has ended.

use std::sync::Arc;

use everypath_ir::{BlockId, CodeIndex, FunctionId, TypeId};
use everypath_term::Model;
use serde::{Deserialize, Serialize};

use crate::{Bug, Choice, Cut, Event, Turn};

/// A path has failed if it has bugs, whatever its ending. Otherwise it is completed or cut.
#[derive(Clone, Debug)]
pub struct PathResult {
    pub record: Record,
    /// In the order in which the program asked for them.
    pub inputs: Arc<Vec<Input>>,
    /// Once per kind and position. When the ending is `Stopped`, the last one stopped the path.
    pub bugs: Vec<Bug>,
    /// Set when the ending is `Cut`.
    pub cut: Option<Cut>,
    /// The number of branches on the path at which more than one outcome was possible.
    pub constraints: u32,
    /// Blocks of the user's code that this path was the first to run.
    pub new_blocks: Vec<BlockId>,
    /// Sides of the user's branches that no path of its worker had taken before.
    pub new_sides: Vec<Side>,
    /// From the creation of the first thread on.
    pub turns: Vec<Turn>,
    pub events: Vec<Event>,
}

impl PathResult {
    pub fn faults_injected(&self) -> usize {
        self.events.iter().filter(|event| event.is_fault).count()
    }
}

/// One way out of a branch or a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Side {
    pub function: FunctionId,
    pub branch: CodeIndex,
    pub target: CodeIndex,
}

/// The small part of a path from which all the rest can be rebuilt.
#[derive(Clone, Debug)]
pub struct Record {
    /// Bytes past its end are zero.
    pub model: Model,
    pub ending: Ending,
    /// Source instructions run, which is where the rebuilding of a cut path stops.
    pub instructions: u64,
    /// How many times the path met a bug, which is where the rebuilding of a stopped path stops.
    pub faults: u64,
    /// One for each turn.
    pub schedule: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(u8),
    /// At a bug.
    Stopped,
    Cut,
}

/// A range of the model's bytes. It is never empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub offset: u32,
    pub size: u32,
    pub source: InputSource,
    /// Only a rebuilt path of a Rust program has these.
    pub reading: Option<Box<Reading>>,
}

/// What an input is to the Rust value that it went into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    /// The place that it fills, such as `point.x`.
    pub place: String,
    /// The whole value as Rust, on the first of its inputs.
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputSource {
    /// `klee_make_symbolic` on the bytes from `start` of an object of this type. When `is_array` is set, the
    /// object is a heap block that holds any number of values of the type.
    Memory {
        type_id: Option<TypeId>,
        start: u64,
        is_array: bool,
    },
    /// The result of a call such as `klee_int`.
    Signed,
    Unsigned,
    /// One byte, of which the lowest bit counts.
    Boolean,
    Float,
    /// One byte, whose lowest bit makes the user's allocation of this number fail, counting from 0. It is a
    /// choice of the environment, so it is no object of a `.ktest`.
    AllocationFails(u32),
    /// A byte for each choice that models made in a row. The path's events tell what they meant.
    Choice,
}
