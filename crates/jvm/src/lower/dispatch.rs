//! Virtual calls and type tests. Each looks the number of the object's class up in a row of its own.

use std::rc::Rc;

use everypath_ir::{CodeIndex, Constant, FunctionId, GlobalId, Op, Operand, Symbol};
use rustc_hash::FxHashMap;

use super::World;
use crate::bytecode::{Code, Dispatch, Instruction, Name};
use crate::classes::{Class, MethodOf, flags};
use crate::descriptor::Kind;

/// How many ops find the callee of a virtual call.
pub const LOOK_UP_OPS: CodeIndex = 3;

pub struct Tables {
    global: GlobalId,
    /// By the number of a class.
    uses: Vec<Use>,
    rows: Vec<Row>,
    row_of: FxHashMap<(u32, Name, Name), usize>,
    /// The row of each enum's `values`, once some code asks for it.
    enum_values: Option<usize>,
    enums: Vec<Rc<Class>>,
}

#[derive(Default)]
struct Use {
    has_instances: bool,
    /// The classes with instances that can be assigned to it.
    subtypes: Vec<u32>,
    /// Each method that is called on it, with its row.
    called: Vec<(MethodOf, usize)>,
    test: Option<Operand>,
}

struct Row {
    address: Operand,
    targets: Vec<(u32, FunctionId)>,
    /// Where each look-up in it begins.
    sites: Vec<(FunctionId, CodeIndex)>,
}

impl Tables {
    pub fn new(global: GlobalId) -> Self {
        Self {
            global,
            uses: Vec::new(),
            rows: Vec::new(),
            row_of: FxHashMap::default(),
            enum_values: None,
            enums: Vec::new(),
        }
    }

    fn of(&mut self, class: u32) -> &mut Use {
        self.uses.resize_with(self.uses.len().max(class as usize + 1), Use::default);
        &mut self.uses[class as usize]
    }

    pub fn has_instances(&self, class: &Class) -> bool {
        self.uses.get(class.number as usize).is_some_and(|used| used.has_instances)
    }
}

