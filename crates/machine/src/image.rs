//! A program laid out in an address space, ready to start. Addresses never depend on the host.

use std::sync::{Arc, OnceLock};

use everypath_arith::mask;
use everypath_ir::{
    Body, CodeIndex, Constant, FunctionId, GlobalId, LiveSlots, Liveness, Order, Program, Symbol,
};
use everypath_outcome::{Seed, Setup};
use everypath_solver::PathCondition;
use everypath_term::{Model, Term};

use crate::builtins::{Builtin, Processes};
use crate::memory::{Contents, Kind, Memory};
use crate::models::FIRST_GLOBAL_OF_A_BOARD;
use crate::stack::Stack;
use crate::state::{FollowedSeed, Frame, State};
use crate::value::{ObjectId, Value};

/// No object lies this close to address 0, on either side.
pub const NULL_ZONE: u64 = 1 << 20;
pub const FIRST_FUNCTION: u64 = 0x40_0000;
pub const FUNCTION_SPACING: u64 = 16;
pub const FIRST_GLOBAL: u64 = 0x800_0000;

/// Unused bytes between objects, so that an address just outside one belongs to no other.
pub const GAP: u64 = 32;

pub struct Image<'a> {
    pub(crate) program: &'a Program,
    pub(crate) setup: &'a Setup,
    pub(crate) layout: Layout,
    pub(crate) constants: Vec<Value>,
    pub(crate) builtins: Vec<Option<Builtin>>,
    /// The path and the data of each given file.
    pub(crate) files: Vec<[Value; 2]>,
    pub(crate) globals: Vec<ObjectId>,
    pub(crate) end_of_globals: u64,
    /// For each function, once paths have merged in it.
    analyses: Vec<(OnceLock<Order>, OnceLock<Liveness>)>,
    start: State,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub pointer_width: u32,
    pub stack_bottom: u64,
    pub stack_top: u64,
    pub heap_limit: u64,
    /// A larger allocation fails, as it would on most hosts.
    pub max_allocation: u64,
    /// The addresses set aside for a block whose size depends on the input.
    pub max_symbolic_allocation: u64,
}

impl<'a> Image<'a> {
    pub fn new(program: &'a Program, setup: &'a Setup) -> Self {
        let (mut layout, mut end) = (Layout::new(program.target.pointer_width.into()), FIRST_GLOBAL);
        if program.has_models() {
            // A Cortex-M has registers just below.
            (layout.stack_bottom, end) = (layout.stack_bottom.max(0xf000_0000), FIRST_GLOBAL_OF_A_BOARD);
        }
        let mut loader = Loader { memory: Memory::new(), end, globals: Vec::new(), layout };
        loader.load_globals(program);
        let constants = program.constants.iter().map(|constant| loader.constant(constant)).collect();
        let count = Value::Int(setup.arguments.len() as u64);
        let mut slots =
            vec![count, loader.string_list(&setup.arguments), loader.string_list(&setup.environment)];
        let files =
            setup.files.iter().map(|file| [loader.string(&file.path), loader.string(&file.data)]).collect();
        let body = program.function(program.start).body.as_ref().expect("the start function has a body");
        slots.resize(body.slots as usize, Value::Unset);
        let frame = Frame {
            function: program.start,
            next: 0,
            first_slot: 0,
            first_object: 0,
            stack_used_before: 0,
            entered_at: 0,
        };
        let start = State {
            frames: vec![frame],
            slots,
            memory: loader.memory,
            stack: Stack::new(layout.stack_top),
            heap_end: if layout.pointer_width == 64 { layout.stack_top + NULL_ZONE } else { loader.end },
            path: PathCondition::default(),
            known: Default::default(),
            inputs: Arc::default(),
            findings: Vec::new(),
            preferences: Vec::new(),
            jump_points: Vec::new(),
            shape: 0,
            seeds: Vec::new(),
            output_buffer: Default::default(),
            processes: Processes::default(),
            fallible_allocations: 0,
            instructions: 0,
            faults: 0,
            constraints: 0,
            equalities: 0,
            is_branch_counted: false,
            last_fault: None,
            merging: None,
            threads: None,
            watches: None,
            trail: Default::default(),
            events: Default::default(),
        };
        let builtins = program.functions.iter().map(|function| match function.body {
            Some(_) => None,
            None => Builtin::named(&function.name),
        });
        let (builtins, globals) = (builtins.collect(), loader.globals);
        let analyses = program.functions.iter().map(|_| Default::default()).collect();
        Self {
            program,
            setup,
            layout,
            constants,
            files,
            globals,
            end_of_globals: loader.end,
            analyses,
            builtins,
            start,
        }
    }

    /// Makes each path's conditions describe all the inputs that it stands for: none merges, and none narrows to
    /// the inputs that a harness prefers.
    pub fn without_hints(mut self) -> Self {
        for builtin in self.builtins.iter_mut().flatten() {
            if matches!(builtin, Builtin::OpenMerge | Builtin::CloseMerge | Builtin::Prefer) {
                *builtin = Builtin::Nothing;
            }
        }
        self
    }

    pub fn order(&self, function: FunctionId) -> &Order {
        self.analyses[function.0 as usize].0.get_or_init(|| Order::new(self.body(function)))
    }

    pub(crate) fn live_slots(&self, function: FunctionId, before: CodeIndex) -> LiveSlots {
        let liveness =
            self.analyses[function.0 as usize].1.get_or_init(|| Liveness::new(self.program, function));
        liveness.before(self.program, before)
    }

