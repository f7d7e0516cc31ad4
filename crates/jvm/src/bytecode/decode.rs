//! From the opcodes of a class file to instructions.

use std::rc::Rc;

use cafebabe::ClassFile;
use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::{Opcode, PrimitiveArrayType};
use cafebabe::constant_pool::{
    BootstrapArgument, InvokeDynamic, LiteralConstant, Loadable, MemberRef, MethodHandle, ObjectArrayType,
    ReferenceKind,
};
use everypath_arith::BinaryOp;

use super::{Bound, Code, Dispatch, Dynamic, Handler, Instruction, Literal, Member, Name, Relation, Target};
use crate::descriptor::{self, Kind};

struct Decoder<'a, 'b> {
    class: &'a ClassFile<'b>,
    opcodes: &'a [(usize, Opcode<'b>)],
    /// Applied to each name of a class, and to each descriptor.
    rename: fn(&str) -> Name,
}

/// A jump into the middle of an instruction gets a target past the end.
pub fn decode<'a>(class: &ClassFile<'a>, code: &CodeData<'a>, rename: fn(&str) -> Name) -> Code {
    let opcodes = code.bytecode.as_ref().map_or(&[][..], |bytecode| &bytecode.opcodes);
    let decoder = Decoder { class, opcodes, rename };
    let tables = code.attributes.iter().filter_map(|attribute| match &attribute.data {
        AttributeData::LineNumberTable(table) => Some(table),
        _ => None,
    });
    let mut starts: Vec<_> =
        tables.flatten().map(|entry| (usize::from(entry.start_pc), entry.line_number)).collect();
    starts.sort_unstable();
    let line = |offset| {
        starts[..starts.partition_point(|start| start.0 <= offset)].last().map_or(0, |start| start.1)
    };
    let handlers = code.exception_table.iter().map(|entry| Handler {
        covers: decoder.at(entry.start_pc.into(), 0)..decoder.at(entry.end_pc.into(), 0),
        target: decoder.at(entry.handler_pc.into(), 0),
        class: entry.catch_type.as_deref().map(rename),
    });
    Code {
        instructions: opcodes.iter().map(|(offset, opcode)| decoder.instruction(*offset, opcode)).collect(),
        lines: opcodes.iter().map(|&(offset, _)| line(offset).into()).collect(),
        handlers: handlers.collect(),
    }
}

pub fn literal(constant: &LiteralConstant) -> Literal {
    match *constant {
        LiteralConstant::Integer(value) => Literal::Bits(Kind::Int, (value as u32).into()),
        LiteralConstant::Long(value) => Literal::Bits(Kind::Long, value as u64),
        LiteralConstant::Float(value) => Literal::Bits(Kind::Float, value.to_bits().into()),
        LiteralConstant::Double(value) => Literal::Bits(Kind::Double, value.to_bits()),
        LiteralConstant::String(ref text) => Literal::Text(text.encode_utf16().collect()),
        // It has half of a surrogate pair, which no `str` can hold. Each `char` is encoded by itself, as in UTF-8.
        LiteralConstant::StringBytes(bytes) => {
            let unit = |bytes: &[u8]| {
                let first = u16::from(bytes[0]) & [0x7f, 0x1f, 0x0f][bytes.len().min(3) - 1];
                bytes[1..].iter().fold(first, |unit, byte| unit << 6 | u16::from(byte & 0x3f))
            };
            Literal::Text(bytes.chunk_by(|_, next| next & 0xc0 == 0x80).map(unit).collect())
        }
    }
}

impl Decoder<'_, '_> {
    fn at(&self, offset: usize, jump: i32) -> Target {
        let offset = offset.wrapping_add_signed(jump as isize);
        self.opcodes.binary_search_by_key(&offset, |opcode| opcode.0).unwrap_or(self.opcodes.len())
    }

