//! Why no harness can be made.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Load(#[from] everypath_llvm::Error),
    #[error("{0} is not a .c file; name the C source that defines the function")]
    NotSource(String),
    #[error("C cannot include the path {0:?}; rename the file or its folder")]
    UnspellablePath(String),
    #[error("{file} defines no function `{name}`; {hint}")]
    UnknownFunction { file: String, name: String, hint: String },
    #[error("cannot read the Rust source {0}; correct that, or check the path")]
    UnreadableRust(String),
    #[error(
        "{file} has several functions `{name}`: {all}; give more of the path, or add a function that calls one"
    )]
    AmbiguousFunction { file: String, name: String, all: String },
    #[error("`{function}` {problem}; write a function of plain types that calls it, and name that one")]
    Uncallable { function: String, problem: String },
    #[error(
        "--size {name}: give a slice, an array, a vector or a string of `{heading}` a number, as in data=16"
    )]
    NoSlice { name: String, heading: String },
    #[error("--assume {0}: that is no Rust expression ({1}); write a condition such as 'k < data.len()'")]
    BadCondition(String, String),
    #[error("`{0}` takes a variable number of arguments; name a function that calls it with fixed ones")]
    Variadic(String),
    #[error("the size of what `{name}` points to is not known; pass --size {name}=N, where N counts {unit}")]
    UnknownSize { name: String, unit: String },
    #[error("--size {name}: no pointer parameter has that name; the function is `{prototype}`")]
    UnusedSize { name: String, prototype: String },
    #[error(
        "--size {name}={length}: `{name}` has no integer of that name beside it; give a number, a length or `string`"
    )]
    UnknownLength { name: String, length: String },
    #[error("--size {0}=string: `{0}` does not point to characters; give its number of elements")]
    NotCharacters(String),
    #[error(
        "`{name}` {problem}, so `{function}` cannot be given one; pass a C expression with --pass {name}=VALUE, \
         a number of bytes for a `void *` with --size {name}=N, or fill it in in what `everypath harness FILE --function {function}` writes"
    )]
    Unsupplied { name: String, problem: String, function: String },
    #[error("--size gives `{0}` two different sizes; give it one")]
    ConflictingSizes(String),
    #[error("`{name}` would take over {most} bytes; use a smaller type or a smaller --size")]
    TooLarge { name: String, most: u64 },
    #[error(
        "`{place}` {problem}; write a function whose parameters and result are plain data, let it call `{function}`, and name that one"
    )]
    Unbuildable { place: String, problem: String, function: String },
    #[error(
        "the signatures do not match: {difference}\n  {first}\n  {second}\nwrite a function with the one's signature that calls the other, and name that one"
    )]
    Mismatch { difference: String, first: String, second: String },
    #[error(
        "--requires {name}: {difference}\n  {first}\n  {second}\ngive it the same parameters as the compared functions, and an integer result"
    )]
    BadRequirement { name: String, difference: String, first: String, second: String },
    #[error("--requires {0}: neither side's file defines that function; add it to one of them")]
    UnknownRequirement(String),
    #[error(
        "--ignore-global {0}: neither function reaches a writable variable of that name; check the spelling"
    )]
    UnknownGlobal(String),
    #[error(
        "one side may write the external variable `{0}`, and it cannot be compared, since the other does not use it \
         or it holds pointers; use it in both files, or leave it out with --ignore-global {0}"
    )]
    UnpairedGlobal(String),
}
