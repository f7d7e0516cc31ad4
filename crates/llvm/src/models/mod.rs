//! Links in the C that tells the runtime's models what there is around the program.

mod programs;

use std::ffi::OsString;
use std::path::PathBuf;

pub use programs::{link_apart, requests, source_name};

use crate::binding::{self, Context, DataLayout, Module, TypeKind, Value, ValueKind};
use crate::input::{Input, Unit};
use crate::{Error, Request, clang, runtime};

/// What the generated C defines in place of the runtime's defaults. A program with the first is started by the models.
pub const ROOTS: [&str; 2] = ["__everypath_world", "__everypath_start_nodes"];
const NAME: &str = "the description of the network and the board";

#[derive(Clone, Debug, Default, Hash)]
pub struct Models {
    /// C, which is compiled for the program's target. Its functions must lie in `SUPPORT_SECTION`.
    pub source: String,
    /// If there are any, they take the place of the request's files, and `source` defines `EACH_MAIN`.
    pub programs: Vec<NodeProgram>,
    /// `source` knows each by `NamedFunction::symbol`.
    pub functions: Vec<NamedFunction>,
}

/// What some of the nodes run. Its flags follow those of the request.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct NodeProgram {
    pub files: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    pub clang_flags: Vec<String>,
    /// The first node that runs it.
    pub node: String,
}

/// A function of the user's that the project file names.
#[derive(Clone, Debug, Hash)]
pub struct NamedFunction {
    pub name: String,
    pub role: Role,
    /// Its place among the programs, and 0 without them.
    pub program: usize,
    /// `file:line`.
    pub place: String,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Role {
    Handler,
    Read,
    Write,
}

impl Models {
    /// It has the parameters of `main`, and takes the name of the entry point.
    pub const EACH_MAIN: &str = "__everypath_each_main";
    /// Where generated C puts the functions that count as part of the runtime.
    pub const SUPPORT_SECTION: &str = crate::link::SUPPORT_SECTION;
}

impl NamedFunction {
    pub fn symbol(index: usize) -> String {
        format!("__everypath_named_{index}")
    }

    fn find(&self, module: Module, node: Option<&str>) -> Result<Value, Error> {
        let refuse =
            |reason| Error::NamedFunction { place: self.place.clone(), name: self.name.clone(), reason };
        let found = module.symbol(&self.name).map(behind_aliases);
        let Some(function) =
            found.filter(|found| found.kind() == ValueKind::Function && !found.is_declaration())
        else {
            let program =
                node.map_or("the program".into(), |node| format!("the program of the node `{node}`"));
            return Err(refuse(format!(
                "is not a function that {program} defines; check the spelling and the sources, and remove `static` \
                 if nothing calls it"
            )));
        };
        let size = DataLayout::new(&module.data_layout()).pointer_bytes() * 8;
        let (parameters, result, prototype) = match self.role {
            Role::Handler => (vec![], None, "void NAME(void)"),
            Role::Read => (vec![size, size], Some(64), "uint64_t NAME(size_t offset, size_t size)"),
            Role::Write => {
                (vec![size, size, 64], None, "void NAME(size_t offset, size_t size, uint64_t value)")
            }
        };
        let (signature, integer) = (function.content_type(), |width| module.integer_type(width));
        let has_result = match result {
            Some(width) => signature.result() == integer(width),
            None => signature.result().kind() == TypeKind::Void,
        };
        if has_result && signature.parameters() == parameters.into_iter().map(integer).collect::<Vec<_>>() {
            return Ok(function);
        }
        Err(refuse(format!(
            "has another type than `{}`; declare it so",
            prototype.replace("NAME", &self.name)
        )))
    }
}

/// Adds the generated C to the linked program.
pub fn attach(context: &Context, module: Module, request: &Request) -> Result<(), Error> {
    let Some(models) = &request.models else { return Ok(()) };
    if models.programs.is_empty() {
        expose_functions(module, models, 0)?;
    }
    let generated = Input::text(NAME.into(), compile(&models.source, module)?.into()).unit(context)?;
    Unit { name: "the program".into(), module }.absorb(context, generated)?;
    if let Some(main) = module.symbol(Models::EACH_MAIN) {
        main.rename(&request.entry);
    }
    Ok(())
}

fn expose_functions(module: Module, models: &Models, program: usize) -> Result<(), Error> {
    let node = models.programs.get(program).map(|program| &program.node[..]);
    for (index, named) in models.functions.iter().enumerate().filter(|(_, named)| named.program == program) {
        module.add_alias(&NamedFunction::symbol(index), named.find(module, node)?);
    }
    Ok(())
}

fn behind_aliases(symbol: Value) -> Value {
    let inner = |symbol: &Value| (symbol.kind() == ValueKind::Alias).then(|| symbol.aliasee());
    std::iter::successors(Some(symbol), inner).last().unwrap_or(symbol)
}

/// Gives LLVM's text, without the notes on the ABI: flags such as `-fshort-enums` would not link with them.
fn compile(source: &str, program: Module) -> Result<String, Error> {
    let triple =
        Some(program.triple()).filter(|triple| !triple.is_empty()).unwrap_or_else(binding::host_triple);
    let mut flags: Vec<OsString> =
        ["-O0", "-w", "-ffreestanding", "-nostdlibinc", "-x", "c"].map(Into::into).into();
    flags.extend([format!("--target={triple}").into(), "-I".into(), runtime::include_dir()?.into()]);
    let text = clang::compile_text(NAME, source, flags)?;
    let is_kept = |line: &&str| !line.starts_with("target ") && !line.starts_with("!llvm.");
    let body: Vec<_> = text.lines().filter(is_kept).collect();
    let (layout, triple) = (program.data_layout(), program.triple());
    Ok(format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\"\n{}\n", body.join("\n")))
}
