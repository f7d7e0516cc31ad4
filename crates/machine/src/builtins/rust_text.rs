//! Reads a value from a path's memory, under its model, and writes it as Rust.

use everypath_ir::{Field, Program, Shape, Type, TypeId};
use everypath_term::{Model, Node, Term, post_order};

use crate::memory::Memory;

const DEEPEST_VALUE: u32 = 48;
/// Past this many parts of one value, the rest of each list is only counted.
const MOST_PARTS: u64 = 20_000;
/// How far the standard library wraps a pointer or a number in other types.
const DEEPEST_WRAPPING: usize = 8;

pub struct Reader<'r> {
    program: &'r Program,
    memory: &'r mut Memory,
    model: &'r Model,
    depth: u32,
    parts: u64,
    pub leaves: Vec<Leaf>,
}

/// A number that comes from one input alone.
pub struct Leaf {
    /// The offset in the model.
    pub input: u32,
    pub place: String,
    pub type_id: TypeId,
    pub size: u64,
}

/// A value in memory.
#[derive(Clone, Copy)]
struct Part {
    type_id: TypeId,
    address: u64,
}

impl<'r> Reader<'r> {
    pub fn new(program: &'r Program, memory: &'r mut Memory, model: &'r Model) -> Self {
        Self { program, memory, model, depth: 0, parts: 0, leaves: Vec::new() }
    }

    /// `None` if it has a part that only its own code can make sense of, such as a raw pointer.
    pub fn value(&mut self, type_id: TypeId, address: u64, name: &str) -> Option<String> {
        self.text(Part { type_id, address }, name)
    }

    fn text(&mut self, part: Part, place: &str) -> Option<String> {
        if self.depth > DEEPEST_VALUE || self.parts > 2 * MOST_PARTS {
            return Some("..".into());
        }
        (self.depth, self.parts) = (self.depth + 1, self.parts + 1);
        let text = self.by_shape(part, place);
        self.depth -= 1;
        text
    }

    fn by_shape(&mut self, part: Part, place: &str) -> Option<String> {
        let Type { name, size, shape } = self.type_of(part);
        Some(match shape {
            Shape::Unsigned if *size == 0 => "()".into(),
            Shape::Pointer { pointee } => {
                let inner = Part { type_id: (*pointee)?, address: self.word(part)? };
                match name {
                    _ if name.starts_with("Box<") => format!("Box::new({})", self.text(inner, place)?),
                    _ => format!("{}{}", reference(name)?, self.text(inner, place)?),
                }
            }
            Shape::Array { element, length } => {
                format!("[{}]", self.list(*element, part.address, (*length)?, place)?)
            }
            Shape::Vector { element, .. } => self.vector(part, *element, place)?,
            Shape::Enumeration { values } => {
                let (bits, unused) = (self.number(part, place)?, 128 - 8 * (*size).clamp(1, 8));
                let is_it = |value: i64| (value as u128) << unused == bits << unused;
                let (variant, _) = values.iter().find(|(_, value)| *size == 0 || is_it(*value))?;
                format!("{name}::{variant}")
            }
            Shape::Variants { tag, variants } => {
                let variant = match tag {
                    Some(tag) => {
                        let bits = self.bits(member(part, tag))?;
                        let tagged = |wanted| variants.iter().find(|variant| variant.tag == wanted);
                        tagged(Some(bits)).or(tagged(None))?
                    }
                    // All others are uninhabited, and so have no room for what they hold.
                    None => variants.iter().rev().max_by_key(|variant| self.payload_size(variant.type_id))?,
                };
                let inner = self.record(Part { type_id: variant.type_id, ..part }, place)?;
                match generic_name(name) {
                    "Option" | "Result" => inner,
                    name => format!("{name}::{inner}"),
                }
            }
            Shape::Structure { .. } => self.standard(part, place).or_else(|| self.record(part, place))?,
            Shape::Union { .. } | Shape::Opaque => return None,
            _ => scalar(name, shape, *size, self.number(part, place)?)?,
        })
    }

