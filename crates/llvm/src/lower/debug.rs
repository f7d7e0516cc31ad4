//! Source files, positions, variables and types, from the user's debug information.

mod rust_types;

use std::path::Path;

use everypath_ir::{Field, FileId, Language, Position, Program, Shape, Type, TypeId, Variable, VariableId};
use rustc_hash::FxHashMap;

use crate::binding::{Metadata, Module, Value};
use crate::rust::names::{self, Home};

/// DWARF's tags.
pub mod tag {
    pub const ARRAY: u16 = 0x01;
    pub const ENUMERATION: u16 = 0x04;
    pub const MEMBER: u16 = 0x0d;
    pub const POINTER: u16 = 0x0f;
    pub const STRUCTURE: u16 = 0x13;
    pub const FUNCTION: u16 = 0x15;
    pub const TYPEDEF: u16 = 0x16;
    pub const UNION: u16 = 0x17;
    pub const RANGE: u16 = 0x21;
    pub const BASE: u16 = 0x24;
    pub const CONST: u16 = 0x26;
    pub const VARIANT_PART: u16 = 0x33;
    pub const VOLATILE: u16 = 0x35;
    pub const RESTRICT: u16 = 0x37;
    pub const ATOMIC: u16 = 0x47;
}

/// Bounds the walk along a chain of types, which in a damaged module may be a loop.
pub const LONGEST_CHAIN: usize = 256;

pub struct DebugInfo {
    module: Module,
    pointer_bytes: u32,
    /// The name and the working folder of each compilation.
    units: Vec<(String, String)>,
    file_of_scope: FxHashMap<Metadata, FileId>,
    file_of_node: FxHashMap<Metadata, FileId>,
    users_files: FxHashMap<FileId, bool>,
    variables: FxHashMap<Metadata, VariableId>,
    types: FxHashMap<Metadata, TypeId>,
    /// Types that have an id but no shape yet. Types refer to each other in cycles.
    shapeless: Vec<(TypeId, Metadata)>,
    /// Whether the types that are being added are Rust's. A Rust program may have parts in C.
    is_in_rust: bool,
}

impl DebugInfo {
    /// Makes the first file that of the module, to serve for code with no debug information.
    pub fn new(module: Module, pointer_bytes: u32, program: &mut Program) -> Self {
        let files = module.compile_units().into_iter().filter_map(Metadata::scope_file);
        let units: Vec<_> = files.map(|file| (file.file_name(), file.directory())).collect();
        let own = units.iter().find(|(name, directory)| names::home_of_file(directory, name) == Home::User);
        let (name, directory) =
            own.or(units.first()).cloned().unwrap_or_else(|| (module.source_name(), String::new()));
        add_file(program, name, directory);
        Self {
            module,
            pointer_bytes,
            units,
            file_of_scope: FxHashMap::default(),
            file_of_node: FxHashMap::default(),
            users_files: FxHashMap::default(),
            variables: FxHashMap::default(),
            types: FxHashMap::default(),
            shapeless: Vec::new(),
            is_in_rust: false,
        }
    }

    pub fn function_position(&mut self, program: &mut Program, function: Value) -> Position {
        function.subprogram().map_or_else(Position::default, |subprogram| Position {
            file: self.scope_file(program, subprogram),
            line: subprogram.subprogram_line(),
            column: 0,
        })
    }

    pub fn position(&mut self, program: &mut Program, instruction: Value) -> Option<Position> {
        let mut locations = std::iter::successors(instruction.location(), |inner| inner.inlined_at());
        // Code that was inlined from Rust's standard library belongs to the line that uses it.
        locations.find_map(|location| {
            let file = self.scope_file(program, location.scope());
            let position = Position { file, line: location.line(), column: location.column() };
            self.is_the_users(program, file).then_some(position)
        })
    }

    fn is_the_users(&mut self, program: &Program, file: FileId) -> bool {
        let (directory, name) = (&program.directories[file.0 as usize], &program.files[file.0 as usize]);
        program.language == Language::C
            || *self
                .users_files
                .entry(file)
                .or_insert_with(|| names::home_of_file(directory, name) == Home::User)
    }

