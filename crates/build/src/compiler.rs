//! The command line that makes clang leave bitcode in its objects.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::section;

/// Marks a function whose code is as the front end wrote it, whatever `-O` says.
pub const SOURCE_ATTRIBUTE: &str = "everypath-source";

/// Given straight to the front end, these win over the user's `-g0`, leave assembly files alone, and take
/// the bitcode before any pass has run.
const FRONT_END_FLAGS: [&str; 4] =
    ["-debug-info-kind=standalone", "-fembed-bitcode=bitcode", "-default-function-attr", SOURCE_ATTRIBUTE];
/// These ask for text, which builds search and edit, for bitcode alone, or for no file at all.
const WITHOUT_OBJECT: [&str; 7] = ["-E", "-S", "-M", "-MM", "-emit-llvm", "-fsyntax-only", "-###"];
/// The word after one of these is not a flag of clang's.
const BEFORE_FOREIGN_WORD: [&str; 5] = ["-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-mllvm"];
/// Files of flags may name each other in a circle.
const MOST_RESPONSE_FILES: usize = 256;

/// One run of clang makes both the native code and the bitcode. So the two come from the same text, and the
/// diagnostics and the exit status are clang's own.
pub struct Compilation {
    /// For clang, in place of the user's.
    pub arguments: Vec<OsString>,
    outputs: Vec<PathBuf>,
}

impl Compilation {
    pub fn new(mut arguments: Vec<OsString>) -> Self {
        let mut words = expand_response_files(arguments.clone(), ".".as_ref()).into_iter();
        let (mut flags, mut inputs, mut output) = (Vec::new(), Vec::new(), None);
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                "--" => inputs.extend(&mut words),
                "-o" | "--output" => output = words.next(),
                flag if BEFORE_FOREIGN_WORD.contains(&flag) => drop(words.next()),
                flag if flag.starts_with('-') && flag != "-" => {
                    let joined = flag.strip_prefix("-o").or(flag.strip_prefix("--output="));
                    output = joined.map(OsString::from).or(output);
                    flags.push(flag.to_owned());
                }
                _ => inputs.push(word.clone()),
            }
        }
        if flags.iter().any(|flag| WITHOUT_OBJECT.contains(&flag.as_str())) {
            return Self { arguments, outputs: Vec::new() };
        }
        if flags.iter().any(|flag| flag.starts_with("-flto")) {
            // Otherwise the objects would not be native ones.
            let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
            arguments.insert(end, "-fno-lto".into());
        }
        let added = ["--start-no-unused-arguments"]
            .into_iter()
            .chain(FRONT_END_FLAGS.into_iter().flat_map(|flag| ["-Xclang", flag]))
            .chain(["--end-no-unused-arguments"]);
        let object_of = |input: &OsString| Some(Path::new(Path::new(input).file_name()?).with_extension("o"));
        let outputs = match output {
            Some(output) => vec![output.into()],
            None if flags.iter().any(|flag| flag == "-c") => inputs.iter().filter_map(object_of).collect(),
            None if inputs.is_empty() => Vec::new(),
            None => vec!["a.out".into()],
        };
        Self { arguments: added.map(OsString::from).chain(arguments).collect(), outputs }
    }

    /// To be called when clang has succeeded.
    pub fn finish(&self) -> io::Result<()> {
        self.outputs.iter().filter(|path| path.is_file()).try_for_each(|path| {
            section::hide_from_plugins(path).map_err(|error| {
                io::Error::new(error.kind(), format!("cannot finish writing {}: {error}", path.display()))
            })
        })
    }
}

/// Puts the words of each `@FILE` in its place. One that cannot be read stays, for clang to complain about.
pub(crate) fn expand_response_files(mut waiting: Vec<OsString>, folder: &Path) -> Vec<OsString> {
    let contents = |word: &OsString| {
        shlex::split(&fs::read_to_string(folder.join(word.to_str()?.strip_prefix('@')?)).ok()?)
    };
    let (mut words, mut files) = (Vec::new(), 0);
    waiting.reverse();
    while let Some(word) = waiting.pop() {
        match contents(&word).filter(|_| files < MOST_RESPONSE_FILES) {
            Some(inner) => {
                files += 1;
                waiting.extend(inner.into_iter().rev().map(OsString::from));
            }
            None => words.push(word),
        }
    }
    words
}
