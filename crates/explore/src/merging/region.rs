//! The waiting paths of a region, by how far they have come.

use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};

use everypath_machine::{Image, Machine, State};

use super::rounds::Rounds;

pub struct Region<'a> {
    image: &'a Image<'a>,
    /// By the function and the rank of each call in progress, outermost first.
    places: BTreeMap<Vec<(u32, u32)>, Place>,
    count: usize,
}

#[derive(Default)]
struct Place {
    states: VecDeque<State>,
    rounds: Rounds,
    /// Whether these have been found not to merge.
    are_apart: bool,
}

impl<'a> Region<'a> {
    pub fn new(image: &'a Image<'a>) -> Self {
        Self { image, places: BTreeMap::new(), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn add(&mut self, state: State, rounds: &Rounds) {
        let place = self.places.entry(progress(self.image, &state).collect()).or_default();
        place.states.push_back(state);
        place.rounds.include(rounds);
        (place.are_apart, self.count) = (false, self.count + 1);
    }

    pub fn has_one_as_early_as(&self, state: &State) -> bool {
        let earliest = self.places.keys().next();
        earliest.is_some_and(|earliest| {
            earliest.iter().copied().cmp(progress(self.image, state)) != Ordering::Greater
        })
    }

    /// Paths merge only now, when all that can come to their place are there.
    pub fn take_earliest(&mut self, machine: &mut Machine) -> Option<(State, Rounds)> {
        let mut entry = self.places.first_entry()?;
        let place = entry.get_mut();
        self.count -= place.states.len();
        if !std::mem::replace(&mut place.are_apart, true) {
            place.states.iter_mut().for_each(|state| state.leave_loops(self.image));
            // Within a block they may be there to decide one instruction in different ways.
            if place.states.len() > 1 && place.states[0].is_before_a_block(self.image.program()) {
                place.states = machine.merge(place.states.drain(..).collect()).into();
            }
        }
        let state = place.states.pop_front()?;
        self.count += place.states.len();
        Some((state, if place.states.is_empty() { entry.remove().rounds } else { place.rounds.clone() }))
    }

    pub fn merge_all(self, machine: &mut Machine) -> Vec<State> {
        self.places.into_values().flat_map(|place| machine.merge(place.states.into())).collect()
    }

    /// Freeing many paths could take longer than a time limit may be overrun.
    pub fn abandon(self) {
        let places = self.places;
        std::thread::spawn(move || drop(places));
    }

    pub fn discard(&mut self, is_void: impl Fn(&State) -> bool) {
        self.places.retain(|_, place| {
            place.states.retain(|state| !is_void(state));
            !place.states.is_empty()
        });
        self.count = self.places.values().map(|place| place.states.len()).sum();
    }
}

fn progress(image: &Image, state: &State) -> impl Iterator<Item = (u32, u32)> {
    state.calls().rev().map(|(function, next)| (function.0, image.order(function).rank(next)))
}
