//! A path's turns in words, without those that tell a reader nothing.

use everypath_artifacts::wording::{grouped, printable};
use everypath_ir::{Origin, Position, Program};
use everypath_outcome::{Action, Bug, BugKind, Ending, PathResult, StackFrame, Turn};
use everypath_report::Emphasis;
use rustc_hash::FxHashMap;

pub struct Moment {
    pub thread: u8,
    /// Printable.
    pub text: String,
    pub position: Position,
    pub emphasis: Emphasis,
}

/// The path must be a rebuilt one.
pub fn moments(program: &Program, path: &PathResult) -> Vec<Moment> {
    let bug =
        path.bugs.last().filter(|bug| path.record.ending == Ending::Stopped && bug.kind != BugKind::Leak);
    let failure = bug.filter(|bug| bug.kind != BugKind::Deadlock);
    let (mut moments, mut queues, mut left) = (Vec::new(), FxHashMap::default(), path.turns.len());
    for stretch in path.turns.chunk_by(|a, b| a.thread == b.thread) {
        let before = moments.len();
        for turn in stretch {
            left -= 1;
            // A wake-up has no subject, since the memory may be gone by then.
            if turn.action == Action::Wait {
                queues.insert(turn.thread, turn.subject.as_deref());
            }
            let queue = queues.get(&turn.thread).copied().flatten();
            let (text, emphasis) = operation(turn, queue);
            let moment = Moment { thread: turn.thread, text, position: turn.position, emphasis };
            match failure.filter(|_| left == 0 || turn.racing_access.is_some()) {
                Some(bug) => moments.push(failing(program, bug, turn, moment)),
                None if turn.action != Action::Run => moments.push(moment),
                None if moments.len() == before && std::ptr::eq(turn, &stretch[stretch.len() - 1]) => {
                    moments.push(moment);
                }
                None => {}
            }
        }
    }
    if let Some(bug) = bug.filter(|bug| bug.kind == BugKind::Deadlock && !moments.is_empty()) {
        moments.extend(waits(program, bug));
    }
    moments
}

/// Such as "thread 0 → 1 → 2", with at most about this many switches.
pub fn switches(turns: &[Turn], most: usize) -> Option<String> {
    let mut threads: Vec<_> = turns.iter().map(|turn| turn.thread.to_string()).collect();
    threads.dedup();
    let count = threads.len().checked_sub(1)?;
    if count <= most {
        return Some(format!("thread {}", threads.join(" → ")));
    }
    threads.splice(most / 2..threads.len() - most / 2, ["...".into()]);
    Some(format!("thread {} ({} switches)", threads.join(" → "), grouped(count as u64)))
}

/// Each stretch of one thread with its number of operations, such as "0×2 → 1×5". Two schedules of the same switches
/// differ in these.
pub fn stretches(turns: &[Turn]) -> Option<String> {
    let stretch = |turns: &[Turn]| {
        let operations = turns.iter().filter(|turn| turn.action != Action::Run).count();
        let ends_early = turns.iter().any(|turn| turn.action == Action::Run && turn.succeeds);
        format!("{}×{operations}{}", turns[0].thread, if ends_early { "*" } else { "" })
    };
    let stretches: Vec<_> = turns.chunk_by(|a, b| a.thread == b.thread).map(stretch).collect();
    (!stretches.is_empty()).then(|| stretches.join(" → "))
}

/// Keeps the start, more of the end, and whatever fails. Each moment comes with the number left out before it.
pub fn shortened(moments: Vec<Moment>, most: usize) -> Vec<(usize, Moment)> {
    let middle = most / 4..most / 4 + moments.len().saturating_sub(most);
    let (mut kept, mut left_out) = (Vec::new(), 0);
    for (index, moment) in moments.into_iter().enumerate() {
        if middle.contains(&index) && moment.emphasis != Emphasis::Failing {
            left_out += 1;
        } else {
            kept.push((std::mem::take(&mut left_out), moment));
        }
    }
    kept
}

fn operation(turn: &Turn, queue: Option<&str>) -> (String, Emphasis) {
    let subject = match turn.action {
        Action::Run | Action::End | Action::Exit | Action::Fence => None,
        Action::WakeUp => queue,
        _ => turn.subject.as_deref(),
    };
    let name = match turn.action {
        Action::Atomic if turn.succeeds => "atomic write",
        Action::Atomic => "atomic read",
        action => action.name(),
    };
    let miss = match turn.action {
        _ if turn.succeeds => None,
        Action::Lock | Action::ReadLock | Action::SemaphoreWait => Some("fails"),
        Action::WakeUp => Some("spurious or timed out"),
        Action::Wait => Some("its value has changed"),
        Action::Signal => Some("wakes no thread"),
        Action::OnceClaim => Some("already claimed"),
        _ => None,
    };
    let text = subject.map_or(name.into(), |subject| format!("{name} {}", printable(subject)));
    match miss {
        Some(miss) => (format!("{text} ({miss})"), Emphasis::Missed),
        None => (text, Emphasis::Plain),
    }
}

fn failing(program: &Program, bug: &Bug, turn: &Turn, moment: Moment) -> Moment {
    let stack = bug.threads.iter().find(|(thread, _)| *thread == turn.thread);
    let position = stack.map_or(bug.position, |(_, stack)| user_position(program, stack));
    let text = match (turn.action, turn.racing_access) {
        (Action::Run, Some(access)) => format!("{}: {access}", bug.kind.name()),
        (Action::Run, None) => bug.kind.name().into(),
        _ => format!("{}: {}", bug.kind.name(), moment.text),
    };
    Moment { text, position, emphasis: Emphasis::Failing, ..moment }
}

/// The message of a deadlock has a sentence for each waiting thread.
fn waits(program: &Program, bug: &Bug) -> Vec<Moment> {
    let sentences = format!("; {}", bug.message);
    let wait = |(thread, stack): &(u8, Vec<StackFrame>)| {
        let own = sentences.split("; thread ").find_map(|rest| rest.strip_prefix(&format!("{thread} ")));
        Moment {
            thread: *thread,
            text: format!("deadlock: {}", printable(own.unwrap_or("waits"))),
            position: user_position(program, stack),
            emphasis: Emphasis::Failing,
        }
    };
    bug.threads.iter().map(wait).collect()
}

fn user_position(program: &Program, stack: &[StackFrame]) -> Position {
    let own = stack.iter().find(|frame| program.function(frame.function).origin == Origin::User);
    own.map(|frame| frame.position).unwrap_or_default()
}
