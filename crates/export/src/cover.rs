//! Set cover: a greedy answer, and then a search of bounded length for a smaller one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::Minimum;

/// In visits to one element of one set. Counting work, and not time, makes the answer repeat.
const MOST_WORK: usize = 200_000_000;
/// The search recurses once for each set that it chooses.
const DEEPEST_SEARCH: usize = 1000;

/// The sorted positions of sets that have every element below `elements`. Each set is sorted.
pub fn smallest_cover(sets: &[Vec<usize>], elements: usize) -> (Vec<usize>, Minimum) {
    cover_within(sets, elements, MOST_WORK)
}

fn cover_within(sets: &[Vec<usize>], elements: usize, work: usize) -> (Vec<usize>, Minimum) {
    let (mut holders, mut seen) = (vec![Vec::new(); elements], FxHashSet::default());
    for (position, set) in sets.iter().enumerate().filter(|(_, set)| seen.insert(*set)) {
        set.iter().for_each(|&element| holders[element].push(position));
    }
    let mut choice = Choice { sets, chosen: Vec::new(), counts: vec![0; elements] };
    for (element, holders) in holders.iter().enumerate() {
        if let (&[only], 0) = (&holders[..], choice.counts[element]) {
            choice.add(only);
        }
    }
    let mut open: Vec<_> = (0..elements).filter(|&element| choice.counts[element] == 0).collect();
    open.sort_by_key(|&element| holders[element].len());
    let (best, forced) = (choice.clone().finish_greedily(), choice.chosen.len());
    let mut search = Search { choice, holders, open, is_barred: vec![false; sets.len()], best, work };
    let is_exact = search.best.len() - forced <= DEEPEST_SEARCH && search.improve().is_some();
    search.best.sort_unstable();
    (search.best, if is_exact { Minimum::Exact } else { Minimum::Greedy })
}

#[derive(Clone)]
struct Choice<'a> {
    sets: &'a [Vec<usize>],
    chosen: Vec<usize>,
    /// How many of the chosen sets have each element.
    counts: Vec<u32>,
}

impl Choice<'_> {
    fn add(&mut self, set: usize) {
        self.chosen.push(set);
        self.sets[set].iter().for_each(|&element| self.counts[element] += 1);
    }

    fn remove(&mut self, position: usize) {
        let set = self.chosen.remove(position);
        self.sets[set].iter().for_each(|&element| self.counts[element] -= 1);
    }

    fn gain(&self, set: usize) -> usize {
        self.sets[set].iter().filter(|&&element| self.counts[element] == 0).count()
    }

    fn finish_greedily(mut self) -> Vec<usize> {
        // Gains only fall, so one that is still true is the largest.
        let mut gains: BinaryHeap<_> =
            (0..self.sets.len()).map(|set| (self.gain(set), Reverse(set))).collect();
        while let Some((gain @ 1.., Reverse(set))) = gains.pop() {
            match self.gain(set) {
                now if now == gain => self.add(set),
                now => gains.push((now, Reverse(set))),
            }
        }
        for position in (0..self.chosen.len()).rev() {
            if self.sets[self.chosen[position]].iter().all(|&element| self.counts[element] > 1) {
                self.remove(position);
            }
        }
        self.chosen
    }
}

struct Search<'a> {
    choice: Choice<'a>,
    holders: Vec<Vec<usize>>,
    /// The elements that the forced sets lack, the rarest first.
    open: Vec<usize>,
    /// Every cover with one of these has been tried.
    is_barred: Vec<bool>,
    best: Vec<usize>,
    work: usize,
}

impl Search<'_> {
    /// Tries all ways to finish the choice. `None` means that the work ran out.
    fn improve(&mut self) -> Option<()> {
        let Some(&rarest) = self.open.iter().find(|&&element| self.choice.counts[element] == 0) else {
            if self.choice.chosen.len() < self.best.len() {
                self.best = self.choice.clone().finish_greedily();
            }
            return Some(());
        };
        let fewest = self.choice.chosen.len() + self.fewest_more()?;
        if fewest >= self.best.len() {
            return Some(());
        }
        let mut candidates = self.holders[rarest].clone();
        candidates.retain(|&set| !self.is_barred[set]);
        self.spend(candidates.iter().map(|&set| self.choice.sets[set].len()).sum())?;
        candidates.sort_by_cached_key(|&set| Reverse(self.choice.gain(set)));
        for &set in &candidates {
            if fewest >= self.best.len() {
                break;
            }
            self.choice.add(set);
            self.improve()?;
            self.choice.remove(self.choice.chosen.len() - 1);
            self.is_barred[set] = true;
        }
        candidates.iter().for_each(|&set| self.is_barred[set] = false);
        Some(())
    }

    /// Elements that share no set need a set each.
    fn fewest_more(&mut self) -> Option<usize> {
        let (mut is_used, mut count) = (vec![false; self.is_barred.len()], 0);
        let mut work = self.open.len() + is_used.len() / 8;
        for &element in self.open.iter().filter(|&&element| self.choice.counts[element] == 0) {
            let holders = self.holders[element].iter().filter(|&&set| !self.is_barred[set]);
            work += self.holders[element].len();
            if holders.clone().all(|&set| !is_used[set]) {
                holders.for_each(|&set| is_used[set] = true);
                count += 1;
            }
        }
        self.spend(work).map(|()| count)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work.checked_sub(work).map(|left| self.work = left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ELEMENTS: usize = 14;

    fn covers(sets: &[Vec<usize>], chosen: impl Iterator<Item = usize>) -> bool {
        chosen.flat_map(|set| &sets[set]).collect::<FxHashSet<_>>().len() == ELEMENTS
    }

    #[test]
    fn the_search_agrees_with_trying_every_choice_and_greed_keeps_nothing_spare() {
        let (mut random, mut improved) = (fastrand::Rng::with_seed(8), 0);
        for _ in 0..300 {
            let sets: Vec<Vec<_>> =
                (0..10).map(|_| (0..ELEMENTS).filter(|_| random.u8(..3) == 0).collect()).collect();
            let choices =
                (0..1u32 << 10).filter(|bits| covers(&sets, (0..10).filter(|set| bits >> set & 1 == 1)));
            let Some(fewest) = choices.map(u32::count_ones).min() else { continue };
            let (exact, minimum) = smallest_cover(&sets, ELEMENTS);
            assert!(covers(&sets, exact.iter().copied()));
            assert_eq!((exact.len(), minimum), (fewest as usize, Minimum::Exact));

            let (greedy, minimum) = cover_within(&sets, ELEMENTS, 0);
            assert!(covers(&sets, greedy.iter().copied()));
            assert!(
                greedy.iter().all(|spare| !covers(&sets, greedy.iter().copied().filter(|set| set != spare)))
            );
            assert!(minimum == Minimum::Greedy || greedy.len() == exact.len());
            improved += usize::from(exact.len() < greedy.len());
        }
        assert!(improved > 0);
    }
}
