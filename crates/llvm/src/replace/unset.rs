//! Makes inputs of the locals and heap blocks that a program may read before it writes them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::SUPPORT_ATTRIBUTE;
use crate::binding::{AttributeKind, DataLayout, Module, TypeKind, Value, ValueKind, Writer, opcode};

/// Of a larger object, only the bytes that are read become inputs.
const MOST_LISTED_BYTES: u64 = 1 << 16;

struct Rewriter {
    module: Module,
    layout: DataLayout,
    /// The source's name for each local of the function at hand.
    names: FxHashMap<Value, String>,
}

pub fn make_inputs(module: Module) {
    module.expose_debug_records();
    let mut rewriter =
        Rewriter { module, layout: DataLayout::new(&module.data_layout()), names: FxHashMap::default() };
    let is_users = |function: &Value| !function.is_declaration() && !function.has_mark(SUPPORT_ATTRIBUTE);
    module.functions().filter(is_users).collect::<Vec<_>>().into_iter().for_each(|one| rewriter.rewrite(one));
}

impl Rewriter {
    fn rewrite(&mut self, function: Value) {
        let code: Vec<Value> = function.blocks().flat_map(|block| block.instructions()).collect();
        for (address, start) in self.locals(&code) {
            let size = self.fixed_size(function, address);
            if let Some(size) = size.filter(|&size| self.may_be_read_unset(address, size, start)) {
                let size = self.module.integer_type(64).constant(size);
                self.unset(Writer::before(start), address, None, size, &self.name_of(address, function));
            }
        }
        for (&instruction, &next) in code.iter().zip(&code[1..]) {
            if instruction.opcode() == opcode::ALLOCA && instruction.operand(0).small_integer() != Some(1) {
                let (writer, word) = (Writer::before(next), self.module.integer_type(64));
                let each = word.constant(self.layout.size_of(instruction.allocated_type()));
                let size = writer.multiply(writer.convert(instruction.operand(0), word), each);
                self.unset(writer, instruction, None, size, &self.name_of(instruction, function));
            } else if instruction.opcode() == opcode::CALL {
                self.follow_heap_call(function, instruction, next);
            }
        }
    }

    /// Each local, and the instruction before which its life starts.
    fn locals(&mut self, code: &[Value]) -> Vec<(Value, Value)> {
        let (mut locals, mut used, mut previous) = (Vec::new(), FxHashSet::default(), None);
        self.names.clear();
        for &instruction in code {
            instruction.declarations(previous, |address, variable| {
                self.names.extend(variable.variable_name(self.module).map(|name| (address, name)));
                // A parameter is stored before it is declared.
                let is_parameter =
                    used.contains(&address) && variable.printed_field(self.module, "arg").is_some();
                locals.extend((!is_parameter).then_some((address, instruction)));
            });
            used.extend((0..instruction.operand_count()).map(|index| instruction.operand(index)));
            previous = Some(instruction);
        }
        if self.names.is_empty() {
            let is_local = |(one, _): &(Value, Value)| one.opcode() == opcode::ALLOCA;
            locals.extend(code.iter().copied().zip(code[1..].iter().copied()).filter(is_local));
        }
        locals
    }

    fn fixed_size(&self, function: Value, address: Value) -> Option<u64> {
        let of = match address.kind() {
            ValueKind::Argument if address == function.parameter(0) => {
                function.parameter_type_attribute(0, AttributeKind::named("sret"))?
            }
            _ if address.opcode() == opcode::ALLOCA && address.operand(0).small_integer() == Some(1) => {
                address.allocated_type()
            }
            _ => return None,
        };
        Some(self.layout.size_of(of))
    }

    fn may_be_read_unset(&self, address: Value, size: u64, start: Value) -> bool {
        let users: FxHashSet<Value> = address.users().collect();
        let (mut waiting, mut seen) = (vec![start], FxHashSet::default());
        while let Some(first) = waiting.pop() {
            match first.and_later().find(|instruction| users.contains(instruction)) {
                Some(user) if self.writes_all(user, address, size) => {}
                Some(_) => return true,
                None => {
                    let last = first.block().terminator();
                    let successors = (0..last.successor_count()).map(|index| last.successor(index));
                    waiting.extend(
                        successors
                            .filter(|&block| seen.insert(block))
                            .filter_map(|block| block.instructions().next()),
                    );
                }
            }
        }
        // The caller reads a result that is returned in memory.
        address.kind() == ValueKind::Argument && users.is_empty()
    }

