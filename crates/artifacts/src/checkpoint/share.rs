//! Which parts of a split run a folder holds.
//!
//! A split divides whatever its folder held, which may be several parts of earlier splits. A part stands for a
//! fixed set of paths, ended or not, so any copy of it serves however far that has run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Of one split, and also the most splits within each other.
pub const MOST_PARTS: u32 = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    /// The digest of the checkpoint at which the run was first split.
    pub origin: String,
    /// Each comes after those whose parts it divides.
    pub splits: Vec<Split>,
    pub held: BTreeSet<Part>,
    /// Whether `split` made the folder, and not `merge`.
    pub is_part: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Split {
    pub id: String,
    /// The digest of the checkpoint that was split.
    pub source: String,
    /// The name of the folder that was split.
    pub folder: String,
    pub parts: u32,
    pub of: BTreeSet<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    split: String,
    /// From 1.
    number: u32,
}

impl Part {
    const WHOLE: Self = Self { split: String::new(), number: 1 };
}

impl Split {
    pub fn folder_of_part(folder: &str, number: u32) -> String {
        format!("{folder}-part-{number}")
    }

    fn all_parts(&self) -> impl Iterator<Item = Part> {
        (1..=self.parts).map(|number| Part { split: self.id.clone(), number })
    }

    /// Removes its parts from the set, and returns their numbers.
    fn take_from(&self, parts: &mut BTreeSet<Part>) -> BTreeSet<u32> {
        let numbers = parts.iter().filter(|part| part.split == self.id).map(|part| part.number).collect();
        parts.retain(|part| part.split != self.id);
        numbers
    }
}

impl Share {
    pub fn whole(origin: String) -> Self {
        Self { origin, splits: Vec::new(), held: [Part::WHOLE].into(), is_part: false }
    }

    /// `None` if the splits would lie too deep.
    pub fn divide(&self, id: &str, source: &str, folder: &str, parts: u32) -> Option<Vec<Self>> {
        let split = Split {
            id: id.into(),
            source: source.into(),
            folder: folder.into(),
            parts,
            of: self.held.clone(),
        };
        let splits = [&self.splits[..], std::slice::from_ref(&split)].concat();
        let share = |part| Self {
            origin: self.origin.clone(),
            splits: splits.clone(),
            held: [part].into(),
            is_part: true,
        };
        (splits.len() <= MOST_PARTS as usize).then(|| split.all_parts().map(share).collect())
    }

    /// The shares must be of one run, and must not overlap.
    pub fn join(shares: &[&Self]) -> Option<Self> {
        let joined = Self {
            origin: shares.first()?.origin.clone(),
            splits: splits_of(shares).into_iter().cloned().collect(),
            held: shares.iter().flat_map(|share| &share.held).cloned().collect(),
            is_part: false,
        };
        Some(if joined.is_whole() { Self::whole(joined.origin) } else { joined })
    }

    pub fn is_whole(&self) -> bool {
        covered(&self.held, &splits_of(&[self])).contains(&Part::WHOLE)
    }

    pub fn contains(&self, other: &Self) -> bool {
        // Without this, the parts of one split would take cubic time.
        self.overlaps(other) && other.held.is_subset(&covered(&self.held, &splits_of(&[self, other])))
    }

    /// Whether some path may belong to both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (mut own, mut others) = (self.held.clone(), other.held.clone());
        for split in splits_of(&[self, other]).into_iter().rev() {
            let (own_numbers, other_numbers) = (split.take_from(&mut own), split.take_from(&mut others));
            match (own_numbers.is_empty(), other_numbers.is_empty()) {
                (false, true) => own.extend(split.of.iter().cloned()),
                (true, false) => others.extend(split.of.iter().cloned()),
                // No share overlaps itself, so all else that the two hold lies outside this split.
                _ if own_numbers.is_disjoint(&other_numbers) => {}
                _ => return true,
            }
        }
        !own.is_disjoint(&others)
    }

    /// The folders that `split` made for the parts which are not held.
    pub fn missing(&self) -> Vec<String> {
        let covered = covered(&self.held, &splits_of(&[self]));
        let divided: BTreeSet<_> = self.splits.iter().flat_map(|split| &split.of).collect();
        let parts = self.splits.iter().flat_map(|split| split.all_parts().map(move |part| (split, part)));
        let missing = parts.filter(|(_, part)| !covered.contains(part) && !divided.contains(part));
        missing.map(|(split, part)| Split::folder_of_part(&split.folder, part.number)).collect()
    }

    /// Those of its first part, from the outermost split inwards.
    pub fn numbers(&self) -> Vec<u32> {
        let (mut numbers, mut part) = (Vec::new(), self.held.first());
        for split in self.splits.iter().rev() {
            if let Some(own) = part.filter(|part| part.split == split.id) {
                numbers.insert(0, own.number);
                part = split.of.first();
            }
        }
        numbers
    }

    /// What `split` called the folder, if it made it.
    pub fn name(&self) -> Option<String> {
        let (split, part) = (self.splits.last().filter(|_| self.is_part)?, self.held.first()?);
        Some(Split::folder_of_part(&split.folder, part.number))
    }

    pub(super) fn is_well_formed(&self) -> bool {
        let are_known = |parts: &BTreeSet<Part>, splits: &[Split]| {
            let is_of = |part: &Part, split: &Split| {
                split.id == part.split && (1..=split.parts).contains(&part.number)
            };
            !parts.is_empty()
                && parts
                    .iter()
                    .all(|part| *part == Part::WHOLE || splits.iter().any(|split| is_of(part, split)))
        };
        let is_sound = |(place, split): (usize, &Split)| {
            (1..=MOST_PARTS).contains(&split.parts)
                && (1..=64).contains(&split.id.len())
                && split.folder.len() <= 1024
                && are_known(&split.of, &self.splits[..place])
        };
        self.splits.iter().map(|split| u64::from(split.parts)).sum::<u64>()
            <= u64::from(MOST_PARTS * MOST_PARTS)
            && self.splits.iter().enumerate().all(is_sound)
            && are_known(&self.held, &self.splits)
    }
}

/// Each once, and still after those whose parts it divides.
fn splits_of<'a>(shares: &[&'a Share]) -> Vec<&'a Split> {
    let mut seen = BTreeSet::new();
    shares.iter().flat_map(|share| &share.splits).filter(|split| seen.insert(&split.id)).collect()
}

/// The parts all of whose paths belong to the held ones.
fn covered(held: &BTreeSet<Part>, splits: &[&Split]) -> BTreeSet<Part> {
    let mut covered = held.clone();
    for split in splits.iter().rev() {
        if split.all_parts().all(|part| covered.contains(&part)) {
            covered.extend(split.of.iter().cloned());
        }
    }
    for split in splits {
        if covered.contains(&Part::WHOLE) || split.of.is_subset(&covered) {
            covered.extend(split.all_parts());
        }
    }
    covered
}
