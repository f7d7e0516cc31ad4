//! The order in which a path's threads ran.

use everypath_ir::Position;
use serde::{Deserialize, Serialize};

/// One thread's turn: either one operation that others can see, or the code between two of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The first thread is 0, and the others count on in the order of their creation.
    pub thread: u8,
    pub action: Action,
    /// Whether the operation took effect, as a `trylock` may not. For `Run`, whether a wait that follows may end early.
    pub succeeds: bool,
    /// Where an operation is, or where the code between two ends.
    pub position: Position,
    /// What the operation is on. It is known only once the path is rebuilt.
    pub subject: Option<String>,
    /// Such as "a write", in the two turns of a rebuilt path that race.
    #[serde(skip)]
    pub racing_access: Option<&'static str>,
}

/// A turn in a record: its thread, and whether it chose that a wait may end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice(pub u8);

impl Choice {
    const EARLY: u8 = 0x80;

    pub fn new(thread: usize, is_early: bool) -> Self {
        Self(thread as u8 | if is_early { Self::EARLY } else { 0 })
    }

    pub fn thread(self) -> usize {
        (self.0 & !Self::EARLY).into()
    }

    pub fn is_early(self) -> bool {
        self.0 & Self::EARLY != 0
    }
}

macro_rules! actions {
    ($($action:ident $name:literal,)*) => {
        /// The runtime's `threads.h` has the same numbers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Action { $($action,)* }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$action => $name,)* }
            }
        }
    };
}

actions! {
    Run "run",
    Create "create",
    End "end",
    Join "join",
    Exit "exit",
    Lock "lock",
    ReadLock "read-lock",
    Unlock "unlock",
    Destroy "destroy",
    Wait "wait",
    WakeUp "wake-up",
    Signal "signal",
    SemaphoreWait "semaphore-wait",
    SemaphorePost "semaphore-post",
    SemaphoreRead "semaphore-read",
    BarrierArrive "barrier-arrive",
    BarrierLeave "barrier-leave",
    OnceClaim "once-claim",
    OnceFinish "once-finish",
    OnceWait "once-wait",
    Atomic "atomic",
    Fence "fence",
}
