//! Reads objects, archives, shared libraries and executables.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectKind, ObjectSymbol, archive, elf};

use crate::dynamic::{Needed, needed_libraries};
use crate::{BITCODE_MAGIC, Error, section};

/// All that the files of a build hold.
#[derive(Default)]
pub struct Products {
    /// From object files, which are always linked.
    pub objects: Vec<Code>,
    /// From archives, which are linked as far as needed.
    pub members: Vec<Member>,
    /// In the order in which the dynamic linker looks for a name.
    pub images: Vec<Image>,
    /// The libraries with code that has no bitcode, which a native build of the rest must be linked with.
    pub native_libraries: Vec<PathBuf>,
    pub notes: Vec<String>,
    waiting: VecDeque<Needed>,
    /// The paths and the names of the images that have been met.
    seen: BTreeSet<PathBuf>,
}

/// The bitcode of one file, a module for each of its sources.
pub struct Code {
    pub name: String,
    pub modules: Vec<Vec<u8>>,
}

pub struct Member {
    pub code: Code,
    /// The names that it defines. `None` for plain bitcode, which only libLLVM can look into.
    pub defined: Option<Vec<String>>,
}

/// An executable or a shared library.
pub struct Image {
    pub code: Code,
    pub scope: Scope,
    /// What it offers to the dynamic linker.
    pub exported: BTreeSet<String>,
    /// Constructors run in rising order of this.
    pub start_order: usize,
    known_as: Vec<String>,
    needs: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    Executable,
    Library,
}

/// Whether a file that starts with these bytes is for `Products`.
pub fn is_product(bytes: &[u8]) -> bool {
    [&elf::ELFMAG[..], &archive::MAGIC, &archive::THIN_MAGIC].iter().any(|magic| bytes.starts_with(magic))
}

impl Products {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let has_bitcode = match bytes.starts_with(&elf::ELFMAG) {
            true => self.add_file(path, bytes),
            false => self.add_archive(path, bytes),
        };
        match has_bitcode.map_err(|reason| Error::Damaged { name: path.display().to_string(), reason })? {
            true => Ok(()),
            false => Err(Error::NoBitcode { path: path.into() }),
        }
    }

    /// Adds the libraries that the images link, breadth first. No file is run to find them.
    pub fn add_needed_libraries(&mut self) -> Result<(), Error> {
        while let Some(needed) = self.waiting.pop_front() {
            let name = &needed.name;
            if needed.is_part_of_libc() || !self.seen.insert(name.into()) {
                continue;
            }
            let Some((path, bytes)) = needed.find() else {
                self.notes.push(format!(
                    "cannot find the library {name}, so calls into it cut their paths; add its folder to \
                     LD_LIBRARY_PATH"
                ));
                continue;
            };
            match self.add(&path, &bytes) {
                Err(Error::NoBitcode { path }) => {
                    self.notes.push(format!(
                        "{} carries no bitcode, so calls into it cut their paths; build it with everypath-cc",
                        path.display()
                    ));
                    self.native_libraries.push(std::path::absolute(&path).unwrap_or(path));
                }
                other => other?,
            }
        }
        let (mut met, mut started) = (vec![false; self.images.len()], 0);
        (0..met.len()).rev().for_each(|index| self.start_after_needs(index, &mut met, &mut started));
        Ok(())
    }

    fn start_after_needs(&mut self, index: usize, met: &mut [bool], started: &mut usize) {
        if std::mem::replace(&mut met[index], true) {
            return;
        }
        for name in self.images[index].needs.clone() {
            if let Some(needed) = self.images.iter().position(|image| image.known_as.contains(&name)) {
                self.start_after_needs(needed, met, started);
            }
        }
        self.images[index].start_order = *started;
        *started += 1;
    }

    fn add_file(&mut self, path: &Path, bytes: &[u8]) -> Result<bool, String> {
        let file = object::File::parse(bytes).map_err(|error| error.to_string())?;
        let code = Code { name: path.display().to_string(), modules: section::modules(&file)? };
        if code.modules.is_empty() {
            return Ok(false);
        }
        if file.kind() == ObjectKind::Relocatable {
            self.objects.push(code);
            return Ok(true);
        }
        let real = fs::canonicalize(path).map_err(|error| error.to_string())?;
        let links = needed_libraries(&file, &real).map_err(|error| error.to_string())?;
        if self.seen.insert(real) {
            let file_name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            let given = [links.own_name, file_name, Some(code.name.clone())];
            self.seen.extend(given[0].iter().map(PathBuf::from));
            self.images.push(Image {
                code,
                scope: if links.is_executable { Scope::Executable } else { Scope::Library },
                exported: defined_names(file.dynamic_symbols()).collect(),
                start_order: 0,
                known_as: given.into_iter().flatten().collect(),
                needs: links.needed.iter().map(|needed| needed.name.clone()).collect(),
            });
            self.waiting.extend(links.needed);
        }
        Ok(true)
    }

    fn add_archive(&mut self, path: &Path, bytes: &[u8]) -> Result<bool, String> {
        let archive = ArchiveFile::parse(bytes).map_err(|error| error.to_string())?;
        let first = self.members.len();
        for member in archive.members() {
            let member = member.map_err(|error| error.to_string())?;
            let own_name = String::from_utf8_lossy(member.name());
            let contents = match member.is_thin() {
                true => fs::read(path.with_file_name(&*own_name))
                    .map_err(|error| format!("{own_name}: {error}"))?,
                false => member.data(bytes).map_err(|error| error.to_string())?.to_vec(),
            };
            let name = format!("{}({own_name})", path.display());
            if contents.starts_with(BITCODE_MAGIC) {
                self.members.push(Member { code: Code { name, modules: vec![contents] }, defined: None });
            } else if let Ok(file) = object::File::parse(&*contents) {
                let code = Code { name, modules: section::modules(&file)? };
                self.members.push(Member { code, defined: Some(defined_names(file.symbols()).collect()) });
            }
        }
        let is_native = |member: &Member| member.code.modules.is_empty();
        if self.members[first..].iter().any(is_native) {
            self.native_libraries.push(std::path::absolute(path).map_err(|error| error.to_string())?);
        }
        Ok(!self.members[first..].iter().all(is_native))
    }
}

fn defined_names<'a>(symbols: impl Iterator<Item = impl ObjectSymbol<'a>>) -> impl Iterator<Item = String> {
    let defined = symbols.filter(|symbol| symbol.is_global() && !symbol.is_undefined());
    defined.filter_map(|symbol| symbol.name().ok().map(str::to_owned))
}
