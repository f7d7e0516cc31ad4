//! The flags, such as `--sym-arg`, that stand among a program's arguments for its symbolic environment.

/// One argument, or one flag with its operands. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentItem {
    Plain(Vec<u8>),
    Arguments { fewest: u32, most: u32, longest: u32 },
    Files { count: u32, size: u32 },
    Stdin { size: u32 },
    Stdout,
    Failures { most: u32 },
    Variable { name: Vec<u8>, longest: u32 },
}

pub struct EnvironmentFlag {
    pub name: &'static str,
    pub operands: &'static [&'static str],
    pub help: &'static str,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`--{}`: {fault}", [&[*flag], *operands].concat().join(" "))]
pub struct EnvironmentFlagError {
    flag: &'static str,
    operands: &'static [&'static str],
    fault: String,
}

const fn flag(name: &'static str, operands: &'static [&'static str], help: &'static str) -> EnvironmentFlag {
    EnvironmentFlag { name, operands, help }
}

pub const ENVIRONMENT_FLAGS: [EnvironmentFlag; 8] = [
    flag("sym-arg", &["N"], "Add an argument of up to N bytes"),
    flag("sym-args", &["MIN", "MAX", "N"], "Add from MIN to MAX arguments of up to N bytes each"),
    flag("sym-files", &["COUNT", "N"], "Add files named A, B and so on, of N bytes each"),
    flag("sym-stdin", &["N"], "Make standard input a file of N bytes"),
    flag("sym-stdout", &[], "Add KLEE's objects for standard output to each test"),
    flag("sym-env", &["NAME", "N"], "Add an environment variable of up to N bytes"),
    flag("max-fail", &["N"], "Let up to N calls of read, write, close, ftruncate or getcwd fail"),
    flag("fd-fail", &[], "The same as --max-fail 1"),
];

/// Linux passes no longer string to a program, so no test could be replayed.
const LONGEST_STRING: u32 = 100_000;
const MOST_ARGUMENTS: u32 = 1_000;
const MOST_FILES: u32 = 26;
const LARGEST_FILE: u32 = 16 << 20;

impl ArgumentItem {
    /// `arguments` is `argv`, whose first word is always the program's name.
    pub fn parse_all(arguments: &[Vec<u8>]) -> Result<Vec<Self>, EnvironmentFlagError> {
        let mut words = arguments.iter();
        let mut items: Vec<_> = words.next().cloned().map(Self::Plain).into_iter().collect();
        while let Some(word) = words.next() {
            let name = word.strip_prefix(b"--").or(word.strip_prefix(b"-"));
            let Some(flag) = ENVIRONMENT_FLAGS.iter().find(|flag| Some(flag.name.as_bytes()) == name) else {
                items.push(Self::Plain(word.clone()));
                continue;
            };
            let operands: Vec<_> = words.by_ref().take(flag.operands.len()).collect();
            let item = Self::parse(flag, &operands).and_then(|item| item.unless_repeated(&items));
            let error = |fault| EnvironmentFlagError { flag: flag.name, operands: flag.operands, fault };
            items.push(item.map_err(error)?);
        }
        Ok(items)
    }

    pub fn is_symbolic(&self) -> bool {
        !matches!(self, Self::Plain(_))
    }

    fn parse(flag: &EnvironmentFlag, operands: &[&Vec<u8>]) -> Result<Self, String> {
        if let Some(missing) = flag.operands.get(operands.len()) {
            return Err(format!("{missing} is missing"));
        }
        let number = |index: usize, least: u32, most: u32| {
            let text = String::from_utf8_lossy(operands[index]);
            let number = text.parse().ok().filter(|_| !text.starts_with('+'));
            number.filter(|number| (least..=most).contains(number)).ok_or_else(|| {
                format!("{} must be a number from {least} to {most}, and is {text:?}", flag.operands[index])
            })
        };
        Ok(match flag.name {
            "sym-arg" => Self::Arguments { fewest: 1, most: 1, longest: number(0, 0, LONGEST_STRING)? },
            "sym-args" => {
                let fewest = number(0, 0, MOST_ARGUMENTS)?;
                let most = number(1, fewest, MOST_ARGUMENTS)?;
                Self::Arguments { fewest, most, longest: number(2, 0, LONGEST_STRING)? }
            }
            "sym-files" => {
                Self::Files { count: number(0, 1, MOST_FILES)?, size: number(1, 1, LARGEST_FILE)? }
            }
            "sym-stdin" => Self::Stdin { size: number(0, 1, LARGEST_FILE)? },
            "sym-stdout" => Self::Stdout,
            "max-fail" => Self::Failures { most: number(0, 0, i32::MAX as u32)? },
            "fd-fail" => Self::Failures { most: 1 },
            _ if operands[0].is_empty() || operands[0].contains(&b'=') => {
                return Err("NAME must not be empty or hold `=`".into());
            }
            _ => Self::Variable { name: operands[0].clone(), longest: number(1, 0, LONGEST_STRING)? },
        })
    }

    fn unless_repeated(self, earlier: &[Self]) -> Result<Self, String> {
        let repeats = |other: &Self| match (&self, other) {
            (Self::Variable { name, .. }, Self::Variable { name: other, .. }) => name == other,
            (Self::Files { .. }, Self::Files { .. })
            | (Self::Stdin { .. }, Self::Stdin { .. })
            | (Self::Failures { .. }, Self::Failures { .. }) => true,
            _ => false,
        };
        if earlier.iter().any(repeats) { Err("it is given twice".into()) } else { Ok(self) }
    }
}
