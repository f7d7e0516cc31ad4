//! Objects, arrays, fields and type tests.

use std::rc::Rc;

use everypath_arith::CompareOp;
use everypath_ir::{Op, Operand};

use super::Lowered;
use super::arithmetic::stored_width;
use super::builder::Condition;
use super::flow::{Translator, invalid};
use super::initialisers::BEGUN;
use crate::bytecode::{Dispatch, Literal, Member};
use crate::classes::{Class, FieldOf, HEADER_BYTES, LENGTH_OFFSET, MethodOf, flags};
use crate::descriptor::{self, Kind, OBJECT};

impl Translator<'_, '_> {
    pub fn push_literal(&mut self, literal: &Literal) -> Lowered {
        let object = match *literal {
            Literal::Bits(kind, bits) => {
                let number = self.integer(kind.width(), bits as i64);
                self.push(kind, number);
                return Ok(());
            }
            Literal::Text(ref text) => {
                if self.is_users_code() {
                    self.world.constants.users_texts.push(text.clone());
                }
                let (literal, statics, made) =
                    (self.world.string_literal(text), self.world.statics(), self.label());
                let to = self.free_slot();
                self.emit(Op::Load { width: 64, to, address: statics, offset: literal.object });
                let is_made = self.compared_with(CompareOp::NotEqual, 64, to.into(), 0);
                self.leave_if(is_made, made);
                let arguments =
                    [literal.object, literal.text].map(|offset| (self.integer(32, offset.into()), 32));
                let make = self.world.of_vm("literal")?;
                let make = self.world.address_of(make);
                self.emit_call(make, &arguments, Some((to, 64)));
                self.place(made);
                to.into()
            }
            Literal::Class(ref name) => {
                let class = self.world.classes.get(name)?;
                if self.fold_use_of_class(&class)? {
                    return Ok(());
                }
                self.world.note_class_object(&class);
                let (number, function) = (self.number_of(&class), self.world.of_vm("classOf")?);
                self.call(function, &[(number, 32)], Some(64))
            }
        };
        self.push_object(object);
        Ok(())
    }

    pub fn push_object(&mut self, object: Operand) {
        self.push(Kind::Reference, object);
        self.not_null.push(object);
    }

    pub fn number_of(&mut self, class: &Class) -> Operand {
        self.integer(32, class.number.into())
    }

    pub fn initialise(&mut self, class: &Rc<Class>) {
        // A method runs only once its class and the superclasses have begun.
        let has_begun = |own: &MethodOf| {
            own.0.number == class.number || !class.has(flags::INTERFACE) && own.0.is_a(class)
        };
        if self.method.as_ref().is_some_and(has_begun) {
            return;
        }
        let Some(initialiser) = self.world.initialiser(class) else { return };
        let (statics, done) = (self.world.statics(), self.label());
        let state = self.load(8, statics, initialiser.state);
        let has_begun = self.compared_with(CompareOp::Equal, 8, state, BEGUN as i64);
        self.leave_if(has_begun, done);
        let callee = self.world.address_of(initialiser.function);
        self.emit_call(callee, &[], None);
        self.place(done);
    }

    pub fn new_object(&mut self, class: &str) -> Lowered {
        let class = self.world.classes.get(class)?;
        self.initialise(&class);
        self.allocate(&class);
        Ok(())
    }

    pub fn allocate(&mut self, class: &Rc<Class>) {
        self.world.instantiate(class);
        let arguments = [(self.integer(64, class.bytes.into()), 64), (self.number_of(class), 32)];
        let function = self.world.builtin("__everypath_new");
        let object = self.call(function, &arguments, Some(64));
        self.push_object(object);
    }