    fn scope_file(&mut self, program: &mut Program, scope: Metadata) -> FileId {
        if let Some(&known) = self.file_of_scope.get(&scope) {
            return known;
        }
        let file = self.file(program, scope.scope_file());
        self.file_of_scope.insert(scope, file);
        file
    }

    fn file(&mut self, program: &mut Program, node: Option<Metadata>) -> FileId {
        let Some(node) = node else { return FileId::default() };
        *self.file_of_node.entry(node).or_insert_with(|| {
            let (name, directory) = (node.file_name(), node.directory());
            // Clang splits an absolute name where it parts from the working folder. This undoes that.
            let whole = Path::new(&directory).join(&name).to_string_lossy().into_owned();
            let was_absolute = self.units.iter().any(|(unit, _)| *unit == whole)
                || self.units.iter().all(|(_, working)| *working != directory);
            add_file(program, if was_absolute { whole } else { name }, directory)
        })
    }

    /// `None` for a nameless variable, and when an object of `size` bytes is only a part of the variable.
    pub fn variable(
        &mut self,
        program: &mut Program,
        node: Metadata,
        size: Option<u64>,
    ) -> Option<VariableId> {
        let type_node = node.variable_type(self.module);
        if size.is_some_and(|size| size < self.size(type_node)) {
            return None;
        }
        if let Some(&known) = self.variables.get(&node) {
            return Some(known);
        }
        let name = node.variable_name(self.module).filter(|name| !name.is_empty())?;
        let declared = Position {
            file: self.file(program, node.variable_file()),
            line: node.variable_line(),
            column: 0,
        };
        self.is_in_rust = program.is_rust_file(declared.file);
        let type_id = type_node.map(|node| self.whole_type(program, node));
        self.is_in_rust = false;
        let id = VariableId(program.variables.len() as u32);
        program.variables.push(Variable { name, declared, type_id });
        self.variables.insert(node, id);
        Some(id)
    }

    /// Adds a type together with all that it refers to.
    pub fn whole_type(&mut self, program: &mut Program, node: Metadata) -> TypeId {
        let whole = self.type_id(program, node);
        while let Some((id, node)) = self.shapeless.pop() {
            program.types[id.0 as usize].shape = self.shape(program, node);
        }
        whole
    }

    fn type_id(&mut self, program: &mut Program, node: Metadata) -> TypeId {
        if let Some(&known) = self.types.get(&node) {
            return known;
        }
        let name = match self.is_in_rust {
            true => self.rust_name(node, LONGEST_CHAIN),
            false => self.name(Some(node), LONGEST_CHAIN),
        };
        let size = self.size(Some(node));
        let id = add_type(program, Type { name, size, shape: Shape::Opaque });
        self.types.insert(node, id);
        self.shapeless.push((id, node));
        id
    }

    /// The type behind all aliases and qualifiers.
    fn underlying(&self, node: Option<Metadata>) -> Option<Metadata> {
        let transparent = [tag::TYPEDEF, tag::CONST, tag::VOLATILE, tag::RESTRICT, tag::ATOMIC];
        let chain = std::iter::successors(node, |node| node.base_type(self.module));
        chain.take(LONGEST_CHAIN).find(|node| !transparent.contains(&node.tag()))
    }

    fn size(&self, node: Option<Metadata>) -> u64 {
        self.underlying(node).map_or(0, |node| match node.tag() {
            tag::POINTER => self.pointer_bytes.into(),
            _ => node.size_in_bits().div_ceil(8),
        })
    }

    fn name(&self, node: Option<Metadata>, depth: usize) -> String {
        let Some(node) = node.filter(|_| depth > 0) else { return "void".into() };
        let base = || self.name(node.base_type(self.module), depth - 1);
        let tagged = |keyword| format!("{keyword} {}", node.type_name()).trim_end().to_owned();
        let qualified = |qualifier| match base() {
            pointer if pointer.ends_with('*') => format!("{pointer}{qualifier}"),
            other => format!("{qualifier} {other}"),
        };
        match node.tag() {
            tag::STRUCTURE => tagged("struct"),
            tag::UNION => tagged("union"),
            tag::ENUMERATION => tagged("enum"),
            tag::CONST => qualified("const"),
            tag::VOLATILE => qualified("volatile"),
            tag::ATOMIC => qualified("_Atomic"),
            tag::ARRAY | tag::RESTRICT => base(),
            tag::FUNCTION => "function".into(),
            tag::POINTER => match base() {
                pointer if pointer.ends_with('*') => pointer + "*",
                other => other + " *",
            },
            _ => node.type_name(),
        }
    }

