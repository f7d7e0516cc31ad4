//! `--stub`, `--havoc` and `--cbmc`.

pub mod cbmc;
mod unset;

use std::path::PathBuf;

use crate::binding::{AttributeKind, DataLayout, Linkage, Module, Type, TypeKind, Value, ValueKind, Writer};
use crate::library::Library;
use crate::{Error, Notes, Request, SUPPORT_ATTRIBUTE, lower};

/// Changes to the program, which are made in its bitcode.
#[derive(Clone, Debug, Default, Hash)]
pub struct Rewrites {
    /// Each names a function, and the one to call in its place.
    pub stubs: Vec<(String, String)>,
    /// Functions that do nothing but return a fresh input.
    pub havocs: Vec<String>,
    /// The longest input for `LLVMFuzzerTestOneInput`. The default is 16 bytes.
    pub max_len: Option<u32>,
    /// The program is a harness for CBMC. Its sources must be compiled with `clang_flags`.
    pub is_for_cbmc: bool,
}

impl Rewrites {
    /// The names of the functions that are replaced.
    pub fn replaced(&self) -> impl Iterator<Item = &String> {
        self.stubs.iter().map(|(name, _)| name).chain(&self.havocs)
    }

    /// Whether the program that runs differs from its sources.
    pub(crate) fn change_code(&self) -> bool {
        self.is_for_cbmc || self.replaced().next().is_some()
    }

    /// What the compiler must be told.
    pub fn clang_flags(&self) -> Vec<String> {
        let kept = cbmc::MEMORY_FUNCTIONS.map(|name| format!("-fno-builtin-{name}"));
        let header = ["-include", crate::clang::CBMC_HEADER].map(String::from);
        header.into_iter().chain(kept).filter(|_| self.is_for_cbmc).collect()
    }
}

pub fn apply(module: Module, request: &Request, library: &Library, notes: &mut Notes) -> Result<(), Error> {
    let rewrites = &request.rewrites;
    let stubs = rewrites.stubs.iter().map(|(name, stub)| (name, Some(stub)));
    for (name, stub) in stubs.chain(rewrites.havocs.iter().map(|name| (name, None))) {
        let refuse = |reason: String| Error::Replacement { name: name.clone(), reason };
        if *name == request.entry {
            return Err(refuse("the run starts there; choose another start with --entry".into()));
        }
        if rewrites.replaced().filter(|&other| other == name).count() > 1 {
            return Err(refuse("it is named more than once; keep one --stub or --havoc for it".into()));
        }
        if let Some(stub) = stub.filter(|stub| rewrites.replaced().any(|other| other == *stub)) {
            return Err(refuse(format!("`{stub}` is itself replaced; name the function that is to run")));
        }
        let originals = originals(module, name).map_err(refuse)?;
        if originals.iter().any(|&original| !original.is_declaration() && !lower::is_unoptimised(original)) {
            notes.warn(format!(
                "`{name}` is optimised code, and the calls that were inlined are not replaced"
            ));
        }
        // Our own compilations are told to keep the calls.
        let is_source = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "c");
        if has_intrinsic(module, name) && !request.files.iter().all(is_source) {
            notes.warn(format!(
                "calls of `{name}` are only all replaced in code built with -fno-builtin-{name}"
            ));
        }
        for original in originals {
            let replacement = match stub {
                Some(stub) => find_stub(module, stub, original, library)?,
                None => havoc(module, name, original),
            };
            redirect(original, replacement.map_err(refuse)?);
        }
        notes.assumes.push(match stub {
            Some(stub) => format!("`{stub}` stands in for `{name}`"),
            None => format!("`{name}` has no effect, and may return anything"),
        });
    }
    if rewrites.is_for_cbmc { cbmc::apply(module, request, notes) } else { Ok(()) }
}

pub fn knows(module: Module, name: &str) -> bool {
    !named(module, name).is_empty()
}

