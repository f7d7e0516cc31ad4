//! Runs one input of a merged path through the real code. What that does is the result, whatever the merged path said.

use std::time::Duration;

use everypath_machine::{End, Machine};
use everypath_outcome::{Cut, CutReason, Ending, Gap, PathResult};

use crate::path::SLICE;
use crate::shared::Shared;

/// Real code can run far longer than the spec or the invariant that stood for it.
const EXTRA_INSTRUCTIONS: u64 = 20_000_000;
/// How long it may go on once the run is stopping.
const OVERTIME: Duration = Duration::from_millis(400);

/// Gives a cut in place of a bug that the real code does not have.
pub fn retrace(shared: &Shared, merged: PathResult) -> Result<PathResult, Cut> {
    let claimed = merged.bugs.last();
    let stops_at = claimed.filter(|_| merged.record.ending == Ending::Stopped);
    let mut machine = Machine::retracing(shared.image, stops_at);
    let mut state = shared.image.start(merged.record.model.clone());
    let is_cut = merged.record.ending == Ending::Cut;
    let limit = merged.record.instructions + if is_cut { 0 } else { EXTRA_INSTRUCTIONS };
    let end = loop {
        let until = limit.min(state.instructions() + SLICE);
        if let Some(end) = machine.run(&mut state, until) {
            break Some(end);
        }
        let is_late = shared.is_stopping() && shared.stop_reason().1.elapsed() > OVERTIME;
        if is_late || state.instructions() >= limit && state.is_before_a_block(shared.program) {
            break None;
        }
    };
    let real = match end {
        _ if is_cut && !state.has_bugs() => state.result(Ending::Cut, merged.cut.clone()),
        Some(End::Exited(status)) => state.result(Ending::Exited(status), None),
        Some(End::Cut(cut)) => state.result(Ending::Cut, Some(cut)),
        Some(_) if state.has_bugs() => state.result(Ending::Stopped, None),
        _ => {
            let reason =
                CutReason::Unproved(Gap::Unconfirmed, "a merged path's input does not run to its end".into());
            let cut = merged.cut.clone().unwrap_or(Cut { reason, position: state.position(shared.program) });
            state.result(Ending::Cut, Some(cut))
        }
    };
    match claimed {
        Some(bug) if real.bugs.is_empty() => {
            let sentence = format!(
                "`{}` may be possible here ({}), but the real code does not fail on the input found",
                bug.kind.name(),
                bug.message
            );
            Err(Cut { reason: CutReason::Unproved(Gap::Unconfirmed, sentence), position: bug.position })
        }
        _ => Ok(PathResult {
            cut: real.cut.or(merged.cut),
            constraints: merged.constraints,
            new_blocks: merged.new_blocks,
            new_sides: merged.new_sides,
            ..real
        }),
    }
}
