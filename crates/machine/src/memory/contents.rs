//! The bytes of one object, at known offsets: a sparse tree of pages that relatives share.

use triomphe::Arc;

use super::layer::{Change, Layer, TooComplex};
use super::page::{Filling, Loaded, MAX_CELL_BYTES, PAGE_BYTES, Page};
use super::span::Span;
use crate::value::{Value, word};

const PAGE: u64 = PAGE_BYTES as u64;
const FANOUT_LOG2: u32 = 6;
const FANOUT: usize = 1 << FANOUT_LOG2;

/// A longer copy is recorded, not carried out, so that it costs no memory.
const MAX_EAGER_COPY: u64 = 1 << 24;
/// Likewise from a source with layers, where each byte can be a long read.
const MAX_EAGER_LAYERED_COPY: u64 = 64;

#[derive(Clone)]
pub struct Contents {
    root: Node,
    /// The number of branches above each page.
    height: u32,
    /// What the bytes without a page hold.
    filling: Filling,
    /// What the bytes that are `Filling::Below` hold.
    pub(super) below: Option<Arc<Layer>>,
}

#[derive(Clone)]
enum Node {
    Blank,
    Page(Arc<Page>),
    Branch(Arc<[Node; FANOUT]>),
}

/// What the pages alone say of some bytes.
pub(super) enum Found {
    Value(Value),
    Below,
    PartlyBelow,
}

impl Contents {
    pub const UNSET: Self = Self::filled(Filling::Unset);
    pub const ZERO: Self = Self::filled(Filling::Byte(0));

    pub const fn filled(filling: Filling) -> Self {
        Self { root: Node::Blank, height: 0, filling, below: None }
    }

    /// Makes every byte unset. It keeps a lone page for the next object, since most are small locals.
    pub fn clear(&mut self) {
        if let (Node::Page(page), 0) = (&mut self.root, self.height)
            && let Some(page) = Arc::get_mut(page)
        {
            page.fill(0, PAGE_BYTES, Filling::Unset);
            (self.filling, self.below) = (Filling::Unset, None);
        } else {
            *self = Self::UNSET;
        }
    }

    /// Stops sharing the root of the tree.
    pub fn detach(&mut self) {
        match &mut self.root {
            Node::Blank => {}
            Node::Page(page) => _ = Arc::make_mut(page),
            Node::Branch(children) => _ = Arc::make_mut(children),
        }
    }

