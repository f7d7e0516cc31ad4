//! KLEE's `.ktest` files: one input each.

use everypath_outcome::{Input, InputSource};
use everypath_term::Model;

const MAGIC: &[u8] = b"KTEST";
/// What KLEE's first versions wrote.
const OLD_MAGIC: &[u8] = b"BOUT\n";
const VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KTest {
    /// `argv`, with the program's name first.
    pub arguments: Vec<Vec<u8>>,
    pub objects: Vec<KTestObject>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KTestObject {
    pub name: Vec<u8>,
    pub bytes: Vec<u8>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum KTestError {
    #[error("it does not begin with \"KTEST\"")]
    NotATest,
    #[error("it has version {0}, and everypath reads versions 1 to {VERSION}")]
    UnknownVersion(u32),
    #[error("it ends in the middle of {0}")]
    Truncated(&'static str),
    #[error("it has {0} stray bytes after its last object")]
    StrayBytes(usize),
}

impl KTest {
    pub fn of_path(arguments: &[Vec<u8>], inputs: &[Input], model: &Model) -> Self {
        let objects = inputs
            .iter()
            .filter(|input| !matches!(input.source, InputSource::AllocationFails(_)))
            .map(|input| KTestObject {
                // KLEE's reader rejects an empty name.
                name: if input.name.is_empty() { "unnamed" } else { &input.name }.into(),
                bytes: input_bytes(input, model),
            })
            .collect();
        Self { arguments: arguments.to_vec(), objects }
    }

    /// For a test of a libFuzzer harness, the bytes that the harness gets.
    pub fn fuzz_input(&self) -> Option<&[u8]> {
        let named = |name: &[u8]| self.objects.iter().find(|object| object.name == name);
        if named(crate::invocation::STDIN_LENGTH_OBJECT).is_some() {
            return Some(named(crate::invocation::STDIN_TEXT_OBJECT).map_or(&[], |text| &text.bytes));
        }
        let is_pair = |pair: &&[KTestObject]| pair[0].name == b"size" && pair[1].name == b"data";
        let pair = self.objects.windows(2).find(is_pair)?;
        pair[1].bytes.get(..u32::from_le_bytes(pair[0].bytes[..].try_into().ok()?) as usize)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Vec::with_capacity(256);
        file.extend(MAGIC);
        file.extend(VERSION.to_be_bytes());
        put_length(&mut file, self.arguments.len());
        for argument in &self.arguments {
            put_string(&mut file, argument);
        }
        file.extend([0; 8]);
        put_length(&mut file, self.objects.len());
        for object in &self.objects {
            put_string(&mut file, &object.name);
            put_string(&mut file, &object.bytes);
        }
        file
    }

    pub fn parse(file: &[u8]) -> Result<Self, KTestError> {
        let rest = file.strip_prefix(MAGIC).or(file.strip_prefix(OLD_MAGIC)).ok_or(KTestError::NotATest)?;
        let mut reader = Reader(rest);
        let version = reader.number("its header")?;
        if !(1..=VERSION).contains(&version) {
            return Err(KTestError::UnknownVersion(version));
        }
        let mut test = Self { arguments: Vec::new(), objects: Vec::new() };
        for _ in 0..reader.number("its header")? {
            test.arguments.push(reader.string("an argument")?);
        }
        if version >= 2 {
            reader.take(8, "its header")?;
        }
        for _ in 0..reader.number("its header")? {
            let name = reader.string("an object's name")?;
            test.objects.push(KTestObject { name, bytes: reader.string("an object's bytes")? });
        }
        if reader.0.is_empty() { Ok(test) } else { Err(KTestError::StrayBytes(reader.0.len())) }
    }
}

pub(crate) fn input_bytes(input: &Input, model: &Model) -> Vec<u8> {
    let mut bytes = vec![0; input.size as usize];
    let known = model.bytes().get(input.offset as usize..).unwrap_or_default();
    let length = known.len().min(bytes.len());
    bytes[..length].copy_from_slice(&known[..length]);
    bytes
}

pub(crate) fn put_length(file: &mut Vec<u8>, length: usize) {
    file.extend((length as u32).to_be_bytes());
}

pub(crate) fn put_string(file: &mut Vec<u8>, string: &[u8]) {
    put_length(file, string.len());
    file.extend(string);
}

pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize, part: &'static str) -> Result<&'a [u8], KTestError> {
        self.0.split_off(..length).ok_or(KTestError::Truncated(part))
    }

    pub fn number(&mut self, part: &'static str) -> Result<u32, KTestError> {
        Ok(self.take(4, part)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    pub fn string(&mut self, part: &'static str) -> Result<Vec<u8>, KTestError> {
        let length = self.number(part)?;
        Ok(self.take(length as usize, part)?.to_vec())
    }
}
