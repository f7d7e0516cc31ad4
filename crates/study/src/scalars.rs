//! The numbers inside a program's inputs, under the names that printed conditions give them.

use std::collections::HashMap;

use everypath_arith::FloatFormat;
use everypath_ir::{Program, Shape, TypeId, VariadicAbi};
use everypath_outcome::{Input, InputSource, Setup};
use everypath_term::Term;

use crate::condition::Type;

/// Of one input. The rest cannot be named, and are zero in a predicted input.
const MOST_SCALARS: usize = 4096;
const DEEPEST_TYPE: u32 = 32;
const BYTE: Type = Type::Integer { width: 8, is_signed: false };

#[derive(Default)]
pub struct Scalars {
    pub inputs: Vec<NamedInput>,
    pub enumerators: HashMap<String, i64>,
}

pub struct NamedInput {
    pub name: String,
    pub offset: u32,
    pub size: u32,
    pub scalars: Vec<Scalar>,
}

#[derive(Clone)]
pub struct Scalar {
    pub name: String,
    /// Within the model.
    pub first_bit: u64,
    pub declared: Type,
    pub is_character: bool,
}

impl Scalars {
    /// Leaves out the `stat` of each symbolic file, which the runtime fixes.
    pub fn of(program: &Program, setup: &Setup, inputs: &[Input]) -> Self {
        let mut uses = HashMap::<&str, u32>::new();
        let (mut named, has_environment) = (Vec::new(), setup.arguments.len() > 1);
        for input in inputs {
            let name = match *uses.entry(&input.name).and_modify(|count| *count += 1).or_insert(1) {
                1 => input.name.clone(),
                number => format!("{}_{number}", input.name),
            };
            if !has_environment || !input.name.ends_with("_stat") {
                let mut walk =
                    Walk { program, is_text: has_environment || name == "stdin", scalars: Vec::new() };
                walk.input(&name, input);
                named.push(NamedInput {
                    name,
                    offset: input.offset,
                    size: input.size,
                    scalars: walk.scalars,
                });
            }
        }
        let enumerators = program.types.iter().flat_map(|described| match &described.shape {
            Shape::Enumeration { values } => values.clone(),
            _ => Vec::new(),
        });
        Self { inputs: named, enumerators: enumerators.collect() }
    }

    /// The inputs as `CPrinter` must see them to use these names. It would take 8 bytes of text for one number.
    pub fn for_printer(&self, inputs: &[Input]) -> Vec<Input> {
        let parts = |input: &Input| {
            let named = self.inputs.iter().find(|named| named.offset == input.offset);
            let is_text = |named: &&NamedInput| {
                matches!(input.size, 1 | 2 | 4 | 8)
                    && named.scalars.iter().all(|scalar| scalar.declared == BYTE && scalar.is_character)
                    && named.scalars.len() == input.size as usize
            };
            let byte = |(offset, scalar): (u32, &Scalar)| Input {
                name: scalar.name.clone(),
                offset,
                size: 1,
                source: InputSource::Unsigned,
                reading: None,
            };
            match named.filter(is_text) {
                Some(named) => (input.offset..).zip(&named.scalars).map(byte).collect(),
                None => vec![input.clone()],
            }
        };
        inputs.iter().flat_map(parts).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &Scalar> {
        self.inputs.iter().flat_map(|input| &input.scalars)
    }
}

impl Scalar {
    pub fn term(&self) -> Term {
        let (low, width) = ((self.first_bit % 8) as u32, self.declared.width());
        Term::input((self.first_bit / 8) as u32, (low + width).div_ceil(8)).extract(low, width)
    }
}

struct Walk<'a> {
    program: &'a Program,
    /// Arguments and files have no type, and are text whatever their size.
    is_text: bool,
    scalars: Vec<Scalar>,
}