    fn writes_all(&self, user: Value, address: Value, size: u64) -> bool {
        if user.opcode() == opcode::STORE {
            return user.operand(0) != address && self.layout.size_of(user.operand(0).value_type()) == size;
        }
        let result = AttributeKind::named("sret");
        if user.opcode() == opcode::CALL && user.parameter_type_attribute(0, result).is_some() {
            return (0..user.argument_count()).all(|index| (user.operand(index) == address) == (index == 0));
        }
        let name = user.called_function().map(Value::name).unwrap_or_default();
        let writes_first = ["llvm.memcpy.", "llvm.memset."].iter().any(|prefix| name.starts_with(prefix));
        let length = match &name[..] {
            "klee_make_symbolic" if user.argument_count() == 3 => user.operand(1),
            _ if writes_first && user.operand(1) != address => user.operand(2),
            _ => return false,
        };
        user.operand(0) == address && length.small_integer() == Some(size)
    }

    /// A native run learns of blocks too, so that it can answer `__CPROVER_r_ok`.
    fn follow_heap_call(&self, function: Value, call: Value, next: Value) {
        let Some(callee) = call.called_function().filter(|callee| callee.is_declaration()) else { return };
        let (name, word) = (callee.name(), self.module.integer_type(64));
        let kinds: Vec<_> =
            (0..call.argument_count()).map(|index| call.operand(index).value_type().kind()).collect();
        let (old, size) = match (&name[..], &kinds[..], call.value_type().kind()) {
            ("free", [TypeKind::Pointer], _) => {
                let writer = Writer::before(call);
                self.call(writer, "__everypath_note_free", &[call.operand(0)]);
                return writer.close();
            }
            ("malloc", [TypeKind::Integer], TypeKind::Pointer) => (None, call.operand(0)),
            (
                "calloc" | "aligned_alloc" | "memalign",
                [TypeKind::Integer, TypeKind::Integer],
                TypeKind::Pointer,
            ) => (None, call.operand(1)),
            ("realloc", [TypeKind::Pointer, TypeKind::Integer], TypeKind::Pointer) => {
                (Some(call.operand(0)), call.operand(1))
            }
            _ => return,
        };
        let kept = old.map(|old| {
            let (writer, signature) = (Writer::before(call), word.returned_from(&[old.value_type()]));
            let kept =
                writer.call(self.module.declare("__everypath_block_size", signature), signature, &[old]);
            writer.close();
            kept
        });
        // Once the block is in its variable, the engine knows its type.
        let is_stored = next.opcode() == opcode::STORE && next.operand(0) == call;
        let variable = is_stored.then(|| self.names.get(&next.operand(1))).flatten();
        let writer = Writer::before(variable.and_then(|_| next.and_later().nth(1)).unwrap_or(next));
        let mut size = writer.convert(size, word);
        if name == "calloc" {
            size = writer.multiply(size, writer.convert(call.operand(0), word));
        }
        self.call(writer, "__everypath_note_block", &[call, size, old.unwrap_or(call)]);
        if name == "calloc" {
            return writer.close();
        }
        let line = call.location().map(|location| format!(":{}", location.line())).unwrap_or_default();
        let name = variable.cloned().unwrap_or_else(|| format!("{name}@{}{line}", function.name()));
        self.unset(writer, call, kept, size, &name);
    }

    fn name_of(&self, address: Value, function: Value) -> String {
        self.names.get(&address).cloned().unwrap_or_else(|| format!("local@{}", function.name()))
    }

    /// Ends the use of the writer.
    fn unset(&self, writer: Writer, address: Value, first: Option<Value>, end: Value, name: &str) {
        let word = end.value_type();
        let size = end.small_integer().filter(|&size| size <= MOST_LISTED_BYTES && first.is_none());
        if size != Some(0) {
            let (first, size) = (first.unwrap_or(word.constant(0)), word.constant(size.unwrap_or(0)));
            self.call(writer, "__everypath_unset", &[address, first, end, size, writer.text(name)]);
        }
        writer.close();
    }

    fn call(&self, writer: Writer, name: &str, arguments: &[Value]) {
        let types: Vec<_> = arguments.iter().map(|argument| argument.value_type()).collect();
        let signature = self.module.procedure_type(&types);
        writer.call(self.module.declare(name, signature), signature, arguments);
    }
}
