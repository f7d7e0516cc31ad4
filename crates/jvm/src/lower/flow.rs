//! Lowers one method, block by block, as far as control can reach.

use std::collections::BTreeSet;

use everypath_arith::{BinaryOp, CompareOp};
use everypath_ir::{Body, FunctionId, Op, Operand, Position, Slot, Switch, Width};

use super::builder::{Condition, Label};
use super::operands::Entry;
use super::{Lowered, THROWN, Work, World};
use crate::bytecode::{Code, Instruction, Target};
use crate::classes::{MethodOf, Unsupported, flags};
use crate::descriptor::Kind;

pub struct Translator<'w, 'a> {
    pub world: &'w mut World<'a>,
    pub function: FunctionId,
    pub method: Option<MethodOf>,
    pub code: &'w Code,
    /// The instruction at hand.
    pub at: Target,
    pub position: Position,
    pub body: Body,
    pub labels: Vec<Label>,
    /// The slot of each local variable. The temporaries follow them.
    pub locals: Vec<Slot>,
    pub stack: Vec<Entry>,
    pub in_use: Vec<Operand>,
    pub not_null: Vec<Operand>,
    /// `this`, unless the method assigns to its variable.
    receiver: Option<Operand>,
    pub is_target: Vec<bool>,
    /// The label of each target that has been reached, and what is on the stack there.
    reached: Vec<Option<(Label, Vec<Kind>)>>,
    waiting: BTreeSet<Target>,
    /// Where a call unwinds to, for each list of handlers.
    landings: Vec<(Vec<usize>, Label, Position)>,
    failures: Vec<Failure>,
}

/// A call of a method of `Vm` that throws.
#[derive(Clone, PartialEq)]
struct Failure {
    label: Label,
    at: Target,
    function: FunctionId,
    arguments: Vec<(Operand, Width)>,
}

pub enum Flow {
    Onward,
    Ends,
}

pub fn invalid() -> Unsupported {
    Unsupported("bytecode that the JVM would refuse".into())
}

pub fn translate(world: &mut World, Work { function, method, parameters, code }: Work) {
    let code = code.unwrap_or_else(|reason| Code::of(vec![Instruction::Unsupported(reason.0)]).into());
    let file = world.file_of(method.as_ref().map(|method| &*method.0));
    let mut is_target = vec![false; code.instructions.len() + 1];
    let jumped_to = code.instructions.iter().flat_map(Instruction::targets);
    jumped_to
        .chain(code.handlers.iter().map(|handler| handler.target))
        .for_each(|target| is_target[target] = true);
    let keeps_this =
        !code.instructions.iter().any(|instruction| matches!(instruction, Instruction::Store(_, 0)));
    let locals = slots_of_locals(&parameters, &code);
    let mut translator = Translator {
        world,
        function,
        receiver: method
            .as_ref()
            .filter(|method| keeps_this && !method.has(flags::STATIC))
            .map(|_| Slot(0).into()),
        method,
        code: &code,
        at: 0,
        position: Position { file, line: 0, column: 0 },
        body: Body { slots: locals.len() as u32, ..Body::default() },
        labels: Vec::new(),
        locals,
        stack: Vec::new(),
        in_use: Vec::new(),
        not_null: Vec::new(),
        reached: vec![None; is_target.len()],
        is_target,
        waiting: BTreeSet::new(),
        landings: Vec::new(),
        failures: Vec::new(),
    };
    translator.run();
    translator.finish();
}

/// The parameters take the first slots, though a `long` or a `double` has two variables.
fn slots_of_locals(parameters: &[Kind], code: &Code) -> Vec<Slot> {
    let used = code.instructions.iter().filter_map(|instruction| match *instruction {
        Instruction::Load(_, local) | Instruction::Store(_, local) | Instruction::Increment(local, _) => {
            Some(usize::from(local) + 1)
        }
        _ => None,
    });
    let (mut spare, mut slots) = ((parameters.len() as u32..).map(Slot), Vec::new());
    for (slot, kind) in (0..).map(Slot).zip(parameters) {
        slots.push(slot);
        slots.extend(spare.by_ref().take(usize::from(kind.words()) - 1));
    }
    slots.extend(spare.take(used.max().unwrap_or(0).saturating_sub(slots.len())));
    slots
}