/// The functions that the source knows by this name.
fn named(module: Module, name: &str) -> Vec<Value> {
    let is_meant = |symbol: &Value| {
        // The linker numbers static functions that share a name, and clang marks its copies of glibc's wrappers.
        let own = symbol.name();
        let stem =
            if symbol.linkage() == Linkage::Local { own.split('.').next().unwrap_or(&own) } else { &own };
        // glibc's headers rename functions by the standard and by the size of file offsets.
        let plain =
            ["__isoc99_", "__isoc23_"].iter().find_map(|prefix| stem.strip_prefix(prefix)).unwrap_or(stem);
        let is_large_file = plain.strip_suffix("64") == Some(name) && LARGE_FILE_FUNCTIONS.contains(&name);
        stem == name || plain == name || is_large_file
    };
    let is_function = |symbol: &Value| symbol.content_type().is_function();
    module.symbols().filter(is_function).filter(is_meant).collect()
}

const LARGE_FILE_FUNCTIONS: [&str; 24] = [
    "creat",
    "fcntl",
    "fgetpos",
    "fopen",
    "freopen",
    "fseeko",
    "fsetpos",
    "fstat",
    "fstatat",
    "ftello",
    "ftruncate",
    "getrlimit",
    "lseek",
    "lstat",
    "mkstemp",
    "mmap",
    "open",
    "openat",
    "pread",
    "pwrite",
    "readdir",
    "stat",
    "tmpfile",
    "truncate",
];

fn originals(module: Module, name: &str) -> Result<Vec<Value>, String> {
    let found = named(module, name);
    let fortified = module.symbol(&format!("__{name}_chk"));
    if fortified.is_some_and(|function| function.content_type().is_variadic()) {
        return Err(format!(
            "_FORTIFY_SOURCE has turned its calls into `__{name}_chk`; build without that macro"
        ));
    }
    if found.is_empty() && has_intrinsic(module, name) {
        return Err(format!(
            "the compiler has turned its calls into instructions; build with -fno-builtin-{name}"
        ));
    }
    if found.is_empty() {
        return Err(
            "the program neither defines nor calls a function of that name; check the spelling, and \
                    that it is not a macro and was not inlined"
                .into(),
        );
    }
    Ok(found)
}

fn has_intrinsic(module: Module, name: &str) -> bool {
    let prefix = format!("llvm.{name}.");
    module.functions().any(|function| function.name().starts_with(&prefix))
}

/// The inner error is the reason why the stub will not do.
fn find_stub(
    module: Module,
    name: &str,
    original: Value,
    library: &Library,
) -> Result<Result<Value, String>, Error> {
    let defined: Vec<Value> = named(module, name).into_iter().filter(|stub| !stub.is_declaration()).collect();
    let exported = defined.iter().copied().find(|stub| stub.linkage() != Linkage::Local);
    let (stub, model) = match (exported, &defined[..]) {
        (Some(stub), _) | (None, &[stub]) => (stub, stub),
        (None, [_, _, ..]) => {
            return Ok(Err(format!("several static functions are named `{name}`; rename the stub")));
        }
        (None, []) if library.has(name, &module.triple())? => {
            let known = library.symbol(name, &module.triple())?;
            let model = known.filter(|model| model.kind() == ValueKind::Function).unwrap_or(original);
            (module.declare(name, model.content_type()), model)
        }
        (None, []) => {
            return Ok(Err(format!(
                "nothing defines `{name}`; add the file that does, and do not make the stub static, since a \
                 compiler drops an unused static function"
            )));
        }
    };
    Ok(check_fit(original, model, name).map(|()| stub))
}

/// Gives the reason why `model`, which the user knows as `name`, cannot take the calls of `original`.
pub fn check_fit(original: Value, model: Value, name: &str) -> Result<(), String> {
    let (wanted, given) = (original.content_type(), model.content_type());
    let lacks_prototype =
        wanted.is_variadic() && wanted.parameter_count() == 0 && wanted.result() == given.result();
    if lacks_prototype || wanted == given && passed_in_memory(original) == passed_in_memory(model) {
        return Ok(());
    }
    let (wanted, given) = (wanted.print(), given.print());
    let types = match wanted == given {
        true => "they pass different structures".into(),
        false => format!("LLVM has them as `{wanted}` and `{given}`"),
    };
    Err(format!("`{name}` does not fit it: {types}; give both the same parameters and result"))
}

