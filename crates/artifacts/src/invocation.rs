//! How a test starts its program: the objects of its symbolic environment, turned into what they stand for.

use crate::environment_flags::{ArgumentItem, EnvironmentFlagError};
use crate::ktest::{KTest, KTestObject};

const STDIN_OBJECT: &[u8] = b"stdin";
/// A standard input of any length. An empty one has only the first of these.
pub(crate) const STDIN_LENGTH_OBJECT: &[u8] = b"stdin_length";
pub(crate) const STDIN_TEXT_OBJECT: &[u8] = b"stdin_text";
/// The size of the standard input that a program gets when it reads one and was given none.
const UNGIVEN_STDIN_BYTES: usize = 8;

const STAT_BYTES: u32 = 144;
const MODE_OFFSET: usize = 24;
const STDOUT_BYTES: u32 = 1024;
const FALLIBLE_CALLS: [&str; 5] = ["read", "write", "close", "ftruncate", "getcwd"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// `argv`, with the program's name first.
    pub arguments: Vec<Vec<u8>>,
    /// The names and values of the symbolic variables.
    pub variables: Vec<(Vec<u8>, Vec<u8>)>,
    pub files: Vec<SymbolicFile>,
    pub stdin: Option<Vec<u8>>,
    /// The calls that `--max-fail` makes fail in this test.
    pub failing_calls: Vec<&'static str>,
    /// Whether the arguments had any flag of the symbolic environment.
    pub has_flags: bool,
    /// The positions in the test of the objects that the program itself asks for.
    pub own_objects: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolicFile {
    pub name: char,
    pub permissions: u32,
    pub data: Vec<u8>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvocationError {
    #[error("its arguments have a bad flag, {0}")]
    Flag(#[from] EnvironmentFlagError),
    #[error("its object {position} has {found} bytes, where its flags call for {wanted}")]
    WrongSize { position: usize, found: usize, wanted: u32 },
    #[error("it has {0} arguments for a --sym-args that does not allow so many or so few")]
    WrongCount(u32),
}

impl Invocation {
    /// Objects are matched by position and size, since KLEE's versions name them differently. A path that was
    /// cut during start-up lacks the later ones, which then count as zeros.
    pub fn of(test: &KTest) -> Result<Self, InvocationError> {
        let items = ArgumentItem::parse_all(&test.arguments)?;
        let mut objects = Objects { all: &test.objects, taken: 0 };
        let mut invocation =
            Self { has_flags: items.iter().any(ArgumentItem::is_symbolic), ..Self::default() };
        let mut in_order: Vec<_> = items.iter().collect();
        in_order.sort_by_key(|item| match item {
            ArgumentItem::Plain(_) | ArgumentItem::Arguments { .. } => 0,
            ArgumentItem::Files { .. } => 1,
            ArgumentItem::Stdin { .. } => 2,
            ArgumentItem::Failures { .. } => 3,
            ArgumentItem::Stdout => 4,
            ArgumentItem::Variable { .. } => 5,
        });
        in_order.dedup_by(|a, b| **a == ArgumentItem::Stdout && a == b);
        for item in in_order {
            invocation.add(item, &mut objects)?;
        }
        for (position, KTestObject { name, bytes }) in test.objects.iter().enumerate().skip(objects.taken) {
            if name == STDIN_OBJECT && bytes.len() == UNGIVEN_STDIN_BYTES && invocation.stdin.is_none() {
                invocation.stdin = Some(bytes.clone());
            } else if name == STDIN_LENGTH_OBJECT || name == STDIN_TEXT_OBJECT {
                invocation.stdin = Some(if name == STDIN_TEXT_OBJECT { bytes.clone() } else { Vec::new() });
            // Older versions of KLEE end their environment with this object.
            } else if name != b"model_version" {
                invocation.own_objects.push(position);
            }
        }
        Ok(invocation)
    }

    /// Whether there is more to it than the program's name.
    pub fn is_notable(&self) -> bool {
        self.has_flags || self.arguments.len() > 1 || self.stdin.is_some()
    }

    fn add(&mut self, item: &ArgumentItem, objects: &mut Objects) -> Result<(), InvocationError> {
        match *item {
            ArgumentItem::Plain(ref word) => self.arguments.push(word.clone()),
            ArgumentItem::Arguments { fewest, most, longest } => {
                let count = if fewest == most { None } else { objects.next(4)?.map(word) }.unwrap_or(fewest);
                if !(fewest..=most).contains(&count) {
                    return Err(InvocationError::WrongCount(count));
                }
                for _ in 0..count {
                    self.arguments.push(objects.string(longest)?);
                }
            }
            ArgumentItem::Files { count, size } => {
                for name in ('A'..).take(count as usize) {
                    let (data, permissions) = objects.file(size)?;
                    self.files.push(SymbolicFile { name, permissions, data });
                }
            }
            ArgumentItem::Stdin { size } => self.stdin = Some(objects.file(size)?.0),
            ArgumentItem::Failures { most: 0 } => {}
            ArgumentItem::Failures { .. } => {
                for call in FALLIBLE_CALLS {
                    if objects.next(4)?.is_some_and(|bytes| word(bytes) != 0) {
                        self.failing_calls.push(call);
                    }
                }
            }
            ArgumentItem::Stdout => drop(objects.file(STDOUT_BYTES)?),
            ArgumentItem::Variable { ref name, longest } => {
                self.variables.push((name.clone(), objects.string(longest)?));
            }
        }
        Ok(())
    }
}

struct Objects<'a> {
    all: &'a [KTestObject],
    taken: usize,
}

impl<'a> Objects<'a> {
    fn next(&mut self, wanted: u32) -> Result<Option<&'a [u8]>, InvocationError> {
        let Some(object) = self.all.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        match object.bytes.len() {
            found if found == wanted as usize => Ok(Some(&object.bytes)),
            found => Err(InvocationError::WrongSize { position: self.taken, found, wanted }),
        }
    }

    fn string(&mut self, longest: u32) -> Result<Vec<u8>, InvocationError> {
        let bytes = self.next(longest + 1)?.unwrap_or_default();
        Ok(bytes.iter().copied().take(longest as usize).take_while(|&byte| byte != 0).collect())
    }

    /// The contents and the permissions.
    fn file(&mut self, size: u32) -> Result<(Vec<u8>, u32), InvocationError> {
        let data = self.next(size)?.map_or_else(|| vec![0; size as usize], Vec::from);
        let mode = self.next(STAT_BYTES)?.map_or(0, |stat| word(&stat[MODE_OFFSET..]));
        // Every real mode has a type, so this one was not chosen yet.
        Ok((data, if mode == 0 { 0o644 } else { mode & 0o777 }))
    }
}

fn word(bytes: &[u8]) -> u32 {
    crate::literals::unsigned(&bytes[..4]) as u32
}