    fn shape(&mut self, program: &mut Program, node: Metadata) -> Shape {
        let Some(node) = self.underlying(Some(node)) else { return Shape::Opaque };
        if self.is_in_rust
            && let Some(shape) = self.rust_shape(program, node)
        {
            return shape;
        }
        let module = self.module;
        match node.tag() {
            tag::BASE => match node.printed_field(module, "encoding").as_deref() {
                Some("DW_ATE_signed") => Shape::Signed,
                Some("DW_ATE_unsigned" | "DW_ATE_UTF") => Shape::Unsigned,
                Some("DW_ATE_signed_char") => Shape::SignedChar,
                Some("DW_ATE_unsigned_char") => Shape::UnsignedChar,
                Some("DW_ATE_boolean") => Shape::Boolean,
                Some("DW_ATE_float") => Shape::Float,
                _ => Shape::Opaque,
            },
            tag::POINTER => {
                Shape::Pointer { pointee: node.base_type(module).map(|base| self.type_id(program, base)) }
            }
            tag::ENUMERATION => {
                let value = |enumerator: Metadata| {
                    let number: i128 = enumerator.printed_field(module, "value")?.parse().ok()?;
                    Some((enumerator.enumerator_name(module)?, number as i64))
                };
                Shape::Enumeration { values: node.elements(module).into_iter().filter_map(value).collect() }
            }
            tag::STRUCTURE => Shape::Structure { fields: self.fields(program, node) },
            tag::UNION => Shape::Union { fields: self.fields(program, node) },
            tag::ARRAY => self.array(program, node).unwrap_or(Shape::Opaque),
            _ => Shape::Opaque,
        }
    }

    fn fields(&mut self, program: &mut Program, node: Metadata) -> Vec<Field> {
        let members = node.elements(self.module).into_iter().filter(|member| member.tag() == tag::MEMBER);
        members.filter_map(|member| self.field(program, member)).collect()
    }

    fn field(&mut self, program: &mut Program, member: Metadata) -> Option<Field> {
        Some(Field {
            name: member.type_name(),
            bit_offset: member.offset_in_bits(),
            bit_width: member.is_bit_field().then(|| member.size_in_bits() as u32),
            type_id: self.type_id(program, member.base_type(self.module)?),
        })
    }

    /// One node describes all the dimensions of an array, so the inner arrays are made here.
    fn array(&mut self, program: &mut Program, node: Metadata) -> Option<Shape> {
        let mut element = self.type_id(program, node.base_type(self.module)?);
        let ranges = node.elements(self.module).into_iter().filter(|range| range.tag() == tag::RANGE);
        let lengths: Vec<Option<u64>> = ranges.map(|range| range.range_length(self.module)).collect();
        let (&outermost, inner) = lengths.split_first()?;
        for &length in inner.iter().rev() {
            let Type { name, size, .. } = &program.types[element.0 as usize];
            let (name, size) = (name.clone(), size.saturating_mul(length.unwrap_or(0)));
            element = add_type(program, Type { name, size, shape: Shape::Array { element, length } });
        }
        Some(Shape::Array { element, length: outermost })
    }
}

/// Where the runtime's code is said to be. It is compiled with no debug information.
pub fn runtime_position(program: &mut Program) -> Position {
    Position { file: add_file(program, "<runtime>".into(), String::new()), line: 0, column: 0 }
}

fn add_file(program: &mut Program, name: String, directory: String) -> FileId {
    let is_same =
        |(file, folder): (&String, &String)| *file == name && (*folder == directory || name.starts_with('/'));
    let known = program.files.iter().zip(&program.directories).position(is_same);
    FileId(known.unwrap_or_else(|| {
        program.files.push(name);
        program.directories.push(directory);
        program.files.len() - 1
    }) as u32)
}

fn add_type(program: &mut Program, new: Type) -> TypeId {
    program.types.push(new);
    TypeId(program.types.len() as u32 - 1)
}