/// The printed layout of each structure that a pointer among the parameters stands for.
fn passed_in_memory(function: Value) -> Vec<Option<Vec<String>>> {
    let is_plain = function.kind() == ValueKind::Function;
    let pointee = |index| {
        let attribute = |name| function.parameter_type_attribute(index, AttributeKind::named(name));
        is_plain.then(|| attribute("byval").or_else(|| attribute("sret")))?
    };
    let parameters = 0..function.content_type().parameter_count();
    parameters.map(|index| Some(leaves(pointee(index)?).into_iter().map(Type::print).collect())).collect()
}

/// The types in an aggregate that are not aggregates, with one for all the elements of an array.
fn leaves(of: Type) -> Vec<Type> {
    match of.kind() {
        TypeKind::Structure => (0..of.field_count()).flat_map(|index| leaves(of.field(index))).collect(),
        TypeKind::Array | TypeKind::Vector => leaves(of.element()),
        _ => vec![of],
    }
}

/// The replacement's own calls are left alone, so that a stub can wrap the original.
pub fn redirect(original: Value, replacement: Value) {
    let body = (replacement.kind() == ValueKind::Function).then(|| replacement.blocks());
    let instructions = body.into_iter().flatten().flat_map(|block| block.instructions());
    let operands = instructions.flat_map(|user| (0..user.operand_count()).map(move |index| (user, index)));
    let kept: Vec<_> = operands.filter(|&(user, index)| user.operand(index) == original).collect();
    original.replace_uses(replacement);
    kept.into_iter().for_each(|(user, index)| user.set_operand(index, original));
}

fn havoc(module: Module, name: &str, original: Value) -> Result<Value, String> {
    let original = if original.kind() == ValueKind::Alias { original.aliasee() } else { original };
    if original.kind() != ValueKind::Function {
        return Err("it is chosen at run time; use --stub".into());
    }
    if original.has_function_attribute(AttributeKind::named("noreturn")) {
        return Err("its callers count on it never returning; use --stub with a function that exits".into());
    }
    let result = result_in_memory(original).unwrap_or(original.content_type().result());
    if leaves(result).iter().any(|leaf| leaf.kind() == TypeKind::Pointer) {
        return Err(
            "it returns a pointer, and an invented address would point at nothing; use --stub with a \
                    function that returns a real block"
                .into(),
        );
    }
    Ok(input_function(module, name, original))
}

fn result_in_memory(function: Value) -> Option<Type> {
    let has_parameter = function.content_type().parameter_count() > 0;
    has_parameter.then(|| function.parameter_type_attribute(0, AttributeKind::named("sret")))?
}

/// Writes a function that returns a fresh input.
fn input_function(module: Module, name: &str, original: Value) -> Value {
    let (signature, in_memory) = (original.content_type(), result_in_memory(original));
    let result = in_memory.unwrap_or(signature.result());
    let function = module.add_function(&format!("__everypath_havoc_{name}"), signature);
    function.copy_passing_attributes(original);
    function.add_mark(SUPPORT_ATTRIBUTE);
    let writer = Writer::open(function);
    if result.kind() == TypeKind::Void {
        writer.finish(None);
        return function;
    }
    let layout = DataLayout::new(&module.data_layout());
    let is_bool = result == module.integer_type(1);
    let stored = if is_bool { module.integer_type(8) } else { result };
    let size = module.integer_type(layout.pointer_bytes() * 8).constant(layout.size_of(stored));
    let arguments @ [input, ..] = [writer.allocate(stored), size, writer.text(name)];
    let maker = module.procedure_type(&arguments.map(Value::value_type));
    writer.call(module.declare("klee_make_symbolic", maker), maker, &arguments);
    writer.finish(match in_memory {
        Some(_) => {
            writer.copy(function.parameter(0), input, size);
            None
        }
        None if is_bool => Some(writer.truncate(writer.load(stored, input), result)),
        None => Some(writer.load(stored, input)),
    });
    function
}
