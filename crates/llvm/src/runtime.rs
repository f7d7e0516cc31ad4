//! The C runtime: its sources are embedded here, and compiled on first use.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::binding::{self, Context, Fit, Module};
use crate::clang::{Compiled, Job};
use crate::input::{self, Input};
use crate::{Error, cache, clang, link};

include!(concat!(env!("OUT_DIR"), "/runtime_files.rs"));

const FLAGS: [&str; 5] = ["-O0", "-fwrapv", "-ffreestanding", "-fno-builtin", "-nostdlibinc"];

/// A folder that holds `klee/klee.h` and `everypath.h`.
pub fn include_dir() -> Result<PathBuf, Error> {
    Ok(source_dir()?.join("include"))
}

/// The whole runtime as one module, or `None` if it has no sources. libLLVM must be open.
pub fn bitcode(triple: &str) -> Result<Option<Vec<u8>>, Error> {
    // For work on the runtime: a linked copy of it to use, which spares a build of everypath for each change.
    if let Some(path) = std::env::var_os("EVERYPATH_RUNTIME_BITCODE").map(PathBuf::from) {
        return fs::read(&path).map(Some).map_err(|reason| Error::UnreadableFile { path, reason });
    }
    let names: Vec<&str> = FILES.iter().map(|(name, _)| *name).filter(|name| name.ends_with(".c")).collect();
    if names.is_empty() {
        return Ok(None);
    }
    let clang = clang::find_clang()?;
    let key = (CONTENT_HASH, FLAGS, triple, clang::identity(&clang), binding::library_version());
    let path = cache::path("runtime", key).with_extension("bc");
    if let Some(bytes) = cache::read_checked(&path) {
        return Ok(Some(bytes));
    }
    let bytes = compile(&clang, triple, &names)?;
    cache::write_checked(&path, &bytes)?;
    Ok(Some(bytes))
}

fn compile(clang: &Path, triple: &str, names: &[&str]) -> Result<Vec<u8>, Error> {
    let folder = source_dir()?;
    let mut flags: Vec<OsString> = FLAGS.map(OsString::from).into();
    flags.extend([format!("--target={triple}").into(), "-I".into(), folder.join("include").into()]);
    let job = |name: &&str| Job { source: folder.join(name), flags: flags.clone(), directory: None };
    let compiled = clang::compile_all(clang, &names.iter().map(job).collect::<Vec<_>>());
    let input = |(name, file): (&&str, Result<Compiled, Error>)| {
        Ok(Input::bitcode(format!("the runtime's {name}"), file?.bitcode))
    };
    let inputs = names.iter().zip(compiled).map(input).collect::<Result<Vec<_>, Error>>()?;
    input::open_library_for(inputs.iter(), Fit::Quickest)?;
    let context = Context::new();
    let units = inputs.iter().map(|input| input.unit(&context)).collect::<Result<_, _>>()?;
    Ok(link::link_evenly(&context, units)?.ok_or(Error::NoFiles)?.module.to_bitcode())
}

pub const NAME: &str = "the compiled C runtime";

/// Leaves the functions' bodies unread.
pub fn parse(context: &Context, bytes: Option<&[u8]>) -> Result<Option<Module>, Error> {
    binding::now_reading(NAME);
    let module = bytes.map(|bytes| context.parse_bitcode_lazily(bytes)).transpose();
    module.map_err(|message| Error::BrokenInput { name: NAME.into(), message })
}

fn source_dir() -> Result<PathBuf, Error> {
    let folder = cache::path("sources", CONTENT_HASH);
    if !folder.is_dir() {
        cache::publish(&folder, |draft| {
            fs::create_dir_all(draft.join("include"))?;
            FILES.iter().try_for_each(|(name, contents)| {
                let path = draft.join(name);
                fs::create_dir_all(path.parent().unwrap_or(draft))?;
                fs::write(path, contents)
            })
        })?;
    }
    Ok(folder)
}
