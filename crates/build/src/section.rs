//! The section that carries bitcode. It is never loaded, and a linker joins those of its inputs end to end.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use object::read::elf::{FileHeader, SectionHeader};
use object::{Endianness, FileKind, Object, ObjectSection, ReadCache, elf};

const CLANG_NAME: &str = ".llvmbc";
/// Differs in the first byte alone, since a table of names lets other names share the tail of this one.
const OWN_NAME: &str = "_llvmbc";

pub const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

/// Renames the section in place. Under clang's name for it, `ar` and `nm` hand the file to whichever LLVM
/// plugin is installed, and an older one then reports that it has no symbols.
pub fn hide_from_plugins(path: &Path) -> io::Result<()> {
    let file = ReadCache::new(File::open(path)?);
    let offset = match FileKind::parse(&file) {
        Ok(FileKind::Elf32) => offset_of_name::<elf::FileHeader32<Endianness>>(&file),
        Ok(FileKind::Elf64) => offset_of_name::<elf::FileHeader64<Endianness>>(&file),
        _ => None,
    };
    match offset {
        Some(offset) => OpenOptions::new().write(true).open(path)?.write_all_at(OWN_NAME.as_bytes(), offset),
        None => Ok(()),
    }
}

fn offset_of_name<Header: FileHeader>(file: &ReadCache<File>) -> Option<u64> {
    let header = Header::parse(file).ok()?;
    let endian = header.endian().ok()?;
    let sections = header.sections(endian, file).ok()?;
    let (_, section) = sections.section_by_name(endian, CLANG_NAME.as_bytes())?;
    let names = sections.section(header.section_strings_index(endian, file).ok()?).ok()?;
    names.sh_offset(endian).into().checked_add(section.sh_name(endian).into())
}

/// The bitcode of each source file that went into `file`.
pub fn modules(file: &object::File) -> Result<Vec<Vec<u8>>, String> {
    let mut modules = Vec::new();
    for section in file.sections().filter(|section| matches!(section.name(), Ok(OWN_NAME | CLANG_NAME))) {
        let mut rest = section.data().map_err(|error| error.to_string())?;
        while let Some(start) = rest.iter().position(|&byte| byte != 0) {
            let length = module_length(&rest[start..]).ok_or("its bitcode is damaged")?;
            modules.push(rest[start..start + length].to_vec());
            rest = &rest[start + length..];
        }
    }
    Ok(modules)
}

/// A module is the magic number and then blocks, each with its length in its second word.
fn module_length(bytes: &[u8]) -> Option<usize> {
    const ENTER_BLOCK: u8 = 1;
    let mut rest = bytes.strip_prefix(BITCODE_MAGIC)?;
    while rest.first().is_some_and(|byte| byte & 3 == ENTER_BLOCK) {
        let words = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?);
        rest = rest.get(8..)?.get((words as usize).checked_mul(4)?..)?;
    }
    Some(bytes.len() - rest.len())
}
