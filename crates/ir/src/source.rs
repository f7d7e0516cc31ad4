//! What the source called things: positions, variables and their types.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// Lines and columns count from 1, and 0 means unknown. With an unknown line, `file` is still the best guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u32);

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub declared: Position,
    pub type_id: Option<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeId(pub u32);

#[derive(Clone, Debug)]
pub struct Type {
    /// As the source spells it: `unsigned int`, `struct node *`, `size_t`. A C array has its element's name.
    pub name: String,
    /// In bytes. Zero for an array whose length is not a constant.
    pub size: u64,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Signed,
    Unsigned,
    SignedChar,
    UnsignedChar,
    Boolean,
    Float,
    Pointer {
        pointee: Option<TypeId>,
    },
    Enumeration {
        values: Vec<(String, i64)>,
    },
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    Structure {
        fields: Vec<Field>,
    },
    Union {
        fields: Vec<Field>,
    },
    /// A Rust enum that has data. With no tag, it has at most one variant.
    Variants {
        tag: Option<Field>,
        variants: Vec<Variant>,
    },
    /// Rust's `Vec` or `VecDeque`, whose fields do not tell the type of its elements.
    Vector {
        element: TypeId,
        fields: Vec<Field>,
    },
    Opaque,
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// `None` for the variant that all other values of the tag stand for.
    pub tag: Option<u128>,
    /// A structure with the variant's name, which lies over the whole enum.
    pub type_id: TypeId,
}

/// Where the result of a call goes, unchanged.
#[derive(Clone, Debug)]
pub enum Receiver {
    /// Several are those of a pattern.
    Variables(Vec<VariableId>),
    Caller,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an anonymous member.
    pub name: String,
    pub bit_offset: u64,
    /// Set for a bit-field.
    pub bit_width: Option<u32>,
    pub type_id: TypeId,
}