impl World<'_> {
    pub fn instantiate(&mut self, class: &Rc<Class>) {
        if std::mem::replace(&mut self.tables.of(class.number).has_instances, true) {
            return;
        }
        for &wider in &class.supertypes {
            let wider = self.tables.of(wider);
            wider.subtypes.push(class.number);
            for (method, row) in wider.called.clone() {
                self.bind(row, class, &method);
            }
        }
        [class].into_iter().chain(&class.superclass).for_each(|class| self.note_enum(class));
    }

    /// Code has the `Class` of this one, and may ask it for its constants or for an array.
    pub fn note_class_object(&mut self, class: &Rc<Class>) {
        self.note_enum(class);
        if (class.is_users || class.superclass.is_none() || class.name.starts_with("java/lang/"))
            && *class.name != *"void"
            && let Ok(array) = self.classes.array_of(class)
        {
            self.instantiate(&array);
        }
    }

    /// The address of the row for calls of `method` on a `class`.
    pub fn row_of_calls(
        &mut self,
        class: &Class,
        method: &MethodOf,
        site: (FunctionId, CodeIndex),
    ) -> Operand {
        let key = (class.number, method.name.clone(), method.descriptor.clone());
        let row = self.tables.row_of.get(&key).copied().unwrap_or_else(|| {
            let row = self.add_row();
            self.tables.row_of.insert(key, row);
            self.tables.of(class.number).called.push((method.clone(), row));
            for subtype in self.tables.of(class.number).subtypes.clone() {
                self.bind(row, &self.classes.all[subtype as usize].clone(), method);
            }
            row
        });
        self.tables.rows[row].sites.push(site);
        self.tables.rows[row].address
    }

    /// The address of a byte for each class, which says whether it can be assigned to this one.
    pub fn row_of_test(&mut self, class: &Class) -> Operand {
        let row = self.tables.of(class.number).test.unwrap_or_else(|| self.add_constant(Constant::Unset));
        *self.tables.of(class.number).test.insert(row)
    }

    pub fn row_of_enum_values(&mut self) -> Operand {
        let row = self.tables.enum_values.unwrap_or_else(|| {
            let row = self.add_row();
            self.tables.enum_values = Some(row);
            std::mem::take(&mut self.tables.enums).iter().for_each(|class| self.note_enum(class));
            row
        });
        self.tables.rows[row].address
    }

    fn add_row(&mut self) -> usize {
        let address = self.add_constant(Constant::Unset);
        self.tables.rows.push(Row { address, targets: Vec::new(), sites: Vec::new() });
        self.tables.rows.len() - 1
    }

    fn bind(&mut self, row: usize, class: &Rc<Class>, method: &MethodOf) {
        let target = self.function(&self.classes.select(class, method));
        self.tables.rows[row].targets.push((class.number, target));
    }

    fn note_enum(&mut self, class: &Rc<Class>) {
        if !class.has(flags::ENUM) || self.tables.enums.iter().any(|known| known.number == class.number) {
            return;
        }
        self.tables.enums.push(class.clone());
        let descriptor = format!("()[L{};", class.name);
        if let (Some(row), Some(_)) = (self.tables.enum_values, class.method("values", &descriptor)) {
            let call = Instruction::call(Dispatch::Static, &class.name, "values", &descriptor);
            let code = Code::of(vec![call, Instruction::Return(Some(Kind::Reference))]);
            let target = self.made_function("everypath.runtime.values", &descriptor, code);
            self.tables.rows[row].targets.push((class.number, target));
        }
    }

    /// Reflection gives the `Class` of enums whose `values` was not lowered.
    pub fn refuse_values_of_other_enums(&mut self) {
        let Some(row) = self.tables.enum_values else { return };
        let reason = "the constants of an enum that the program only finds by reflection".into();
        let code = Code::of(vec![Instruction::Unsupported(reason)]);
        let target = self.made_function("everypath.runtime.values", "()[Ljava/lang/Object;", code);
        let is_other = |class: &&Rc<Class>| {
            class.has(flags::ENUM) && self.tables.enums.iter().all(|known| known.number != class.number)
        };
        let others = self.classes.all.iter().filter(is_other).map(|class| (class.number, target));
        self.tables.rows[row].targets.extend(others);
    }

    pub fn write_tables(&mut self) {
        let (id, count) = (self.tables.global, self.classes.all.len() as u64);
        let (mut size, mut data, mut pointers) = (0, Vec::new(), Vec::new());
        for row in std::mem::take(&mut self.tables.rows) {
            self.program.constants[row.address.index()] = Constant::Address(Symbol::Global(id), size as i64);
            match row.targets[..] {
                [(_, only), ..]
                    if !row.sites.is_empty() && row.targets.iter().all(|target| target.1 == only) =>
                {
                    row.sites.iter().for_each(|&site| self.call_directly(site, only));
                }
                _ => {
                    let entry = |&(class, target)| (size + 8 * u64::from(class), Symbol::Function(target), 0);
                    pointers.extend(row.targets.iter().map(entry));
                    size += 8 * count;
                }
            }
        }
        for used in &self.tables.uses {
            if let Some(test) = used.test {
                self.program.constants[test.index()] = Constant::Address(Symbol::Global(id), size as i64);
                data.extend(used.subtypes.iter().map(|&class| (size + u64::from(class), vec![1])));
                size += count;
            }
        }
        let global = &mut self.program.globals[id.0 as usize];
        (global.size, global.data, global.pointers) = (size, data, pointers);
    }

    /// Besides being faster, this lets the search and the proofs see the callee.
    fn call_directly(&mut self, (caller, first): (FunctionId, CodeIndex), target: FunctionId) {
        let callee = self.address_of(target);
        let body = self.program.functions[caller.0 as usize].body.as_mut().expect("all is lowered by now");
        let call = first + LOOK_UP_OPS;
        if let Op::Call { site } = body.code[call as usize] {
            body.calls[site as usize].callee = callee;
            body.code[first as usize..call as usize].fill(Op::Jump { target: call });
        }
    }
}
