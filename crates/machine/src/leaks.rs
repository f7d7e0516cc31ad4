//! Finds the heap blocks that nothing points to when a path exits.
//!
//! The roots are globals and whatever the calls in progress hold. Any aligned word that holds an address
//! within a block keeps it, as for LeakSanitizer.

use std::collections::BTreeMap;

use everypath_outcome::{BugKind, CutReason};
use everypath_term::Term;

use crate::check::Facts;
use crate::describe::bytes;
use crate::machine::{Runner, Step};
use crate::memory::{Change, Contents, Kind, Memory};
use crate::value::{Grip, ObjectId, Origin, Value, word};

/// With more blocks than this kept only by symbolic pointers, their fate is not worked out.
const MAX_UNSURE_BLOCKS: usize = 128;

/// A word with more possible values than this is taken for a number.
const MAX_CHOICES: usize = 8;

/// Programs keep tags in the bits of a pointer above these.
const UNTAGGED: u64 = (1 << 48) - 1;

/// A heap block, by its place in `Graph::blocks`.
type Block = usize;

/// By its base, each block's last address.
type Extents = BTreeMap<u64, (u64, Block)>;

struct Graph {
    blocks: Vec<ObjectId>,
    extents: Extents,
    by_index: BTreeMap<u32, Block>,
    is_reached: Vec<bool>,
    waiting: Vec<Block>,
    /// Symbolic words that were met, each with the block that holds it, unless that is surely reached.
    unsure: Vec<(Option<Block>, Value)>,
    /// Whether a pointer was met that a later symbolic write may have overwritten.
    met_buried_pointer: bool,
    pointer_bytes: u32,
}

impl Runner<'_, '_> {
    pub fn check_leaks(&mut self) -> Step {
        if self.state.memory.live_heap_blocks == 0
            || !self.is_checked(BugKind::Leak)
            || self.state.threads.as_ref().is_some_and(|threads| !threads.have_others_ended())
            || self.image.program.language != everypath_ir::Language::C
        {
            return Ok(());
        }
        let mut graph = self.surely_reached();
        let doubtful: Vec<Block> =
            (0..graph.blocks.len()).filter(|&block| !graph.is_reached[block]).collect();
        if doubtful.is_empty() {
            return Ok(());
        }
        graph.unsure.retain(|(_, value)| self.may_point(&graph.extents, value));
        let is_unsure = graph
            .unsure
            .iter()
            .any(|(_, value)| doubtful.iter().any(|&to| !self.edge(&graph, value, to).is_zero()));
        if graph.met_buried_pointer || is_unsure && doubtful.len() > MAX_UNSURE_BLOCKS {
            self.cut_others(CutReason::Unsupported("a leak check through many symbolic pointers".to_owned()));
            return Ok(());
        }
        let mut leaked = Vec::new();
        let kept = match is_unsure {
            true => self.conditions_to_keep(&mut graph, &doubtful)?,
            false => vec![Term::boolean(false); doubtful.len()],
        };
        for (&block, kept) in doubtful.iter().zip(kept) {
            let is_live = self.state.memory.lifetime(graph.blocks[block]).is_live;
            if !self.decide(&kept.or(&is_live.inverted()))? {
                leaked.push(block);
            }
        }
        self.report_leaks(leaked.into_iter().map(|block| graph.blocks[block]))
    }

    fn report_leaks(&mut self, leaked: impl Iterator<Item = ObjectId>) -> Step {
        let mut by_place = BTreeMap::new();
        for object in leaked.map(|id| self.state.memory.object(id)) {
            if let Kind::Heap { allocated, .. } = object.kind {
                let (count, size) = by_place.entry(allocated).or_insert((0u64, word(0)));
                (*count, *size) = (*count + 1, size.plus(&object.size_term()));
            }
        }
        by_place.into_iter().try_for_each(|(allocated, (count, size))| {
            self.check(&Term::boolean(true), BugKind::Leak, |_| {
                let size = size.clone();
                Facts::new(move |model| match (count, bytes(model.value(&size))) {
                    (1, size) => format!("nothing points to this block of {size} at exit"),
                    (_, size) => format!("nothing points to {count} of these blocks at exit, {size} in all"),
                })
                .at(allocated)
            })
        })
    }

