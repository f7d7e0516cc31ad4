//! Every operation in every format, without the host's float unit.

use num_bigint::BigUint;
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::{FloatFormat, FloatOp, Rounding};

pub(super) fn apply<F>(op: FloatOp, format: FloatFormat, operands: [u128; 3]) -> u128
where
    F: Float + FloatConvert<Half> + FloatConvert<Single> + FloatConvert<Double>,
    F: FloatConvert<X87DoubleExtended> + FloatConvert<Quad>,
{
    let canonical = operands.map(|bits| format.canonical(bits & (u128::MAX >> (128 - format.width()))));
    let [a, b, c] = canonical.map(F::from_bits);
    let result = match op {
        FloatOp::Add => (a + b).value,
        FloatOp::Subtract => (a - b).value,
        FloatOp::Multiply => (a * b).value,
        FloatOp::Divide => (a / b).value,
        FloatOp::Remainder => a.c_fmod(b).value,
        FloatOp::MultiplyAdd => a.mul_add(b, c).value,
        FloatOp::SquareRoot => square_root(format, a),
        FloatOp::Minimum => return operands[usize::from(a.is_nan() || b < a)],
        FloatOp::Maximum => return operands[usize::from(a.is_nan() || b > a)],
        FloatOp::RoundToIntegral(rounding) => a.round_to_integral(mode(rounding)).value,
        FloatOp::Compare(relation) => return relation.admits(a.partial_cmp(&b)).into(),
        FloatOp::Convert(target) if a.is_nan() => return format.convert_nan(canonical[0], target),
        FloatOp::Convert(FloatFormat::Half) => return convert::<F, Half>(a),
        FloatOp::Convert(FloatFormat::Single) => return convert::<F, Single>(a),
        FloatOp::Convert(FloatFormat::Double) => return convert::<F, Double>(a),
        FloatOp::Convert(FloatFormat::Extended) => return convert::<F, X87DoubleExtended>(a),
        FloatOp::Convert(FloatFormat::Quad) => return convert::<F, Quad>(a),
        FloatOp::ToSigned(_) | FloatOp::ToUnsigned(_) => return to_integer(op, format, a),
        FloatOp::FromSigned(width) => {
            F::from_i128((operands[0] << (128 - width)) as i128 >> (128 - width)).value
        }
        FloatOp::FromUnsigned(_) => F::from_u128(operands[0]).value,
    };
    if result.is_nan() { format.propagate_nan(&canonical[..op.arity()]) } else { result.to_bits() }
}

fn mode(rounding: Rounding) -> Round {
    match rounding {
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::NearestTiesAway => Round::NearestTiesToAway,
        Rounding::NearestTiesEven => Round::NearestTiesToEven,
    }
}

fn convert<F: FloatConvert<T>, T: Float>(value: F) -> u128 {
    value.convert(&mut false).value.to_bits()
}

fn to_integer<F: Float>(op: FloatOp, format: FloatFormat, value: F) -> u128 {
    let (width, register) = (op.result_width(format), op.register_width(format));
    let top_bit = 1u128 << (register - 1);
    let converted = value.abs().to_u128(register as usize);
    let magnitude = converted.value;
    let fills_register = matches!(op, FloatOp::ToUnsigned(_)) && width == register;
    let bits = match value.is_negative() {
        _ if converted.status.contains(Status::INVALID_OP) => top_bit,
        true => magnitude.min(top_bit).wrapping_neg(),
        false if fills_register => magnitude,
        false => magnitude.min(top_bit),
    };
    bits & (u128::MAX >> (128 - width))
}

fn square_root<F: Float>(format: FloatFormat, value: F) -> F {
    if value.is_nan() || value.is_negative() && !value.is_zero() {
        return F::NAN;
    }
    if !value.is_finite_non_zero() {
        return value;
    }
    let precision = format.fraction_width() as i32 + 1;
    let exponent = value.ilogb() + 1 - precision;
    let significand = value.scalbn(-exponent).to_u128(128).value;
    // The root gets at least two bits more than the format keeps, so a sticky low bit makes it round right.
    let shift = precision + 4 + (exponent + precision).rem_euclid(2);
    let square = BigUint::from(significand) << shift;
    let root = square.sqrt();
    let inexact = &root * &root != square;
    let root = root.iter_u64_digits().rev().fold(0, |high, limb| high << 64 | u128::from(limb));
    F::from_u128(root | u128::from(inexact)).value.scalbn((exponent - shift) / 2)
}
