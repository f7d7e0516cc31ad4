//! What a C file offers to a generated harness: the types of its functions, and the variables that they reach.

mod spelling;
mod state;
mod usage;

use std::path::{Path, PathBuf};

use everypath_ir::{Position, Program, Target, TypeId, VariadicAbi};

use self::spelling::Speller;
pub use self::state::{EXTERNAL_TWIN, StateVariable};
pub use self::usage::Usage;
use crate::binding::{self, Context, DataLayout, Fit, Linkage, Metadata, Module, Value};
use crate::clang::{self, Job};
use crate::input::{self, Input};
use crate::lower::debug::DebugInfo;
use crate::{CompileOptions, Error, runtime};

pub struct Interface {
    /// It has types, and no code.
    pub types: Program,
    /// The names of all functions that the file defines.
    pub functions: Vec<String>,
    /// The functions and variables that the file defines for other files.
    pub exported: Vec<String>,
    /// Of the wanted functions that the file defines.
    pub signatures: Vec<Signature>,
    /// Whether each is reached is said of the first wanted function.
    pub state: Vec<StateVariable>,
}

pub struct Signature {
    pub name: String,
    /// Such as `int max(int a, int b)`.
    pub prototype: String,
    /// C that defines the types which the prototype names. It needs `stddef.h` and `stdint.h`.
    pub definitions: Vec<String>,
    pub parameters: Vec<Declared>,
    pub result: Option<Declared>,
    pub is_variadic: bool,
    /// Of its name, among the files of the types' program.
    pub position: Position,
}

pub struct Declared {
    pub name: String,
    pub type_id: TypeId,
    /// Its type without `const`, in a form that a name can follow.
    pub own_type: String,
    /// Likewise for what a pointer points to. It is `None` for `void`.
    pub pointee_type: Option<String>,
    /// Only a parameter has any.
    pub usage: Usage,
}

pub enum Wanted {
    Named(Vec<String>),
    /// Those whose bodies are in this file itself, in their order there.
    DefinedIn(PathBuf),
}

/// Compiles the text of a C file, which messages call `name`.
pub fn describe(
    name: &str,
    text: &str,
    options: &CompileOptions,
    wanted: Wanted,
) -> Result<Interface, Error> {
    let input = Input::bitcode(name.into(), compile(name, text, options)?);
    // The harness may have to be built natively from the bitcode that this library writes.
    input::open_library_for([&input].into_iter(), Fit::SameVersion)?;
    binding::guarded(move || {
        let context = Context::new();
        let interface = read(input.parse(&context)?, &wanted);
        context.release(input.bytes.len());
        Ok(interface)
    })
}

fn compile(name: &str, text: &str, options: &CompileOptions) -> Result<Vec<u8>, Error> {
    let unwritable = |reason| Error::UnreadableFile { path: std::env::temp_dir(), reason };
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let source = folder.path().join("interface.c");
    std::fs::write(&source, text).map_err(unwritable)?;
    let mut flags = options.flags(&runtime::include_dir()?);
    flags.extend(["-g", "-O0", "-w", "-Xclang", "-disable-llvm-passes"].map(Into::into));
    match clang::compile_all(&clang::find_clang()?, &[Job { source, flags, directory: None }]).remove(0) {
        Ok(compiled) => Ok(compiled.bitcode),
        Err(Error::Compile { message, .. }) => {
            let ours = folder.path().to_string_lossy();
            let lines: Vec<_> = message.lines().filter(|line| !line.contains(&*ours)).collect();
            Err(Error::Compile { name: name.into(), message: lines.join("\n") })
        }
        Err(error) => Err(error),
    }
}

