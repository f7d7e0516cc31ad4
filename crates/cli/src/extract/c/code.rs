//! C expressions, and conversions between the ways in which one can hold a term's bits.

use everypath_arith::FloatFormat;

#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub form: Form,
    pub width: u32,
    pub binding: Binding,
    /// Of a condition, its opposite, if that needs no `!`.
    pub opposite: Option<String>,
}

/// Integers of 32 bits or more have the type of `carrier`. Narrower ones may also be `int`.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Unsigned,
    Signed,
    Float(FloatFormat),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Tight,
    Comparison,
    Loose,
}

impl Code {
    pub fn atom(text: String, form: Form, width: u32) -> Self {
        Self { text, form, width, binding: Binding::Tight, opposite: None }
    }

    pub fn loose(text: String, form: Form, width: u32) -> Self {
        Self { binding: Binding::Loose, ..Self::atom(text, form, width) }
    }

    pub fn infix(left: &Self, operator: &str, right: &Self) -> Self {
        Self::loose(format!("{} {operator} {}", left.operand(), right.operand()), left.form, left.width)
    }

    pub fn comparison(left: &Self, operator: &str, right: &Self) -> Self {
        Self {
            form: Form::Unsigned,
            width: 1,
            binding: Binding::Comparison,
            ..Self::infix(left, operator, right)
        }
    }

    pub fn choice(condition: &Self, then: &Self, otherwise: &Self) -> Self {
        let test =
            if condition.binding == Binding::Loose { condition.operand() } else { condition.text.clone() };
        Self::loose(format!("{test} ? {} : {}", then.operand(), otherwise.operand()), then.form, then.width)
    }

    pub fn cast(type_name: &str, value: &Self, form: Form, width: u32) -> Self {
        Self::atom(format!("({type_name}){}", value.operand()), form, width)
    }

    pub fn constant(bits: u128, form: Form, width: u32) -> Self {
        let signed = (bits << (128 - width)) as i128 >> (128 - width);
        let text = match form {
            Form::Unsigned if width > 64 => {
                format!("((unsigned __int128){:#x}u << 64 | {:#x}u)", bits >> 64, bits as u64)
            }
            Form::Unsigned => {
                let digits = if bits < 1000 { bits.to_string() } else { format!("{bits:#x}") };
                match width {
                    ..32 => digits,
                    32 => digits + "u",
                    _ => format!("UINT64_C({digits})"),
                }
            }
            Form::Signed if width <= 32 && signed == i32::MIN.into() => "INT32_MIN".into(),
            Form::Signed if width <= 32 => signed.to_string(),
            Form::Signed if width <= 64 && signed != i64::MIN.into() => format!("INT64_C({signed})"),
            Form::Float(FloatFormat::Single) if f32::from_bits(bits as u32).is_finite() => {
                format!("{:?}f", f32::from_bits(bits as u32))
            }
            Form::Float(FloatFormat::Double) if f64::from_bits(bits as u64).is_finite() => {
                format!("{:?}", f64::from_bits(bits as u64))
            }
            _ => return Self::constant(bits, Form::Unsigned, width).into_form(form),
        };
        Self::atom(text, form, width)
    }

    pub fn number(value: impl ToString) -> Self {
        Self::atom(value.to_string(), Form::Unsigned, 31)
    }

    pub fn operand(&self) -> String {
        if self.binding == Binding::Tight { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn is_name(&self) -> bool {
        self.text.chars().all(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn type_name(&self) -> String {
        type_name(self.form, self.width)
    }

    pub fn into_form(self, form: Form) -> Self {
        let (width, spare) = (self.width, carrier(self.width) - self.width);
        let punned = |format, given: &str, taken: &str, form| {
            let types = format!(
                "{} real; {} bits;",
                type_name(Form::Float(format), width),
                exact_type(Form::Unsigned, width.next_power_of_two())
            );
            Self::atom(format!("(union {{ {types} }}){{.{given} = {}}}.{taken}", self.text), form, width)
        };
        match (self.form, form) {
            _ if self.form == form => self,
            (Form::Float(format), Form::Unsigned) if width == 80 => {
                punned(format, "real", "bits", form).masked(width)
            }
            (Form::Float(format), Form::Unsigned) => punned(format, "real", "bits", form),
            (Form::Unsigned, Form::Float(format)) => punned(format, "bits", "real", form),
            (Form::Signed, Form::Unsigned) => self.truncated(width),
            (Form::Unsigned, Form::Signed) if is_standard(width) => {
                Self::cast(&exact_type(form, width), &self, form, width)
            }
            (Form::Unsigned, Form::Signed) => {
                let raised = Self::infix(&self.widened(carrier(width)), "<<", &Self::number(spare));
                Self::infix(
                    &Self::cast(&type_name(form, width), &raised, form, width),
                    ">>",
                    &Self::number(spare),
                )
            }
            _ => self.into_form(Form::Unsigned).into_form(form),
        }
    }

    /// The same number, with a type in which arithmetic of this width is defined.
    pub fn widened(&self, width: u32) -> Self {
        match self.width >= 32 && carrier(self.width) == carrier(width) {
            true => Self { width, ..self.clone() },
            false => Self::cast(&type_name(self.form, width), self, self.form, width),
        }
    }

    /// The low bits of any integer, as an unsigned number.
    pub fn truncated(&self, width: u32) -> Self {
        let converted = |of: u32| Self::cast(&exact_type(Form::Unsigned, of), self, Form::Unsigned, width);
        let is_carried = self.form == Form::Unsigned && carrier(self.width) == carrier(width);
        match (is_standard(width), is_carried) {
            (true, true) if width >= 32 && self.width >= 32 => Self { width, ..self.clone() },
            (true, _) => converted(width),
            (false, true) => self.masked(width),
            (false, false) => converted(carrier(width)).masked(width),
        }
    }

    fn masked(&self, width: u32) -> Self {
        Self { width, ..Self::infix(self, "&", &Self::constant(ones(width), Form::Unsigned, width)) }
    }

    /// Some bits of an unsigned number, which has zeros above its own.
    pub fn slice(&self, low: u32, width: u32) -> Self {
        let lowered = if low == 0 { self.clone() } else { Self::infix(self, ">>", &Self::number(low)) };
        match low + width >= self.width && carrier(width) == carrier(self.width) && width != 32 {
            true => Self { width, opposite: None, ..lowered },
            false => lowered.truncated(width),
        }
    }
}

pub fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The width of the C type that arithmetic on so many bits is done in.
pub fn carrier(width: u32) -> u32 {
    width.next_power_of_two().max(32)
}

fn is_standard(width: u32) -> bool {
    width >= 8 && width.is_power_of_two()
}

pub fn type_name(form: Form, width: u32) -> String {
    match form {
        Form::Float(FloatFormat::Half) => "_Float16".into(),
        Form::Float(FloatFormat::Single) => "float".into(),
        Form::Float(FloatFormat::Double) => "double".into(),
        Form::Float(FloatFormat::Extended) => "long double".into(),
        Form::Float(FloatFormat::Quad) => "__float128".into(),
        _ => exact_type(form, carrier(width)),
    }
}

fn exact_type(form: Form, width: u32) -> String {
    match (form, width) {
        (Form::Signed, 128) => "__int128".into(),
        (_, 128) => "unsigned __int128".into(),
        (Form::Signed, _) => format!("int{width}_t"),
        _ => format!("uint{width}_t"),
    }
}
