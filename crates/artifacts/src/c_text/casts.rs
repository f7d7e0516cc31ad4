//! Literals, and the casts that give text the value and the type that its use needs.

use everypath_arith::BigUint;
use everypath_ir::Shape;
use everypath_term::Term;

use super::CPrinter;
use super::expression::{Code, Integer, IntegerType, Sign};
use crate::input_text::is_character;
use crate::literals;
use crate::wording::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Radix {
    Decimal,
    Hexadecimal,
}

impl CPrinter<'_> {
    /// Text whose value is exactly the term's, read with this sign.
    pub(super) fn read(&mut self, term: &Term, sign: Sign) -> Integer {
        literal(term, sign, Radix::Decimal).unwrap_or_else(|| {
            let integer = self.integer(term);
            self.make_exact(integer, term.width(), sign)
        })
    }

    pub(super) fn make_exact(&self, integer: Integer, width: u32, sign: Sign) -> Integer {
        if integer.is_exact(sign) {
            return integer;
        }
        if matches!(width, 8 | 16 | 32 | 64 | 128..) {
            return Integer::exact(self.cast(&integer.code, IntegerType { bits: width, sign }), width, sign);
        }
        let mask = number(&((BigUint::from(1u8) << width) - 1u8), Radix::Hexadecimal);
        let c_type = integer.c_type.common(mask.c_type);
        let masked = Integer::wrapping(Code::infix(&integer.code, "&", &mask.code), c_type, width);
        if sign == Sign::Unsigned {
            return masked.known_as(sign);
        }
        let masked = self.converted(masked, IntegerType::holding(width, sign));
        let top = number(&(BigUint::from(1u8) << (width - 1)), Radix::Hexadecimal);
        let top = self.converted(top, masked.c_type).code;
        Integer::exact(Code::infix(&Code::infix(&masked.code, "^", &top), "-", &top), width, sign)
    }

    /// The same value in a type of at least this width.
    pub(super) fn widened(&self, integer: Integer, width: u32) -> Integer {
        if integer.c_type.bits >= width {
            return integer;
        }
        let c_type = IntegerType::holding(width, integer.c_type.sign);
        self.converted(integer, c_type)
    }

    /// Makes sure that C does not turn a negative operand into an unsigned one.
    pub(super) fn keep_signed(&self, operands: [Integer; 2], width: u32) -> [Integer; 2] {
        let common = operands[0].c_type.common(operands[1].c_type);
        if common.sign == Sign::Signed || operands.iter().all(|operand| operand.is_unsigned_value) {
            return operands;
        }
        operands.map(|operand| match operand.c_type.sign {
            Sign::Signed => operand,
            Sign::Unsigned => self.converted(operand, IntegerType::holding(width, Sign::Signed)),
        })
    }

    /// The value must fit the type.
    fn converted(&self, integer: Integer, c_type: IntegerType) -> Integer {
        if integer.c_type == c_type {
            return integer;
        }
        Integer { code: self.cast(&integer.code, c_type), c_type, ..integer }
    }

    fn cast(&self, code: &Code, c_type: IntegerType) -> Code {
        Code::prefix(&format!("({})", self.type_name(c_type)), code)
    }

    pub(super) fn type_name(&self, IntegerType { bits, sign }: IntegerType) -> String {
        let name = match (bits, sign) {
            (8, Sign::Signed) => "signed char".into(),
            (8, _) => "char".into(),
            (16, _) => "short".into(),
            (32, Sign::Unsigned) => return "unsigned".into(),
            (32, _) => "int".into(),
            (64, _) if self.program.target.pointer_width == 64 => "long".into(),
            (64, _) => "long long".into(),
            (128, _) => "__int128".into(),
            _ => format!("_BitInt({bits})"),
        };
        if sign == Sign::Signed { name } else { format!("unsigned {name}") }
    }

    /// Writes a constant as the character or the enumerator that it is to the input beside it.
    pub(super) fn in_terms_of(&self, input: &Integer, constant: &Term, mut literal: Integer) -> Integer {
        let (Some(type_id), Some(bits)) = (input.declared, constant.as_u128()) else { return literal };
        let described = &self.program.types[type_id.0 as usize];
        let value =
            if literal.is_unsigned_value { bits as i128 } else { literals::signed(constant.width(), bits) };
        let text = match &described.shape {
            Shape::Enumeration { values } if literal.c_type == IntegerType::INT => {
                values.iter().find(|(_, named)| i128::from(*named) == value).map(|(name, _)| printable(name))
            }
            _ if is_character(described) => u8::try_from(value)
                .ok()
                .filter(|&byte| byte == 0 || literals::is_text_byte(byte))
                .map(literals::character),
            _ => None,
        };
        if let Some(text) = text {
            literal.code = Code::atom(text);
        }
        literal
    }
}

/// `None` unless the term is a constant.
pub(super) fn literal(term: &Term, sign: Sign, radix: Radix) -> Option<Integer> {
    let (value, width) = (term.as_wide()?, term.width());
    if !value.bit(u64::from(width) - 1) {
        return Some(number(&value, radix).known_as(Sign::Signed));
    }
    if sign == Sign::Unsigned {
        return Some(number(&value, radix));
    }
    let magnitude = (BigUint::from(1u8) << width) - value;
    let (text, bits) = match magnitude.bits() {
        ..32 => (format!("-{magnitude}"), 32),
        32..64 => (format!("-{magnitude}"), 64),
        64 if width == 64 => ("LLONG_MIN".into(), 64),
        bits => (format!("-{magnitude}wb"), bits as u32 + 1),
    };
    Some(Integer {
        code: Code::atom(text),
        c_type: IntegerType { bits, sign },
        is_signed_value: true,
        is_unsigned_value: false,
        declared: None,
    })
}

pub(super) fn number(value: &BigUint, radix: Radix) -> Integer {
    let (suffix, c_type) = match value.bits() as u32 {
        ..32 => ("", IntegerType::INT),
        32 => ("u", IntegerType { bits: 32, sign: Sign::Unsigned }),
        33..64 => ("", IntegerType { bits: 64, sign: Sign::Signed }),
        64 => ("u", IntegerType { bits: 64, sign: Sign::Unsigned }),
        bits => ("uwb", IntegerType { bits, sign: Sign::Unsigned }),
    };
    let is_decimal = radix == Radix::Decimal || value.bits() <= 3;
    let code =
        Code::atom(if is_decimal { format!("{value}{suffix}") } else { format!("{value:#x}{suffix}") });
    Integer { code, c_type, is_signed_value: false, is_unsigned_value: true, declared: None }
}
