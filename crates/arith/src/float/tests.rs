use super::*;

const ROUNDINGS: [Rounding; 5] = [
    Rounding::Down,
    Rounding::Up,
    Rounding::TowardZero,
    Rounding::NearestTiesAway,
    Rounding::NearestTiesEven,
];

fn operations() -> Vec<FloatOp> {
    use FloatOp::*;
    let mut all = vec![Add, Subtract, Multiply, Divide, Remainder, MultiplyAdd, SquareRoot, Minimum, Maximum];
    all.extend(ROUNDINGS.map(RoundToIntegral));
    all.extend((0..16).map(|outcomes| Compare(FloatRelation(outcomes))));
    all.extend([Convert(FloatFormat::Single), Convert(FloatFormat::Double)]);
    for width in [1, 8, 31, 32, 33, 64] {
        all.extend([ToSigned(width), ToUnsigned(width), FromSigned(width), FromUnsigned(width)]);
    }
    all
}

#[test]
fn software_agrees_with_hardware() {
    let mut random = fastrand::Rng::with_seed(1);
    let edges =
        [0.0, -0.0, 0.5, -1.5, 2.5, 2147483648.0, -2147483649.0, 1e19, 5e-324, f64::INFINITY, f64::NAN];
    for format in [FloatFormat::Single, FloatFormat::Double] {
        for op in operations() {
            for _ in 0..400 {
                let operands = [(); 3].map(|()| {
                    let value = match random.u8(..3) {
                        0 => edges[random.usize(..edges.len())],
                        1 => f64::from(random.i32(..)) / 64.0,
                        _ => return random.u128(..) >> (128 - op.operand_width(format)),
                    };
                    let bits =
                        FloatOp::Convert(format).apply(FloatFormat::Double, [value.to_bits().into(); 3]);
                    bits & (u128::MAX >> (128 - op.operand_width(format)))
                });
                let expected = op.apply(format, operands);
                assert_eq!(
                    op.apply_in_software(format, operands),
                    expected,
                    "{op:?} {format:?} {operands:x?}"
                );
            }
        }
    }
}

#[test]
fn open_results_are_those_of_x86_64() {
    let double =
        |op: FloatOp, a: f64, b: f64| op.apply(FloatFormat::Double, [a, b, 0.0].map(|x| x.to_bits().into()));
    let signalling = f64::from_bits(0x7ff0_0000_0000_0005);
    assert_eq!(double(FloatOp::Divide, 0.0, 0.0), 0xfff8_0000_0000_0000);
    assert_eq!(double(FloatOp::Add, signalling, -f64::NAN), 0x7ff8_0000_0000_0005);
    assert_eq!(double(FloatOp::ToSigned(32), 3e9, 0.0), 0x8000_0000);
    assert_eq!(double(FloatOp::ToSigned(8), 300.0, 0.0), 44);
    assert_eq!(double(FloatOp::ToUnsigned(32), -1.0, 0.0), 0xffff_ffff);
    assert_eq!(double(FloatOp::ToUnsigned(64), 1e19, 0.0), 10_000_000_000_000_000_000);
    assert_eq!(double(FloatOp::ToUnsigned(64), f64::NAN, 0.0), 1 << 63);
    assert_eq!(double(FloatOp::Convert(FloatFormat::Extended), signalling, 0.0), 0x7fff_c000_0000_0000_2800);
    assert_eq!(FloatOp::Divide.apply(FloatFormat::Extended, [0; 3]), 0xffff_c000_0000_0000_0000);
}
