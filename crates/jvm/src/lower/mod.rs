//! Lowers all that an entry point can reach.
//!
//! A virtual call reaches only the methods of classes that reached code makes instances of.

mod arithmetic;
mod builder;
mod calls;
mod conditions;
mod dispatch;
mod dynamic;
mod flow;
mod initialisers;
mod intrinsics;
mod linking;
mod metadata;
mod objects;
mod operands;
mod reflection;
mod start;

use std::collections::VecDeque;
use std::rc::Rc;

use everypath_ir::{
    Constant, FileId, Function, FunctionId, Global, GlobalId, Language, Operand, Origin, Program, Symbol,
    Target, VariadicAbi, Width,
};
use rustc_hash::FxHashMap;

use self::dispatch::Tables;
pub use self::linking::{array_symbol, link, side_prefix, string_symbols};
use self::metadata::Constants;
use self::reflection::Reflection;
use crate::Error;
use crate::bytecode::{Code, Member};
use crate::classes::{Class, Classes, MethodOf, Unsupported, flags};
use crate::descriptor::{self, Kind};

/// The class in `runtime/java` that lowered code calls.
const VM: &str = "everypath/runtime/Vm";

/// The first words of the statics: the exception on its way, and whether a box has had a symbolic value.
const THROWN: u32 = 0;
const HAS_SYMBOLIC_BOXES: u32 = 8;
const FIRST_STATIC: u32 = 16;

type Lowered<T = ()> = Result<T, Unsupported>;

/// Every fork copies a table of the path's objects, so all static data lies in a few.
struct World<'a> {
    classes: &'a mut Classes,
    program: Program,
    interned: FxHashMap<Constant, Operand>,
    functions: FxHashMap<(u32, usize), FunctionId>,
    builtins: FxHashMap<String, FunctionId>,
    initialisers: FxHashMap<u32, Option<initialisers::Initialiser>>,
    files: FxHashMap<String, FileId>,
    waiting: VecDeque<Work>,
    statics: GlobalId,
    static_fields: FxHashMap<(u32, usize), u32>,
    constants: Constants,
    tables: Tables,
    reflection: Reflection,
    first_input_type: u32,
}

struct Work {
    function: FunctionId,
    /// `None` for code that belongs to no class.
    method: Option<MethodOf>,
    parameters: Vec<Kind>,
    code: Lowered<Rc<Code>>,
}

pub fn lower(classes: &mut Classes, entry: &str) -> Result<Program, Error> {
    let entry = crate::entry::find(entry, classes)?;
    let target = Target { pointer_width: 64, variadic: VariadicAbi::Pointer };
    let mut world = World::new(classes, Program { language: Language::Java, ..Program::empty(target) });
    world.program.start = world.start_at(&entry);
    world.finish()
}

impl<'a> World<'a> {
    /// What the program has already keeps its ids.
    fn new(classes: &'a mut Classes, mut program: Program) -> Self {
        let statics = add_global(&mut program, "the static fields", false);
        program.globals[statics.0 as usize].size = FIRST_STATIC.into();
        Self {
            constants: Constants::new(add_global(&mut program, "the constants", true)),
            tables: Tables::new(add_global(&mut program, "the tables of classes", true)),
            first_input_type: intrinsics::add_input_types(&mut program),
            reflection: Reflection::default(),
            classes,
            program,
            interned: FxHashMap::default(),
            functions: FxHashMap::default(),
            builtins: FxHashMap::default(),
            initialisers: FxHashMap::default(),
            files: FxHashMap::default(),
            waiting: VecDeque::new(),
            statics,
            static_fields: FxHashMap::default(),
        }
    }

    fn finish(mut self) -> Result<Program, Error> {
        self.translate_waiting();
        let reflection = self.write_reflection();
        self.translate_waiting();
        self.write_tables();
        self.write_constants(reflection);
        self.classes.error.take().map_or(Ok(self.program), Err)
    }

    fn translate_waiting(&mut self) {
        while let Some(work) = self.waiting.pop_front() {
            flow::translate(self, work);
        }
    }

    fn function(&mut self, method: &MethodOf) -> FunctionId {
        if let Some(&known) = self.functions.get(&(method.0.number, method.1)) {
            return known;
        }
        // The harness of a method is no part of what is covered.
        let origin = if method.0.is_users && !method.0.name.ends_with(crate::HARNESS_CLASS) {
            Origin::User
        } else {
            Origin::Runtime
        };
        let receiver = (!method.has(flags::STATIC)).then_some(Kind::Reference);
        let code = self.classes.code(method);
        let work = self.declare(method.full_name(), origin, receiver, &method.descriptor, code);
        work.method = Some(method.clone());
        let function = work.function;
        self.functions.insert((method.0.number, method.1), function);
        function
    }

