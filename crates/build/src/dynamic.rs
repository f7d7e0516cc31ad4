//! Finds shared libraries where the dynamic linker would.

use std::path::{Path, PathBuf};
use std::{env, fs};

use object::read::elf::{Dyn, ElfFile, FileHeader, ProgramHeader};
use object::{Architecture, Object, elf};

/// The runtime stands in for these.
const LIBC: [&str; 10] =
    ["libc", "libm", "libmvec", "libdl", "librt", "libutil", "libpthread", "libanl", "libresolv", "libgcc_s"];

#[derive(Default)]
pub struct Links {
    pub own_name: Option<String>,
    pub is_executable: bool,
    pub needed: Vec<Needed>,
}

pub struct Needed {
    pub name: String,
    folders: Vec<PathBuf>,
    architecture: Architecture,
}

/// `path` is where the file really lies, which is what `$ORIGIN` goes by.
pub fn needed_libraries(file: &object::File, path: &Path) -> object::Result<Links> {
    match file {
        object::File::Elf32(file) => read_links(file, path),
        object::File::Elf64(file) => read_links(file, path),
        _ => Ok(Links::default()),
    }
}

fn read_links<Header: FileHeader>(file: &ElfFile<Header>, path: &Path) -> object::Result<Links> {
    let (endian, sections) = (file.endian(), file.elf_section_table());
    let Some((entries, link)) = sections.dynamic(endian, file.data())? else {
        return Ok(Links { is_executable: true, ..Links::default() });
    };
    let strings = sections.strings(endian, file.data(), link)?;
    let tagged = |tag| entries.iter().filter(move |entry| entry.tag32(endian) == Some(tag));
    let texts = |tag| -> object::Result<Vec<String>> {
        tagged(tag).map(|entry| Ok(String::from_utf8_lossy(entry.string(endian, strings)?).into())).collect()
    };
    let origin = path.parent().unwrap_or(path).to_string_lossy();
    let listed = |lists: Vec<String>| -> Vec<PathBuf> {
        let folders = lists.iter().flat_map(|list| list.split(':'));
        folders
            .map(|folder| folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin).into())
            .collect()
    };
    let run_path = listed(texts(elf::DT_RUNPATH)?);
    let mut folders = if run_path.is_empty() { listed(texts(elf::DT_RPATH)?) } else { Vec::new() };
    let chosen = env::var_os("LD_LIBRARY_PATH").filter(|list| !list.is_empty());
    folders.extend(chosen.iter().flat_map(env::split_paths).chain(run_path).chain(system_folders()));

    let needed = |name| Needed { name, folders: folders.clone(), architecture: file.architecture() };
    let has_loader = file.elf_program_headers().iter().any(|header| header.p_type(endian) == elf::PT_INTERP);
    let is_static_pie =
        tagged(elf::DT_FLAGS_1).any(|entry| entry.d_val(endian).into() & u64::from(elf::DF_1_PIE) != 0);
    Ok(Links {
        own_name: texts(elf::DT_SONAME)?.pop(),
        is_executable: has_loader || is_static_pie,
        needed: texts(elf::DT_NEEDED)?.into_iter().map(needed).collect(),
    })
}

fn system_folders() -> impl Iterator<Item = PathBuf> {
    let by_machine = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let folders = ["/usr/local/lib", "/usr/local/lib64", &by_machine, "/usr/lib64", "/usr/lib32", "/usr/lib"];
    folders.map(PathBuf::from).into_iter()
}

impl Needed {
    pub fn is_part_of_libc(&self) -> bool {
        let stem = self.name.split(".so").next().unwrap_or_default();
        LIBC.contains(&stem) || stem.starts_with("ld-linux")
    }

    /// The path and the contents of the first file of this name that is for the right processor.
    pub fn find(&self) -> Option<(PathBuf, Vec<u8>)> {
        let paths = match self.name.contains('/') {
            true => vec![PathBuf::from(&self.name)],
            false => self.folders.iter().map(|folder| folder.join(&self.name)).collect(),
        };
        paths.into_iter().filter(|path| path.is_file()).find_map(|path| {
            let bytes = fs::read(&path).ok()?;
            (object::File::parse(&*bytes).ok()?.architecture() == self.architecture).then_some((path, bytes))
        })
    }
}
