//! The values of literals.

use std::fmt;

use crate::syntax::Node;

const ASCII: (Number, Number) = (Number::ZERO, Number::Whole(127));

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

    /// As C converts it.
    fn converted(self, c_type: &str) -> Self {
        let bits = match c_type.rsplit(' ').next() {
            Some("float" | "double") => return Self::Real(self.roughly()),
            Some("char") => 8,
            Some("short") => 16,
            Some("long") => 64,
            _ => 32,
        };
        let whole = match self {
            Self::Whole(whole) => whole,
            Self::Real(real) => real as i128,
        };
        let is_unsigned = c_type.starts_with("unsigned") || c_type == "char" && std::ffi::c_char::MIN == 0;
        Self::Whole(if is_unsigned {
            whole & ((1 << bits) - 1)
        } else {
            whole << (128 - bits) >> (128 - bits)
        })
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

/// What a literal may become.
pub struct Values {
    pub range: (Number, Number),
    pub length: Option<u64>,
    pub c_type: String,
}

impl Values {
    /// A number ranges from zero to its value, since it may be a size or an index. 0, 1 and -1 are seldom data.
    pub fn of_number(node: &Node) -> Option<Self> {
        let (written, c_type) = (Number::of(node)?, number_type(node)?);
        if node.bare().is("CharacterLiteral") && (1.0..=127.0).contains(&written.roughly()) {
            return Some(Self { range: ASCII, length: None, c_type: "char".into() });
        }
        let number = written.converted(&c_type);
        let is_data = |number| match number {
            Number::Whole(whole) => whole.abs() > 1,
            Number::Real(real) => real != 0.0,
        };
        let range = Number::extremes(&[Number::ZERO, number])?;
        (is_data(written) && is_data(number)).then_some(Self { range, length: None, c_type })
    }

    /// Of a plain string literal, without its terminator and the padding of a larger array.
    pub fn of_text(node: &Node, room: u64) -> Option<Self> {
        let node = Some(node.bare()).filter(|node| node.is("StringLiteral"))?;
        let text = node.value.as_ref()?.as_str()?.strip_prefix('"')?.strip_suffix('"')?.replace("\\\\", "_");
        // clang writes an escape as a letter or as three octal digits.
        let escapes = || text.split('\\').skip(1).filter_map(|after| after.bytes().next());
        let hidden: usize = escapes().map(|first| if first.is_ascii_digit() { 3 } else { 1 }).sum();
        let length = Some(room.min((text.len() - hidden) as u64)).filter(|&length| length > 0)?;
        let (range, c_type) = match escapes().any(|first| matches!(first, b'2' | b'3')) {
            true => ((Number::ZERO, Number::Whole(255)), "unsigned char"),
            false => (ASCII, "char"),
        };
        Some(Self { range, length: Some(length), c_type: c_type.into() })
    }

    pub fn of_array(list: &Node) -> Option<Self> {
        let mut elements = Vec::new();
        flatten(list, &mut elements);
        let sizes = dimensions(list)?;
        // Rows may be shorter than their room.
        let length = if sizes.len() > 1 { sizes.iter().product() } else { elements.len() as u64 };
        elements.retain(|element| !element.is("ImplicitValueInitExpr"));
        let c_type = number_type(elements.first()?)?;
        let numbers = elements.iter().map(|element| Some(Number::of(element)?.converted(&c_type)));
        let padding = ((elements.len() as u64) < length).then_some(Some(Number::ZERO));
        let range = Number::extremes(&numbers.chain(padding).collect::<Option<Vec<_>>>()?)?;
        (range.0 != range.1).then_some(Self { range, length: Some(length), c_type })
    }
}

fn flatten<'a>(node: &'a Node, elements: &mut Vec<&'a Node>) {
    if node.is("InitListExpr") && node.plain_type().ends_with(']') {
        // The first of `array_filler` is what fills the rest.
        node.inner.iter().chain(node.array_filler.iter().skip(1)).for_each(|row| flatten(row, elements));
    } else {
        elements.push(node);
    }
}