    pub fn new_array(&mut self, class: &str, count: u8) -> Lowered {
        let class = self.world.classes.get(class)?;
        let levels = std::iter::successors(Some(&class), |level| level.component.as_ref());
        let levels: Vec<_> = levels.filter(|level| level.component.is_some()).take(count.into()).collect();
        if levels.len() != usize::from(count) {
            return Err(invalid());
        }
        levels.into_iter().for_each(|level| self.world.instantiate(level));
        let (number, make) = (self.number_of(&class), self.world.of_vm("newArray")?);
        let array = if count == 1 {
            let length = self.pop(Kind::Int)?;
            self.call(make, &[(number, 32), (length, 32)], Some(64))
        } else {
            let ints = self.world.classes.get("[I")?;
            self.world.instantiate(&ints);
            let arguments = [(self.number_of(&ints), 32), (self.integer(32, count.into()), 32)];
            let lengths = self.call(make, &arguments, Some(64));
            for level in (0..u32::from(count)).rev() {
                let value = self.pop(Kind::Int)?;
                self.emit(Op::Store { width: 32, value, address: lengths, offset: HEADER_BYTES + 4 * level });
            }
            let make_all = self.world.of_vm("newArrays")?;
            self.call(make_all, &[(number, 32), (lengths, 64)], Some(64))
        };
        self.push_object(array);
        Ok(())
    }

    pub fn length(&mut self) -> Lowered {
        let array = self.pop_object()?;
        let length = self.load(32, array, LENGTH_OFFSET);
        self.push(Kind::Int, length);
        Ok(())
    }

    /// Returns the array, and the address of the element less the header.
    fn pop_element(&mut self, element: &str) -> Lowered<(Operand, Operand)> {
        let (index, array) = (self.pop(Kind::Int)?, self.pop_object()?);
        let length = self.load(32, array, LENGTH_OFFSET);
        let is_outside = Condition::Compare(CompareOp::UnsignedLessOrEqual, 32, length, index);
        self.fail_if(is_outside, "throwOutOfBounds", &[(index, 32), (length, 32)])?;
        Ok((array, self.offset(array, index, 32, descriptor::bytes(element))))
    }

    pub fn load_element(&mut self, element: &str) -> Lowered {
        let (_, address) = self.pop_element(element)?;
        self.push_loaded(element, address, HEADER_BYTES);
        Ok(())
    }

    pub fn store_element(&mut self, element: &str) -> Lowered {
        let value = self.pop(Kind::of(element))?;
        let (array, address) = self.pop_element(element)?;
        if Kind::of(element) == Kind::Reference && self.known(value).is_none() {
            let (any, fits) = (self.world.classes.get("[Ljava/lang/Object;")?, self.label());
            let class = self.load(32, array, 0);
            let takes_any = self.compared_with(CompareOp::Equal, 32, class, any.number.into());
            self.leave_if(takes_any, fits);
            let check = self.world.of_vm("checkStore")?;
            let check = self.world.address_of(check);
            self.emit_call(check, &[(class, 32), (value, 64)], None);
            self.place(fits);
        }
        self.store(element, value, address, HEADER_BYTES);
        Ok(())
    }

    pub fn push_loaded(&mut self, descriptor: &str, address: Operand, offset: u32) {
        let stored = self.load(stored_width(descriptor), address, offset);
        let value = self.widen(stored, descriptor);
        self.push(Kind::of(descriptor), value);
    }

    pub fn store(&mut self, descriptor: &str, value: Operand, address: Operand, offset: u32) {
        let width = stored_width(descriptor);
        let value = self.resize(Kind::of(descriptor).width(), width, value);
        self.emit(Op::Store { width, value, address, offset });
    }

    pub fn get(&mut self, is_static: bool, member: &Member) -> Lowered {
        let field = self.world.classes.field(member)?;
        if is_static && *field.name == *"$assertionsDisabled" {
            return self.push_literal(&Literal::Bits(Kind::Int, (!field.0.is_users).into()));
        }
        let getter =
            Member::new(&field.0.name, &format!("get_{}", field.name), &format!("(){}", field.descriptor));
        if is_static
            && field.0.method(&getter.name, &getter.descriptor).is_some_and(|getter| getter.is_model)
            && !self.is_own_code()
        {
            return self.invoke(Dispatch::Exact, &getter);
        }
        if let Some(constant) =
            field.constant.as_ref().filter(|_| is_static && field.flags & flags::FINAL != 0)
        {
            return self.push_literal(constant);
        }
        let (address, offset) = self.place_of(is_static, &field)?;
        self.push_loaded(&field.descriptor, address, offset);
        Ok(())
    }

