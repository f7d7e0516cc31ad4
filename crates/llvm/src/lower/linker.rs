//! The program under construction, and what each name in the two modules refers to.

use std::collections::VecDeque;

use everypath_ir::{
    Constant, Function, FunctionId, Global, GlobalId, Language, Operand, Origin, Program, Symbol,
};
use rustc_hash::FxHashMap;

use super::builder::declaration;
use super::debug::DebugInfo;
use super::layout::Layout;
use super::processor;
use super::user::UserModule;
use crate::SUPPORT_ATTRIBUTE;
use crate::binding::{
    AttributeKind, BasicBlock, BodyReader, DataLayout, Linkage, Module, Type, Value, ValueKind,
};
use crate::link::SUPPORT_SECTION;
use crate::models;
use crate::rust::names::{self, Home};

/// A program that replaces these must get the runtime's blocks too, since it will free them.
pub const ALLOCATOR: [&str; 8] = [
    "malloc",
    "calloc",
    "realloc",
    "free",
    "aligned_alloc",
    "posix_memalign",
    "memalign",
    "malloc_usable_size",
];

pub struct Linker {
    pub program: Program,
    pub debug: DebugInfo,
    pub attributes: Attributes,
    /// The values of symbols and constant expressions. `None` marks one that needs code to compute.
    pub folded: FxHashMap<Value, Option<Constant>>,
    pub block_addresses: FxHashMap<BasicBlock, u64>,
    /// For each table of relative offsets, one that holds the pointers themselves.
    pub absolute_tables: FxHashMap<Value, GlobalId>,
    /// Whether variadic calls have the layout that `registers` describes.
    pub passes_in_registers: bool,
    pub asks_about_processor: bool,
    pub has_random_hashes: bool,
    user: (Module, Layout),
    runtime: Option<Runtime>,
    /// Symbols that neither module defines, and those that lowering defines.
    external: FxHashMap<String, Symbol>,
    constants: FxHashMap<Constant, Operand>,
    pending: VecDeque<Pending>,
}

struct Runtime {
    module: Module,
    layout: Layout,
    reader: BodyReader,
}

pub struct Attributes {
    pub returns_twice: AttributeKind,
    pub by_value: AttributeKind,
    pub alignment: AttributeKind,
}

/// A definition that has an id, but no contents yet.
pub enum Pending {
    Function(FunctionId, Value, Origin),
    Global(GlobalId, Value, Origin),
}

impl Linker {
    pub fn new(user: &UserModule, runtime: Option<Module>) -> Self {
        let language = if user.module.symbol(names::MARKER).is_some() { Language::Rust } else { Language::C };
        let mut program = Program { language, ..Program::empty(user.target) };
        Self {
            debug: DebugInfo::new(user.module, user.layout.pointer_bytes(), &mut program),
            program,
            attributes: Attributes {
                returns_twice: AttributeKind::named("returns_twice"),
                by_value: AttributeKind::named("byval"),
                alignment: AttributeKind::named("align"),
            },
            folded: FxHashMap::default(),
            block_addresses: FxHashMap::default(),
            absolute_tables: FxHashMap::default(),
            passes_in_registers: user.passes_in_registers,
            asks_about_processor: false,
            has_random_hashes: false,
            user: (user.module, user.layout),
            runtime: runtime.map(|module| Runtime {
                module,
                layout: Layout { data: DataLayout::new(&module.data_layout()), ..user.layout },
                reader: module.body_reader(),
            }),
            external: FxHashMap::default(),
            constants: FxHashMap::default(),
            pending: VecDeque::new(),
        }
    }

    pub fn next_pending(&mut self) -> Option<Pending> {
        let pending = self.pending.pop_front()?;
        if let (Pending::Function(_, function, Origin::Runtime), Some(runtime)) = (&pending, &self.runtime) {
            runtime.reader.read(*function);
        }
        Some(pending)
    }

    pub fn finish(self) -> Program {
        if let Some(runtime) = self.runtime {
            runtime.reader.dispose();
        }
        self.program
    }

    pub fn module(&self, origin: Origin) -> Option<Module> {
        match origin {
            Origin::User => Some(self.user.0),
            Origin::Runtime => self.runtime.as_ref().map(|runtime| runtime.module),
        }
    }

    pub fn layout(&self, origin: Origin) -> Layout {
        self.runtime
            .as_ref()
            .filter(|_| origin == Origin::Runtime)
            .map_or(self.user.1, |runtime| runtime.layout)
    }

    pub fn intern(&mut self, constant: Constant) -> Operand {
        let constants = &mut self.program.constants;
        *self.constants.entry(constant).or_insert_with_key(|constant| {
            constants.push(constant.clone());
            Operand::constant(constants.len() as u32 - 1)
        })
    }