fn read(module: Module, wanted: &Wanted) -> Interface {
    module.expose_debug_records();
    let pointer_bytes = DataLayout::new(&module.data_layout()).pointer_bytes();
    let mut types = without_code(module, pointer_bytes);
    let mut reader = Reader { module, debug: DebugInfo::new(module, pointer_bytes, &mut types), types };
    let defined = || module.functions().filter(|function| !function.is_declaration());
    let named = |name: &String| defined().find(|function| function.name() == *name);
    let is_exported = |symbol: &Value| !symbol.is_declaration() && symbol.linkage() == Linkage::Other;
    let (functions, root): (Vec<_>, _) = match wanted {
        Wanted::Named(names) => (names.iter().filter_map(named).collect(), names.first().and_then(named)),
        Wanted::DefinedIn(file) => (reader.defined_in(file, defined()), None),
    };
    let signatures = functions.into_iter().filter_map(|function| reader.signature(function)).collect();
    let state = root.map(|root| state::variables(&mut reader, root));
    Interface {
        types: reader.types,
        functions: defined().map(Value::name).collect(),
        exported: module.symbols().filter(is_exported).map(Value::name).collect(),
        signatures,
        state: state.unwrap_or_default(),
    }
}

fn without_code(module: Module, pointer_bytes: u32) -> Program {
    let variadic =
        if module.triple().starts_with("x86_64") { VariadicAbi::X86_64 } else { VariadicAbi::Pointer };
    Program::empty(Target { pointer_width: 8 * pointer_bytes as u16, variadic })
}

struct Reader {
    module: Module,
    debug: DebugInfo,
    types: Program,
}

impl Reader {
    fn defined_in(&mut self, file: &Path, functions: impl Iterator<Item = Value>) -> Vec<Value> {
        let (file, mut found) = (file.canonicalize().ok(), Vec::new());
        for function in functions {
            let position = self.debug.function_position(&mut self.types, function);
            let index = position.file.0 as usize;
            let path = Path::new(&self.types.directories[index]).join(&self.types.files[index]);
            if path.canonicalize().ok() == file {
                found.push((position.line, function));
            }
        }
        found.sort_by_key(|(line, _)| *line);
        found.into_iter().map(|(_, function)| function).collect()
    }

    fn signature(&mut self, function: Value) -> Option<Signature> {
        let (module, speller) = (self.module, Speller(self.module));
        let listed = function.subprogram()?.subprogram_type(module)?.result_and_parameters(module);
        // LLVM hands out the list of `void f(void)` as an empty one.
        let (&result, parameters) = listed.split_first().unwrap_or((&None, &[]));
        let (names, usages): (Vec<_>, Vec<_>) =
            self.parameters(function, parameters.len()).into_iter().unzip();
        let named: Vec<_> = names.into_iter().zip(parameters.iter().copied().flatten()).collect();
        let list: Vec<_> =
            named.iter().map(|(name, of)| speller.declaration(Some(*of), name.clone())).collect();
        let list = if list.is_empty() { "void".into() } else { list.join(", ") };
        Some(Signature {
            name: function.name(),
            prototype: speller.declaration(result, format!("{}({list})", function.name())),
            definitions: speller.definitions(listed.iter().copied().flatten()),
            is_variadic: !named.is_empty() && parameters.contains(&None),
            parameters: (named.into_iter().zip(usages))
                .map(|((name, of), usage)| Declared { usage, ..self.declared(name, of) })
                .collect(),
            position: self.debug.function_position(&mut self.types, function),
            result: result.map(|of| self.declared("result".into(), of)),
        })
    }

    fn parameters(&self, function: Value, count: usize) -> Vec<(String, Usage)> {
        let mut names: Vec<_> =
            (1..=count).map(|number| (format!("parameter{number}"), Usage::default())).collect();
        for instruction in function.blocks().flat_map(|block| block.instructions()) {
            instruction.declarations(None, |address, variable| {
                let number = variable.printed_field(self.module, "arg").and_then(|text| text.parse().ok());
                let slot = number.and_then(|number: usize| names.get_mut(number.checked_sub(1)?));
                let name = variable.variable_name(self.module).filter(|name| !name.is_empty());
                if let Some((slot, name)) = slot.zip(name) {
                    *slot = (name, Usage::of_variable(address));
                }
            });
        }
        names
    }

    fn declared(&mut self, name: String, of: Metadata) -> Declared {
        let speller = Speller(self.module);
        Declared {
            name,
            type_id: self.debug.whole_type(&mut self.types, of),
            own_type: speller.writable(of),
            pointee_type: speller.writable_pointee(of),
            usage: Usage::default(),
        }
    }
}
