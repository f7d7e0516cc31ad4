//! Chooses between the front ends, and reads back what they stored.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::ArgumentItem;
use everypath_artifacts::file_names::{CLASSES, RUNTIME_BITCODE, USER_BITCODE};
use everypath_ir::Program;
use everypath_llvm::{Bitcode, Loaded, Request};
use everypath_outcome::Setup;

pub fn is_java(request: &Request) -> bool {
    request.compile.java.sides.is_empty() && request.files.iter().any(|file| everypath_jvm::is_java(file))
}

pub fn load(request: &Request) -> Result<Loaded> {
    let java = &request.compile.java;
    if !java.sides.is_empty() {
        return load_with_sides(request);
    }
    if !is_java(request) {
        if !java.class_path.is_empty() {
            bail!("--classpath is for Java, and no file is a .java, a .class or a .jar; leave it out");
        }
        return Ok(everypath_llvm::load(request)?);
    }
    refuse_what_is_for_c(request)?;
    let built = everypath_jvm::build(&request.files, &java.class_path)?;
    let everypath_jvm::Loaded { program, entry, classes } = everypath_jvm::load(&built, &request.entry)?;
    Ok(Loaded {
        assumes: java.assumes.clone(),
        fuzz_max_len: None,
        native_libraries: Vec::new(),
        stubbed: Vec::new(),
        program,
        entry,
        specs: Vec::new(),
        bitcode: Bitcode { user: Vec::new(), runtime: None, classes: vec![classes] },
        warnings: built.warnings,
    })
}

/// Each side gets its own file, and all other files of Java.
fn load_with_sides(request: &Request) -> Result<Loaded> {
    let (shared, files): (Vec<_>, _) =
        request.files.iter().cloned().partition(|file| everypath_jvm::is_java(file));
    let mut loaded = everypath_llvm::load(&Request { files, ..request.clone() })?;
    for (side, file) in request.compile.java.sides.iter().enumerate() {
        let files: Vec<_> =
            [file].into_iter().chain(shared.iter().filter(|other| *other != file)).cloned().collect();
        let classes;
        (loaded.program, classes) = everypath_jvm::link(
            loaded.program,
            &everypath_jvm::build(&files, &request.compile.java.class_path)?,
            side,
        )?;
        loaded.bitcode.classes.push(classes);
    }
    Ok(loaded)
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
    ];
    match given.into_iter().find(|flag| flag.1) {
        Some((flag, _)) => bail!("{flag} does not apply to Java; leave it out"),
        None => Ok(()),
    }
}

/// Java has no files, variables or symbolic arguments.
pub fn check_symbolic_environment(files: &[PathBuf], setup: &Setup) -> Result<()> {
    let is_for_c = |item: &ArgumentItem| item.is_symbolic() && !matches!(item, ArgumentItem::Stdin { .. });
    if files.iter().any(|file| everypath_jvm::is_java(file))
        && ArgumentItem::parse_all(&setup.arguments)?.iter().any(is_for_c)
    {
        bail!(
            "of the flags for a symbolic environment, only --sym-stdin applies to Java; leave out the others"
        );
    }
    Ok(())
}

/// Gives the same program as the `load` that made `stored`.
pub fn reload(stored: &Bitcode, entry: &str) -> Result<Program> {
    if let ([], [classes]) = (&stored.user[..], &stored.classes[..]) {
        return Ok(everypath_jvm::reload(classes, entry)?);
    }
    let mut sides = stored.classes.iter().enumerate();
    Ok(sides.try_fold(everypath_llvm::reload(stored, entry)?, |program, (side, classes)| {
        everypath_jvm::relink(program, classes, side)
    })?)
}

/// What a run's folder holds of its program, by the names of the files.
pub fn files(stored: &Bitcode) -> [(&'static str, Option<&[u8]>); 4] {
    let user = Some(&stored.user[..]).filter(|user| !user.is_empty());
    let classes = |side: usize| (CLASSES[side], stored.classes.get(side).map(Vec::as_slice));
    [(USER_BITCODE, user), (RUNTIME_BITCODE, stored.runtime.as_deref()), classes(0), classes(1)]
}

pub fn read_stored(folder: &Path) -> Result<Bitcode> {
    let read = |name| {
        fs::read(folder.join(name)).with_context(|| format!("cannot read {}", folder.join(name).display()))
    };
    let optional = |name| folder.join(name).exists().then(|| read(name)).transpose();
    let classes =
        CLASSES.into_iter().filter_map(|name| optional(name).transpose()).collect::<Result<Vec<_>>>()?;
    let user =
        if classes.is_empty() { read(USER_BITCODE)? } else { optional(USER_BITCODE)?.unwrap_or_default() };
    Ok(Bitcode { user, runtime: optional(RUNTIME_BITCODE)?, classes })
}