    #[rustfmt::skip]
    fn instruction(&self, offset: usize, opcode: &Opcode) -> Instruction {
        use BinaryOp::*;
        use Instruction as I;
        use Kind::{Double, Float, Int, Long, Reference};
        use Opcode::*;
        use Relation::*;
        let push = |constant| I::Push(literal(&constant));
        let branch = |relation, kind, has_two, jump| I::If { relation, kind, has_two, target: self.at(offset, jump) };
        let duplicate = |words, under| I::Duplicate { words, under };
        let compare = |kind, if_unordered| I::Compare { kind, if_unordered };
        match *opcode {
            Nop => I::Nothing,
            AconstNull => I::Push(Literal::Bits(Reference, 0)),
            IconstM1 => I::int(-1), Iconst0 => I::int(0), Iconst1 => I::int(1), Iconst2 => I::int(2),
            Iconst3 => I::int(3), Iconst4 => I::int(4), Iconst5 => I::int(5),
            Bipush(value) => I::int(value.into()), Sipush(value) => I::int(value.into()),
            Lconst0 => push(LiteralConstant::Long(0)), Lconst1 => push(LiteralConstant::Long(1)),
            Fconst0 => push(LiteralConstant::Float(0.0)), Fconst1 => push(LiteralConstant::Float(1.0)),
            Fconst2 => push(LiteralConstant::Float(2.0)),
            Dconst0 => push(LiteralConstant::Double(0.0)), Dconst1 => push(LiteralConstant::Double(1.0)),
            Ldc(ref constant) | LdcW(ref constant) | Ldc2W(ref constant) => match constant {
                Loadable::LiteralConstant(constant) => I::Push(literal(constant)),
                Loadable::ClassInfo(name) => I::Push(Literal::Class((self.rename)(name))),
                _ => I::Unsupported("a constant that is a method handle, or is computed".into()),
            },

            Iload(local) => I::Load(Int, local), Istore(local) => I::Store(Int, local),
            Lload(local) => I::Load(Long, local), Lstore(local) => I::Store(Long, local),
            Fload(local) => I::Load(Float, local), Fstore(local) => I::Store(Float, local),
            Dload(local) => I::Load(Double, local), Dstore(local) => I::Store(Double, local),
            Aload(local) => I::Load(Reference, local), Astore(local) => I::Store(Reference, local),
            Iinc(local, step) => I::Increment(local, step),

            Baload => I::LoadElement("B"), Bastore => I::StoreElement("B"),
            Caload => I::LoadElement("C"), Castore => I::StoreElement("C"),
            Saload => I::LoadElement("S"), Sastore => I::StoreElement("S"),
            Iaload => I::LoadElement("I"), Iastore => I::StoreElement("I"),
            Laload => I::LoadElement("J"), Lastore => I::StoreElement("J"),
            Faload => I::LoadElement("F"), Fastore => I::StoreElement("F"),
            Daload => I::LoadElement("D"), Dastore => I::StoreElement("D"),
            Aaload => I::LoadElement("L"), Aastore => I::StoreElement("L"),
            Arraylength => I::Length,

            Pop => I::Pop(1), Pop2 => I::Pop(2), Swap => I::Swap,
            Dup => duplicate(1, 0), DupX1 => duplicate(1, 1), DupX2 => duplicate(1, 2),
            Dup2 => duplicate(2, 0), Dup2X1 => duplicate(2, 1), Dup2X2 => duplicate(2, 2),

            Iadd => I::Arithmetic(Int, Add), Ladd => I::Arithmetic(Long, Add),
            Fadd => I::Arithmetic(Float, Add), Dadd => I::Arithmetic(Double, Add),
            Isub => I::Arithmetic(Int, Subtract), Lsub => I::Arithmetic(Long, Subtract),
            Fsub => I::Arithmetic(Float, Subtract), Dsub => I::Arithmetic(Double, Subtract),
            Imul => I::Arithmetic(Int, Multiply), Lmul => I::Arithmetic(Long, Multiply),
            Fmul => I::Arithmetic(Float, Multiply), Dmul => I::Arithmetic(Double, Multiply),
            Idiv => I::Arithmetic(Int, SignedDivide), Ldiv => I::Arithmetic(Long, SignedDivide),
            Fdiv => I::Arithmetic(Float, SignedDivide), Ddiv => I::Arithmetic(Double, SignedDivide),
            Irem => I::Arithmetic(Int, SignedRemainder), Lrem => I::Arithmetic(Long, SignedRemainder),
            Frem => I::Arithmetic(Float, SignedRemainder), Drem => I::Arithmetic(Double, SignedRemainder),
            Iand => I::Arithmetic(Int, And), Land => I::Arithmetic(Long, And),
            Ior => I::Arithmetic(Int, Or), Lor => I::Arithmetic(Long, Or),
            Ixor => I::Arithmetic(Int, Xor), Lxor => I::Arithmetic(Long, Xor),
            Ishl => I::Arithmetic(Int, ShiftLeft), Lshl => I::Arithmetic(Long, ShiftLeft),
            Ishr => I::Arithmetic(Int, ArithmeticShiftRight), Lshr => I::Arithmetic(Long, ArithmeticShiftRight),
            Iushr => I::Arithmetic(Int, LogicalShiftRight), Lushr => I::Arithmetic(Long, LogicalShiftRight),
            Ineg => I::Negate(Int), Lneg => I::Negate(Long), Fneg => I::Negate(Float), Dneg => I::Negate(Double),

            I2b => I::Convert(Int, "B"), I2c => I::Convert(Int, "C"), I2s => I::Convert(Int, "S"),
            I2l => I::Convert(Int, "J"), I2f => I::Convert(Int, "F"), I2d => I::Convert(Int, "D"),
            L2i => I::Convert(Long, "I"), L2f => I::Convert(Long, "F"), L2d => I::Convert(Long, "D"),
            F2i => I::Convert(Float, "I"), F2l => I::Convert(Float, "J"), F2d => I::Convert(Float, "D"),
            D2i => I::Convert(Double, "I"), D2l => I::Convert(Double, "J"), D2f => I::Convert(Double, "F"),

            Lcmp => compare(Long, 0),
            Fcmpl => compare(Float, -1), Fcmpg => compare(Float, 1),
            Dcmpl => compare(Double, -1), Dcmpg => compare(Double, 1),
            Ifeq(jump) => branch(Equal, Int, false, jump), IfIcmpeq(jump) => branch(Equal, Int, true, jump),
            Ifne(jump) => branch(NotEqual, Int, false, jump), IfIcmpne(jump) => branch(NotEqual, Int, true, jump),
            Iflt(jump) => branch(Less, Int, false, jump), IfIcmplt(jump) => branch(Less, Int, true, jump),
            Ifle(jump) => branch(LessOrEqual, Int, false, jump), IfIcmple(jump) => branch(LessOrEqual, Int, true, jump),
            Ifgt(jump) => branch(Greater, Int, false, jump), IfIcmpgt(jump) => branch(Greater, Int, true, jump),
            Ifge(jump) => branch(GreaterOrEqual, Int, false, jump), IfIcmpge(jump) => branch(GreaterOrEqual, Int, true, jump),
            Ifnull(jump) => branch(Equal, Reference, false, jump), IfAcmpeq(jump) => branch(Equal, Reference, true, jump),
            Ifnonnull(jump) => branch(NotEqual, Reference, false, jump), IfAcmpne(jump) => branch(NotEqual, Reference, true, jump),
            Goto(jump) => I::Goto(self.at(offset, jump)),
            Lookupswitch(ref table) => self.switch(offset, table.match_offsets.iter().copied(), table.default),
            Tableswitch(ref table) => self.switch(offset, (table.low..=table.high).zip(table.jumps.iter().copied()), table.default),
            Return => I::Return(None), Areturn => I::Return(Some(Reference)),
            Ireturn => I::Return(Some(Int)), Lreturn => I::Return(Some(Long)),
            Freturn => I::Return(Some(Float)), Dreturn => I::Return(Some(Double)),
            Athrow => I::Throw,

            Getfield(ref field) => I::Get { is_static: false, field: self.member(field) },
            Getstatic(ref field) => I::Get { is_static: true, field: self.member(field) },
            Putfield(ref field) => I::Put { is_static: false, field: self.member(field) },
            Putstatic(ref field) => I::Put { is_static: true, field: self.member(field) },
            Invokestatic(ref method) => I::Invoke(Dispatch::Static, self.member(method)),
            Invokespecial(ref method) => I::Invoke(Dispatch::Exact, self.member(method)),
            Invokevirtual(ref method) | Invokeinterface(ref method, _) => I::Invoke(Dispatch::Virtual, self.member(method)),
            Invokedynamic(ref call) => self.dynamic(call),
            New(ref class) => I::New((self.rename)(class)),
            Newarray(element) => I::NewArray(array_of(element).into(), 1),
            Anewarray(ref element) => I::NewArray(format!("[{}", descriptor::of_class(&self.class(element))).into(), 1),
            Multianewarray(ref class, lengths) => I::NewArray(self.class(class), lengths),
            Checkcast(ref class) => I::Cast(self.class(class)),
            Instanceof(ref class) => I::InstanceOf(self.class(class)),
            Monitorenter | Monitorexit => I::Monitor,
            Jsr(_) | Ret(_) => I::Unsupported("a subroutine, which only compilers before Java 6 make".into()),
            Breakpoint | Impdep1 | Impdep2 => I::Unsupported("a reserved opcode".into()),
        }
    }

