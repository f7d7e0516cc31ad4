//! Makes the one module that is lowered and stored.

use std::path::PathBuf;

use everypath_build::SOURCE_ATTRIBUTE;

use crate::binding::{self, AttributeKind, Context, Fit, Module};
use crate::gather::Parts;
use crate::input::Input;
use crate::library::Library;
use crate::{Error, Notes, Request, cache, clang, fuzz, link, models, replace, rust};

const LINKED_NAME: &str = "the linked program";
const CACHE_KIND: &str = "linked";
const MOST_CACHED_BYTES: u64 = 256 << 20;

/// Gives the module together with the bitcode that it was read from, so that a first load and a reload lower
/// the very same thing.
pub fn prepare(
    context: &Context,
    parts: Parts,
    request: &Request,
    notes: &mut Notes,
) -> Result<(Module, Vec<u8>), Error> {
    let Some(path) = cache_path(&parts, request) else {
        return link_and_change(context, parts, request, notes);
    };
    if let Some(bytes) = cache::read_checked(&path).and_then(|entry| take_notes(&entry, notes)) {
        let linked = Input::bitcode(LINKED_NAME.into(), bytes);
        return Ok((linked.parse(context)?, linked.bytes));
    }
    let warned = notes.warnings.len();
    let (module, bytes) = link_and_change(context, parts, request, notes)?;
    let heading = serde_json::json!([&notes.warnings[warned..], notes.assumes, notes.fuzz_max_len]);
    // Without an entry, the next run is only slower.
    if cache::write_checked(&path, &[format!("{heading}\n").as_bytes(), &bytes].concat()).is_ok() {
        cache::trim(CACHE_KIND, MOST_CACHED_BYTES);
    }
    Ok((module, bytes))
}

/// An entry of the cache is a line of notes, and then the bitcode.
fn take_notes(entry: &[u8], notes: &mut Notes) -> Option<Vec<u8>> {
    let (heading, bitcode) = entry.split_at(entry.iter().position(|&byte| byte == b'\n')? + 1);
    let warnings: String;
    (warnings, notes.assumes, notes.fuzz_max_len) = serde_json::from_slice(heading).ok()?;
    notes.warnings += &warnings;
    Some(bitcode.into())
}

/// Linking an executable's many modules, or trimming Rust's one, takes most of the time of loading, so the result is kept.
fn cache_path(parts: &Parts, request: &Request) -> Option<PathBuf> {
    let is_only_built = parts.plain.is_empty() && parts.optional.is_empty() && parts.programs.is_empty();
    if !parts.has_rust && !is_only_built {
        return None;
    }
    let images = parts
        .images
        .iter()
        .map(|image| (image.inputs.len(), &image.exported, image.scope, image.start_order));
    let modules: Vec<&[u8]> = parts.inputs().map(|input| &input.bytes[..]).collect();
    let choices =
        (&request.entry, &request.compile.optimization, request.symbolic_environment, &request.rewrites);
    let choices = (choices, &request.models, &request.compile.target);
    let tools = (clang::identity(&std::env::current_exe().ok()?), binding::library_version());
    Some(cache::path(CACHE_KIND, (modules, parts.plain.len(), images.collect::<Vec<_>>(), choices, tools)))
}