    /// The types of the standard library whose fields are not how one writes them.
    fn standard(&mut self, part: Part, place: &str) -> Option<String> {
        let name = &self.type_of(part).name;
        if let Some((start, length)) = self.field(part, "data_ptr").zip(self.field(part, "length")) {
            let Shape::Pointer { pointee: Some(element) } = self.type_of(start).shape else { return None };
            let (start, length) = (self.word(start)?, self.word(length)?);
            let text = match &name[..] {
                "&str" | "&mut str" => return self.string(element, start, length, place),
                "Box<str>" => self.string(element, start, length, place)?,
                _ => format!("[{}]", self.list(element, start, length, place)?),
            };
            return match generic_name(name) {
                "Box" => Some(format!("Box::from({text})")),
                _ => Some(format!("{}{text}", reference(name)?)),
            };
        }
        Some(match generic_name(name) {
            "String" => {
                let bytes = self.field(part, "vec")?;
                let Shape::Vector { element, .. } = self.type_of(bytes).shape else { return None };
                let (start, length) = (self.buffer(bytes)?, self.word(self.field(bytes, "len")?)?);
                self.string(element, start, length, place)?
            }
            name @ ("Rc" | "Arc") => {
                let pointer = self.unwrapped(self.field(part, "ptr")?);
                let Shape::Pointer { pointee } = self.type_of(pointer).shape else { return None };
                let inner = Part { type_id: pointee?, address: self.word(pointer)? };
                format!(
                    "{name}::new({})",
                    self.text(self.field(inner, "value").or(self.field(inner, "data"))?, place)?
                )
            }
            name @ ("Cell" | "RefCell") => {
                format!(
                    "{name}::new({})",
                    self.text(self.field(self.field(part, "value")?, "value")?, place)?
                )
            }
            "UnsafeCell" => format!("UnsafeCell::new({})", self.text(self.field(part, "value")?, place)?),
            "NonZero" => format!(
                "NonZero::new({}).unwrap()",
                self.text(self.unwrapped(self.field(part, "__0")?), place)?
            ),
            "Duration" => {
                let [seconds, nanoseconds] = ["secs", "nanos"].map(|name| self.named(part, name, place));
                format!("Duration::new({}, {})", seconds?, nanoseconds?)
            }
            name @ ("Range" | "RangeInclusive") => {
                let dots = if name == "Range" { ".." } else { "..=" };
                let [start, end] = ["start", "end"]
                    .map(|name| self.text(self.field(part, name)?, &format!("{place}.{name}")));
                Some(format!("{}{dots}{}", start?, end?)).filter(|_| self.fields(part).len() == dots.len())?
            }
            _ => return None,
        })
    }

    fn named(&mut self, part: Part, name: &str, place: &str) -> Option<String> {
        self.text(self.unwrapped(self.field(part, name)?), &format!("{place}.{name}"))
    }

