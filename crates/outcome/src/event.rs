//! What the models of networks and firmware say has happened on a path.

use everypath_ir::Position;
use serde::{Deserialize, Serialize};

/// A line of a sequence chart. Its columns are the numbers of nodes, and -1 for what is outside them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub from: i32,
    pub to: i32,
    pub is_fault: bool,
    /// It comes from the program.
    pub text: String,
    pub position: Position,
}
