//! Makes the hard-coded data of a C program symbolic.
//!
//! The result is the user's own text with a few macros put in, so that it can be read and edited.

mod calls;
mod compiler;
mod find;
mod literal;
mod rewrite;
pub mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};

use everypath_llvm::CompileOptions;

pub use self::literal::Number;
use self::syntax::Node;

/// A C file with a `main`.
pub struct Program {
    pub text: Vec<u8>,
    /// In the order in which `main` comes to them.
    pub data: Vec<Datum>,
    /// How many more there are, with which the program no longer compiles.
    pub rejected: usize,
    /// A function that takes input, if the program can call one.
    pub reads_input_with: Option<String>,
    /// The names of the assertions whose expected values belong to the hard-coded data.
    expectations: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Datum {
    pub name: String,
    pub line: usize,
    pub least: Number,
    pub most: Number,
    /// How many elements it has, if it is an array or a string.
    pub length: Option<u64>,
    c_type: String,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Number(Range<usize>),
    /// A call of `rand`, which gives a new value each time.
    Random(Range<usize>),
    /// The limit of a loop, which must be the same each time.
    Limit(Range<usize>),
    Text(Range<usize>),
    /// A variable, which is overwritten by a statement put at `at`.
    Variable {
        variable: String,
        at: usize,
        consts: Vec<Range<usize>>,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("cannot run clang: {0}")]
    Clang(std::io::Error),
    #[error(transparent)]
    FrontEnd(#[from] everypath_llvm::Error),
    #[error("it does not compile\n{0}")]
    Compile(String),
    #[error("its code nests over {} deep", syntax::MOST_DEPTH)]
    TooDeep,
    #[error("its syntax tree is over {} MiB", compiler::MOST_OUTPUT >> 20)]
    TooLarge,
    #[error("clang's syntax tree cannot be read: {0}")]
    Tree(#[from] serde_json::Error),
    #[error("it has no `main`")]
    NoMain,
}

impl Program {
    pub fn read(file: &Path, options: &CompileOptions) -> Result<Self, Error> {
        let text = std::fs::read(file).map_err(|cause| Error::Unreadable { path: file.into(), cause })?;
        // A fragment that does not compile by itself is better described so.
        if !text.windows(4).any(|word| word == b"main") {
            return Err(Error::NoMain);
        }
        let declarations = syntax::parse(file, options)?;
        let main = calls::function(&declarations, "main").ok_or(Error::NoMain)?;
        let found = find::find(&text, &declarations, main);
        let reads_input_with = calls::input_function(&declarations, main).map(Into::into);
        let mut program =
            Self { text, data: found.data, rejected: 0, reads_input_with, expectations: found.expectations };
        // The tree does not show every place where C wants a constant, such as the size of an array.
        let compiles = |data: &[Datum]| compiler::accepts(&program.rewritten(data, None), file, options);
        let kept = accepted(&program.data, &compiles)?;
        (program.rejected, program.data) = (program.data.len() - kept.len(), kept);
        Ok(program)
    }

    /// The program with `data` symbolic. With a `bound`, only that many elements of an array or calls of `rand` are,
    /// and a single number is no further from zero.
    pub fn rewritten(&self, data: &[Datum], bound: Option<u64>) -> Vec<u8> {
        let data: Vec<_> = data.iter().map(|datum| datum.within(bound)).collect();
        rewrite::rewrite(&self.text, &data, if data.is_empty() { &[] } else { &self.expectations }, bound)
    }

    /// How many assertions are still evaluated, but no longer checked.
    pub fn unchecked_assertions(&self) -> usize {
        self.expectations.len()
    }
}

fn accepted(data: &[Datum], compiles: &dyn Fn(&[Datum]) -> Result<bool, Error>) -> Result<Vec<Datum>, Error> {
    if data.is_empty() || compiles(data)? {
        return Ok(data.to_vec());
    }
    if data.len() == 1 {
        return Ok(Vec::new());
    }
    let (first, second) = data.split_at(data.len() / 2);
    Ok([accepted(first, compiles)?, accepted(second, compiles)?].concat())
}

impl Datum {
    pub fn within(&self, bound: Option<u64>) -> Self {
        let mut datum = self.clone();
        match (bound, &mut datum.length) {
            (None, _) => {}
            (Some(bound), Some(length)) => *length = bound.min(*length),
            (Some(bound), None) if self.c_type != "char" => {
                (datum.least, datum.most) = (self.least.clamped(bound), self.most.clamped(bound));
            }
            (Some(_), None) => {}
        }
        datum
    }
}

impl Node {
    fn is(&self, kind: &str) -> bool {
        self.kind == kind
    }
}
