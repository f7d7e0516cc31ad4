//! `everypath sdk`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{Status, terminal};

const REPLAY_LIBRARY: &[u8] = include_bytes!("../../../sdk/c/replay.c");

/// Write the headers, the replay library, the Rust crates and the Java classes, for your own native builds of a harness
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for include/, replay.c, rust/ and java/
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn sdk(arguments: &Arguments) -> Result<Status> {
    let mut files = vec![(arguments.folder.join("replay.c"), REPLAY_LIBRARY.to_vec())];
    let headers = everypath_llvm::include_dir()?;
    collect(&headers, &arguments.folder.join("include"), &mut files)
        .with_context(|| format!("cannot read {}", headers.display()))?;
    let packages = everypath_rust::sdk_packages().into_iter();
    files.extend(packages.map(|(name, text)| (arguments.folder.join("rust").join(name), text.into())));
    let classes = everypath_jvm::sdk_sources().into_iter();
    files.extend(classes.map(|(name, text)| (arguments.folder.join("java").join(name), text.into())));
    files.sort();
    for (path, contents) in &files {
        if fs::read(path).is_ok_and(|existing| existing != *contents) {
            bail!("{} is there already and differs; remove it, or name another folder", path.display());
        }
    }
    for (path, contents) in &files {
        fs::create_dir_all(path.parent().unwrap_or(&arguments.folder))
            .and_then(|()| fs::write(path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
        terminal::print(&path.display().to_string());
    }
    Ok(Status::Clean)
}

fn collect(from: &Path, to: &Path, files: &mut Vec<(PathBuf, Vec<u8>)>) -> std::io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            collect(&source, &copy, files)?;
        } else {
            files.push((copy, fs::read(source)?));
        }
    }
    Ok(())
}
