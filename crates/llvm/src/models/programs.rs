//! Joins the programs of different nodes into one module, in which none sees the names of another.

use rustc_hash::FxHashSet;

use super::{NodeProgram, behind_aliases, expose_functions};
use crate::binding::{Context, Linkage, Module, TypeKind, Value, ValueKind, Writer};
use crate::gather::Parts;
use crate::input::Unit;
use crate::library::Library;
use crate::{Error, Notes, Request, SUPPORT_ATTRIBUTE, link, lower, prepare, replace};

/// Stands between a name and the number of its program.
const SEPARATOR: &str = ".everypath_program.";

impl NodeProgram {
    /// The functions that the generated C calls: the first has the parameters of `main`, and so has the second,
    /// which runs the constructors. The third runs the destructors.
    pub fn symbols(index: usize) -> [String; 3] {
        ["main", "construct", "destruct"].map(|step| format!("__everypath_{step}_{index}"))
    }
}

/// One for each program of the nodes.
pub fn requests(request: &Request) -> Vec<Request> {
    let own_request = |program: &NodeProgram| {
        let mut own = Request { files: program.files.clone(), models: None, ..request.clone() };
        own.compile.defines.extend_from_slice(&program.defines);
        own.compile.include_dirs.extend_from_slice(&program.include_dirs);
        own.compile.clang_flags.extend_from_slice(&program.clang_flags);
        own
    };
    request.models.iter().flat_map(|models| &models.programs).map(own_request).collect()
}

/// The name that a symbol has in the source.
pub fn source_name(mut name: String) -> String {
    name.truncate(name.find(SEPARATOR).unwrap_or(name.len()));
    name
}

pub fn link_apart(
    context: &Context,
    parts: &[Parts],
    request: &Request,
    library: &Library,
    notes: &mut Notes,
) -> Result<Module, Error> {
    let (models, mut requests) = (request.models.as_ref().ok_or(Error::NoFiles)?, requests(request));
    let linked =
        parts.iter().zip(&requests).map(|(parts, own)| link::link(context, parts, own, library, notes));
    let modules = linked.collect::<Result<Vec<_>, _>>()?;
    // A replacement holds in each program that knows the function. For one that none knows, each has the error.
    let unknown: Vec<_> = request
        .rewrites
        .replaced()
        .filter(|name| !modules.iter().any(|&one| replace::knows(one, name)))
        .collect();
    let mut units = Vec::new();
    for (index, (module, own)) in modules.into_iter().zip(&mut requests).enumerate() {
        let node = &models.programs[index].node;
        let applies = |name: &String| replace::knows(module, name) || unknown.contains(&name);
        own.rewrites.stubs.retain(|(name, _)| applies(name));
        own.rewrites.havocs.retain(applies);
        replace::apply(module, own, library, notes)?;
        prepare::optimise_products(module, &parts[index], own)?;
        if module.symbol(lower::ALLOCATOR[0]).is_some_and(|symbol| !symbol.is_declaration()) {
            notes.warn(format!(
                "the node `{node}` defines `malloc`, but calls such as `strdup` do not use it"
            ));
        }
        let entry = lower::find_entry(module, &request.entry)
            .map_err(|reason| Error::NodeProgram { node: node.clone(), reason: reason.into() })?;
        let own_symbols: Vec<_> = module.symbols().filter(|&symbol| is_own(symbol)).collect();
        expose_functions(module, models, index)?;
        let [main, construct, destruct] = NodeProgram::symbols(index);
        add_caller(module, &main, &[entry]);
        add_caller(module, &construct, &take_constructors(module));
        let destructors: Vec<_> = take_list(module, "llvm.global_dtors").into_iter().rev().collect();
        add_caller(module, &destruct, &destructors);
        for symbol in own_symbols {
            symbol.make_local();
            symbol.rename(&format!("{}{SEPARATOR}{index}", symbol.name()));
        }
        units.push(Unit { name: format!("the program of the node `{node}`"), module });
    }
    let mut seen = FxHashSet::default();
    notes.assumes.retain(|line| seen.insert(line.clone()));
    Ok(link::link_evenly(context, units)?.ok_or(Error::NoFiles)?.module)
}

fn is_own(symbol: Value) -> bool {
    !symbol.is_declaration() && matches!(symbol.linkage(), Linkage::Local | Linkage::Other)
}

fn take_constructors(module: Module) -> Vec<Value> {
    let mut functions = take_list(module, "llvm.global_ctors");
    for variable in module.variables().filter(|&variable| lower::is_constructor(variable)) {
        functions.extend(variable.initializer());
        variable.leave_section();
    }
    functions
}

/// Removes a list of constructors or destructors, and gives its functions by rising priority.
fn take_list(module: Module, name: &str) -> Vec<Value> {
    let Some(variable) = module.symbol(name) else { return Vec::new() };
    let entry = |index| {
        let entry = variable.initializer()?.element(index as u32)?;
        Some((entry.element(0)?.small_integer()?, entry.element(1)?))
    };
    let mut entries: Vec<_> = (0..variable.content_type().array_length()).filter_map(entry).collect();
    entries.sort_by_key(|&(priority, _)| priority);
    variable.delete_variable();
    entries.into_iter().map(|(_, function)| function).collect()
}

/// Defines a function like `main`, which calls each of these with the arguments that it takes. Its result is
/// that of the last.
fn add_caller(module: Module, name: &str, functions: &[Value]) {
    let (int, pointer) = (module.integer_type(32), module.pointer_type());
    let caller = module.add_function(name, int.returned_from(&[int, pointer, pointer]));
    caller.add_mark(SUPPORT_ATTRIBUTE);
    let (writer, mut status) = (Writer::open(caller), int.constant(0));
    let functions = functions.iter().map(|&function| behind_aliases(function));
    for function in functions.filter(|function| function.kind() == ValueKind::Function) {
        let of = function.content_type();
        let available = (0..3).map(|index| caller.parameter(index)).zip(of.parameters());
        let fitting = available.take_while(|(argument, wanted)| argument.value_type() == *wanted);
        let (arguments, parameters): (Vec<_>, Vec<_>) = fitting.unzip();
        let result = writer.call(function, of.result().returned_from(&parameters), &arguments);
        if of.result().kind() == TypeKind::Integer {
            status = writer.convert(result, int);
        }
    }
    writer.finish(Some(status));
}
