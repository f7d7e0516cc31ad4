//! What a slot or a word of memory holds.

use everypath_arith::BinaryOp;
use everypath_term::Term;
use triomphe::Arc;

/// A value does not know its width: the instruction that uses it does. Each value has one form, the first
/// here that can hold it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// At most 64 bits.
    Int(u64),
    Pointer {
        object: ObjectId,
        grip: Grip,
        address: u64,
    },
    Unset,
    Term(Term),
    Rich(Arc<Parts>),
}

/// Names an object for as long as it lives. Its index is then reused with a later generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub struct ObjectId {
    /// Never 0.
    pub index: u32,
    pub generation: u16,
}

/// How far a pointer is bound to its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// An access outside the object is a bug.
    Firm,
    /// It went through integer arithmetic, which may rightly lead to another object, as in an xor-linked
    /// list. Outside the object, its address decides.
    Loose,
}

/// The general form of a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    pub bits: Term,
    /// A mask of the bits that were never set.
    pub unset: Option<Term>,
    /// `POISON_WIDTH` bits: the undefined operations that the value came from.
    pub poison: Option<Term>,
    pub origin: Origin,
}

pub const POISON_WIDTH: u32 = 2;
pub const POISON_OVERFLOW: u64 = 1;
pub const POISON_SHIFT: u64 = 2;

/// The object that a value points into.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    None,
    One(ObjectId, Grip),
    /// Depends on the input. The term's values are those of `code`.
    Many(Term),
}

impl Value {
    pub fn from_term(term: Term) -> Self {
        term.as_u64().map_or(Self::Term(term), Self::Int)
    }

    pub fn pointer(object: ObjectId, address: u64) -> Self {
        Self::Pointer { object, grip: Grip::Firm, address }
    }

    pub fn from_parts(parts: Parts) -> Self {
        let Parts { bits, unset, poison, origin } = parts;
        let (unset, poison) = (unset.filter(|mask| !mask.is_zero()), poison.filter(|kinds| !kinds.is_zero()));
        match (&unset, &poison, &origin, bits.as_u64()) {
            (None, None, Origin::None, _) => Self::from_term(bits),
            (None, None, &Origin::One(object, grip), Some(address)) => {
                Self::Pointer { object, grip, address }
            }
            (Some(mask), None, Origin::None, _) if bits.is_zero() && *mask == Term::ones(mask.width()) => {
                Self::Unset
            }
            _ => Self::Rich(Arc::new(Parts { bits, unset, poison, origin })),
        }
    }

    pub fn parts(&self, width: u32) -> Parts {
        let mut parts = match self {
            Self::Rich(parts) => return Parts::clone(parts),
            _ => Parts::plain(self.bits(width)),
        };
        match *self {
            Self::Unset => parts.unset = Some(Term::ones(width)),
            Self::Pointer { object, grip, .. } => parts.origin = Origin::One(object, grip),
            _ => {}
        }
        parts
    }

    /// Unset bits read as zero.
    pub fn bits(&self, width: u32) -> Term {
        match self {
            Self::Int(bits) | Self::Pointer { address: bits, .. } => Term::constant(width, *bits),
            Self::Unset => Term::constant(width, 0),
            Self::Term(bits) => bits.clone(),
            Self::Rich(parts) => parts.bits.clone(),
        }
    }

    #[inline(always)]
    pub fn concrete(&self) -> Option<u64> {
        match *self {
            Self::Int(bits) | Self::Pointer { address: bits, .. } => Some(bits),
            _ => None,
        }
    }

    /// `*self = other.clone()`. Moving a whole value that was just written field by field stalls the processor, so
    /// the common forms are copied by their fields.
    #[inline(always)]
    pub fn assign(&mut self, other: &Self) {
        match *other {
            Self::Int(bits) => self.assign_int(bits),
            Self::Pointer { object, grip, address } => self.assign_pointer(object, grip, address),
            _ => self.assign_any(other),
        }
    }

    #[inline(always)]
    pub fn assign_int(&mut self, bits: u64) {
        self.release();
        std::mem::forget(std::mem::replace(self, Self::Int(bits)));
    }

    #[inline(always)]
    pub fn assign_pointer(&mut self, object: ObjectId, grip: Grip, address: u64) {
        self.release();
        std::mem::forget(std::mem::replace(self, Self::Pointer { object, grip, address }));
    }

    /// Leaves a value that owns nothing.
    #[inline(always)]
    fn release(&mut self) {
        if matches!(self, Self::Term(_) | Self::Rich(_)) {
            self.assign_any(&Self::Unset);
        }
    }

    #[cold]
    #[inline(never)]
    fn assign_any(&mut self, other: &Self) {
        *self = other.clone();
    }

