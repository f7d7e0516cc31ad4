//! A piece of C text, with what is needed to use it inside a larger one.

use everypath_ir::TypeId;

/// C's levels, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Choice,
    Either,
    Both,
    Or,
    Xor,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    pub precedence: Precedence,
}

impl Code {
    pub fn atom(text: String) -> Self {
        Self { precedence: if text.starts_with('-') { Precedence::Prefix } else { Precedence::Atom }, text }
    }

    pub fn call(function: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Self::atom(format!("{function}({})", arguments.join(", ")))
    }

    pub fn prefix(operator: &str, operand: &Self) -> Self {
        let would_merge = operator == "-" && operand.text.starts_with('-');
        let operand = operand.wrapped_if(would_merge || operand.precedence < Precedence::Prefix);
        Self { text: format!("{operator}{operand}"), precedence: Precedence::Prefix }
    }

    pub fn infix(left: &Self, operator: &str, right: &Self) -> Self {
        use Precedence::{And, Both, Either, Equality, Or, Order, Prefix, Product, Shift, Sum, Xor};
        let precedence = match operator {
            "||" => Either,
            "&&" => Both,
            "|" => Or,
            "^" => Xor,
            "&" => And,
            "==" | "!=" => Equality,
            "<<" | ">>" => Shift,
            "+" | "-" => Sum,
            "*" | "/" | "%" => Product,
            _ => Order,
        };
        // Readers, like compilers' warnings, do not trust every precedence that C has.
        let trusted = match precedence {
            Either | Both => Equality,
            Equality | Order => Shift,
            Sum => Product,
            _ => Prefix,
        };
        let is_logical = matches!(precedence, Either | Both);
        let chains = left.precedence == precedence && !matches!(precedence, Equality | Order | Shift);
        let left = left.wrapped_if(left.precedence < trusted && !chains);
        let right =
            right.wrapped_if(right.precedence < trusted && !(is_logical && right.precedence == precedence));
        Self { text: format!("{left} {operator} {right}"), precedence }
    }

    pub fn choice(condition: &Self, then: &Self, otherwise: &Self) -> Self {
        let [condition, then] =
            [condition, then].map(|code| code.wrapped_if(code.precedence == Precedence::Choice));
        Self { text: format!("{condition} ? {then} : {}", otherwise.text), precedence: Precedence::Choice }
    }

    fn wrapped_if(&self, needed: bool) -> String {
        if needed { format!("({})", self.text) } else { self.text.clone() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

/// An integer type after C's promotions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct IntegerType {
    pub bits: u32,
    pub sign: Sign,
}

impl IntegerType {
    pub const INT: Self = Self { bits: 32, sign: Sign::Signed };

    pub fn holding(width: u32, sign: Sign) -> Self {
        match width {
            ..32 => Self::INT,
            32..=128 => Self { bits: width.next_power_of_two(), sign },
            _ => Self { bits: width, sign },
        }
    }

    /// C's usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |of| (of.bits, of.sign == Sign::Unsigned))
    }
}

/// C text for a term. If signed arithmetic wraps, its value equals the term's modulo 2 to the term's width.
#[derive(Clone)]
pub(super) struct Integer {
    pub code: Code,
    pub c_type: IntegerType,
    /// Whether its value is exactly the term's, read as a signed number.
    pub is_signed_value: bool,
    pub is_unsigned_value: bool,
    /// For an input: its type, which decides how the constants that it is compared with are written.
    pub declared: Option<TypeId>,
}

impl Integer {
    pub fn wrapping(code: Code, c_type: IntegerType, width: u32) -> Self {
        let integer = Self { code, c_type, is_signed_value: false, is_unsigned_value: false, declared: None };
        if c_type.bits == width { integer.known_as(c_type.sign) } else { integer }
    }

    pub fn exact(code: Code, width: u32, sign: Sign) -> Self {
        Self::wrapping(code, IntegerType::holding(width, sign), width).known_as(sign)
    }

    pub fn truth(code: Code) -> Self {
        Self::exact(code, 1, Sign::Unsigned)
    }

    pub fn known_as(mut self, sign: Sign) -> Self {
        self.is_signed_value |= sign == Sign::Signed;
        self.is_unsigned_value |= sign == Sign::Unsigned;
        self
    }

    pub fn is_exact(&self, sign: Sign) -> bool {
        if sign == Sign::Signed { self.is_signed_value } else { self.is_unsigned_value }
    }

    /// The reading that needs no cast, or else that of its type.
    pub fn natural_sign(&self) -> Sign {
        match (self.is_signed_value, self.is_unsigned_value) {
            (true, false) => Sign::Signed,
            (false, true) => Sign::Unsigned,
            _ => self.c_type.sign,
        }
    }
}
