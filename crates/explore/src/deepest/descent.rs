//! Always goes on with the path whose bound is highest, and skips those whose bound is too low.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use everypath_machine::{End, Image, Machine, State};
use everypath_outcome::{BugKind, Checks, Ending, Setup};
use everypath_solver::Solver;

use super::bound::Bounder;
use super::leaders::Leaders;
use crate::path::SLICE;
use crate::{Observer, Settings};

const TICK: Duration = Duration::from_millis(10);
const MOST_WAITING: usize = 1 << 16;

struct Candidate {
    state: State,
    /// Otherwise its bound is that of the path it forked from.
    has_own_bound: bool,
}

/// Gives a bound on the paths that it has not offered to `leaders`, if there is one.
pub fn descend(image: &Image, setup: &Setup, settings: &Settings, leaders: &Leaders) -> Option<u32> {
    let own = settings.own_copy();
    let (alive, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let own = &own;
        scope.spawn(move || {
            while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                let is_late = own.deadline.is_some_and(|deadline| Instant::now() >= deadline);
                own.solver.interrupt.fetch_or(is_late || own.is_cancelled(), Relaxed);
            }
        });
        let _alive = alive;
        let survivable = BugKind::ALL.into_iter().filter(|kind| kind.is_survivable());
        let lenient = Setup { checks: survivable.fold(setup.checks, Checks::without), ..setup.clone() };
        let (lenient, first) = (Image::new(image.program(), &lenient), image.start_from(&[]));
        let (bounder, bound) = Bounder::new(&lenient, own, &first)?;
        Some(search(
            Machine::exploring(image, Solver::new(own.solver.clone())),
            first,
            bound,
            &bounder,
            leaders,
        ))
    })
}

fn search(mut machine: Machine, first: State, bound: u32, bounder: &Bounder, leaders: &Leaders) -> u32 {
    machine.opens_regions = false;
    // Of equal bounds the newest goes first, so that a path gets to its end.
    let mut waiting = BTreeMap::from([((bound, 0u64), Candidate { state: first, has_own_bound: true })]);
    let (mut tickets, mut given_up) = (1.., 0);
    while let Some(((bound, _), Candidate { mut state, has_own_bound })) = waiting.pop_last() {
        if !leaders.would_take(bound)
            || waiting.len() > MOST_WAITING
            || machine.solver().is_some_and(Solver::is_interrupted)
        {
            return given_up.max(bound);
        }
        let mut add = |state, bound, has_own_bound| {
            waiting.insert((bound, tickets.next().unwrap_or(0)), Candidate { state, has_own_bound });
        };
        if !has_own_bound {
            let own = bounder.bound(&state).map_or(bound, |own| own.min(bound));
            add(state, own, true);
            continue;
        }
        let until = state.instructions() + SLICE;
        let end = machine.run(&mut state, until);
        let events = std::mem::take(&mut machine.events);
        leaders.paths_ended(&events.failed);
        if !events.cuts.is_empty() || matches!(end, Some(End::Cut(_))) {
            given_up = given_up.max(bound);
        }
        let has_forked = !events.siblings.is_empty();
        events.siblings.into_iter().for_each(|sibling| add(sibling, bound, false));
        match end {
            None => add(state, bound, !has_forked),
            Some(End::Exited(status)) => leaders.paths_ended(&[state.result(Ending::Exited(status), None)]),
            Some(End::Cut(cut)) => leaders.paths_ended(&[state.result(Ending::Cut, Some(cut))]),
            Some(_) if state.has_bugs() => leaders.paths_ended(&[state.result(Ending::Stopped, None)]),
            Some(_) => {}
        }
    }
    given_up
}
