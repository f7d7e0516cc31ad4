//! Chooses between the front ends, and reads back what they stored.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{CLASSES, RUNTIME_BITCODE, USER_BITCODE};
use everypath_ir::Program;
use everypath_llvm::{Bitcode, Loaded, Request};

pub fn is_java(request: &Request) -> bool {
    request.files.iter().any(|file| everypath_jvm::is_java(file))
}

pub fn load(request: &Request) -> Result<Loaded> {
    if !is_java(request) {
        if !request.compile.class_path.is_empty() {
            bail!("--classpath is for Java, and no file is a .java, a .class or a .jar; leave it out");
        }
        return Ok(everypath_llvm::load(request)?);
    }
    refuse_what_is_for_c(request)?;
    let built = everypath_jvm::build(&request.files, &request.compile.class_path)?;
    let everypath_jvm::Loaded { program, entry, classes } = everypath_jvm::load(&built, &request.entry)?;
    Ok(Loaded {
        assumes: Vec::new(),
        fuzz_max_len: None,
        native_libraries: Vec::new(),
        stubbed: Vec::new(),
        program,
        entry,
        specs: Vec::new(),
        bitcode: Bitcode { user: Vec::new(), runtime: None, classes: Some(classes) },
        warnings: built.warnings,
    })
}

fn refuse_what_is_for_c(request: &Request) -> Result<()> {
    let Request { compile, rewrites, .. } = request;
    let given = [
        ("-D", !compile.defines.is_empty()),
        ("-I", !compile.include_dirs.is_empty()),
        ("-O", compile.optimization.is_some()),
        ("a flag for networks or firmware", request.models.is_some() || compile.target.is_some()),
        ("--cbmc", rewrites.is_for_cbmc),
        ("--clang-flag", !compile.clang_flags.is_empty()),
        ("--stub or --havoc", rewrites.replaced().next().is_some()),
        ("a --sym flag", request.symbolic_environment),
    ];
    match given.into_iter().find(|flag| flag.1) {
        Some((flag, _)) => bail!("{flag} does not apply to Java; leave it out"),
        None => Ok(()),
    }
}

/// Gives the same program as the `load` that made `stored`.
pub fn reload(stored: &Bitcode, entry: &str) -> Result<Program> {
    Ok(match &stored.classes {
        Some(classes) => everypath_jvm::reload(classes, entry)?,
        None => everypath_llvm::reload(stored, entry)?,
    })
}

/// What a run's folder holds of its program, by the names of the files.
pub fn files(stored: &Bitcode) -> [(&'static str, Option<&[u8]>); 3] {
    let user = Some(&stored.user[..]).filter(|user| !user.is_empty());
    [(USER_BITCODE, user), (RUNTIME_BITCODE, stored.runtime.as_deref()), (CLASSES, stored.classes.as_deref())]
}

pub fn read_stored(folder: &Path) -> Result<Bitcode> {
    let read = |name| {
        fs::read(folder.join(name)).with_context(|| format!("cannot read {}", folder.join(name).display()))
    };
    let optional = |name| folder.join(name).exists().then(|| read(name)).transpose();
    let classes = optional(CLASSES)?;
    let user =
        if classes.is_some() { optional(USER_BITCODE)?.unwrap_or_default() } else { read(USER_BITCODE)? };
    Ok(Bitcode { user, runtime: optional(RUNTIME_BITCODE)?, classes })
}
