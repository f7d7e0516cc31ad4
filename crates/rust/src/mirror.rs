//! Builds crates with text added to their modules, and leaves the user's files as they are.
//!
//! The build runs in a mirror of the file system, made of links. Only the folders on the way to a changed file are
//! real, so every relative path leads where it did.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::toolchain::{digest, locked};
use crate::{Built, Error, Request, cargo, file, package};

/// What reports call the file of an addition.
pub const ADDED_FILE: &str = "function-harness.rs";

/// Another process may still be about to read a younger module.
const MODULE_LIFETIME: Duration = Duration::from_secs(600);

/// Items for a module. Each path is absolute.
#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Addition {
    /// The first file of the crate.
    pub root: PathBuf,
    pub file: PathBuf,
    /// The byte of the file before which the text goes. `None` is the end.
    pub offset: Option<usize>,
    pub text: String,
}

/// Links all crates that have additions.
pub fn build(request: &Request) -> Result<Built, Error> {
    let mut roots: Vec<_> = request.options.additions.iter().map(|addition| &addition.root).collect();
    roots.sort();
    roots.dedup();
    let folder = request.cache.join(format!("rust-mirror-{}", digest(&roots)));
    let _lock = locked(&folder)?;
    let mut crates = Vec::new();
    for (index, root) in roots.iter().enumerate() {
        let mut request = Request { root: root.to_path_buf(), ..request.clone() };
        request.options.additions.retain(|addition| addition.root == **root);
        // Two versions of a crate may agree in all that rustc tells crates apart by.
        request.options.rustc_flags.extend((index > 0).then(|| format!("-Cmetadata=side{index}")));
        crates.push(build_one(request, &folder, index)?);
    }
    let identities: Vec<_> = crates.iter().map(|built| cargo::identity(&built.bitcode)).collect();
    let bitcode = folder.join(digest((&request.options.additions, identities))).with_extension("bc");
    remove_old_modules(&folder, &bitcode);
    let libraries = crates.iter().zip(&roots).map(|(built, root)| {
        built.library.as_ref().ok_or_else(|| Error::NoLibrary { name: root.display().to_string() })
    });
    match &crates[..] {
        _ if bitcode.exists() => {}
        [only] => {
            let partial = bitcode.with_extension("part");
            fs::copy(&only.bitcode, &partial)
                .and_then(|_| fs::rename(&partial, &bitcode))
                .map_err(Error::at(&bitcode))?;
        }
        _ => crate::toolchain::link(&libraries.collect::<Result<Vec<_>, _>>()?, &bitcode)?,
    }
    Ok(Built {
        bitcode,
        crate_name: crates[0].crate_name.clone(),
        archives: crates.into_iter().flat_map(|built| built.archives).collect(),
        library: None,
    })
}

fn build_one(mut request: Request, folder: &Path, index: usize) -> Result<Built, Error> {
    let (mirror, target) = (folder.join(format!("files{index}")), package::target_with_root(&request.root)?);
    let inside = |path: &Path| mirror.join(path.strip_prefix("/").unwrap_or(path));
    let mut additions = request.options.additions.clone();
    additions.sort_by_key(|addition| std::cmp::Reverse(addition.offset.unwrap_or(usize::MAX)));
    let mut copies = vec![(request.root.clone(), fs::read(&request.root).map_err(Error::at(&request.root))?)];
    for Addition { file, offset, text, .. } in additions {
        let added = folder.join(digest(&text)).join(ADDED_FILE);
        let write = || {
            fs::create_dir_all(added.with_file_name(""))
                .and_then(|()| write_if_changed(&added, text.as_bytes()))
        };
        write().map_err(Error::at(&added))?;
        if copies.iter().all(|(path, _)| *path != file) {
            copies.push((file.clone(), fs::read(&file).map_err(Error::at(&file))?));
        }
        for (_, bytes) in copies.iter_mut().filter(|(path, _)| *path == file) {
            // No line of the user's moves.
            let line = format!("{}include!({added:?});", if offset.is_none() { "\n" } else { "" });
            let at = offset.unwrap_or(bytes.len()).min(bytes.len());
            bytes.splice(at..at, line.into_bytes());
        }
    }
    let make_way = |path: &Path| make_folders(&mirror, path.parent().unwrap_or(path));
    copies.iter().try_for_each(|(path, _)| make_way(path)).map_err(Error::at(&mirror))?;
    refresh(Path::new("/"), &mirror, &copies).map_err(Error::at(&mirror))?;

    let renamed = |from: &Path, to: &str| format!("--remap-path-prefix={}={to}", from.display());
    request.options.rustc_flags.push(renamed(&mirror, "/"));
    request.root = inside(&request.root);
    let Some(mut target) = target else {
        let here = std::env::current_dir().map_err(Error::at(Path::new(".")))?;
        request.options.rustc_flags.push(renamed(&inside(&here), ""));
        return file::build(&request).map_err(|error| error.without(&mirror));
    };
    // Cargo takes a mirrored package for the real one, so they must not share what is built.
    target.target_folder.push(format!("everypath-functions/{}", digest(&mirror)));
    (target.root, target.manifest) = (inside(&target.root), inside(&target.manifest));
    cargo::build(&target, &request).map_err(|error| error.without(&mirror))
}

/// Replaces each link on the way by a folder.
fn make_folders(mirror: &Path, real: &Path) -> io::Result<()> {
    let mut folder = mirror.to_owned();
    fs::create_dir_all(mirror)?;
    for name in real.iter().skip(1) {
        folder.push(name);
        match folder.symlink_metadata() {
            Ok(known) if known.is_dir() => {}
            Ok(_) => fs::remove_file(&folder).and_then(|()| fs::create_dir(&folder))?,
            Err(_) => fs::create_dir(&folder)?,
        }
    }
    Ok(())
}

/// A copy never becomes a link again, since Cargo would take the older time for a sign that nothing has changed.
fn refresh(real: &Path, mirrored: &Path, copies: &[(PathBuf, Vec<u8>)]) -> io::Result<()> {
    for entry in fs::read_dir(real).into_iter().flatten().flatten() {
        symlink(entry.path(), mirrored.join(entry.file_name())).ok();
    }
    for entry in fs::read_dir(mirrored)? {
        let entry = entry?;
        let (original, path, kind) = (real.join(entry.file_name()), entry.path(), entry.file_type()?);
        let copy = copies.iter().find(|(path, _)| *path == original);
        if kind.is_dir() {
            refresh(&original, &path, copies)?;
        } else if let Some((_, bytes)) = copy {
            write_if_changed(&path, bytes)?;
        } else if original.symlink_metadata().is_err() {
            fs::remove_file(&path)?;
        } else if kind.is_file() {
            write_if_changed(&path, &fs::read(&original)?)?;
        }
    }
    Ok(())
}

/// It never writes through a link.
fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(known) if known.is_file() && fs::read(path)? == bytes => return Ok(()),
        Ok(_) => fs::remove_file(path)?,
        Err(_) => {}
    }
    fs::write(path, bytes)
}

fn remove_old_modules(folder: &Path, kept: &Path) {
    let is_old = |file: &PathBuf| {
        cargo::identity(file).is_some_and(|(_, time)| time.elapsed().is_ok_and(|age| age > MODULE_LIFETIME))
    };
    cargo::bitcode_in(folder)
        .filter(|file| file != kept)
        .filter(is_old)
        .for_each(|file| drop(fs::remove_file(file)));
}