    /// A struct, a tuple or a variant.
    fn record(&mut self, part: Part, place: &str) -> Option<String> {
        let (name, fields) = (&self.type_of(part).name, self.fields(part));
        let is_tuple = name.starts_with('(');
        let pattern = place.strip_prefix('(').and_then(|names| names.strip_suffix(')')).filter(|_| is_tuple);
        let pattern: Vec<_> = pattern.into_iter().flat_map(|names| names.split(", ")).collect();
        let is_numbered = fields.first().is_some_and(|field| field.name == "__0");
        let mut texts = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let inner = match is_numbered {
                true if pattern.len() == fields.len() => pattern[index].into(),
                true => format!("{place}.{index}"),
                false => format!("{place}.{}", field.name),
            };
            let text = self.text(member(part, field), &inner)?;
            texts.push(if is_numbered { text } else { format!("{}: {text}", field.name) });
        }
        let (name, texts) = (generic_name(name), texts.join(", "));
        Some(match fields.len() {
            1 if is_tuple => format!("({texts},)"),
            _ if is_tuple => format!("({texts})"),
            0 => name.into(),
            _ if is_numbered => format!("{name}({texts})"),
            _ => format!("{name} {{ {texts} }}"),
        })
    }

    fn vector(&mut self, part: Part, element: TypeId, place: &str) -> Option<String> {
        let (start, length) = (self.buffer(part)?, self.word(self.field(part, "len")?)?);
        let Some(head) = self.field(part, "head") else {
            return Some(format!("vec![{}]", self.list(element, start, length, place)?));
        };
        // A queue that has gone round its buffer is not in one piece.
        self.word(head).filter(|&head| head == 0)?;
        Some(format!("VecDeque::from([{}])", self.list(element, start, length, place)?))
    }

    fn buffer(&mut self, vector: Part) -> Option<u64> {
        let buffer = self.field(vector, "buf")?;
        self.word(self.field(self.field(buffer, "inner").unwrap_or(buffer), "ptr")?)
    }

    fn list(&mut self, type_id: TypeId, start: u64, length: u64, place: &str) -> Option<String> {
        let (size, mut texts) = (self.program.types[type_id.0 as usize].size, Vec::new());
        for index in 0..length {
            if self.parts > MOST_PARTS {
                texts.push(format!("/* and {} more */", length - index));
                break;
            }
            let address = start.checked_add(index.checked_mul(size)?)?;
            texts.push(self.text(Part { type_id, address }, &format!("{place}[{index}]"))?);
        }
        Some(texts.join(", "))
    }

    fn string(&mut self, type_id: TypeId, start: u64, length: u64, place: &str) -> Option<String> {
        let shown = length.min(MOST_PARTS.saturating_sub(self.parts));
        self.parts += shown;
        let byte = |index: u64| {
            let part = Part { type_id, address: start.checked_add(index)? };
            self.number(part, &format!("{place}[{index}]")).map(|byte| byte as u8)
        };
        let bytes: Vec<u8> = (0..shown).map(byte).collect::<Option<_>>()?;
        let rest =
            if shown < length { format!(" /* and {} more bytes */", length - shown) } else { String::new() };
        Some(format!("{:?}{rest}", String::from_utf8_lossy(&bytes)))
    }

    fn number(&mut self, part: Part, place: &str) -> Option<u128> {
        let size = self.type_of(part).size;
        if size == 0 {
            return Some(0);
        }
        let term = self.term(part)?;
        let inputs = post_order([&term], |_| false).into_iter().filter_map(|term| match term.node() {
            Node::Input { offset, .. } => Some(offset),
            _ => None,
        });
        let inputs: Vec<_> = inputs.collect();
        // A number on the heap was made byte by byte.
        if let (Some(&input), Some(&last)) = (inputs.iter().min(), inputs.iter().max())
            && u64::from(last - input) < size
        {
            self.leaves.push(Leaf { input, place: place.into(), type_id: part.type_id, size });
        }
        self.model.evaluate(&term).as_u128()
    }

    fn word(&mut self, part: Part) -> Option<u64> {
        u64::try_from(self.bits(part)?).ok()
    }

    fn bits(&mut self, part: Part) -> Option<u128> {
        self.model.evaluate(&self.term(part)?).as_u128()
    }

    fn term(&mut self, part: Part) -> Option<Term> {
        let size = Some(self.type_of(part).size).filter(|size| (1..=16).contains(size))?;
        let id = self.memory.find(part.address)?;
        let object = self.memory.object(id);
        let offset = Some(part.address - object.base).filter(|offset| offset + size <= object.capacity)?;
        Some(object.contents.read(offset, size as u32).ok()?.bits(8 * size as u32))
    }

    fn type_of(&self, part: Part) -> &'r Type {
        &self.program.types[part.type_id.0 as usize]
    }

    fn fields(&self, part: Part) -> &'r [Field] {
        match &self.type_of(part).shape {
            Shape::Structure { fields } | Shape::Vector { fields, .. } => fields,
            _ => &[],
        }
    }

    fn field(&self, part: Part, name: &str) -> Option<Part> {
        self.fields(part).iter().find(|field| field.name == name).map(|field| member(part, field))
    }

    fn unwrapped(&self, part: Part) -> Part {
        let inner = |&part: &Part| self.fields(part).first().map(|field| member(part, field));
        std::iter::successors(Some(part), inner).take(DEEPEST_WRAPPING).last().unwrap_or(part)
    }

    fn payload_size(&self, type_id: TypeId) -> u64 {
        let fields = self.fields(Part { type_id, address: 0 });
        fields.iter().map(|field| self.program.types[field.type_id.0 as usize].size).sum()
    }
}

fn member(whole: Part, field: &Field) -> Part {
    Part { type_id: field.type_id, address: whole.address.wrapping_add(field.bit_offset / 8) }
}

fn generic_name(type_name: &str) -> &str {
    type_name.split('<').next().unwrap_or(type_name)
}

fn reference(type_name: &str) -> Option<&'static str> {
    ["&mut ", "&"].into_iter().find(|start| type_name.starts_with(start))
}

fn scalar(type_name: &str, shape: &Shape, size: u64, bits: u128) -> Option<String> {
    let unused = 128 - 8 * size.max(1);
    Some(match (shape, size) {
        (Shape::Boolean, _) => (bits != 0).to_string(),
        (Shape::Signed | Shape::SignedChar, _) => ((bits << unused) as i128 >> unused).to_string(),
        (Shape::Float, 4) => float(type_name, format!("{:?}", f32::from_bits(bits as u32))),
        (Shape::Float, 8) => float(type_name, format!("{:?}", f64::from_bits(bits as u64))),
        (Shape::Float, _) => format!("{type_name}::from_bits({bits:#x})"),
        _ if type_name == "char" => format!("{:?}", char::from_u32(bits as u32)?),
        _ => bits.to_string(),
    })
}

fn float(type_name: &str, digits: String) -> String {
    match &digits[..] {
        "NaN" => format!("{type_name}::NAN"),
        "inf" => format!("{type_name}::INFINITY"),
        "-inf" => format!("{type_name}::NEG_INFINITY"),
        _ => digits,
    }
}
