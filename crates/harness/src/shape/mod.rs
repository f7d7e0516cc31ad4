//! The shapes of a function's inputs: inferred from types, names and usage, and then written as C.

mod bounds;
mod code;
mod infer;
mod names;
mod pairing;
mod pointers;
mod relations;

use everypath_ir::TypeId;

pub(crate) use self::code::Writer;
pub(crate) use self::infer::{Purpose, infer};
pub(crate) use self::names::{measured, names_length_of};
pub(crate) use self::pairing::{is_character, is_integer, unqualified};

/// What the user has said about the shapes.
#[derive(Clone, Debug)]
pub struct Choices {
    /// By the name of a parameter or a member.
    pub sizes: Vec<(String, Extent)>,
    /// The length of the longest array or string.
    pub most_elements: u64,
    /// The number of nodes on the longest chain of links.
    pub link_depth: u32,
    /// A parameter or a member, and C for its value.
    pub passed: Vec<(String, String)>,
    /// C conditions on the parameters.
    pub conditions: Vec<String>,
}

/// How far what a pointer points to goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    Elements(u64),
    /// As many elements as this parameter or member says.
    Counted(String),
    String,
}

impl Extent {
    /// Reads `NAME=N`, `NAME=LENGTH` or `NAME=string`.
    pub fn parse(text: &str) -> Result<(String, Self), &'static str> {
        let usage =
            "expected a pointer and its number of elements, such as data=16, data=length or data=string";
        let (name, extent) = text.split_once('=').ok_or(usage)?;
        let extent = match extent.parse() {
            Ok(count) => Self::Elements(count),
            Err(_) if extent == "string" => Self::String,
            Err(_) if extent.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                Self::Counted(extent.into())
            }
            Err(_) => return Err(usage),
        };
        Ok((name.into(), extent))
    }
}

/// How each parameter is made.
pub(crate) struct Inputs {
    pub parameters: Vec<Part>,
    /// The structures that links lead to.
    pub nodes: Vec<Node>,
    pub link_depth: u32,
    /// For each parameter.
    pub most_nodes: u64,
    pub assumes: Vec<String>,
}

/// A parameter or a member.
#[derive(Clone)]
pub(crate) struct Part {
    pub name: String,
    pub type_id: TypeId,
    pub is_bit_field: bool,
    pub recipe: Recipe,
}

pub(crate) struct Node {
    /// How C spells the type.
    pub spelling: String,
    pub target: Target,
}

/// In the C expressions of a recipe, this comes before the name of a sibling: another parameter, or another member.
const SIBLING: char = '@';

#[derive(Clone)]
pub(crate) enum Recipe {
    /// Every valid value of plain data.
    Any,
    /// Each of these numbers, on a path of its own.
    Length {
        least: u64,
        most: String,
    },
    /// Any number from 0 up to this.
    AtMost(String),
    Value(String),
    /// C that the user gave.
    Passed(String),
    Zero,
    /// A `char` array that ends with a zero.
    Terminated,
    Array {
        length: u64,
        element: TypeId,
        each: Box<Recipe>,
    },
    Members(Vec<Part>),
    String(Count),
    Pointer(Target),
    /// Null, or a new one of these nodes.
    Link(usize),
    /// The node whose link leads to this one.
    Owner,
    /// The end of the chain that starts at the sibling `first`.
    Last {
        first: String,
        next: String,
    },
    /// How many nodes the siblings lead to.
    NodeCount,
    /// It cannot be built, for this reason.
    Missing(String),
}

/// A heap block.
#[derive(Clone)]
pub(crate) struct Target {
    pub count: Count,
    pub element: TypeId,
    pub each: Box<Recipe>,
    pub may_be_null: bool,
    /// The bytes of a flexible array member.
    pub extra_bytes: u64,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Count {
    One,
    Exactly(String),
    /// Any number up to this, and then an element that is zero.
    Terminated(u64),
}

impl Inputs {
    /// The parameters that cannot be built, each with the reason.
    pub fn missing(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().filter_map(|part| match &part.recipe {
            Recipe::Missing(problem) => Some((part.name.as_str(), problem.as_str())),
            _ => None,
        })
    }
}
