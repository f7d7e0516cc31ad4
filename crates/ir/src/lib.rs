//! A program as the engine runs it: flat register code over scalars, with source positions.
//!
//! Every value is an integer of some width. Pointers and floats are integers too, and a front end splits
//! aggregates and vectors into their scalars.

mod flow;
mod liveness;
mod op;
mod order;
mod program;
mod source;
mod visit;

pub use flow::Reach;
pub use liveness::{LiveSlots, Liveness};
pub use op::{Argument, CallSite, CodeIndex, Op, Operand, Ordering, Slot, Switch, Undefined, Width};
pub use order::{Loop, Order};
pub use program::{
    BOOT, Block, BlockId, Body, Constant, Function, FunctionId, Global, GlobalId, HARNESS_ENTRY, Language,
    Origin, Program, Symbol, Target, VariadicAbi,
};
pub use source::{Field, FileId, Position, Receiver, Shape, Type, TypeId, Variable, VariableId, Variant};