impl Translator<'_, '_> {
    fn run(&mut self) {
        self.label_of(0).ok();
        let mut landed = 0;
        loop {
            if let Some(start) = self.waiting.pop_first() {
                self.lower_block(start);
            } else if let Some(Failure { label, at, function, arguments }) = self.failures.pop() {
                self.move_to(at);
                self.place(label);
                let callee = self.world.address_of(function);
                self.emit_call(callee, &arguments, None);
                self.emit(Op::Unreachable);
            } else if let Some((handlers, label, position)) = self.landings.get(landed).cloned() {
                (landed, self.position) = (landed + 1, position);
                self.place(label);
                self.choose_handler(&handlers).unwrap_or_else(|reason| self.cut(reason.0));
            } else {
                return;
            }
        }
    }

    fn move_to(&mut self, at: Target) {
        (self.at, self.position.line) = (at, self.code.lines.get(at).copied().unwrap_or(0));
        self.in_use.clear();
    }

    fn lower_block(&mut self, start: Target) {
        let (label, kinds) = self.reached[start].clone().expect("it waits, so it was reached");
        self.stack = kinds
            .into_iter()
            .enumerate()
            .map(|(depth, kind)| Entry { operand: self.temporary(depth).into(), kind })
            .collect();
        self.not_null = self.receiver.into_iter().collect();
        self.move_to(start);
        self.place(label);
        loop {
            self.count_instruction();
            let flow = self
                .code
                .instructions
                .get(self.at)
                .ok_or_else(invalid)
                .and_then(|instruction| self.lower(instruction));
            let flow = match flow {
                Ok(Flow::Onward) if self.is_target[self.at + 1] => self.go_to(self.at + 1),
                flow => flow,
            };
            match flow {
                Ok(Flow::Onward) => self.move_to(self.at + 1),
                Ok(Flow::Ends) => return,
                Err(reason) => return self.cut(reason.0),
            }
        }
    }

    /// The stack must be settled.
    pub fn label_of(&mut self, target: Target) -> Lowered<Label> {
        let kinds: Vec<_> = self.stack.iter().map(|entry| entry.kind).collect();
        match &self.reached[target] {
            Some((label, known)) => (*known == kinds).then_some(*label).ok_or_else(invalid),
            None => {
                let label = self.label();
                self.reached[target] = Some((label, kinds));
                self.waiting.insert(target);
                Ok(label)
            }
        }
    }

    pub fn go_to(&mut self, target: Target) -> Lowered<Flow> {
        self.settle(0);
        let target = self.label_of(target)?;
        self.emit(Op::Jump { target });
        Ok(Flow::Ends)
    }

    fn lower(&mut self, instruction: &Instruction) -> Lowered<Flow> {
        match *instruction {
            Instruction::Nothing => {}
            Instruction::Push(ref literal) => self.push_literal(literal)?,
            Instruction::Load(kind, local) => self.push(kind, self.local(local).into()),
            Instruction::Store(kind, local) => {
                let value = self.pop(kind)?;
                self.assign(self.local(local), value);
            }
            Instruction::Increment(local, step) => {
                let sum = self.binary_with(BinaryOp::Add, 32, self.local(local).into(), step.into());
                self.assign(self.local(local), sum);
            }
            Instruction::Pop(words) => drop(self.pop_words(words)?),
            Instruction::Duplicate { words, under } => {
                let (top, under) = (self.pop_words(words)?, self.pop_words(under)?);
                self.stack.extend([&top[..], &under, &top].concat());
            }
            Instruction::Swap => {
                let swapped = [self.pop_words(1)?, self.pop_words(1)?];
                self.stack.extend(swapped.concat());
            }
            Instruction::Arithmetic(kind, op) => self.arithmetic(kind, op)?,
            Instruction::Negate(kind) => self.negate(kind)?,
            Instruction::Convert(kind, to) => self.convert(kind, to)?,
            Instruction::Compare { kind, if_unordered } => return self.compare(kind, if_unordered),
            Instruction::If { relation, kind, has_two, target } => {
                return self.lower_if(relation, kind, has_two, target);
            }
            Instruction::Goto(target) => return self.go_to(target),
            Instruction::Switch { ref cases, default } => return self.switch(cases, default),
            Instruction::Return(kind) => return self.leave(kind),
            Instruction::Throw => {
                let (thrown, statics) = (self.pop_object()?, self.world.statics());
                self.emit(Op::Store { width: 64, value: thrown, address: statics, offset: THROWN });
                self.unwind();
                return Ok(Flow::Ends);
            }
            Instruction::LoadElement(element) => self.load_element(element)?,
            Instruction::StoreElement(element) => self.store_element(element)?,
            Instruction::Length => self.length()?,
            Instruction::Get { is_static, ref field } => self.get(is_static, field)?,
            Instruction::Put { is_static, ref field } => self.put(is_static, field)?,
            Instruction::Invoke(dispatch, ref method) => self.invoke(dispatch, method)?,
            Instruction::Dynamic(ref call) => self.invoke_dynamic(call)?,
            Instruction::New(ref class) => self.new_object(class)?,
            Instruction::NewArray(ref class, lengths) => self.new_array(class, lengths)?,
            Instruction::Cast(ref class) => self.cast(class)?,
            Instruction::InstanceOf(ref class) => self.instance_of(class)?,
            // With one thread, a lock is always free.
            Instruction::Monitor => drop(self.pop_object()?),
            Instruction::Initialise(ref class) => {
                let class = self.world.classes.get(class)?;
                self.initialise(&class);
            }
            Instruction::Unsupported(ref construct) => return Err(Unsupported(construct.clone())),
        }
        Ok(Flow::Onward)
    }

