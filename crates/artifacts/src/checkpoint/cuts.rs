//! The reason for a cut, by the name that `summary.json` gives it.

use everypath_outcome::{BugKind, CutReason, Gap};
use serde::{Deserialize, Serialize};

use crate::wording::cut_name;

const GAPS: [Gap; 7] = [
    Gap::OpenLoop,
    Gap::Unwound,
    Gap::Invariant,
    Gap::Precondition,
    Gap::StandIn,
    Gap::Unconfirmed,
    Gap::Vacuous,
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredReason {
    name: String,
    /// Such as the name of the unknown function.
    detail: String,
}

impl StoredReason {
    pub fn of(reason: &CutReason) -> Self {
        let detail = match reason {
            CutReason::SolverFailed(text)
            | CutReason::Unsupported(text)
            | CutReason::UnknownFunction(text)
            | CutReason::UnknownVariable(text)
            | CutReason::FixedValue(text)
            | CutReason::Unproved(_, text) => text,
            CutReason::UncheckedBug(kind) => kind.name(),
            CutReason::TimeLimit
            | CutReason::MemoryLimit
            | CutReason::DepthLimit
            | CutReason::PathLimit
            | CutReason::PreemptionLimit
            | CutReason::InstructionLimit
            | CutReason::Interrupted
            | CutReason::NothingNew
            | CutReason::NotDeeper
            | CutReason::SolverTimeout => "",
        };
        Self { name: cut_name(reason).into(), detail: detail.into() }
    }

    /// A checkpoint that was parsed has only reasons that are known.
    pub fn to_reason(&self) -> Option<CutReason> {
        let plain = [
            CutReason::TimeLimit,
            CutReason::MemoryLimit,
            CutReason::DepthLimit,
            CutReason::PathLimit,
            CutReason::PreemptionLimit,
            CutReason::InstructionLimit,
            CutReason::Interrupted,
            CutReason::NothingNew,
            CutReason::NotDeeper,
            CutReason::SolverTimeout,
        ];
        let with_text = [
            CutReason::SolverFailed,
            CutReason::Unsupported,
            CutReason::UnknownFunction,
            CutReason::UnknownVariable,
            CutReason::FixedValue,
        ];
        (plain.into_iter())
            .chain(with_text.map(|reason| reason(self.detail.clone())))
            .chain(BugKind::from_name(&self.detail).map(CutReason::UncheckedBug))
            .chain(GAPS.map(|gap| CutReason::Unproved(gap, self.detail.clone())))
            .find(|reason| cut_name(reason) == self.name)
    }
}
