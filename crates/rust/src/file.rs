//! Builds a `.rs` file that belongs to no package.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use crate::sdk::Sdk;
use crate::toolchain::{Library, Toolchain, WHOLE_PROGRAM, code_flags, digest, link, locked, succeed};
use crate::{Built, Error, Request, sources};

const NO_MAIN: &str = "error[E0601]";

pub fn build(request: &Request) -> Result<Built, Error> {
    let (name, options) = (request.root.display().to_string(), &request.options);
    if !options.features.is_empty() || options.has_all_features || options.lacks_default_features {
        return Err(Error::NoFeatures { name });
    }
    let here = std::env::current_dir().map_err(Error::at(Path::new(".")))?;
    let toolchain = Toolchain::of(&here)?;
    let mut flags = [code_flags(request), Sdk::build(&toolchain, request)?.flags(|_| false)].concat();
    let shared = flags.clone();
    if !options.rustc_flags.iter().any(|flag| flag.starts_with("--edition")) {
        flags.push("--edition=2021".into());
    }
    flags.extend(options.rustc_flags.iter().cloned());

    let folder =
        request.cache.join(format!("rust-file-{}", digest((&here, &request.root, &flags, &options.kept))));
    let (_lock, crate_name) = (locked(&folder)?, crate_name(&request.root));
    let [bitcode, sources, stamp] =
        ["bc", "d", "stamp"].map(|end| folder.join(&crate_name).with_extension(end));
    let (file, is_library) = (folder.join(format!("lib{crate_name}.rlib")), !options.additions.is_empty());
    let library = Library { file, folders: Vec::new(), flags: shared, toolchain: toolchain.clone() };
    let built = Built {
        bitcode: bitcode.clone(),
        crate_name: crate_name.clone(),
        archives: Vec::new(),
        library: is_library.then(|| library.clone()),
    };
    if bitcode.exists() && sources::are_as_stamped(&sources, &stamp) {
        return Ok(built);
    }
    fs::remove_file(&stamp).ok();
    let started = SystemTime::now();
    let rustc = || {
        let mut command = toolchain.rustc();
        command.args(["--emit=dep-info", "--crate-name", &crate_name, "--out-dir"]).arg(&folder).args(&flags);
        options.ask_for_kept(&mut command);
        command
    };
    let executable =
        || succeed(rustc().args(WHOLE_PROGRAM).args(["-Clinker=true", "--"]).arg(&request.root), &name);
    match (!is_library).then(executable) {
        Some(Ok(_)) => {}
        Some(Err(error)) if !matches!(&error, Error::Compile { message, .. } if message.contains(NO_MAIN)) => {
            return Err(error);
        }
        _ => {
            succeed(rustc().args(["--crate-type=rlib", "--emit=link", "--"]).arg(&request.root), &name)?;
            link(&[&library], &bitcode)?;
        }
    }
    sources::stamp(&sources, &stamp, started)?;
    Ok(built)
}

fn crate_name(root: &Path) -> String {
    let stem = root.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let is_taken = ["kani", "everypath_sdk", "everypath_macros", "everypath_root", "std", "core", "alloc"]
        .contains(&&*name);
    if is_taken || name.starts_with(|first: char| first.is_ascii_digit()) { format!("_{name}") } else { name }
}
