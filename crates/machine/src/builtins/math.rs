//! The inexact functions of `math.h`. No solver knows them, so a symbolic argument is fixed.

use everypath_ir::CallSite;

use super::Returned;
use crate::machine::{Runner, Step};
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct MathFunction {
    name: &'static str,
    formula: Formula,
    /// A `float` function is computed in `double` and rounded, which is nearly always correctly rounded.
    is_single: bool,
}

#[derive(Clone, Copy)]
enum Formula {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    WithInteger(fn(f64, i32) -> f64),
}

const FORMULAS: &[(&str, Formula)] = {
    use Formula::{Binary, Unary, WithInteger};
    &[
        ("sin", Unary(libm::sin)),
        ("cos", Unary(libm::cos)),
        ("tan", Unary(libm::tan)),
        ("asin", Unary(libm::asin)),
        ("acos", Unary(libm::acos)),
        ("atan", Unary(libm::atan)),
        ("atan2", Binary(libm::atan2)),
        ("sinh", Unary(libm::sinh)),
        ("cosh", Unary(libm::cosh)),
        ("tanh", Unary(libm::tanh)),
        ("asinh", Unary(libm::asinh)),
        ("acosh", Unary(libm::acosh)),
        ("atanh", Unary(libm::atanh)),
        ("exp", Unary(libm::exp)),
        ("exp2", Unary(libm::exp2)),
        ("exp10", Unary(libm::exp10)),
        ("expm1", Unary(libm::expm1)),
        ("log", Unary(libm::log)),
        ("log2", Unary(libm::log2)),
        ("log10", Unary(libm::log10)),
        ("log1p", Unary(libm::log1p)),
        ("pow", Binary(libm::pow)),
        ("cbrt", Unary(libm::cbrt)),
        ("hypot", Binary(libm::hypot)),
        ("erf", Unary(libm::erf)),
        ("erfc", Unary(libm::erfc)),
        ("tgamma", Unary(libm::tgamma)),
        ("lgamma", Unary(libm::lgamma)),
        ("remainder", Binary(libm::remainder)),
        ("powi", WithInteger(|base, exponent| libm::pow(base, exponent.into()))),
        ("ldexp", WithInteger(libm::ldexp)),
    ]
};

impl MathFunction {
    pub fn named(name: &str) -> Option<Self> {
        let find = |name, is_single| {
            FORMULAS.iter().find(|known| known.0 == name).map(|&(name, formula)| Self {
                name,
                formula,
                is_single,
            })
        };
        find(name, false).or_else(|| find(name.strip_suffix('f')?, true))
    }
}

impl Runner<'_, '_> {
    pub(super) fn math_call(&mut self, function: MathFunction, site: &CallSite) -> Step<Returned> {
        let mut bits = |index| match self.argument(site, index, 64) {
            Value::Int(bits) => Ok(bits),
            _ => {
                let argument = self.number(site, index, "the argument")?;
                self.fix_word(&argument, &format!("the argument of {}", function.name))
            }
        };
        let float = |bits: u64| {
            if function.is_single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
        };
        let result = match function.formula {
            Formula::Unary(apply) => apply(float(bits(0)?)),
            Formula::Binary(apply) => apply(float(bits(0)?), float(bits(1)?)),
            Formula::WithInteger(apply) => apply(float(bits(0)?), bits(1)? as i32),
        };
        Ok(match function.is_single {
            true => (Value::Int((result as f32).to_bits().into()), 32),
            false => (Value::Int(result.to_bits()), 64),
        })
    }
}