    /// Whether it is only its bits: all set, with no poison and no object.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Term(_))
    }

    /// Whether it names an object, at least for some inputs.
    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer { .. })
            || matches!(self, Self::Rich(parts) if parts.origin != Origin::None)
    }

    pub fn is_symbolic(&self) -> bool {
        match self {
            Self::Term(bits) => !bits.is_constant(),
            Self::Rich(parts) => !parts.bits.is_constant(),
            _ => false,
        }
    }

    pub fn select(width: u32, condition: &Term, then: &Self, otherwise: &Self) -> Self {
        match condition.as_u64() {
            Some(0) => return otherwise.clone(),
            Some(_) => return then.clone(),
            None if then == otherwise => return then.clone(),
            None => {}
        }
        if then.is_plain() && otherwise.is_plain() {
            return Self::from_term(Term::ite(condition, &then.bits(width), &otherwise.bits(width)));
        }
        let (then, otherwise) = (then.parts(width), otherwise.parts(width));
        let either = |width, then: Option<Term>, otherwise: Option<Term>| {
            (then.is_some() || otherwise.is_some())
                .then(|| Term::ite(condition, &or_zero(width, then), &or_zero(width, otherwise)))
        };
        Self::from_parts(Parts {
            bits: Term::ite(condition, &then.bits, &otherwise.bits),
            unset: either(width, then.unset, otherwise.unset),
            poison: either(POISON_WIDTH, then.poison, otherwise.poison),
            origin: if then.origin == otherwise.origin {
                then.origin
            } else {
                Origin::from_term(Term::ite(condition, &then.origin.term(), &otherwise.origin.term()))
            },
        })
    }

    /// `width` bits from bit `low` of a value of `from_width` bits.
    pub fn extract(&self, from_width: u32, low: u32, width: u32) -> Self {
        match self {
            _ if width == from_width => self.clone(),
            Self::Int(bits) | Self::Pointer { address: bits, .. } => {
                Self::Int((bits >> low) & everypath_arith::mask(width))
            }
            Self::Unset => Self::Unset,
            Self::Term(bits) => Self::from_term(bits.extract(low, width)),
            Self::Rich(parts) => parts.rearranged(|bits| bits.extract(low, width)),
        }
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&self, from_width: u32, width: u32) -> Self {
        match *self {
            _ if width <= from_width => self.extract(from_width, 0, width),
            Self::Int(bits) if width <= 64 => Self::Int(bits),
            // A 32-bit pointer may be kept in a wider integer.
            Self::Pointer { address, .. } if width <= 64 => Self::Int(address),
            Self::Term(ref bits) => Self::from_term(bits.resize(width)),
            _ => self.parts(from_width).rearranged(|bits| bits.resize(width)),
        }
    }

    pub fn concat(high: &Self, high_width: u32, low: &Self, low_width: u32) -> Self {
        match (high, low) {
            (Self::Int(high), Self::Int(low)) if high_width + low_width <= 64 => {
                Self::Int(high << low_width | low)
            }
            (Self::Unset, Self::Unset) => Self::Unset,
            _ => {
                let (high, low) = (high.parts(high_width), low.parts(low_width));
                let unset = (high.unset.is_some() || low.unset.is_some())
                    .then(|| Term::concat(&or_zero(high_width, high.unset), &or_zero(low_width, low.unset)));
                Self::from_parts(Parts {
                    bits: Term::concat(&high.bits, &low.bits),
                    unset,
                    poison: union(high.poison, low.poison),
                    origin: Origin::None,
                })
            }
        }
    }

    /// `count` copies of a byte.
    pub fn repeated(&self, count: u32) -> Self {
        (1..count).fold(self.clone(), |low, done| Self::concat(self, 8, &low, 8 * done))
    }
}

impl Parts {
    pub fn plain(bits: Term) -> Self {
        Self { bits, unset: None, poison: None, origin: Origin::None }
    }

    /// Applies an operation that only moves bits about, and so moves the unset ones alike.
    pub fn rearranged(&self, rearrange: impl Fn(&Term) -> Term) -> Value {
        Value::from_parts(Self {
            bits: rearrange(&self.bits),
            unset: self.unset.as_ref().map(&rearrange),
            poison: self.poison.clone(),
            origin: Origin::None,
        })
    }

    /// The condition that some bit is unset.
    pub fn any_unset(&self) -> Option<Term> {
        self.unset.as_ref().map(Term::is_nonzero)
    }
}

impl Origin {
    const LOOSE: u64 = 1 << 48;

    pub fn code(object: ObjectId, grip: Grip) -> u64 {
        let loose = if grip == Grip::Loose { Self::LOOSE } else { 0 };
        u64::from(object.index) | u64::from(object.generation) << 32 | loose
    }

    pub fn decode(code: u64) -> Option<(ObjectId, Grip)> {
        let object = ObjectId { index: code as u32, generation: (code >> 32) as u16 };
        (object.index != 0)
            .then_some((object, if code & Self::LOOSE == 0 { Grip::Firm } else { Grip::Loose }))
    }

    pub fn from_term(term: Term) -> Self {
        match term.as_u64().map(Self::decode) {
            None => Self::Many(term),
            Some(None) => Self::None,
            Some(Some((object, grip))) => Self::One(object, grip),
        }
    }

    pub fn term(&self) -> Term {
        match self {
            Self::None => Term::constant(64, 0),
            Self::One(object, grip) => Term::constant(64, Self::code(*object, *grip)),
            Self::Many(term) => term.clone(),
        }
    }

    /// The origin of the result of integer arithmetic.
    pub fn after(op: BinaryOp, left: Self, right: Self) -> Self {
        let kept = match (left, right) {
            (kept, Self::None) if keeps_origin(op) => kept,
            (Self::None, kept) if keeps_origin(op) && op != BinaryOp::Subtract => kept,
            _ => Self::None,
        };
        match kept {
            Self::None => Self::None,
            Self::One(object, _) => Self::One(object, Grip::Loose),
            Self::Many(term) => Self::Many(term.or(&Term::constant(64, Self::LOOSE))),
        }
    }
}

fn keeps_origin(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

pub fn or_zero(width: u32, mask: Option<Term>) -> Term {
    mask.unwrap_or_else(|| Term::constant(width, 0))
}

pub fn union(left: Option<Term>, right: Option<Term>) -> Option<Term> {
    match (left, right) {
        (Some(left), Some(right)) => Some(left.or(&right)),
        (left, right) => left.or(right),
    }
}

/// A 64-bit constant: offsets and lengths have that width on every target.
pub fn word(value: u64) -> Term {
    Term::constant(64, value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_stays_small() {
        assert_eq!(size_of::<super::Value>(), 16);
    }
}