    fn surely_reached(&self) -> Graph {
        let memory = &self.state.memory;
        let (heap, roots): (Vec<_>, Vec<_>) =
            memory.live_objects().partition(|(_, object)| matches!(object.kind, Kind::Heap { .. }));
        let numbered = heap.iter().enumerate();
        let mut graph = Graph {
            blocks: heap.iter().map(|(id, _)| *id).collect(),
            extents: numbered
                .clone()
                .map(|(block, (_, object))| (object.base, (object.base + object.capacity, block)))
                .collect(),
            by_index: numbered.map(|(block, (id, _))| (id.index, block)).collect(),
            is_reached: vec![false; heap.len()],
            waiting: Vec::new(),
            unsure: Vec::new(),
            met_buried_pointer: false,
            pointer_bytes: self.image.layout.pointer_bytes(),
        };
        self.state.slots.iter().for_each(|value| graph.follow(value));
        for (root, _) in roots.into_iter().filter(|(_, root)| root.writable) {
            graph.scan(memory, root, Graph::follow);
        }
        while let Some(block) = graph.waiting.pop() {
            graph.scan(memory, graph.blocks[block], Graph::follow);
        }
        graph
    }

    /// For each doubtful block, the condition that a chain of pointers leads to it.
    fn conditions_to_keep(&self, graph: &mut Graph, doubtful: &[Block]) -> Step<Vec<Term>> {
        for (holder, &block) in doubtful.iter().enumerate() {
            graph.scan(&self.state.memory, graph.blocks[block], |graph, value| {
                graph.unsure.push((Some(holder), value.clone()))
            });
        }
        graph.unsure.retain(|(_, value)| self.may_point(&graph.extents, value));
        let mut edges = Vec::new();
        for (holder, value) in &graph.unsure {
            let to_each =
                doubtful.iter().enumerate().map(|(to, &block)| (*holder, to, self.edge(graph, value, block)));
            edges.extend(to_each.filter(|(_, _, when)| !when.is_zero()));
        }
        // After n rounds, each condition covers every chain of up to n pointers.
        let mut kept = vec![Term::boolean(false); doubtful.len()];
        for _ in 0..doubtful.len() {
            let mut longer = vec![Term::boolean(false); doubtful.len()];
            for (holder, to, when) in &edges {
                longer[*to] =
                    longer[*to].or(&holder.map_or_else(|| when.clone(), |holder| kept[holder].and(when)));
            }
            if self.machine.solver().is_some_and(everypath_solver::Solver::is_interrupted) {
                return Err(self.cut(CutReason::Interrupted));
            }
            if std::mem::replace(&mut kept, longer) == kept {
                break;
            }
        }
        Ok(kept)
    }

    /// Input that merely could equal an address keeps nothing. A pointer that was copied byte by byte does.
    fn may_point(&self, extents: &Extents, value: &Value) -> bool {
        let Value::Term(bits) = value else { return true };
        let Some((&lowest, _)) = extents.first_key_value() else { return false };
        let is_an_address = |address| block_at(extents, address).is_some();
        bits.width() == self.pointer_width()
            && bits.range().1 >= lowest
            && (is_an_address(self.model().value(bits))
                || bits.possible_values(MAX_CHOICES).is_some_and(|all| all.into_iter().any(is_an_address)))
    }

