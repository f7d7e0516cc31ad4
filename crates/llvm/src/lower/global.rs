//! The initial contents of global variables.

use everypath_ir::{Constant, Global, GlobalId, Origin, Symbol};

use super::layout::member_count;
use super::linker::Linker;
use crate::binding::{Value, ValueKind, opcode};

/// Runs of bytes closer than this are joined, since a run costs more than a few zeros.
const LARGEST_GAP: u64 = 64;

pub fn lower(linker: &mut Linker, id: GlobalId, variable: Value, origin: Origin) {
    let contents = variable.initializer().and_then(|initializer| Contents::of(linker, initializer, origin));
    let size = linker.program.globals[id.0 as usize].size;
    let described = variable.global_variable().filter(|_| origin == Origin::User);
    let source = described.and_then(|node| linker.debug.variable(&mut linker.program, node, Some(size)));
    let global = &mut linker.program.globals[id.0 as usize];
    global.variable = source;
    match contents {
        Some(Contents { data, pointers }) => (global.data, global.pointers) = (data, pointers),
        // An access then cuts the path, which is better than reading wrong bytes.
        None => global.defined = false,
    }
}

#[derive(Default)]
struct Contents {
    data: Vec<(u64, Vec<u8>)>,
    pointers: Vec<(u64, Symbol, i64)>,
}

impl Contents {
    fn of(linker: &mut Linker, initializer: Value, origin: Origin) -> Option<Self> {
        let layout = linker.layout(origin);
        let mut contents = Self::default();
        let mut waiting = vec![(initializer, 0u64)];
        while let Some((value, bit_offset)) = waiting.pop() {
            let (kind, of) = (value.kind(), value.value_type());
            if matches!(kind, ValueKind::Zero | ValueKind::Undefined) {
                continue;
            }
            if let Some(bytes) = (kind == ValueKind::Data).then(|| value.data_bytes()).flatten() {
                contents.write(bit_offset, &bytes);
            } else if let Some(width) = layout.scalar_width(of) {
                let length = usize::from(width.div_ceil(8));
                match linker.fold(value, origin)? {
                    Constant::Integer(bits) => contents.write(bit_offset, &bits.to_le_bytes()[..length]),
                    Constant::Wide { limbs, .. } => {
                        let bytes: Vec<u8> = limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect();
                        contents.write(bit_offset, &bytes[..length]);
                    }
                    Constant::Address(symbol, addend) => {
                        contents.pointers.push((bit_offset / 8, symbol, addend))
                    }
                    Constant::Unset => {}
                }
            } else {
                for index in (0..member_count(of)).rev() {
                    let member = value.element(index.try_into().ok()?)?;
                    waiting.push((member, bit_offset.checked_add(layout.member(of, index).ok()?.1)?));
                }
            }
        }
        Some(contents)
    }

    /// Offsets must not decrease. Only the lanes of a vector of odd integers start inside a byte.
    fn write(&mut self, bit_offset: u64, bytes: &[u8]) {
        let (offset, shift) = (bit_offset / 8, bit_offset % 8);
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return };
        if self.data.last().is_none_or(|(start, run)| start + run.len() as u64 + LARGEST_GAP < offset) {
            self.data.push((offset, Vec::new()));
        }
        let Some((start, run)) = self.data.last_mut() else { return };
        let first = (offset - *start) as usize;
        run.resize(run.len().max(first + last + 2), 0);
        for (index, &byte) in bytes[..=last].iter().enumerate() {
            let [low, high] = (u16::from(byte) << shift).to_le_bytes();
            run[first + index] |= low;
            run[first + index + 1] |= high;
        }
        run.pop_if(|byte| *byte == 0);
    }
}

/// For a table of 32-bit distances from the table to its targets, a table of pointers to the same targets.
///
/// Adding a distance to the table's address would give a pointer that belongs to the wrong object.
pub fn absolute_table(linker: &mut Linker, table: Value, origin: Origin) -> Option<GlobalId> {
    if let Some(&known) = linker.absolute_tables.get(&table) {
        return Some(known);
    }
    let distances =
        (table.kind() == ValueKind::Variable && table.is_read_only()).then(|| table.initializer())??;
    let stride = u64::from(linker.layout(origin).pointer_bytes());
    let is =
        |value: Value, wanted| value.kind() == ValueKind::Expression && value.expression_opcode() == wanted;
    let mut pointers = Vec::new();
    for index in 0..member_count(distances.value_type()) {
        let entry = distances.element(index as u32)?;
        let difference = Some(if is(entry, opcode::TRUNCATE) { entry.operand(0) } else { entry });
        let difference = difference.filter(|&difference| is(difference, opcode::SUBTRACT))?;
        let base = difference.operand(1);
        (is(base, opcode::POINTER_TO_INTEGER) && base.operand(0) == table).then_some(())?;
        let Constant::Address(symbol, addend) = linker.fold(difference.operand(0), origin)? else {
            return None;
        };
        pointers.push((index * stride, symbol, addend));
    }
    let id = linker.add_global(Global {
        name: table.name(),
        origin,
        size: pointers.len() as u64 * stride,
        align_log2: stride.trailing_zeros() as u8,
        read_only: true,
        is_old_thread_local: false,
        defined: true,
        data: Vec::new(),
        pointers,
        variable: None,
    });
    linker.absolute_tables.insert(table, id);
    Some(id)
}
