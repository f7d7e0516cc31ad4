//! C's conversions and operators, on terms. Signed arithmetic wraps.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation};
use everypath_term::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer { width: u32, is_signed: bool },
    Float(FloatFormat),
}

/// An integer is always promoted, so it has 32, 64 or 128 bits.
#[derive(Clone, Debug)]
pub struct Value {
    pub term: Term,
    pub kind: Type,
}

impl Type {
    pub const INT: Self = Self::Integer { width: 32, is_signed: true };

    pub fn width(self) -> u32 {
        match self {
            Self::Integer { width, .. } => width,
            Self::Float(format) => format.width(),
        }
    }

    /// What the usual arithmetic conversions give.
    pub fn common(self, other: Self) -> Self {
        let rank = |kind: &Self| match *kind {
            Self::Integer { width, is_signed } => (false, width, !is_signed),
            Self::Float(format) => (true, format.width(), false),
        };
        std::cmp::max_by_key(self, other, rank)
    }
}

impl Value {
    /// `term` has the type's width.
    pub fn new(term: Term, kind: Type) -> Self {
        let Type::Integer { width, is_signed } = kind else { return Self { term, kind } };
        let promoted = width.next_power_of_two().max(32);
        let term = if is_signed { term.sign_extend(promoted) } else { term.resize(promoted) };
        Self { term, kind: Type::Integer { width: promoted, is_signed: is_signed || width < promoted } }
    }

    pub fn of_truth(truth: &Term) -> Self {
        Self { term: truth.resize(32), kind: Type::INT }
    }

    pub fn of_integer(number: i64) -> Self {
        let width = if i32::try_from(number).is_ok() { 32 } else { 64 };
        Self::new(Term::constant(width, number as u64), Type::Integer { width, is_signed: true })
    }

    pub fn of_double(number: f64) -> Self {
        Self::new(Term::constant(64, number.to_bits()), Type::Float(FloatFormat::Double))
    }

    pub fn of_number(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        if !text.starts_with("0x") && text.contains(['.', 'e']) {
            if let Some(single) = text.strip_suffix('f') {
                let bits = single.parse::<f32>().ok()?.to_bits();
                return Some(Self::new(Term::constant(32, bits.into()), Type::Float(FloatFormat::Single)));
            }
            let double = Self::of_double(text.trim_end_matches('l').parse().ok()?);
            return Some(if text.ends_with('l') {
                double.cast(Type::Float(FloatFormat::Extended))
            } else {
                double
            });
        }
        let digits = text.trim_end_matches(['u', 'l']);
        let suffix = &text[digits.len()..];
        let (digits, radix) = match digits.strip_prefix("0x") {
            Some(digits) => (digits, 16),
            None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
        };
        let number = u64::from_str_radix(digits, radix).ok()?;
        let holds = |&(width, is_signed): &(u32, bool)| {
            let is_allowed = match is_signed {
                true => !suffix.contains('u'),
                false => suffix.contains('u') || radix != 10 || width == 64,
            };
            is_allowed
                && (width == 64 || !suffix.contains('l'))
                && u128::from(number) >> (width - u32::from(is_signed)) == 0
        };
        let (width, is_signed) =
            [(32, true), (32, false), (64, true), (64, false)].into_iter().find(holds)?;
        Some(Self::new(Term::constant(width, number), Type::Integer { width, is_signed }))
    }

    pub fn truth(&self) -> Term {
        match self.kind {
            Type::Integer { .. } => self.term.is_nonzero(),
            Type::Float(_) => self.related(&Self::of_integer(0), FloatRelation::EQUAL).inverted(),
        }
    }

    /// The bits that a variable of this type would hold.
    pub fn bits_as(&self, to: Type) -> Term {
        let operands = std::slice::from_ref(&self.term);
        match (self.kind, to) {
            (from, _) if from == to => self.term.clone(),
            (Type::Integer { is_signed: true, .. }, Type::Integer { width, .. }) => {
                self.term.sign_extend(width)
            }
            (Type::Integer { .. }, Type::Integer { width, .. }) => self.term.resize(width),
            (Type::Integer { width, is_signed }, Type::Float(format)) => {
                let from = if is_signed { FloatOp::FromSigned } else { FloatOp::FromUnsigned };
                Term::float(from(width as u8), format, operands)
            }
            (Type::Float(format), Type::Integer { width, is_signed }) => {
                let to = if is_signed { FloatOp::ToSigned } else { FloatOp::ToUnsigned };
                Term::float(to(width as u8), format, operands)
            }
            (Type::Float(from), Type::Float(to)) => Term::float(FloatOp::Convert(to), from, operands),
        }
    }

    pub fn cast(&self, to: Type) -> Self {
        Self::new(self.bits_as(to), to)
    }