    pub(crate) fn first_memory(&self) -> &Memory {
        &self.start.memory
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The path before its first instruction, with `model` as its input.
    pub fn start(&self, model: Model) -> State {
        self.start_within(PathCondition::following(model))
    }

    /// The path before its first instruction, for only the inputs of `path`.
    pub fn start_within(&self, path: PathCondition) -> State {
        State { path, ..self.start.clone() }
    }

    /// The first path of a run.
    pub fn start_from(&self, seeds: &[Arc<Seed>]) -> State {
        let follow = |seed: &Arc<Seed>| FollowedSeed {
            seed: seed.clone(),
            model: Model::from_bytes(seed.objects.concat()),
        };
        let seeds: Vec<_> = seeds.iter().map(follow).map(Arc::new).collect();
        let model = seeds.first().map(|first| first.model.clone()).unwrap_or_default();
        State { seeds, ..self.start(model) }
    }

    #[inline(always)]
    pub(crate) fn body(&self, function: FunctionId) -> &'a Body {
        self.program.function(function).body.as_ref().expect("a running function has a body")
    }

    #[inline(always)]
    pub(crate) fn function_at(&self, address: u64) -> Option<FunctionId> {
        let distance = address.wrapping_sub(FIRST_FUNCTION);
        let index = distance / FUNCTION_SPACING;
        (distance.is_multiple_of(FUNCTION_SPACING) && index < self.program.functions.len() as u64)
            .then_some(FunctionId(index as u32))
    }
}

impl Layout {
    fn new(pointer_width: u32) -> Self {
        if pointer_width == 64 {
            Self {
                pointer_width,
                stack_bottom: 0x0800_0000_0000,
                stack_top: 0x1000_0000_0000,
                heap_limit: 1 << 62,
                max_allocation: 1 << 36,
                max_symbolic_allocation: 1 << 36,
            }
        } else {
            Self {
                pointer_width,
                stack_bottom: 0xc000_0000,
                stack_top: 0xff00_0000,
                heap_limit: 0xc000_0000,
                max_allocation: 1 << 30,
                max_symbolic_allocation: 1 << 24,
            }
        }
    }

    pub fn pointer_bytes(self) -> u32 {
        self.pointer_width / 8
    }
}

struct Loader {
    memory: Memory,
    end: u64,
    globals: Vec<ObjectId>,
    layout: Layout,
}

impl Loader {
    fn load_globals(&mut self, program: &Program) {
        for (index, global) in (0..).zip(&program.globals) {
            let id = self.place(global.size, global.align_log2, Kind::Global(GlobalId(index)));
            let object = self.memory.object_mut(id);
            object.writable = !global.read_only;
            if !global.defined {
                // No access is in bounds, so each takes the slow way, which cuts the path.
                object.size = 0;
            }
            global.data.iter().for_each(|(offset, bytes)| object.contents.write_bytes(*offset, bytes));
            self.globals.push(id);
        }
        for (index, global) in program.globals.iter().enumerate() {
            for &(offset, symbol, addend) in &global.pointers {
                self.write_pointer(self.globals[index], offset, &self.address(symbol, addend));
            }
        }
    }

    fn place(&mut self, size: u64, align_log2: u8, kind: Kind) -> ObjectId {
        let base = self.end.next_multiple_of(1 << align_log2.max(4));
        self.end = base + size + GAP;
        let id = self.memory.allocate(base, size, kind);
        self.memory.object_mut(id).contents = Contents::ZERO;
        id
    }

    fn write_pointer(&mut self, id: ObjectId, offset: u64, pointer: &Value) {
        self.memory.object_mut(id).contents.write(offset, self.layout.pointer_bytes(), pointer);
    }

    fn string(&mut self, bytes: &[u8]) -> Value {
        let id = self.place(bytes.len() as u64 + 1, 0, Kind::Arguments);
        self.memory.object_mut(id).contents.write_bytes(0, bytes);
        Value::pointer(id, self.memory.object(id).base)
    }

    fn string_list(&mut self, strings: &[Vec<u8>]) -> Value {
        let step = u64::from(self.layout.pointer_bytes());
        let list = self.place((strings.len() as u64 + 1) * step, 0, Kind::Arguments);
        for (index, string) in (0..).zip(strings) {
            let string = self.string(string);
            self.write_pointer(list, index * step, &string);
        }
        Value::pointer(list, self.memory.object(list).base)
    }

    fn constant(&self, constant: &Constant) -> Value {
        match constant {
            Constant::Integer(bits) => Value::Int(*bits),
            Constant::Wide { width, limbs } => Value::from_term(Term::from_limbs((*width).into(), limbs)),
            Constant::Address(symbol, addend) => self.address(*symbol, *addend),
            Constant::Unset => Value::Unset,
        }
    }

    fn address(&self, symbol: Symbol, addend: i64) -> Value {
        let moved = |base: u64| base.wrapping_add_signed(addend) & mask(self.layout.pointer_width);
        match symbol {
            Symbol::Function(id) => Value::Int(moved(FIRST_FUNCTION + u64::from(id.0) * FUNCTION_SPACING)),
            Symbol::Global(id) => {
                let object = self.globals[id.0 as usize];
                Value::pointer(object, moved(self.memory.object(object).base))
            }
        }
    }
}
