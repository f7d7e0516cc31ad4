//! Turns the user's files into one module.

use std::fs;
use std::path::{Path, PathBuf};

use crate::binding::{self, Context, Module};
use crate::{CompileOptions, Error, clang, producer, runtime};

/// The LLVM code of one file.
pub struct Input {
    name: String,
    format: Format,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Bitcode,
    Text,
}

impl Input {
    pub fn bitcode(name: String, bytes: Vec<u8>) -> Self {
        Self { name, format: Format::Bitcode, bytes }
    }

    pub fn parse(&self, context: &Context) -> Result<Module, Error> {
        binding::now_reading(&self.name);
        let module = match self.format {
            Format::Bitcode => context.parse_bitcode(&self.bytes),
            Format::Text => context.parse_text(&self.name, &self.bytes),
        };
        let verified = module.and_then(|module| module.verify().map(|()| module));
        verified.map_err(|message| Error::BrokenInput { name: self.name.clone(), message })
    }
}

/// Reads the files, and compiles those in C.
pub fn read_all(
    files: &[PathBuf],
    options: &CompileOptions,
    warnings: &mut String,
) -> Result<Vec<Input>, Error> {
    let mut inputs = Vec::new();
    let mut sources: Vec<(usize, &Path)> = Vec::new();
    for path in files {
        let unreadable = |reason| Error::UnreadableFile { path: path.clone(), reason };
        fs::metadata(path).map_err(unreadable)?;
        let format = match path.extension().and_then(|extension| extension.to_str()) {
            Some("c") => {
                sources.push((inputs.len(), path));
                Format::Bitcode
            }
            Some("bc") => Format::Bitcode,
            Some("ll") => Format::Text,
            _ => return Err(Error::UnknownFileType { path: path.clone() }),
        };
        inputs.push(Input {
            name: path.display().to_string(),
            format,
            bytes: fs::read(path).map_err(unreadable)?,
        });
    }
    if !sources.is_empty() {
        let (indices, paths): (Vec<usize>, Vec<&Path>) = sources.into_iter().unzip();
        let results =
            clang::compile_all(&clang::find_clang()?, &options.flags(&runtime::include_dir()?), &paths)?;
        for (index, compiled) in indices.into_iter().zip(results) {
            inputs[index].bytes = compiled.bitcode;
            *warnings += &compiled.warnings;
        }
    }
    Ok(inputs)
}

/// Loads a libLLVM that can read all of the inputs.
pub fn open_library_for(inputs: &[Input]) -> Result<(), Error> {
    let versions = || inputs.iter().map(|input| producer::major_version(&input.bytes));
    // The newest library has the best chance with an input that does not say what made it.
    let wanted = versions().map(|version| version.unwrap_or(u32::MAX)).max().ok_or(Error::NoFiles)?;
    let library = binding::open_library(wanted)?;
    for (input, version) in inputs.iter().zip(versions()) {
        if let Some(producer) = version.filter(|&producer| producer > library) {
            return Err(Error::TooNew { name: input.name.clone(), producer, library });
        }
    }
    Ok(())
}

/// Gives bitcode rather than a module, so that a first load and a reload lower the very same thing.
pub fn link(context: &Context, inputs: Vec<Input>) -> Result<Input, Error> {
    let mut inputs = inputs.into_iter();
    let first = inputs.next().ok_or(Error::NoFiles)?;
    if inputs.len() == 0 && first.format == Format::Bitcode {
        return Ok(first);
    }
    let linked = first.parse(context)?;
    for input in inputs {
        let module = input.parse(context)?;
        let failure = |message| Error::Link { name: input.name.clone(), message };
        let (triple, expected) = (module.triple(), linked.triple());
        let processor = |triple: &str| triple.split('-').next().map(str::to_owned);
        if !triple.is_empty() && !expected.is_empty() && processor(&triple) != processor(&expected) {
            return Err(failure(format!("it was compiled for {triple}, and they for {expected}")));
        }
        context.link(linked, module).map_err(failure)?;
    }
    let bytes = linked.to_bitcode();
    linked.dispose();
    Ok(Input::bitcode("the linked program".into(), bytes))
}