    fn switch(&self, offset: usize, cases: impl Iterator<Item = (i32, i32)>, default: i32) -> Instruction {
        let cases = cases.map(|(value, jump)| (value, self.at(offset, jump))).collect();
        Instruction::Switch { cases, default: self.at(offset, default) }
    }

    fn class(&self, class: &ObjectArrayType) -> Name {
        match class {
            ObjectArrayType::ArrayType(array) => (self.rename)(&array.to_string()),
            ObjectArrayType::BinaryName(name) => (self.rename)(name),
        }
    }

    fn member(&self, MemberRef { class_name, name_and_type: member }: &MemberRef) -> Member {
        Member {
            class: (self.rename)(class_name),
            name: (*member.name).into(),
            descriptor: (self.rename)(&member.descriptor),
        }
    }

    fn dynamic(&self, call: &InvokeDynamic) -> Instruction {
        let method = self.class.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::BootstrapMethods(methods) => methods.get(usize::from(call.attr_index)),
            _ => None,
        });
        let Some(method) = method else {
            return Instruction::Unsupported("a call without its bootstrap method".into());
        };
        Instruction::Dynamic(Rc::new(Dynamic {
            bootstrap: self.handled(&method.method),
            name: (*call.name_and_type.name).into(),
            descriptor: (self.rename)(&call.name_and_type.descriptor),
            arguments: method.arguments.iter().map(|argument| self.bound(argument)).collect(),
        }))
    }

    fn handled(&self, handle: &MethodHandle) -> Member {
        self.member(&MemberRef {
            class_name: handle.class_name.clone(),
            name_and_type: handle.member_ref.clone(),
        })
    }

    fn bound(&self, argument: &BootstrapArgument) -> Bound {
        use ReferenceKind::*;
        match argument {
            BootstrapArgument::LiteralConstant(constant) => Bound::Literal(literal(constant)),
            BootstrapArgument::ClassInfo(name) => Bound::Literal(Literal::Class((self.rename)(name))),
            BootstrapArgument::MethodType(descriptor) => Bound::Descriptor((self.rename)(descriptor)),
            BootstrapArgument::MethodHandle(handle) => match (handle.kind, self.handled(handle)) {
                (GetField | GetStatic | PutField | PutStatic, field) => Bound::Field(field),
                (InvokeStatic, method) => Bound::Method(Dispatch::Static, method),
                (InvokeSpecial, method) => Bound::Method(Dispatch::Exact, method),
                (InvokeVirtual | InvokeInterface, method) => Bound::Method(Dispatch::Virtual, method),
                (NewInvokeSpecial, method) => Bound::Constructor(method),
            },
        }
    }
}

fn array_of(element: PrimitiveArrayType) -> &'static str {
    match element {
        PrimitiveArrayType::Boolean => "[Z",
        PrimitiveArrayType::Byte => "[B",
        PrimitiveArrayType::Char => "[C",
        PrimitiveArrayType::Short => "[S",
        PrimitiveArrayType::Int => "[I",
        PrimitiveArrayType::Long => "[J",
        PrimitiveArrayType::Float => "[F",
        PrimitiveArrayType::Double => "[D",
    }
}
