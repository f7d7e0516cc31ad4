//! The JVM's instructions, in the few forms that lowering tells apart. Methods that everypath makes up are written in these too.

mod decode;

use std::fmt;
use std::rc::Rc;

pub use decode::{decode, literal};
use everypath_arith::BinaryOp;

use crate::descriptor::{self, Kind};

pub type Name = Rc<str>;

/// The index of an instruction.
pub type Target = usize;

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// One for each instruction, or none.
    pub lines: Vec<u32>,
    pub handlers: Vec<Handler>,
}

pub struct Handler {
    pub covers: std::ops::Range<Target>,
    pub target: Target,
    pub class: Option<Name>,
}

#[derive(Clone)]
pub enum Instruction {
    Nothing,
    Push(Literal),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// With the descriptor of the elements. Booleans go as bytes.
    LoadElement(&'static str),
    StoreElement(&'static str),
    Length,
    /// These count in words, of which a `long` or a `double` has two.
    Pop(u16),
    Duplicate {
        words: u16,
        under: u16,
    },
    Swap,
    Arithmetic(Kind, BinaryOp),
    Negate(Kind),
    /// To the type with this descriptor.
    Convert(Kind, &'static str),
    /// Gives -1, 0 or 1.
    Compare {
        kind: Kind,
        if_unordered: i64,
    },
    /// Compares two values, or one with zero or null.
    If {
        relation: Relation,
        kind: Kind,
        has_two: bool,
        target: Target,
    },
    Goto(Target),
    Switch {
        cases: Vec<(i32, Target)>,
        default: Target,
    },
    Return(Option<Kind>),
    Throw,
    Get {
        is_static: bool,
        field: Member,
    },
    Put {
        is_static: bool,
        field: Member,
    },
    Invoke(Dispatch, Member),
    Dynamic(Rc<Dynamic>),
    New(Name),
    /// With the array's class, and the number of lengths.
    NewArray(Name, u8),
    Cast(Name),
    InstanceOf(Name),
    Monitor,
    Initialise(Name),
    Unsupported(String),
}

#[derive(Clone, PartialEq)]
pub enum Literal {
    /// The bits of a number, or null.
    Bits(Kind, u64),
    Text(Rc<[u16]>),
    Class(Name),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dispatch {
    Static,
    /// Just the named method, with no check that its class is initialised.
    Exact,
    Virtual,
}

#[derive(Clone)]
pub struct Member {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
}

/// An `invokedynamic`.
pub struct Dynamic {
    pub bootstrap: Member,
    pub name: Name,
    pub descriptor: Name,
    pub arguments: Vec<Bound>,
}

/// An argument of a bootstrap method.
pub enum Bound {
    Literal(Literal),
    Descriptor(Name),
    Field(Member),
    Method(Dispatch, Member),
    Constructor(Member),
}

impl Code {
    pub fn of(instructions: Vec<Instruction>) -> Self {
        Self { instructions, ..Self::default() }
    }

    /// The number that it returns, if that is all it does.
    pub fn constant(&self) -> Option<(Kind, u64)> {
        match self.instructions[..] {
            [Instruction::Push(Literal::Bits(kind, bits)), Instruction::Return(_)] => Some((kind, bits)),
            _ => None,
        }
    }
}

impl Instruction {
    pub fn int(value: i32) -> Self {
        Self::Push(Literal::Bits(Kind::Int, (value as u32).into()))
    }

    pub fn text(text: &str) -> Self {
        Self::Push(Literal::Text(text.encode_utf16().collect()))
    }

    pub fn call(dispatch: Dispatch, class: &str, name: &str, descriptor: &str) -> Self {
        Self::Invoke(dispatch, Member::new(class, name, descriptor))
    }

    pub fn targets(&self) -> Vec<Target> {
        match self {
            Self::If { target, .. } | Self::Goto(target) => vec![*target],
            Self::Switch { cases, default } => cases.iter().map(|case| case.1).chain([*default]).collect(),
            _ => Vec::new(),
        }
    }
}

impl Member {
    pub fn new(class: &str, name: &str, descriptor: &str) -> Self {
        Self { class: class.into(), name: name.into(), descriptor: descriptor.into() }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", descriptor::source_name(&self.class), self.name)
    }
}
