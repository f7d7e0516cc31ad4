//! How hard to try on one query.

use std::time::Duration;

/// Each level costs at most about ten times the one before. All but the child solver's share is counted in steps,
/// so the same query always gets the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Patience {
    Brief,
    Short,
    Long,
    /// Until the query's time is up.
    Full,
}

/// Where a SAT search stops undecided.
#[derive(Clone, Copy)]
pub(crate) struct SatLimit {
    pub conflicts: Option<u32>,
    pub new_gates: usize,
}

impl Patience {
    pub fn next(self) -> Self {
        match self {
            Self::Brief => Self::Short,
            Self::Short => Self::Long,
            Self::Long | Self::Full => Self::Full,
        }
    }

    /// Roughly what a try that fails adds to `Solver::work`.
    pub fn work(self) -> u64 {
        match self {
            Self::Brief => 500_000,
            Self::Short => 10_000_000,
            Self::Long => 100_000_000,
            Self::Full => 2_000_000_000,
        }
    }

    pub(crate) fn sat_limit(self) -> SatLimit {
        let (conflicts, new_gates) = match self {
            Self::Brief => (60, 10_000),
            Self::Short => (2_000, 100_000),
            Self::Long => (15_000, usize::MAX),
            Self::Full => (100_000, usize::MAX),
        };
        SatLimit { conflicts: Some(conflicts), new_gates }
    }

    /// For a query that cannot be bit-blasted.
    pub(crate) fn child_time(self) -> Duration {
        match self {
            Self::Brief => Duration::ZERO,
            Self::Short => Duration::from_millis(200),
            Self::Long => Duration::from_secs(1),
            Self::Full => Duration::MAX,
        }
    }
}

impl SatLimit {
    pub const NONE: Self = Self { conflicts: None, new_gates: usize::MAX };
}
