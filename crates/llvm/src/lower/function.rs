//! Walks one function, and keeps track of where its values are.

use everypath_build::SOURCE_ATTRIBUTE;
use everypath_ir::{FunctionId, Language, Operand, Origin, Position, Slot, Undefined, VariableId};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::builder::Builder;
use super::control::Graph;
use super::layout::{Layout, member_count};
use super::linker::Linker;
use super::{Lowered, Scalars, Unsupported, debug, unsupported};
use crate::binding::{AttributeKind, Value, ValueKind, opcode};
use crate::rust::names::{self, Home};

/// Constant expressions share parts, so writing one out could take exponential time without a limit.
const MOST_EXPANDED_EXPRESSIONS: u32 = 4096;

/// The state of lowering one function. Each kind of instruction has its methods in a file of its own.
pub struct Lowering<'a> {
    pub code: Builder<'a>,
    pub id: FunctionId,
    pub function: Value,
    /// The variables and positions of Rust's standard library would only cost time.
    is_described: bool,
    pub layout: Layout,
    pub origin: Origin,
    pub undefined: Undefined,
    /// The line of the function's name.
    pub heading: Position,
    pub graph: Graph,
    pub values: FxHashMap<Value, Scalars>,
    /// The `alloca`s that live in slots.
    pub promoted: FxHashMap<Value, Slot>,
    /// The source variable at each address that has one.
    pub variables: FxHashMap<Value, VariableId>,
    /// How many constant expressions the current instruction has had written out as code.
    expanded: u32,
}

pub fn lower(linker: &mut Linker, id: FunctionId, function: Value, origin: Origin) {
    let Some(entry) = function.entry_block() else { return };
    let (heading, undefined) = match linker.program.function(id).origin {
        Origin::Runtime => (debug::runtime_position(&mut linker.program), Undefined::Ignored),
        Origin::User => {
            let heading = linker.debug.function_position(&mut linker.program, function);
            (heading, if is_unoptimised(function) { Undefined::Bug } else { Undefined::Poison })
        }
    };
    let is_described =
        linker.program.language == Language::C || names::home_of(function) != Home::StandardLibrary;
    let layout = linker.layout(origin);
    let mut code = Builder::new(linker, id, heading);
    let mut lowering = Lowering {
        graph: Graph::new(entry, &mut code),
        code,
        id,
        function,
        is_described,
        layout,
        origin,
        undefined,
        heading,
        values: FxHashMap::default(),
        promoted: FxHashMap::default(),
        variables: FxHashMap::default(),
        expanded: 0,
    };
    let reserved = lowering.body(function);
    lowering.code.finish(reserved);
}

/// Whether each operation of a function stands in its source, so that an undefined one is a bug at once.
pub fn is_unoptimised(function: Value) -> bool {
    function.kind() == ValueKind::Function
        && (function.has_function_attribute(AttributeKind::named("optnone"))
            || function.has_mark(SOURCE_ATTRIBUTE))
}