    fn switch(&mut self, cases: &[(i32, Target)], default: Target) -> Lowered<Flow> {
        self.settle(1);
        let value = self.pop(Kind::Int)?;
        let mut switch = Switch { cases: Vec::new(), default: self.label_of(default)? };
        for &(case, target) in cases {
            switch.cases.push(((case as u32).into(), self.label_of(target)?));
        }
        switch.cases.sort_unstable();
        self.emit(Op::Switch { width: 32, value, table: self.body.switches.len() as u32 });
        self.body.switches.push(switch);
        Ok(Flow::Ends)
    }

    fn leave(&mut self, kind: Option<Kind>) -> Lowered<Flow> {
        if self.world.program.function(self.function).results.first().copied() != kind.map(Kind::width) {
            return Err(invalid());
        }
        let result = kind.map(|kind| self.pop(kind)).transpose()?;
        self.emit(Op::Return { first: self.body.returned.len() as u32, count: result.is_some().into() });
        self.body.returned.extend(result);
        Ok(Flow::Ends)
    }

    /// Throws by way of this method of `Vm`, where the condition holds.
    pub fn fail_if(&mut self, condition: Condition, method: &str, arguments: &[(Operand, Width)]) -> Lowered {
        if !matches!(condition, Condition::Known(false)) {
            let (label, function) = (self.label(), self.world.of_vm(method)?);
            self.failures.push(Failure { label, at: self.at, function, arguments: arguments.into() });
            self.leave_if(condition, label);
        }
        Ok(())
    }

    pub fn pop_object(&mut self) -> Lowered<Operand> {
        let object = self.pop(Kind::Reference)?;
        if !self.not_null.contains(&object) {
            let is_null = self.compared_with(CompareOp::Equal, 64, object, 0);
            self.fail_if(is_null, "throwNullPointer", &[])?;
            self.not_null.push(object);
        }
        Ok(object)
    }

    /// Where an exception goes from the instruction at hand, unless it leaves the method.
    pub fn landing(&mut self) -> Option<Label> {
        let all = &self.code.handlers;
        let handlers: Vec<_> = (0..all.len()).filter(|&index| all[index].covers.contains(&self.at)).collect();
        if handlers.is_empty() {
            return None;
        }
        let known = self.landings.iter().find(|landing| landing.0 == handlers).map(|landing| landing.1);
        known.or_else(|| {
            let label = self.label();
            self.landings.push((handlers, label, self.position));
            Some(label)
        })
    }

    fn choose_handler(&mut self, handlers: &[usize]) -> Lowered {
        // No handler covers this code.
        self.at = self.code.instructions.len();
        self.stack.clear();
        self.in_use.clear();
        let statics = self.world.statics();
        let thrown = self.load(64, statics, THROWN);
        self.push(Kind::Reference, thrown);
        for handler in handlers.iter().map(|&index| &self.code.handlers[index]) {
            let Some(class) = &handler.class else { return self.go_to(handler.target).map(drop) };
            // Nothing is an instance of a missing class.
            if let Ok(class) = self.world.classes.get(class) {
                self.in_use.clear();
                let (is_caught, target) = (self.is_instance(thrown, &class), self.label_of(handler.target)?);
                self.leave_if(is_caught, target);
            }
        }
        self.unwind();
        Ok(())
    }

    fn unwind(&mut self) {
        let unwind = self.world.builtin("__everypath_unwind");
        let callee = self.world.address_of(unwind);
        self.emit_call(callee, &[], None);
        self.emit(Op::Unreachable);
    }
}