    /// The common reads. `None` calls for `read`.
    #[inline(always)]
    pub fn load<const BYTES: usize>(&self, offset: u64) -> Option<Loaded<'_>> {
        let at = (offset % PAGE) as usize;
        match self.page(offset / PAGE) {
            Some(page) => page.load::<BYTES>(at),
            None => (self.filling == Filling::Byte(0) && at + BYTES <= PAGE_BYTES).then_some(Loaded::Int(0)),
        }
    }

    #[inline(always)]
    pub fn store<const BYTES: usize>(&mut self, offset: u64, value: &Value) {
        let at = (offset % PAGE) as usize;
        match *value {
            Value::Int(bits) if at + BYTES <= PAGE_BYTES => {
                self.page_mut(offset / PAGE).store_plain::<BYTES>(at, bits);
            }
            _ => self.store_other::<BYTES>(offset, value),
        }
    }

    #[inline(never)]
    fn store_other<const BYTES: usize>(&mut self, offset: u64, value: &Value) {
        let at = (offset % PAGE) as usize;
        match value {
            Value::Pointer { .. } | Value::Term(_) if at + BYTES <= PAGE_BYTES => {
                self.page_mut(offset / PAGE).store_cell(at, BYTES, value);
            }
            _ => self.write(offset, BYTES as u32, value),
        }
    }

    pub fn read(&self, offset: u64, bytes: u32) -> Result<Value, TooComplex> {
        match self.find(offset, bytes) {
            Found::Value(value) => Ok(value),
            _ => self.read_at(&word(offset), Span::single(offset), bytes),
        }
    }

    pub(super) fn find(&self, offset: u64, bytes: u32) -> Found {
        let loaded = match bytes {
            1 => self.load::<1>(offset),
            2 => self.load::<2>(offset),
            4 => self.load::<4>(offset),
            8 => self.load::<8>(offset),
            _ => None,
        };
        match loaded {
            Some(Loaded::Int(bits)) => Found::Value(Value::Int(bits)),
            Some(Loaded::Cell(value)) => Found::Value(value.clone()),
            None => self.gather(offset, bytes),
        }
    }

    fn gather(&self, offset: u64, bytes: u32) -> Found {
        let (mut whole, mut done, mut below) = (None, 0, 0);
        while done < bytes {
            let (piece, length) = self.piece(offset + u64::from(done), bytes - done);
            match (piece, &whole) {
                (None, _) => below += length,
                (Some(piece), Some(low)) if below == 0 => {
                    whole = Some(Value::concat(&piece, 8 * length, low, 8 * done));
                }
                (piece, _) => whole = piece,
            }
            done += length;
        }
        match whole {
            Some(value) if below == 0 => Found::Value(value),
            Some(_) => Found::PartlyBelow,
            None => Found::Below,
        }
    }

    /// The longest run from `offset` that is one value, or that lies below, and its length of at most `most`.
    pub fn piece(&self, offset: u64, most: u32) -> (Option<Value>, u32) {
        let at = (offset % PAGE) as usize;
        if let Some(page) = self.page(offset / PAGE) {
            let (value, length) = page.piece(at, most as usize);
            return (value, length as u32);
        }
        let most = most.min((PAGE_BYTES - at) as u32);
        (self.blank_value(most.min(8)), if let Filling::Byte(_) = self.filling { most.min(8) } else { most })
    }

    /// What that many bytes hold where there is no page, unless they lie below.
    pub(super) fn blank_value(&self, bytes: u32) -> Option<Value> {
        match self.filling {
            Filling::Byte(byte) => Some(Value::Int(byte.into()).repeated(bytes)),
            Filling::Unset => Some(Value::Unset),
            Filling::Below => None,
        }
    }

    pub fn write(&mut self, offset: u64, bytes: u32, value: &Value) {
        let mut done = 0;
        while done < bytes {
            let position = offset + u64::from(done);
            let at = (position % PAGE) as usize;
            let length = ((bytes - done) as usize).min(PAGE_BYTES - at).min(MAX_CELL_BYTES);
            let page = self.page_mut(position / PAGE);
            if length == bytes as usize {
                return page.store(at, length, value);
            }
            page.store(at, length, &value.extract(8 * bytes, 8 * done, 8 * length as u32));
            done += length as u32;
        }
    }

    pub fn write_bytes(&mut self, mut offset: u64, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let at = (offset % PAGE) as usize;
            let (now, later) = bytes.split_at(bytes.len().min(PAGE_BYTES - at));
            self.page_mut(offset / PAGE).store_bytes(at, now);
            (offset, bytes) = (offset + now.len() as u64, later);
        }
    }

    /// Whole pages and branches are shared, so a long fill costs little time or memory.
    pub fn fill(&mut self, mut offset: u64, length: u64, filling: Filling) {
        let end = offset + length;
        let mut uniform: Vec<Node> = Vec::new();
        while offset < end {
            let at = offset % PAGE;
            if at != 0 || end - offset < PAGE || length < 8 * PAGE {
                let length = (PAGE - at).min(end - offset);
                self.page_mut(offset / PAGE).fill(at as usize, length as usize, filling);
                offset += length;
                continue;
            }
            let pages = (end - offset) / PAGE;
            let level = (offset / PAGE).trailing_zeros().min(pages.ilog2()) / FANOUT_LOG2;
            while uniform.len() <= level as usize {
                uniform.push(match uniform.last() {
                    _ if filling == self.filling => Node::Blank,
                    None => Node::Page(Arc::new(Page::filled(filling))),
                    Some(child) => Node::Branch(Arc::new(std::array::from_fn(|_| child.clone()))),
                });
            }
            self.grow_to(offset / PAGE + (1 << (level * FANOUT_LOG2)) - 1);
            *self.node_mut(offset / PAGE, level) = uniform[level as usize].clone();
            offset += PAGE << (level * FANOUT_LOG2);
        }
    }

    pub fn copy(&mut self, offset: u64, source: &Self, from: u64, length: u64) -> Result<(), TooComplex> {
        if length > if source.below.is_some() { MAX_EAGER_LAYERED_COPY } else { MAX_EAGER_COPY } {
            let (source, from, limit) = (source.clone(), word(from), from + length);
            self.bury(word(offset), Change::Copy { length: word(length), source, from, limit });
            return Ok(());
        }
        let mut done = 0;
        while done < length {
            let (to, from) = (offset + done, from + done);
            let run = (length - done).min(PAGE - to % PAGE).min(PAGE - from % PAGE);
            let (at, source_at) = ((to % PAGE) as usize, (from % PAGE) as usize);
            let copied = match source.page(from / PAGE) {
                Some(page) => self.page_mut(to / PAGE).copy_simple(at, page, source_at, run as usize),
                None if source.filling == Filling::Below => false,
                None => {
                    self.fill(to, run, source.filling);
                    true
                }
            };
            let end = done + run;
            // A piece may run past `end`, so that a pointer which the destination's pages split stays whole
            // for as long as possible.
            while !copied && done < end {
                let (from, to) = (from - (end - run) + done, offset + done);
                let (value, bytes) = match source.piece(from, (length - done).min(PAGE) as u32) {
                    (Some(value), bytes) => (value, bytes),
                    (None, bytes) => {
                        let bytes = if bytes >= 8 && from % 8 == 0 { 8 } else { 1 };
                        (source.read(from, bytes)?, bytes)
                    }
                };
                self.write(to, bytes, &value);
                done += u64::from(bytes);
            }
            done = done.max(end);
        }
        Ok(())
    }

    /// Calls `visit` with the start and end of each page that holds one of the bytes from `first` to `last`, in
    /// order, until it fails.
    pub fn visit_pages<E>(
        &self,
        first: u64,
        last: u64,
        visit: &mut impl FnMut(u64, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.root.visit(0, self.height, (first / PAGE, last / PAGE), visit)
    }

    /// The start and end of each page. One that a fill has put in many places is given only once.
    pub fn distinct_pages(&self) -> Vec<(u64, u64)> {
        let (mut pages, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut waiting = vec![(&self.root, 0, self.height)];
        while let Some((node, start, level)) = waiting.pop() {
            match node {
                Node::Page(page) if page.is_unique() || seen.insert(page.heap_ptr()) => {
                    pages.push((start * PAGE, (start + 1) * PAGE))
                }
                Node::Branch(children) if seen.insert(children.heap_ptr()) => {
                    let starts = (start..).step_by(1 << ((level - 1) * FANOUT_LOG2));
                    waiting
                        .extend(children.iter().zip(starts).map(|(child, start)| (child, start, level - 1)));
                }
                _ => {}
            }
        }
        pages
    }

    /// The start of each page below `end` that the two do not share. There is no list if it would have over `most`.
    pub(super) fn unshared_pages(&self, other: &Self, end: u64, most: usize) -> Option<Vec<u64>> {
        let pages = end.div_ceil(PAGE);
        if self.filling != other.filling {
            return (pages <= most as u64).then(|| (0..pages).map(|page| page * PAGE).collect());
        }
        let (mut left, mut right) = (self.clone(), other.clone());
        let height = left.height.max(right.height);
        [&mut left, &mut right].into_iter().for_each(|side| side.grow_to((1 << (height * FANOUT_LOG2)) - 1));
        let (mut starts, mut waiting) = (Vec::new(), vec![(&left.root, &right.root, 0, height)]);
        while let Some((left, right, first, level)) = waiting.pop() {
            match (left, right) {
                _ if first >= pages => {}
                (Node::Blank, Node::Blank) => {}
                (Node::Page(left), Node::Page(right)) if Arc::ptr_eq(left, right) => {}
                (Node::Branch(left), Node::Branch(right)) if Arc::ptr_eq(left, right) => {}
                _ if starts.len() == most => return None,
                _ if level == 0 => starts.push(first * PAGE),
                _ => waiting.extend((0..FANOUT).rev().map(|index| {
                    let first = first + ((index as u64) << ((level - 1) * FANOUT_LOG2));
                    (left.child(index), right.child(index), first, level - 1)
                })),
            }
        }
        Some(starts)
    }

    #[inline(always)]
    fn page(&self, number: u64) -> Option<&Page> {
        let mut shift = self.height * FANOUT_LOG2;
        if number >> shift != 0 {
            return None;
        }
        let mut node = &self.root;
        loop {
            match node {
                Node::Page(page) => return Some(page),
                Node::Branch(children) => {
                    shift -= FANOUT_LOG2;
                    node = &children[(number >> shift) as usize % FANOUT];
                }
                Node::Blank => return None,
            }
        }
    }

    #[inline(always)]
    fn page_mut(&mut self, number: u64) -> &mut Page {
        if number >> (self.height * FANOUT_LOG2) != 0 {
            self.grow_to(number);
        }
        let filling = self.filling;
        let node = self.node_mut(number, 0);
        if let Node::Blank = node {
            node.make_page(filling);
        }
        let Node::Page(page) = node else { unreachable!("the lowest level holds pages") };
        super::unshared(page)
    }

    #[inline(always)]
    fn node_mut(&mut self, number: u64, level: u32) -> &mut Node {
        let mut node = &mut self.root;
        for level in (level..self.height).rev() {
            if let Node::Blank = node {
                node.make_branch();
            }
            let Node::Branch(children) = node else { unreachable!("higher levels hold branches") };
            node = &mut super::unshared(children)[(number >> (level * FANOUT_LOG2)) as usize % FANOUT];
        }
        node
    }

    #[cold]
    fn grow_to(&mut self, number: u64) {
        while number >> (self.height * FANOUT_LOG2) != 0 {
            let mut children = [const { Node::Blank }; FANOUT];
            children[0] = std::mem::replace(&mut self.root, Node::Blank);
            self.root = Node::Branch(Arc::new(children));
            self.height += 1;
        }
    }
}

impl Node {
    fn child(&self, index: usize) -> &Self {
        if let Self::Branch(children) = self { &children[index] } else { self }
    }

    #[inline(never)]
    fn make_page(&mut self, filling: Filling) {
        *self = Self::Page(Arc::new(Page::filled(filling)));
    }

    #[cold]
    fn make_branch(&mut self) {
        *self = Self::Branch(Arc::new([const { Self::Blank }; FANOUT]));
    }

    fn visit<E>(
        &self,
        start: u64,
        level: u32,
        wanted: (u64, u64),
        visit: &mut impl FnMut(u64, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        if start > wanted.1 || start + (1 << (level * FANOUT_LOG2)) <= wanted.0 {
            return Ok(());
        }
        match self {
            Self::Blank => Ok(()),
            Self::Page(_) => visit(start * PAGE, (start + 1) * PAGE),
            Self::Branch(children) => (0..).zip(children.iter()).try_for_each(|(index, child)| {
                child.visit(start + (index << ((level - 1) * FANOUT_LOG2)), level - 1, wanted, visit)
            }),
        }
    }
}