    fn made_function(&mut self, name: &str, descriptor: &str, code: Code) -> FunctionId {
        self.declare(name.into(), Origin::Runtime, None, descriptor, Ok(Rc::new(code))).function
    }

    fn declare(
        &mut self,
        name: String,
        origin: Origin,
        receiver: Option<Kind>,
        descriptor: &str,
        code: Lowered<Rc<Code>>,
    ) -> &mut Work {
        let (parameters, result) = descriptor::split(descriptor);
        let parameters: Vec<_> = receiver.into_iter().chain(parameters.into_iter().map(Kind::of)).collect();
        let widths = parameters.iter().map(|kind| kind.width()).collect();
        let function = self.add_function(name, origin, widths, Kind::of_result(result).map(Kind::width));
        self.waiting.push_back(Work { function, method: None, parameters, code });
        self.waiting.back_mut().expect("it was just added")
    }

    fn add_function(
        &mut self,
        name: String,
        origin: Origin,
        parameters: Vec<Width>,
        result: Option<Width>,
    ) -> FunctionId {
        let results = result.into_iter().collect();
        self.program.functions.push(Function {
            name,
            origin,
            parameters,
            results,
            variadic: false,
            is_in_libc: false,
            body: None,
        });
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    /// A function that the machine provides.
    fn builtin(&mut self, name: &str) -> FunctionId {
        if !self.builtins.contains_key(name) {
            let function = self.add_function(name.into(), Origin::Runtime, Vec::new(), None);
            self.builtins.insert(name.into(), function);
        }
        self.builtins[name]
    }

    /// The only method of `Vm` with this name.
    fn of_vm(&mut self, name: &str) -> Lowered<FunctionId> {
        let vm = self.classes.get(VM)?;
        let index = vm.methods.iter().position(|method| *method.name == *name);
        let index = index.ok_or_else(|| {
            Unsupported(format!("{}, which the stored program lacks", Member::new(VM, name, "")))
        })?;
        Ok(self.function(&MethodOf(vm, index)))
    }

    fn intern(&mut self, constant: Constant) -> Operand {
        if let Some(&known) = self.interned.get(&constant) {
            return known;
        }
        let operand = self.add_constant(constant.clone());
        self.interned.insert(constant, operand);
        operand
    }

    /// Nothing shares it, so it can be changed later.
    fn add_constant(&mut self, constant: Constant) -> Operand {
        self.program.constants.push(constant);
        Operand::constant(self.program.constants.len() as u32 - 1)
    }

    fn address_of(&mut self, function: FunctionId) -> Operand {
        self.intern(Constant::Address(Symbol::Function(function), 0))
    }

    fn statics(&mut self) -> Operand {
        self.intern(Constant::Address(Symbol::Global(self.statics), 0))
    }

    /// Returns the offset of that many new bytes among the statics.
    fn reserve_static(&mut self, bytes: u32) -> u32 {
        let size = &mut self.program.globals[self.statics.0 as usize].size;
        *size = size.next_multiple_of(bytes.into()) + u64::from(bytes);
        *size as u32 - bytes
    }

    fn file_of(&mut self, class: Option<&Class>) -> FileId {
        let name = class.map_or("<runtime>".into(), |class| {
            let outermost = || {
                format!(
                    "{}.java",
                    class.name.rsplit('/').next().and_then(|name| name.split('$').next()).unwrap_or_default()
                )
            };
            let (package, file) =
                (descriptor::package(&class.name), class.source_file.clone().unwrap_or_else(outermost));
            if package.is_empty() { file } else { format!("{package}/{file}") }
        });
        if !self.files.contains_key(&name) {
            let is_users = class.is_some_and(|class| class.is_users);
            self.program.files.push(if is_users { self.classes.path.source(&name) } else { name.clone() });
            self.program.directories.push(if is_users {
                self.classes.path.notes.directory.clone()
            } else {
                String::new()
            });
            self.files.insert(name.clone(), FileId(self.program.files.len() as u32 - 1));
        }
        self.files[&name]
    }
}

fn add_global(program: &mut Program, name: &str, read_only: bool) -> GlobalId {
    program.globals.push(Global {
        name: name.into(),
        origin: Origin::Runtime,
        size: 0,
        align_log2: 3,
        read_only,
        is_old_thread_local: false,
        defined: true,
        data: Vec::new(),
        pointers: Vec::new(),
        variable: None,
    });
    GlobalId(program.globals.len() as u32 - 1)
}