    /// The condition that a word points to a block.
    fn edge(&self, graph: &Graph, value: &Value, to: Block) -> Term {
        let id = graph.blocks[to];
        let object = self.state.memory.object(id);
        match value {
            Value::Rich(parts) if matches!(parts.origin, Origin::Many(_)) => {
                let is = |grip| parts.origin.term().equals(&word(Origin::code(id, grip)));
                is(Grip::Firm).or(&is(Grip::Loose))
            }
            Value::Rich(parts) if parts.origin == Origin::One(id, Grip::Loose) => {
                let untagged = parts.bits.and(&Term::constant(parts.bits.width(), UNTAGGED));
                object.spans_term(&parts.bits).or(&object.spans_term(&untagged))
            }
            Value::Term(bits) => object.spans_term(bits),
            _ => Term::boolean(graph.sure_block(value) == Some(to)),
        }
    }
}

impl Graph {
    fn follow(&mut self, value: &Value) {
        match self.sure_block(value) {
            Some(block) if !self.is_reached[block] => {
                self.is_reached[block] = true;
                self.waiting.push(block);
            }
            None if matches!(value, Value::Term(_) | Value::Rich(_)) => {
                self.unsure.push((None, value.clone()))
            }
            _ => {}
        }
    }

    fn sure_block(&self, value: &Value) -> Option<Block> {
        let named = |id: ObjectId| {
            self.by_index.get(&{ id.index }).copied().filter(|&block| self.blocks[block] == id)
        };
        match value {
            Value::Int(address) => block_at(&self.extents, *address),
            Value::Pointer { object, grip, address } => {
                let untagged =
                    block_at(&self.extents, *address).or_else(|| block_at(&self.extents, address & UNTAGGED));
                untagged.or_else(|| named(*object).filter(|_| *grip == Grip::Firm))
            }
            Value::Rich(parts) => match parts.origin {
                Origin::One(object, Grip::Firm) => named(object),
                _ => None,
            },
            _ => None,
        }
    }

    fn scan(&mut self, memory: &Memory, id: ObjectId, mut visit: impl FnMut(&mut Self, &Value)) {
        let (object, is_live) = (memory.object(id), memory.lifetime(id).is_live);
        let (contents, size, step) = (&object.contents, object.capacity, self.pointer_bytes);
        // A block of symbolic size holds its later words only for some inputs.
        let visit = |at: u64, value: &Value| match at + u64::from(step) {
            end if end <= object.size && is_live.is_constant() => visit(self, value),
            end => visit(
                self,
                &Value::select(
                    8 * step,
                    &word(end).at_most(&object.size_term()).and(&is_live),
                    value,
                    &Value::Int(0),
                ),
            ),
        };
        contents.visit_words(size, step, visit);
        self.met_buried_pointer |= contents.layer().is_some() && self.has_buried_pointer(contents, size);
    }

    fn has_buried_pointer(&self, top: &Contents, size: u64) -> bool {
        let mut waiting = vec![(top, size)];
        let mut seen = std::collections::HashSet::new();
        while let Some((contents, size)) = waiting.pop() {
            let Some(layer) = contents.layer().filter(|layer| seen.insert(std::ptr::from_ref(*layer))) else {
                continue;
            };
            let mut beneath = vec![(&layer.under, size)];
            match &layer.change {
                Change::Write { value, .. } if value.is_pointer() => return true,
                Change::Copy { source, limit, .. } => beneath.push((source, *limit)),
                _ => {}
            }
            for &(contents, size) in &beneath {
                let holds_pointer = |start: u64, end| {
                    let mut words = (start..end).step_by(self.pointer_bytes as usize);
                    let holds_one =
                        |at| contents.piece(at, self.pointer_bytes).0.is_some_and(|value| value.is_pointer());
                    words.any(holds_one)
                };
                if contents
                    .distinct_pages()
                    .into_iter()
                    .any(|(start, end)| start < size && holds_pointer(start, end))
                {
                    return true;
                }
            }
            waiting.extend(beneath);
        }
        false
    }
}

fn block_at(extents: &Extents, address: u64) -> Option<Block> {
    let (_, &(last, block)) = extents.range(..=address).next_back()?;
    (address <= last).then_some(block)
}