    pub fn sign_bit(&self) -> Term {
        Term::from_u128(self.term.width(), 1 << (self.term.width() - 1))
    }

    pub fn prefix(&self, operator: &str) -> Option<Self> {
        let term = match (operator, self.kind) {
            ("!", _) => return Some(Self::of_truth(&self.truth().inverted())),
            ("+", _) => self.term.clone(),
            ("-", Type::Float(_)) => self.term.xor(&self.sign_bit()),
            ("-", _) => Term::from_u128(self.term.width(), 0).minus(&self.term),
            ("~", Type::Integer { .. }) => self.term.inverted(),
            _ => return None,
        };
        Some(Self { term, kind: self.kind })
    }

    /// `None` if the operator does not take these types.
    pub fn infix(&self, operator: &str, other: &Self) -> Option<Self> {
        let kind = self.kind.common(other.kind);
        let truth = match operator {
            "&&" => self.truth().and(&other.truth()),
            "||" => self.truth().or(&other.truth()),
            "==" => self.related(other, FloatRelation::EQUAL),
            "!=" => self.related(other, FloatRelation::EQUAL).inverted(),
            "<" => self.related(other, FloatRelation::LESS),
            "<=" => self.related(other, FloatRelation::LESS | FloatRelation::EQUAL),
            ">" => self.related(other, FloatRelation::GREATER),
            ">=" => self.related(other, FloatRelation::GREATER | FloatRelation::EQUAL),
            "<<" | ">>" if matches!(kind, Type::Integer { .. }) => {
                return self.arithmetic(operator, other, self.kind);
            }
            _ => return self.arithmetic(operator, other, kind),
        };
        Some(Self::of_truth(&truth))
    }

    fn arithmetic(&self, operator: &str, other: &Self, kind: Type) -> Option<Self> {
        let operands = [self.bits_as(kind), other.bits_as(kind)];
        let is_signed = match kind {
            Type::Integer { is_signed, .. } => is_signed,
            Type::Float(format) => {
                let op = match operator {
                    "+" => FloatOp::Add,
                    "-" => FloatOp::Subtract,
                    "*" => FloatOp::Multiply,
                    "/" => FloatOp::Divide,
                    _ => return None,
                };
                return Some(Self { term: Term::float(op, format, &operands), kind });
            }
        };
        let op = match (operator, is_signed) {
            ("+", _) => BinaryOp::Add,
            ("-", _) => BinaryOp::Subtract,
            ("*", _) => BinaryOp::Multiply,
            ("/", true) => BinaryOp::SignedDivide,
            ("/", false) => BinaryOp::UnsignedDivide,
            ("%", true) => BinaryOp::SignedRemainder,
            ("%", false) => BinaryOp::UnsignedRemainder,
            ("&", _) => BinaryOp::And,
            ("|", _) => BinaryOp::Or,
            ("^", _) => BinaryOp::Xor,
            ("<<", _) => BinaryOp::ShiftLeft,
            (">>", true) => BinaryOp::ArithmeticShiftRight,
            (">>", false) => BinaryOp::LogicalShiftRight,
            _ => return None,
        };
        Some(Self { term: Term::binary(op, &operands[0], &operands[1]), kind })
    }

    /// Whether comparing the two has one of `outcomes`, a set as in `FloatRelation`.
    pub fn related(&self, other: &Self, outcomes: u8) -> Term {
        let kind = self.kind.common(other.kind);
        let [left, right] = [self.bits_as(kind), other.bits_as(kind)];
        let less = match kind {
            Type::Float(format) => {
                return Term::float(FloatOp::Compare(FloatRelation(outcomes)), format, &[left, right]);
            }
            Type::Integer { is_signed: true, .. } => CompareOp::SignedLess,
            Type::Integer { .. } => CompareOp::UnsignedLess,
        };
        let has = |outcome: u8| outcomes & outcome != 0;
        let (plain, is_negated) = match (has(FloatRelation::LESS), has(FloatRelation::GREATER)) {
            (true, true) => (left.equals(&right), true),
            (false, false) if has(FloatRelation::EQUAL) => (left.equals(&right), false),
            (false, false) => (Term::boolean(false), false),
            (is_less, _) if is_less != has(FloatRelation::EQUAL) => {
                (Term::compare(less, &left, &right), !is_less)
            }
            (is_less, _) => (Term::compare(less, &right, &left), is_less),
        };
        if is_negated { plain.inverted() } else { plain }
    }

    pub fn choice(&self, then: &Self, otherwise: &Self) -> Self {
        let kind = then.kind.common(otherwise.kind);
        Self { term: Term::ite(&self.truth(), &then.bits_as(kind), &otherwise.bits_as(kind)), kind }
    }
}
