//! A concrete input, and the value of terms under it.

use std::cell::RefCell;
use std::sync::Arc;

use everypath_arith::BigUint;
use rustc_hash::FxHashMap;

use crate::node::low_limb;
use crate::{Node, Term, TermId};

/// A value for every input byte. Bytes past the end are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model(Arc<[u8]>);

/// Up to this tree size, evaluating shared subterms twice costs less than remembering them.
const SMALL_TREE: u32 = 24;
const MOST_REMEMBERED: usize = 1 << 21;

impl Model {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub fn byte(&self, offset: u32) -> u8 {
        self.0.get(offset as usize).copied().unwrap_or(0)
    }

    /// A copy with the given bytes changed.
    pub fn with_bytes(&self, changes: &[(u32, u8)]) -> Self {
        let length = changes.iter().map(|&(offset, _)| offset as usize + 1).fold(self.0.len(), usize::max);
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, length).collect();
        let unshared = Arc::make_mut(&mut bytes);
        unshared[..self.0.len()].copy_from_slice(&self.0);
        for &(offset, byte) in changes {
            unshared[offset as usize] = byte;
        }
        Self(bytes)
    }

    /// The term's value, as a constant.
    pub fn evaluate(&self, term: &Term) -> Term {
        if term.width() <= 64 {
            return Term::constant(term.width(), self.value(term));
        }
        Term::from_wide(term.width(), self.with_memo(term, |memo| memo.wide_value(term)))
    }

    /// The value of a term of at most 64 bits.
    #[inline]
    pub fn value(&self, term: &Term) -> u64 {
        debug_assert!(term.width() <= 64);
        if is_small(term) {
            small_value(&self.0, term)
        } else {
            self.with_memo(term, |memo| memo.value(term))
        }
    }

    #[inline]
    pub fn holds(&self, condition: &Term) -> bool {
        self.value(condition) != 0
    }

    fn with_memo<T>(&self, term: &Term, read: impl FnOnce(&Memo) -> T) -> T {
        MEMOS.with_borrow_mut(|memos| {
            if !Arc::ptr_eq(&memos[0].model.0, &self.0) {
                memos.swap(0, 1);
            }
            let memo = &mut memos[0];
            if !Arc::ptr_eq(&memo.model.0, &self.0)
                || memo.narrow.len() + 16 * memo.wide.len() > MOST_REMEMBERED
            {
                memo.restart(self);
            }
            memo.fill(term);
            read(memo)
        })
    }
}

#[inline]
fn is_small(term: &Term) -> bool {
    term.tree_size() <= SMALL_TREE && term.is_narrow()
}

fn small_value(input: &[u8], term: &Term) -> u64 {
    let operand = |_, operand: &Term| operand.as_u64().unwrap_or_else(|| small_value(input, operand));
    term.node().apply(term.width(), input, operand)
}

thread_local! {
    /// A loop that branches on a growing term would take quadratic time if values were forgotten between
    /// calls. There are two, so that checking a solver's model does not evict that of the running path.
    static MEMOS: RefCell<[Memo; 2]> = RefCell::default();
}

#[derive(Default)]
struct Memo {
    model: Model,
    narrow: FxHashMap<TermId, u64>,
    wide: FxHashMap<TermId, BigUint>,
}

impl Memo {
    fn restart(&mut self, model: &Model) {
        self.model = model.clone();
        let used = self.narrow.len();
        self.narrow.clear();
        self.narrow.shrink_to((4 * used).clamp(256, 1 << 16));
        self.wide = FxHashMap::default();
    }

    fn knows(&self, term: &Term) -> bool {
        match term.width() {
            ..=64 => is_small(term) || self.narrow.contains_key(&term.id()),
            _ => self.wide.contains_key(&term.id()),
        }
    }

    fn value(&self, term: &Term) -> u64 {
        if is_small(term) { small_value(self.model.bytes(), term) } else { self.narrow[&term.id()] }
    }

    fn wide_value(&self, term: &Term) -> BigUint {
        if term.width() <= 64 { self.value(term).into() } else { self.wide[&term.id()].clone() }
    }

    fn fill(&mut self, root: &Term) {
        let mut pending = smallvec::SmallVec::<[&Term; 32]>::new();
        pending.extend(Some(root).filter(|root| !self.knows(root)));
        while let Some(&term) = pending.last() {
            match self.missing_operand(term) {
                Some(operand) => pending.push(operand),
                None => {
                    self.compute(term);
                    pending.pop();
                }
            }
        }
    }

    fn missing_operand<'a>(&self, term: &'a Term) -> Option<&'a Term> {
        match term.node() {
            Node::Ite(condition, then, otherwise) if self.knows(condition) => {
                Some(if self.value(condition) != 0 { then } else { otherwise }).filter(|arm| !self.knows(arm))
            }
            _ => term.operands().iter().find(|operand| !self.knows(operand)),
        }
    }

    fn compute(&mut self, term: &Term) {
        let (width, input) = (term.width(), self.model.bytes());
        if width <= 64 && term.operands().iter().all(|operand| operand.width() <= 64) {
            let value = term.node().apply(width, input, |_, operand| self.value(operand));
            self.narrow.insert(term.id(), value);
            return;
        }
        let value = term.node().apply_wide(width, input, |operand| self.wide_value(operand));
        if width <= 64 {
            self.narrow.insert(term.id(), low_limb(&value));
        } else {
            self.wide.insert(term.id(), value);
        }
    }
}
