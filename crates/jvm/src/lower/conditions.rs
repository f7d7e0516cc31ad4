//! Comparisons, and the branches on them.

use everypath_arith::{CompareOp, FloatOp, FloatRelation};
use everypath_ir::{Operand, Origin};

use super::arithmetic::format_of;
use super::builder::Condition;
use super::flow::{Flow, Translator};
use super::{HAS_SYMBOLIC_BOXES, Lowered};
use crate::bytecode::{Instruction, Literal, Relation, Target};
use crate::descriptor::Kind;

impl Translator<'_, '_> {
    /// `lcmp` and its like, which nearly always have a branch after them.
    pub fn compare(&mut self, kind: Kind, if_unordered: i64) -> Lowered<Flow> {
        let next = self.code.instructions.get(self.at + 1).filter(|_| !self.is_target[self.at + 1]);
        if let Some(&Instruction::If { relation, kind: Kind::Int, has_two: false, target }) = next {
            self.at += 1;
            self.count_instruction();
            return self.branch_on(relation, kind, if_unordered, target);
        }
        let (right, left) = (self.pop(kind)?, self.pop(kind)?);
        let [less, same, greater] = [-1, 0, 1].map(|result| self.integer(32, result));
        let [is_less, is_greater] = [Relation::Less, Relation::Greater]
            .map(|relation| self.relate(relation, kind, if_unordered, left, right));
        let others = self.select(32, is_greater, greater, same);
        let result = self.select(32, is_less, less, others);
        self.push(Kind::Int, result);
        Ok(Flow::Onward)
    }

    pub fn lower_if(
        &mut self,
        relation: Relation,
        kind: Kind,
        has_two: bool,
        target: Target,
    ) -> Lowered<Flow> {
        if !has_two {
            let zero = self.integer(kind.width(), 0);
            self.push(kind, zero);
        } else if kind == Kind::Reference && !self.is_own_code() {
            return self.compare_identities(relation == Relation::Equal, target);
        }
        self.branch_on(relation, kind, 0, target)
    }

    fn branch_on(
        &mut self,
        relation: Relation,
        kind: Kind,
        if_unordered: i64,
        target: Target,
    ) -> Lowered<Flow> {
        let choice = self.plain_choice(target);
        if choice.is_none() {
            self.settle(2);
        }
        let (right, left) = (self.pop(kind)?, self.pop(kind)?);
        match (self.relate(relation, kind, if_unordered, left, right), choice) {
            (condition, Some((kind, then, otherwise))) => {
                let chosen = self.select(kind.width(), condition, then, otherwise);
                self.push(kind, chosen);
                self.at = target;
            }
            (Condition::Known(true), _) => return self.go_to(target),
            (Condition::Known(false), _) => {}
            (condition, _) => {
                let (then, next) = (self.label_of(target)?, self.label());
                self.branch(condition, then, next);
                self.place(next);
            }
        }
        Ok(Flow::Onward)
    }

    /// The two sides of a `?:` between numbers that need no computing. Only the user's own branches are worth a path each.
    fn plain_choice(&mut self, target: Target) -> Option<(Kind, Operand, Operand)> {
        let [otherwise, Instruction::Goto(end), then, ..] = self.code.instructions.get(self.at + 1..)? else {
            return None;
        };
        if self.world.program.function(self.function).origin == Origin::User
            || (target, *end) != (self.at + 3, self.at + 4)
        {
            return None;
        }
        let [then, otherwise] = [then, otherwise].map(|side| match *side {
            Instruction::Push(Literal::Bits(kind, bits)) => {
                Some((kind, self.integer(kind.width(), bits as i64)))
            }
            Instruction::Load(kind, local) => Some((kind, self.local(local).into())),
            _ => None,
        });
        let ((kind, then), (other_kind, otherwise)) = (then?, otherwise?);
        (kind == other_kind && kind != Kind::Reference).then_some((kind, then, otherwise))
    }

    fn relate(
        &mut self,
        relation: Relation,
        kind: Kind,
        if_unordered: i64,
        left: Operand,
        right: Operand,
    ) -> Condition {
        use {FloatRelation as F, Relation::*};
        if let Some(format) = format_of(kind) {
            let ordered = match relation {
                Equal => F::EQUAL,
                NotEqual => F::LESS | F::GREATER,
                Less => F::LESS,
                LessOrEqual => F::LESS | F::EQUAL,
                Greater => F::GREATER,
                GreaterOrEqual => F::GREATER | F::EQUAL,
            };
            let counts_as = if if_unordered < 0 { F::LESS } else { F::GREATER };
            let outcomes = FloatRelation(ordered | if ordered & counts_as != 0 { F::UNORDERED } else { 0 });
            return Condition::Bit(self.float(FloatOp::Compare(outcomes), format, &[left, right]));
        }
        let (op, left, right) = match relation {
            Equal => (CompareOp::Equal, left, right),
            NotEqual => (CompareOp::NotEqual, left, right),
            Less => (CompareOp::SignedLess, left, right),
            LessOrEqual => (CompareOp::SignedLessOrEqual, left, right),
            Greater => (CompareOp::SignedLess, right, left),
            GreaterOrEqual => (CompareOp::SignedLessOrEqual, right, left),
        };
        self.compared(op, kind.width(), left, right)
    }

    /// Boxing a symbolic number makes a new object, where the JVM might take one from its cache. `Vm.isSameBox` makes up for that.
    fn compare_identities(&mut self, jumps_if_same: bool, target: Target) -> Lowered<Flow> {
        self.settle(2);
        let (right, left) = (self.pop(Kind::Reference)?, self.pop(Kind::Reference)?);
        let (target, next, apart) = (self.label_of(target)?, self.label(), self.label());
        let (same, different) = if jumps_if_same { (target, next) } else { (next, target) };
        self.branch(Condition::Compare(CompareOp::Equal, 64, left, right), same, apart);
        self.place(apart);
        let statics = self.world.statics();
        let has_boxes = self.load(8, statics, HAS_SYMBOLIC_BOXES);
        let has_none = self.compared_with(CompareOp::Equal, 8, has_boxes, 0);
        self.leave_if(has_none, different);
        let function = self.world.of_vm("isSameBox")?;
        let is_same = self.call(function, &[(left, 64), (right, 64)], Some(32));
        let is_same = self.compared_with(CompareOp::NotEqual, 32, is_same, 0);
        self.leave_if(is_same, same);
        self.branch(Condition::Known(true), different, different);
        self.place(next);
        Ok(Flow::Onward)
    }

    /// Whether the method is written for the engine, in `runtime/java`.
    pub fn is_own_code(&self) -> bool {
        self.method.as_ref().is_some_and(|method| method.is_model)
    }
}
