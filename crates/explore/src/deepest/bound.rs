//! The most constraints that any path from some state can have.
//!
//! All of those paths are run as one, merged. Each symbolic branch counts unless a side is known to be impossible, and
//! a merge keeps the higher count.

use std::sync::Arc;
use std::time::{Duration, Instant};

use everypath_machine::{Image, LAYOUT_ASSUMPTION, Proving, State};

use super::leaders::Leaders;
use crate::{Merging, Settings, explore_from};

const MOST_TIME: Duration = Duration::from_secs(3);
/// With no solver to end them, loops of a symbolic count go on until this is spent.
const MOST_BLIND_INSTRUCTIONS: u64 = 1_000_000;

pub struct Bounder<'a> {
    /// The bugs that a path can survive must be unchecked in it.
    image: &'a Image<'a>,
    settings: &'a Settings,
    asks_about_paths: bool,
}

impl<'a> Bounder<'a> {
    /// Chooses the cheapest way that gives a bound for the first path, and gives that too.
    pub fn new(image: &'a Image<'a>, settings: &'a Settings, first: &State) -> Option<(Self, u32)> {
        let ways = [false, true].map(|asks_about_paths| Self { image, settings, asks_about_paths });
        ways.into_iter().find_map(|bounder| bounder.bound(first).map(|bound| (bounder, bound)))
    }

    pub fn bound(&self, state: &State) -> Option<u32> {
        let mut state = state.clone();
        state.merge_from_here();
        state.trust_checks();
        let settings = Settings {
            jobs: 1,
            merging: Merging::Everywhere,
            proving: Some(Arc::new(Proving {
                asks_about_paths: self.asks_about_paths,
                ..Proving::default()
            })),
            deadline: Some(self.settings.deadline.into_iter().fold(Instant::now() + MOST_TIME, Instant::min)),
            max_instructions: (!self.asks_about_paths).then_some(MOST_BLIND_INSTRUCTIONS),
            max_depth: None,
            max_paths: None,
            ..self.settings.own_copy()
        };
        let totals = explore_from(self.image, state, &settings, &Leaders::new(1));
        // The library picks its algorithm by what is symbolic, so it might branch less on merged values.
        // Merging also moves heap blocks.
        let is_faithful = !totals.has_told_symbolic && !totals.assumptions.contains(LAYOUT_ASSUMPTION);
        (totals.cuts.is_empty() && is_faithful).then_some(totals.most_constraints)
    }
}
