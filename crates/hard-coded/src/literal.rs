//! The values of literals.

use std::fmt;

use crate::syntax::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub(crate) const ZERO: Self = Self::Whole(0);

    /// The value of a literal, which may have a sign.
    pub(crate) fn of(node: &Node) -> Option<Self> {
        let node = node.bare();
        let text = || node.value.as_ref()?.as_str();
        match (node.kind.as_str(), node.opcode.as_deref()) {
            ("IntegerLiteral", _) => text()?.parse().ok().map(Self::Whole),
            ("FloatingLiteral", _) => {
                text()?.parse().ok().filter(|real: &f64| real.is_finite()).map(Self::Real)
            }
            // clang prints a negative character as unsigned.
            ("CharacterLiteral", _) => {
                node.value.as_ref()?.as_u64().map(|code| Self::Whole((code as i32).into()))
            }
            ("UnaryOperator", Some("+")) => Self::of(node.inner.first()?),
            ("UnaryOperator", Some("-")) if !node.plain_type().starts_with("unsigned") => {
                Self::of(node.inner.first()?).map(|number| match number {
                    Self::Whole(whole) => Self::Whole(-whole),
                    Self::Real(real) => Self::Real(-real),
                })
            }
            _ => None,
        }
    }

    pub(crate) fn roughly(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    pub(crate) fn clamped(self, bound: u64) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(whole.clamp(-i128::from(bound), bound.into())),
            Self::Real(real) => Self::Real(real.clamp(-(bound as f64), bound as f64)),
        }
    }

    /// The least and the most of them.
    pub(crate) fn extremes(numbers: &[Self]) -> Option<(Self, Self)> {
        let order = |a: &&Self, b: &&Self| match (a, b) {
            (Self::Whole(a), Self::Whole(b)) => a.cmp(b),
            _ => a.roughly().total_cmp(&b.roughly()),
        };
        Some((*numbers.iter().min_by(order)?, *numbers.iter().max_by(order)?))
    }
}

/// As a C literal.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Whole(whole) if whole > i64::MAX.into() => write!(out, "{whole}u"),
            Self::Whole(whole) => write!(out, "{whole}"),
            Self::Real(real) => write!(out, "{real:?}"),
        }
    }
}

/// The type without its qualifiers, if it is one of C's own number types.
pub fn number_type(node: &Node) -> Option<String> {
    const WORDS: [&str; 8] = ["char", "short", "int", "long", "signed", "unsigned", "float", "double"];
    let words: Vec<_> =
        node.plain_type().split(' ').filter(|word| !["const", "volatile"].contains(word)).collect();
    words.iter().all(|word| WORDS.contains(word)).then(|| words.join(" "))
}

/// The sizes in a type such as `int[2][3]`.
pub fn dimensions(node: &Node) -> Option<Vec<u64>> {
    node.plain_type().split('[').skip(1).map(|part| part.strip_suffix(']')?.parse().ok()).collect()
}

/// The characters of a plain string literal, without its terminator and the padding of a larger array.
pub fn text_length(node: &Node) -> Option<u64> {
    let node = Some(node.bare()).filter(|node| node.is("StringLiteral"))?;
    let rest = node.value.as_ref()?.as_str()?.strip_prefix('"')?.strip_suffix('"')?.replace("\\\\", "_");
    // clang writes an escape as a letter or as three octal digits.
    let escapes = rest
        .split('\\')
        .skip(1)
        .map(|after| if after.starts_with(|c: char| c.is_ascii_digit()) { 3 } else { 1 });
    Some((rest.len() - escapes.sum::<usize>()) as u64)
}
