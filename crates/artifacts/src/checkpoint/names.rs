//! Names for the parts of a program that do not depend on how it was lowered.

use std::collections::BTreeMap;
use std::hash::Hash;

use everypath_ir::{BlockId, Body, CodeIndex, FileId, FunctionId, Op, Origin, Position, Program};
use everypath_outcome::{Cut, Side};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{StoredCut, StoredReason};
use crate::wording::file_name;

pub struct Names<'a> {
    program: &'a Program,
    files: FxHashMap<(&'a str, &'a str), FileId>,
    pub blocks: Ordinals<'a, BlockId>,
    pub sides: Ordinals<'a, Side>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    directory: String,
    file: String,
    line: u32,
    column: u32,
}

/// A count for some of the blocks of a function, or for some of the sides of its branches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionCounts {
    function: String,
    /// How many of the user's functions before it have the same name.
    namesakes: u32,
    /// How many blocks or sides it has.
    of: usize,
    /// By their ordinals in the order of the code.
    counts: Vec<(usize, u64)>,
}

/// Numbers the blocks or the sides of each of the user's functions.
pub struct Ordinals<'a, T> {
    functions: BTreeMap<FunctionName<'a>, Vec<T>>,
    places: FxHashMap<T, (FunctionName<'a>, usize)>,
}

type FunctionName<'a> = (&'a str, u32);

impl<'a> Names<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut blocks = vec![Vec::new(); program.functions.len()];
        (0..)
            .zip(&program.blocks)
            .for_each(|(id, block)| blocks[block.function.0 as usize].push(BlockId(id)));
        let (mut all_blocks, mut all_sides) = (BTreeMap::new(), BTreeMap::new());
        let mut namesakes = FxHashMap::default();
        for ((id, function), mut blocks) in (0..).zip(&program.functions).zip(blocks) {
            let Some(body) = function.body.as_ref().filter(|_| function.origin == Origin::User) else {
                continue;
            };
            let name = function.name.as_str();
            let name = (name, *namesakes.entry(name).and_modify(|count| *count += 1).or_insert(0));
            blocks.sort_by_key(|block| program.blocks[block.0 as usize].start);
            all_blocks.insert(name, blocks);
            all_sides.insert(name, sides_of(FunctionId(id), body));
        }
        let ids = (0..program.files.len() as u32).map(FileId);
        Self {
            program,
            files: ids.map(|file| (directory_and_name(program, file), file)).collect(),
            blocks: Ordinals::new(all_blocks),
            sides: Ordinals::new(all_sides),
        }
    }

    /// Gives the program those of the places' files that it lacks, so that what lies in them keeps its name.
    pub fn add_files<'p>(program: &mut Program, places: impl Iterator<Item = &'p Place>) {
        program.directories.resize(program.files.len(), String::new());
        let mut known: FxHashSet<_> =
            program.directories.iter().cloned().zip(program.files.iter().cloned()).collect();
        for place in places.filter(|place| known.insert((place.directory.clone(), place.file.clone()))) {
            program.directories.push(place.directory.clone());
            program.files.push(place.file.clone());
        }
    }

    pub fn place(&self, position: Position) -> Place {
        let (directory, file) = directory_and_name(self.program, position.file);
        Place { directory: directory.into(), file: file.into(), line: position.line, column: position.column }
    }

    pub fn position(&self, place: &Place) -> Position {
        let file = self.files.get(&(place.directory.as_str(), place.file.as_str()));
        Position { file: file.copied().unwrap_or(FileId(u32::MAX)), line: place.line, column: place.column }
    }

    pub fn stored_cut(&self, cut: &Cut) -> StoredCut {
        StoredCut { reason: StoredReason::of(&cut.reason), place: self.place(cut.position) }
    }

    pub fn cut(&self, stored: &StoredCut) -> Option<Cut> {
        Some(Cut { reason: stored.reason.to_reason()?, position: self.position(&stored.place) })
    }
}

fn directory_and_name(program: &Program, file: FileId) -> (&str, &str) {
    let directory = program.directories.get(file.0 as usize).map_or("", String::as_str);
    (directory, file_name(program, Position { file, ..Position::default() }))
}

fn sides_of(function: FunctionId, body: &Body) -> Vec<Side> {
    let targets = |op: &Op| -> Vec<CodeIndex> {
        match *op {
            Op::Branch { then, otherwise, .. } | Op::BranchIf { then, otherwise, .. } => {
                vec![then, otherwise]
            }
            Op::Switch { table, .. } => {
                let switch = &body.switches[table as usize];
                switch.cases.iter().map(|case| case.1).chain([switch.default]).collect()
            }
            _ => Vec::new(),
        }
    };
    let sides = |(branch, op)| targets(op).into_iter().map(move |target| Side { function, branch, target });
    (0..).zip(&body.code).flat_map(sides).collect()
}

impl<'a, T: Copy + Eq + Hash> Ordinals<'a, T> {
    fn new(functions: BTreeMap<FunctionName<'a>, Vec<T>>) -> Self {
        let mut places = FxHashMap::default();
        for (&name, items) in &functions {
            places.extend(items.iter().enumerate().map(|(ordinal, &item)| (item, (name, ordinal))));
        }
        Self { functions, places }
    }

    /// Leaves out counts of zero, and the runtime's code.
    pub fn store(&self, counts: impl IntoIterator<Item = (T, u64)>) -> Vec<FunctionCounts> {
        let mut by_function = BTreeMap::<_, BTreeMap<usize, u64>>::new();
        for (item, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            if let Some(&(name, ordinal)) = self.places.get(&item) {
                by_function.entry(name).or_default().insert(ordinal, count);
            }
        }
        let stored = |(name, counts): (FunctionName<'a>, BTreeMap<_, _>)| FunctionCounts {
            function: name.0.into(),
            namesakes: name.1,
            of: self.functions[&name].len(),
            counts: counts.into_iter().collect(),
        };
        by_function.into_iter().map(stored).collect()
    }

    pub fn store_set(&self, items: impl IntoIterator<Item = T>) -> Vec<FunctionCounts> {
        self.store(items.into_iter().map(|item| (item, 1)))
    }

    /// Leaves out the functions that `misfits` names.
    pub fn restore(&self, stored: &[FunctionCounts]) -> Vec<(T, u64)> {
        let mut counts = Vec::new();
        for function in stored {
            let items = self.items_of(function).unwrap_or_default();
            counts.extend(
                function.counts.iter().filter_map(|&(ordinal, count)| Some((*items.get(ordinal)?, count))),
            );
        }
        counts
    }

    /// The functions that the program now lacks, or divides otherwise.
    pub fn misfits<'s>(&self, stored: &'s [FunctionCounts]) -> Vec<&'s str> {
        let misfits = stored.iter().filter(|function| self.items_of(function).is_none());
        misfits.map(|function| function.function.as_str()).collect()
    }

    fn items_of<'s>(&'s self, stored: &'s FunctionCounts) -> Option<&'s [T]> {
        let functions: &BTreeMap<FunctionName<'s>, Vec<T>> = &self.functions;
        let items = functions.get(&(stored.function.as_str(), stored.namesakes))?;
        (items.len() == stored.of).then_some(items)
    }
}