    pub fn put(&mut self, is_static: bool, member: &Member) -> Lowered {
        let field = self.world.classes.field(member)?;
        let value = self.pop(Kind::of(&field.descriptor))?;
        let (address, offset) = self.place_of(is_static, &field)?;
        self.store(&field.descriptor, value, address, offset);
        Ok(())
    }

    fn place_of(&mut self, is_static: bool, field: &FieldOf) -> Lowered<(Operand, u32)> {
        if is_static != (field.flags & flags::STATIC != 0) {
            return Err(invalid());
        }
        if !is_static {
            let object = self.pop_object()?;
            self.complete_text(object, field);
            return Ok((object, field.offset));
        }
        self.initialise(&field.0);
        let (world, key) = (&mut *self.world, (field.0.number, field.1));
        let offset = world
            .static_fields
            .get(&key)
            .copied()
            .unwrap_or_else(|| world.reserve_static(descriptor::bytes(&field.descriptor)));
        world.static_fields.insert(key, offset);
        Ok((world.statics(), offset))
    }

    /// The digits of a symbolic number are worked out only when something looks at the text. `java_lang_String` has more.
    fn complete_text(&mut self, object: Operand, field: &FieldOf) {
        if self.is_own_code() || field.0.is_users || !matches!(&*field.name, "value" | "count") {
            return;
        }
        let (Some(pending), Some(complete)) =
            (field.0.field(&|field| *field.name == *"pending"), field.0.method("complete", "()V"))
        else {
            return;
        };
        let (pending, done) = (self.load(64, object, pending.offset), self.label());
        let is_whole = self.compared_with(CompareOp::Equal, 64, pending, 0);
        self.leave_if(is_whole, done);
        let complete = self.world.function(&complete);
        let complete = self.world.address_of(complete);
        self.emit_call(complete, &[(object, 64)], None);
        self.place(done);
    }

    /// The object must not be null.
    fn test(&mut self, object: Operand, class: &Class) -> Operand {
        let (row, number) = (self.world.row_of_test(class), self.load(32, object, 0));
        let address = self.offset(row, number, 32, 1);
        self.load(8, address, 0)
    }

    pub fn is_instance(&mut self, object: Operand, class: &Class) -> Condition {
        let answer = self.test(object, class);
        self.compared_with(CompareOp::NotEqual, 8, answer, 0)
    }

    pub fn cast(&mut self, class: &str) -> Lowered {
        let object = self.pop(Kind::Reference)?;
        self.push(Kind::Reference, object);
        if class == OBJECT || self.is_own_code() {
            return Ok(());
        }
        let (class, done) = (self.world.classes.get(class)?, self.label());
        let is_null = self.compared_with(CompareOp::Equal, 64, object, 0);
        self.leave_if(is_null, done);
        let (answer, number) = (self.test(object, &class), self.number_of(&class));
        let is_other = self.compared_with(CompareOp::Equal, 8, answer, 0);
        self.fail_if(is_other, "throwBadCast", &[(object, 64), (number, 32)])?;
        self.place(done);
        Ok(())
    }

    pub fn instance_of(&mut self, class: &str) -> Lowered {
        let (object, class) = (self.pop(Kind::Reference)?, self.world.classes.get(class)?);
        let (to, from, done) = (self.free_slot(), self.integer(32, 0), self.label());
        self.emit(Op::Copy { to, from });
        let is_null = self.compared_with(CompareOp::Equal, 64, object, 0);
        self.leave_if(is_null, done);
        let from = self.test(object, &class);
        self.emit(Op::Resize { from_width: 8, width: 32, to, from });
        self.place(done);
        self.push(Kind::Int, to.into());
        Ok(())
    }
}
