//! The tops of two terms, with free inputs in place of what lies below. What holds there holds of the terms.

use std::collections::VecDeque;

use everypath_term::{Node, Term, TermId, post_order};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The first widenings stop at each level of shared terms. Later ones must grow by half, to bound their number.
const CAREFUL_RELEASES: usize = 4;
const BOTH_SIDES: u8 = 0b11;

pub(super) struct Window<'a> {
    roots: [&'a Term; 2],
    limit: usize,
    /// Terms near both roots. The edge is best drawn there.
    shared: FxHashSet<TermId>,
    inner: FxHashSet<TermId>,
    /// A mask of the roots from which each term was reached.
    sides: FxHashMap<TermId, u8>,
    /// The edge: terms to take in next, and shared ones.
    open: VecDeque<&'a Term>,
    held: Vec<&'a Term>,
    releases: usize,
    views: usize,
    terms_seen: usize,
}

pub(super) struct View {
    pub sides: [Term; 2],
    /// Whether nothing was replaced.
    pub is_whole: bool,
    pub size: usize,
}

impl<'a> Window<'a> {
    pub fn new(a: &'a Term, b: &'a Term, limit: usize) -> Self {
        let reach = if b.is_constant() { 0 } else { limit };
        let [near_a, near_b] = [a, b].map(|root| nearest(root, reach));
        let mut window = Self {
            roots: [a, b],
            limit,
            shared: near_a.intersection(&near_b).copied().collect(),
            inner: FxHashSet::default(),
            sides: FxHashMap::default(),
            open: VecDeque::new(),
            held: Vec::new(),
            releases: 0,
            views: 0,
            terms_seen: near_a.len() + near_b.len(),
        };
        window.reach(a, 0b01);
        window.reach(b, 0b10);
        window
    }

    pub fn work(&self) -> u64 {
        10 * self.terms_seen as u64
    }

    /// Gives nothing once the window can grow no more.
    pub fn widen(&mut self) -> Option<View> {
        let before = self.inner.len();
        while self.inner.len() < (before + before / 2 + 8).min(self.limit) {
            if let Some(term) = self.open.pop_front() {
                self.inner.insert(term.id());
                let side = self.sides[&term.id()];
                term.operands().iter().for_each(|operand| self.reach(operand, side));
            } else if self.held.is_empty() || self.inner.len() > before && self.releases < CAREFUL_RELEASES {
                break;
            } else {
                self.release();
            }
        }
        self.views += 1;
        if self.inner.len() > before || self.views == 1 { self.view() } else { None }
    }

    fn reach(&mut self, term: &'a Term, side: u8) {
        if term.operands().is_empty() || matches!(term.node(), Node::Float(..)) {
            return;
        }
        let sides = self.sides.entry(term.id()).or_default();
        match *sides {
            0 if self.shared.contains(&term.id()) => self.held.push(term),
            0 => self.open.push_back(term),
            _ => {}
        }
        *sides |= side;
    }

    /// A term that only one side reads is the likeliest to hide something, so those go first.
    fn release(&mut self) {
        let takes_all = self.releases % 2 == 1;
        self.releases += 1;
        let is_released = |term: &mut &Term| takes_all || self.sides[&term.id()] != BOTH_SIDES;
        self.open.extend(self.held.extract_if(.., is_released));
    }

    fn view(&self) -> Option<View> {
        let first_free = self.roots[0].footprint().union(self.roots[1].footprint()).end();
        let mut next_free = first_free;
        let mut copies = FxHashMap::<TermId, Term>::default();
        let mut copy_of = |copies: &mut FxHashMap<TermId, Term>, term: &Term| {
            if term.operands().is_empty() {
                return Some(term.clone());
            }
            if let Some(copy) = copies.get(&term.id()) {
                return Some(copy.clone());
            }
            let offset = next_free;
            next_free = offset.checked_add(term.width().div_ceil(8))?;
            Some(copies.entry(term.id()).or_insert(stand_in(term, offset)).clone())
        };
        for term in post_order(self.roots, |term| !self.inner.contains(&term.id())) {
            let operands = term.operands().iter().map(|operand| copy_of(&mut copies, operand));
            let copy = term.with_operands(&operands.collect::<Option<SmallVec<[_; 3]>>>()?);
            copies.insert(term.id(), copy);
        }
        let sides = [copy_of(&mut copies, self.roots[0])?, copy_of(&mut copies, self.roots[1])?];
        Some(View { sides, is_whole: next_free == first_free, size: copies.len() })
    }
}

/// A fresh input that can take every value of the term.
fn stand_in(term: &Term, offset: u32) -> Term {
    let (width, bounds) = (term.width(), term.bounds());
    let input = Term::input(offset, width.div_ceil(8)).resize(width);
    if width > 64 {
        return input;
    }
    input.and(&Term::constant(width, bounds.open_bits())).or(&Term::constant(width, bounds.bits.ones))
}

/// About `count` terms, breadth first.
fn nearest(root: &Term, count: usize) -> FxHashSet<TermId> {
    let (mut seen, mut pending) = (FxHashSet::from_iter([root.id()]), VecDeque::from([root]));
    while seen.len() < count
        && let Some(term) = pending.pop_front()
    {
        pending.extend(term.operands().iter().filter(|it| !it.is_constant() && seen.insert(it.id())));
    }
    seen
}