impl Walk<'_> {
    fn input(&mut self, name: &str, input: &Input) {
        let (start, size) = (8 * u64::from(input.offset), u64::from(input.size));
        let integer = |is_signed| Type::Integer { width: 8 * input.size, is_signed };
        let whole = match input.source {
            InputSource::Signed => Some(integer(true)),
            InputSource::Unsigned => Some(integer(false)),
            InputSource::Boolean | InputSource::AllocationFails(_) => {
                Some(Type::Integer { width: 1, is_signed: false })
            }
            InputSource::Choice => None,
            InputSource::Float => self.float_type("", size),
            InputSource::Memory { type_id, start: within, is_array } => {
                match type_id.and_then(|id| self.filled_part(id, within, size, is_array)) {
                    Some((id, None)) => return self.value(name.into(), id, start, None, 0),
                    Some((id, Some(count))) => return self.elements(name, id, start, count, 0),
                    None => (matches!(size, 1 | 2 | 4 | 8) && !self.is_text).then(|| integer(true)),
                }
            }
        };
        match whole {
            Some(declared) => self.scalars.push(Scalar {
                name: name.into(),
                first_bit: start,
                declared,
                is_character: false,
            }),
            None => self.scalars.extend((0..size).take(MOST_SCALARS).map(|index| Scalar {
                name: format!("{name}[{index}]"),
                first_bit: start + 8 * index,
                declared: BYTE,
                is_character: true,
            })),
        }
    }

    /// The member or the slice of an object that an input fills: its type, and for a slice its length.
    fn filled_part(
        &self,
        mut id: TypeId,
        mut start: u64,
        size: u64,
        mut is_array: bool,
    ) -> Option<(TypeId, Option<u64>)> {
        let described = |id: TypeId| &self.program.types[id.0 as usize];
        for _ in 0..2 * DEEPEST_TYPE {
            let own = described(id).size;
            if start == 0 && size == own {
                return Some((id, None));
            }
            if std::mem::take(&mut is_array) && own != 0 {
                start %= own;
                if start == 0 && size > own && size.is_multiple_of(own) {
                    return Some((id, Some(size / own)));
                }
                continue;
            }
            match &described(id).shape {
                Shape::Array { element, .. } => (id, is_array) = (*element, true),
                Shape::Structure { fields } | Shape::Union { fields } => {
                    let (field, inside) = fields.iter().find_map(|field| {
                        let inside = start.checked_sub(field.bit_offset / 8)?;
                        let room = described(field.type_id).size;
                        (field.bit_width.is_none() && (room == 0 || inside + size <= room))
                            .then_some((field, inside))
                    })?;
                    (id, start) = (field.type_id, inside);
                }
                _ => break,
            }
        }
        None
    }

    fn elements(&mut self, name: &str, element: TypeId, start: u64, count: u64, depth: u32) {
        let bits = 8 * self.program.types[element.0 as usize].size;
        for index in (0..count).take(MOST_SCALARS - self.scalars.len()) {
            self.value(format!("{name}[{index}]"), element, start + index * bits, None, depth + 1);
        }
    }

    fn value(&mut self, name: String, id: TypeId, first_bit: u64, bit_width: Option<u32>, depth: u32) {
        if depth > DEEPEST_TYPE || self.scalars.len() == MOST_SCALARS {
            return;
        }
        let described = &self.program.types[id.0 as usize];
        let integer = |is_signed| {
            let width = bit_width.map_or(8 * described.size, u64::from);
            (1..=128).contains(&width).then_some(Type::Integer { width: width as u32, is_signed })
        };
        let declared = match &described.shape {
            Shape::Array { element, .. } => {
                let count = described.size.checked_div(self.program.types[element.0 as usize].size);
                return self.elements(&name, *element, first_bit, count.unwrap_or(0), depth);
            }
            Shape::Structure { fields } | Shape::Union { fields } => {
                for field in fields {
                    let dot = if field.name.is_empty() { "" } else { "." };
                    let (name, start) = (format!("{name}{dot}{}", field.name), first_bit + field.bit_offset);
                    self.value(name, field.type_id, start, field.bit_width, depth + 1);
                }
                return;
            }
            Shape::Signed | Shape::SignedChar => integer(true),
            Shape::Enumeration { values } => integer(values.iter().any(|(_, value)| *value < 0)),
            Shape::Float => self.float_type(&described.name, described.size),
            Shape::Variants { .. } | Shape::Vector { .. } | Shape::Opaque => None,
            _ => integer(false),
        };
        let is_character = described.name.ends_with("char") && bit_width.is_none();
        self.scalars.extend(declared.map(|declared| Scalar { name, first_bit, declared, is_character }));
    }

    fn float_type(&self, name: &str, size: u64) -> Option<Type> {
        Some(Type::Float(match size {
            _ if name.contains("complex") => return None,
            4 => FloatFormat::Single,
            8 => FloatFormat::Double,
            16 if self.program.target.variadic == VariadicAbi::X86_64 && name == "long double" => {
                FloatFormat::Extended
            }
            _ => return None,
        }))
    }
}