impl Lowering<'_> {
    /// Returns the number of slots that must not be shared.
    fn body(&mut self, function: Value) -> u32 {
        let blocks = self.graph.order.clone();
        let instructions = || blocks.iter().flat_map(|block| block.instructions());
        if self.is_described && function.subprogram().is_some() {
            self.find_variables(instructions());
        }
        // After `longjmp`, code runs again with whatever the frame holds by then.
        let returns_twice = instructions().any(|instruction| self.returns_twice(instruction));
        self.code.open_block();
        // Its assembly takes the arguments from registers, and returns by itself.
        if function.has_function_attribute(AttributeKind::named("naked")) {
            self.code.cut(Unsupported("a naked function".into()));
            return self.code.body.slots;
        }
        if let Err(construct) = self.receive_parameters(function, blocks[0], !returns_twice) {
            self.code.cut(construct);
            return self.code.body.slots;
        }
        let reserved = self.code.body.slot_variables.len() as u32;
        if self.rust_prologue() {
            return reserved;
        }
        for &block in &blocks {
            self.begin(block);
            for instruction in block.instructions() {
                let opcode = instruction.opcode();
                if opcode != opcode::CALL || !instruction.is_debug_call() {
                    self.step(instruction, opcode);
                }
            }
        }
        if returns_twice { self.code.body.slots } else { reserved }
    }

    fn step(&mut self, instruction: Value, opcode: u32) {
        let Linker { debug, program, .. } = &mut *self.code.linker;
        let unknown = Position { line: 0, ..self.heading };
        self.code.position =
            self.is_described.then(|| debug.position(program, instruction)).flatten().unwrap_or(unknown);
        if self.is_described && matches!(opcode, opcode::CALL | opcode::INVOKE) {
            self.note_receiver(instruction);
        }
        self.code.count_instruction();
        self.expanded = 0;
        match self.instruction(instruction, opcode) {
            Ok(scalars) if scalars.is_empty() => {}
            Ok(scalars) => drop(self.values.insert(instruction, scalars)),
            Err(construct) => self.code.cut(construct),
        }
    }

    pub fn scalars(&mut self, value: Value) -> Lowered<Scalars> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        if let Some(constant) = self.code.linker.fold(value, self.origin) {
            return Ok(smallvec![self.code.linker.intern(constant)]);
        }
        let widths = self.layout.widths(value.value_type())?;
        match value.kind() {
            // An instruction with no scalars on record has none, was unsupported, or is a promoted `alloca`.
            ValueKind::Undefined | ValueKind::Instruction => Ok(smallvec![self.code.unset(); widths.len()]),
            ValueKind::Zero => Ok(widths.iter().map(|&width| self.code.integer(width, 0)).collect()),
            ValueKind::Alias if value.aliasee().kind() == ValueKind::Indirect => {
                self.scalars(value.aliasee())
            }
            // The processor never changes, so asking at each use gives what asking once would.
            ValueKind::Indirect => {
                let resolver = self.scalar(value.resolver())?;
                Ok(self.code.call(resolver, Vec::new(), &widths, None))
            }
            ValueKind::Expression if self.expanded < MOST_EXPANDED_EXPRESSIONS => {
                self.expanded += 1;
                self.instruction(value, value.expression_opcode())
            }
            ValueKind::Expression => unsupported("a very large constant expression"),
            ValueKind::Aggregate | ValueKind::Data | ValueKind::Integer | ValueKind::Float => {
                let mut scalars = Scalars::new();
                for member in
                    (0..member_count(value.value_type())).filter_map(|index| value.element(index as u32))
                {
                    scalars.extend(self.scalars(member)?);
                }
                Ok(scalars)
            }
            _ => unsupported(format!("the constant `{}`", value.print().trim())),
        }
    }

    pub fn scalar(&mut self, value: Value) -> Lowered<Operand> {
        match self.scalars(value)?[..] {
            [only] => Ok(only),
            _ => unsupported(format!("`{}` in the place of a scalar", value.value_type().print())),
        }
    }

    /// Applies `each` to the first `N` operands, lane by lane. A scalar beside vectors serves every lane.
    pub fn lanewise<const N: usize>(
        &mut self,
        instruction: Value,
        mut each: impl FnMut(&mut Builder, [Operand; N]) -> Operand,
    ) -> Lowered<Scalars> {
        let mut operands: [Scalars; N] = std::array::from_fn(|_| Scalars::new());
        for (index, scalars) in operands.iter_mut().enumerate() {
            *scalars = self.scalars(instruction.operand(index as u32))?;
        }
        let lanes = operands.iter().map(Scalars::len).max().unwrap_or(0);
        let lane = |lane: usize| operands.each_ref().map(|scalars| scalars[lane % scalars.len()]);
        Ok((0..lanes).map(|index| each(&mut self.code, lane(index))).collect())
    }
}
