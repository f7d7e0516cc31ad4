//! One file's worth of LLVM code.

use crate::binding::{self, Context, Fit, Module};
use crate::{Error, producer};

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

/// A module, with the name that messages give it.
pub struct Unit {
    pub name: String,
    pub module: Module,
}

impl Input {
    pub fn bitcode(name: String, bytes: Vec<u8>) -> Self {
        Self { name, format: Format::Bitcode, bytes }
    }

    pub fn text(name: String, bytes: Vec<u8>) -> Self {
        Self { name, format: Format::Text, bytes }
    }

    pub fn is_bitcode(&self) -> bool {
        self.format == Format::Bitcode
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

    pub fn unit(&self, context: &Context) -> Result<Unit, Error> {
        Ok(Unit { name: self.name.clone(), module: self.parse(context)? })
    }
}

impl Unit {
    pub fn absorb(self, context: &Context, other: Unit) -> Result<Unit, Error> {
        binding::now_reading(&other.name);
        let failure = |message| Error::Link { name: other.name.clone(), message };
        let (triple, expected) = (other.module.triple(), self.module.triple());
        let processor = |triple: &str| triple.split('-').next().map(str::to_owned);
        if !triple.is_empty() && !expected.is_empty() && processor(&triple) != processor(&expected) {
            return Err(failure(format!("it was compiled for {triple}, and they for {expected}")));
        }
        // rustc and clang name the vendor of one machine differently, of which the linker would warn.
        if triple.replace("-pc-", "-unknown-") == expected.replace("-pc-", "-unknown-") {
            other.module.set_triple(&expected);
        }
        context.link(self.module, other.module).map_err(failure)?;
        Ok(self)
    }
}

/// Loads a libLLVM that can read all of the inputs.
pub fn open_library_for<'a>(inputs: impl Iterator<Item = &'a Input> + Clone, fit: Fit) -> Result<(), Error> {
    let versions = || inputs.clone().map(|input| producer::major_version(&input.bytes));
    // The newest library has the best chance with an input that does not say what made it.
    let wanted = versions().map(|version| version.unwrap_or(u32::MAX)).max().ok_or(Error::NoFiles)?;
    let library = binding::open_library(wanted, fit)?;
    for (input, version) in inputs.clone().zip(versions()) {
        if let Some(producer) = version.filter(|&producer| producer > library) {
            return Err(Error::TooNew { name: input.name.clone(), producer, library });
        }
    }
    Ok(())
}
