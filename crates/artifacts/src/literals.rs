//! Values written as C writes them.

use everypath_arith::FloatFormat;

pub(crate) fn is_text_byte(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t' | b'\r')
}

pub(crate) fn character(byte: u8) -> String {
    match byte {
        0 => r"'\0'".into(),
        b'"' => "'\"'".into(),
        _ => format!("'{}'", byte.escape_ascii()),
    }
}

pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for (index, &byte) in bytes.iter().enumerate() {
        let next = bytes.get(index + 1).copied().unwrap_or(0);
        match byte {
            b'\'' => text.push('\''),
            0 if !next.is_ascii_digit() => text += r"\0",
            // A hexadecimal escape would swallow the digit that follows it.
            _ if !is_text_byte(byte) && next.is_ascii_hexdigit() => text += &format!("\\{byte:03o}"),
            _ => text.extend(byte.escape_ascii().map(char::from)),
        }
    }
    text + "\""
}

/// Reads up to 16 little-endian bytes.
pub(crate) fn unsigned(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))
}

/// Reads the low `width` bits, from 1 to 128, as a two's complement number.
pub(crate) fn signed(width: u32, bits: u128) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}

pub(crate) fn float(format: FloatFormat, bits: u128) -> String {
    let (exponent_bits, stored_bits) = match format {
        FloatFormat::Half => (5, 10),
        FloatFormat::Single => (8, 23),
        FloatFormat::Double => (11, 52),
        FloatFormat::Extended => (15, 64),
        FloatFormat::Quad => (15, 112),
    };
    let fraction_bits = if format == FloatFormat::Extended { 63 } else { stored_bits };
    let sign = if bits >> (exponent_bits + stored_bits) & 1 == 1 { "-" } else { "" };
    let largest_exponent = (1 << exponent_bits) - 1;
    let exponent = (bits >> stored_bits) as i32 & largest_exponent;
    let fraction = bits & ((1 << fraction_bits) - 1);
    match format {
        _ if exponent == largest_exponent => {
            format!("{sign}{}", if fraction == 0 { "INFINITY" } else { "NAN" })
        }
        FloatFormat::Single => format!("{:?}f", f32::from_bits(bits as u32)),
        FloatFormat::Double => format!("{:?}", f64::from_bits(bits as u64)),
        _ => {
            let leading = match format {
                FloatFormat::Extended => bits >> 63 & 1,
                _ => u128::from(exponent != 0),
            };
            let significand = leading << fraction_bits | fraction;
            let suffix = if format == FloatFormat::Half { "" } else { "L" };
            if significand == 0 {
                return format!("{sign}0.0{suffix}");
            }
            let zeros = significand.trailing_zeros();
            let power = exponent.max(1) - largest_exponent / 2 - fraction_bits + zeros as i32;
            let odd = significand >> zeros;
            if odd >> f64::MANTISSA_DIGITS == 0 && power.abs() < 900 {
                format!("{sign}{:?}{suffix}", odd as f64 * 2f64.powi(power))
            } else {
                format!("{sign}{odd:#x}p{power}{suffix}")
            }
        }
    }
}