    /// The address of a function or a variable. `fold` remembers the answer, so this sees each just once.
    pub(super) fn link_symbol(&mut self, symbol: Value, origin: Origin) -> Option<Constant> {
        let name = symbol.name();
        if origin == Origin::Runtime
            && (ALLOCATOR.contains(&name.as_str()) || models::ROOTS.contains(&name.as_str()))
            && let Some(replacement) = self.exported(&name, Origin::User)
        {
            return Some(replacement);
        }
        // Headers hold inline copies of libc's functions, but the runtime's are written not to fork.
        if origin == Origin::User
            && let Some(definition) =
                library_name(symbol, &name).and_then(|name| self.exported(name, Origin::Runtime))
        {
            return Some(definition);
        }
        // These are the machine's, and a bug in one belongs at the user's call, not in a header.
        if let Some(name @ ("memcpy" | "memmove" | "memset")) =
            library_name(symbol, &name).filter(|_| origin == Origin::User)
        {
            let pointer = self.program.target.pointer_width;
            let parameters = vec![pointer, if name == "memset" { 32 } else { pointer }, pointer];
            let callee = self.library_function(declaration(name, parameters, vec![pointer]));
            return Some(self.program.constants[callee.index()].clone());
        }
        self.asks_about_processor |= processor::FEATURE_VARIABLES.contains(&name.as_str());
        if !symbol.is_declaration() {
            return Some(Constant::Address(self.add_symbol(symbol, name, origin), 0));
        }
        if let Some(definition) = self.exported(&name, Origin::Runtime) {
            return Some(definition);
        }
        if symbol.linkage() == Linkage::WeakReference {
            return Some(Constant::Integer(0));
        }
        let linked = self
            .external
            .get(&name)
            .copied()
            .unwrap_or_else(|| self.add_symbol(symbol, name.clone(), origin));
        self.external.insert(name, linked);
        Some(Constant::Address(linked, 0))
    }

    /// The address of what one module defines under this name for others to use.
    pub fn exported(&mut self, name: &str, origin: Origin) -> Option<Constant> {
        let symbol = self.module(origin)?.symbol(name)?;
        let is_exported = !symbol.is_declaration() && symbol.linkage() != Linkage::Local;
        is_exported.then(|| self.fold(symbol, origin))?
    }

    /// The address of the runtime's function of this name, or else of `declaration`.
    pub fn library_function(&mut self, declaration: Function) -> Operand {
        let address = self.exported(&declaration.name, Origin::Runtime).unwrap_or_else(|| {
            let known = self.external.get(&declaration.name).copied();
            Constant::Address(
                known.unwrap_or_else(|| Symbol::Function(self.add_named_function(declaration))),
                0,
            )
        });
        self.intern(address)
    }

    /// Adds a function that declarations of its name will refer to.
    pub fn add_named_function(&mut self, function: Function) -> FunctionId {
        let name = function.name.clone();
        let id = self.add_function(function);
        self.external.insert(name, Symbol::Function(id));
        id
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.program.globals.push(global);
        GlobalId(self.program.globals.len() as u32 - 1)
    }

    fn add_symbol(&mut self, symbol: Value, name: String, origin: Origin) -> Symbol {
        let (layout, contents) = (self.layout(origin), symbol.content_type());
        let (defined, is_rust) = (!symbol.is_declaration(), self.program.language == Language::Rust);
        let name = if is_rust { names::readable(name) } else { models::source_name(name) };
        if symbol.kind() == ValueKind::Function {
            // A signature with no lowering is left short here. Its body and its calls are all unsupported.
            let widths = |of: Type| layout.widths(of).unwrap_or_default();
            // A lone file is stored as it was compiled, without the mark.
            let is_support = symbol.has_mark(SUPPORT_ATTRIBUTE)
                || symbol.section() == SUPPORT_SECTION
                || is_rust && origin == Origin::User && names::home_of(symbol) != Home::User;
            let id = self.add_function(Function {
                name,
                origin: if defined && !is_support { origin } else { Origin::Runtime },
                parameters: contents.parameters().into_iter().flat_map(widths).collect(),
                results: widths(contents.result()).to_vec(),
                variadic: contents.is_variadic(),
                is_in_libc: origin == Origin::Runtime,
                body: None,
            });
            self.pending.extend(defined.then_some(Pending::Function(id, symbol, origin)));
            return Symbol::Function(id);
        }
        let size = layout.size_of(contents).ok();
        let alignment = match symbol.alignment() {
            0 => size.map_or(1, |_| layout.data.alignment_of(contents)),
            stated => stated,
        };
        let id = self.add_global(Global {
            name,
            origin,
            size: size.unwrap_or(0),
            align_log2: alignment.trailing_zeros() as u8,
            read_only: symbol.is_read_only(),
            is_old_thread_local: origin == Origin::User && is_old_thread_local(symbol),
            defined,
            data: Vec::new(),
            pointers: Vec::new(),
            variable: None,
        });
        self.pending.extend(defined.then_some(Pending::Global(id, symbol, origin)));
        Symbol::Global(id)
    }
}

fn is_old_thread_local(variable: Value) -> bool {
    let asks_for_address = |user: Value| {
        let callee = (user.kind() == ValueKind::Instruction).then(|| user.called_function()).flatten();
        callee.is_some_and(|callee| callee.name().starts_with("llvm.threadlocal."))
    };
    variable.kind() == ValueKind::Variable
        && variable.is_thread_local()
        && !variable.users().all(asks_for_address)
}

/// If a definition is only a header's copy of a library function, the name of that function.
pub fn library_name(symbol: Value, name: &str) -> Option<&str> {
    match symbol.linkage() {
        Linkage::InlineCopy => Some(name),
        Linkage::Local => {
            name.split_once(".inline").filter(|(stem, _)| !stem.contains('.')).map(|(stem, _)| stem)
        }
        _ => None,
    }
}
