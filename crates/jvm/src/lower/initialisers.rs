//! A class is initialised when a path first uses it, as on the JVM.

use std::rc::Rc;

use everypath_ir::FunctionId;

use super::{VM, World};
use crate::bytecode::{Code, Dispatch, Handler, Instruction};
use crate::classes::{Class, flags};
use crate::descriptor::source_name;

/// What the byte of a class holds from the start of its initialiser on, unless that fails. `Vm` has the same number.
pub const BEGUN: u64 = 1;

#[derive(Clone, Copy)]
pub struct Initialiser {
    pub function: FunctionId,
    /// The offset of its byte among the statics.
    pub state: u32,
}

impl World<'_> {
    /// `None` when there is nothing to run.
    pub fn initialiser(&mut self, class: &Rc<Class>) -> Option<Initialiser> {
        if let Some(&known) = self.initialisers.get(&class.number) {
            return known;
        }
        let mut parents = Vec::new();
        if !class.has(flags::INTERFACE) {
            parents.extend(class.superclass.clone());
            add_those_with_default_methods(&class.interfaces, &mut parents);
        }
        parents.retain(|parent| self.initialiser(parent).is_some());
        let mut steps: Vec<_> =
            parents.iter().map(|parent| Instruction::Initialise(parent.name.clone())).collect();
        let is_empty = |code: Rc<Code>| matches!(code.instructions[..], [Instruction::Return(None)]);
        if class.method("<clinit>", "()V").is_some_and(|own| !self.classes.code(&own).is_ok_and(is_empty)) {
            steps.push(Instruction::call(Dispatch::Exact, &class.name, "<clinit>", "()V"));
        }
        let initialiser = (!steps.is_empty()).then(|| self.make_initialiser(class, steps));
        self.initialisers.insert(class.number, initialiser);
        initialiser
    }

    fn make_initialiser(&mut self, class: &Class, steps: Vec<Instruction>) -> Initialiser {
        let state = self.reserve_static(1);
        let mut code = vec![
            Instruction::int(state as i32),
            Instruction::int(class.number as i32),
            Instruction::call(Dispatch::Static, VM, "beginInitialising", "(II)V"),
        ];
        let covers = code.len()..code.len() + steps.len();
        code.extend(steps.into_iter().chain([Instruction::Return(None)]));
        let handlers = vec![Handler { covers, target: code.len(), class: None }];
        code.extend([
            Instruction::int(state as i32),
            Instruction::call(
                Dispatch::Static,
                VM,
                "failInitialising",
                "(Ljava/lang/Throwable;I)Ljava/lang/Throwable;",
            ),
            Instruction::Throw,
        ]);
        let name = format!("everypath.runtime.initialise {}", source_name(&class.name));
        Initialiser { function: self.made_function(&name, "()V", Code { handlers, ..Code::of(code) }), state }
    }
}

fn add_those_with_default_methods(interfaces: &[Rc<Class>], found: &mut Vec<Rc<Class>>) {
    for interface in interfaces {
        add_those_with_default_methods(&interface.interfaces, found);
        if interface.methods.iter().any(|method| !method.has(flags::ABSTRACT | flags::STATIC)) {
            found.push(interface.clone());
        }
    }
}