fn link_and_change(
    context: &Context,
    mut parts: Parts,
    request: &Request,
    notes: &mut Notes,
) -> Result<(Module, Vec<u8>), Error> {
    let library = Library::new(context, request.is_builtin);
    if !parts.programs.is_empty() {
        let module = models::link_apart(context, &parts.programs, request, &library, notes)?;
        check_target(module, request)?;
        models::attach(context, module, request)?;
        return finish(context, module, request);
    }
    let module = link::link(context, &parts, request, &library, notes)?;
    check_target(module, request)?;
    let is_rust = rust::names::is_rust(module);
    if is_rust {
        rust::expose_harness(module, &request.entry);
    }
    if !request.rewrites.is_for_cbmc {
        replace::cbmc::suggest(module, request, notes)?;
    }
    let is_harness = request.entry == "main" && fuzz::is_harness(module);
    if is_harness {
        let max_len = request.rewrites.max_len.unwrap_or(fuzz::DEFAULT_MAX_LEN);
        fuzz::add_driver(context, module, max_len)?;
        notes.fuzz_max_len = Some(max_len);
        notes.assumes.push(format!("the input is at most {max_len} bytes long (--max-len)"));
    } else if request.rewrites.max_len.is_some() {
        notes.warn(format!("--max-len has no effect, since the run does not start at `{}`", fuzz::HARNESS));
    }
    if !is_harness && !is_rust && is_one_unchanged_file(&parts, request) {
        return Ok((module, parts.plain.remove(0).bytes));
    }
    let unreplaced = rust::stubs::apply(module, &parts.stubs, notes)?;
    let mut of_c = request.clone();
    of_c.rewrites.stubs.retain(|stub| !parts.has_rust || !rust::stubs::is_of_rust(stub));
    replace::apply(module, &of_c, &library, notes)?;
    optimise_products(module, &parts, request)?;
    models::attach(context, module, request)?;
    if is_rust {
        rust::trim(module, request)
            .map_err(|message| Error::BrokenInput { name: LINKED_NAME.into(), message })?;
    }
    unreplaced.check(module)?;
    finish(context, module, request)
}

fn check_target(module: Module, request: &Request) -> Result<(), Error> {
    let triple =
        Some(module.triple()).filter(|triple| !triple.is_empty()).unwrap_or_else(binding::host_triple);
    match &request.compile.target {
        Some(target) if !target.runs(&triple) => {
            Err(Error::OtherTarget { triple, target: target.triple().into() })
        }
        _ => Ok(()),
    }
}

fn finish(context: &Context, module: Module, request: &Request) -> Result<(Module, Vec<u8>), Error> {
    if request.symbolic_environment {
        module.add_marker("__everypath_symbolic_environment");
    }
    let linked = Input::bitcode(LINKED_NAME.into(), module.to_bitcode());
    module.dispose();
    Ok((linked.parse(context)?, linked.bytes))
}

/// A replay builds from C sources where it can, and otherwise from the bitcode that libLLVM has written.
pub fn library_fit(parts: &Parts, request: &Request) -> Fit {
    let is_c = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "c");
    let may_be_harness =
        |input: &Input| input.bytes.windows(fuzz::HARNESS.len()).any(|name| name == fuzz::HARNESS.as_bytes());
    let is_replayed_from_sources = request.files.iter().all(is_c) && !request.rewrites.change_code();
    if is_replayed_from_sources
        || parts.has_rust
        || is_one_unchanged_file(parts, request) && !parts.inputs().any(may_be_harness)
    {
        return Fit::Quickest;
    }
    Fit::SameVersion
}

fn is_one_unchanged_file(parts: &Parts, request: &Request) -> bool {
    let is_changed =
        request.symbolic_environment || request.rewrites.change_code() || request.models.is_some();
    let is_alone = parts.optional.is_empty() && !parts.has_products;
    !is_changed && is_alone && matches!(&parts.plain[..], [only] if only.is_bitcode())
}

/// A build's files carry unoptimised code, so for them `-O` takes effect here.
pub fn optimise_products(module: Module, parts: &Parts, request: &Request) -> Result<(), Error> {
    let level = request.compile.optimization.as_deref().filter(|&level| parts.has_products && level != "0");
    let Some(level) = level else { return Ok(()) };
    let unoptimised = AttributeKind::named("optnone");
    for function in module.functions() {
        function.remove_mark(SOURCE_ATTRIBUTE);
        if function.has_function_attribute(unoptimised) {
            function.remove_function_attribute(unoptimised);
            function.remove_function_attribute(AttributeKind::named("noinline"));
        }
    }
    let failure = |message| Error::BrokenInput { name: LINKED_NAME.into(), message };
    module.run_passes(&format!("default<O{level}>")).map_err(failure)
}
