//! KLEE's command line, turned into the flags of `run`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use everypath_artifacts::ENVIRONMENT_FLAGS;

use crate::flags;

/// Flags that only tune KLEE's speed or its log. The first take no value unless it follows `=`.
const TUNING_SWITCHES: [&str; 21] = [
    "all-external-warnings",
    "disable-inlining",
    "disable-verify",
    "kdalloc",
    "max-memory-inhibit",
    "optimize",
    "output-module",
    "rewrite-equalities",
    "silent-klee-assume",
    "simplify-sym-indices",
    "solver-optimize-divides",
    "suppress-external-warnings",
    "use-batching-search",
    "use-branch-cache",
    "use-cex-cache",
    "use-forked-solver",
    "use-independent-solver",
    "use-iterative-deepening-time-search",
    "use-merge",
    "warnings-only-to-file",
    "watchdog",
];
const TUNING_VALUES: [&str; 10] = [
    "batch-instructions",
    "batch-time",
    "istats-write-interval",
    "max-static-cpfork-pct",
    "max-static-fork-pct",
    "max-static-solve-pct",
    "max-sym-array-size",
    "stats-write-interval",
    "switch-type",
    "uncovered-update-interval",
];

pub enum Request {
    Help,
    Version,
    Run(Box<Options>),
}

#[derive(Default)]
pub struct Options {
    /// The bitcode, and the libraries to link with it.
    pub files: Vec<PathBuf>,
    pub run_flags: Vec<OsString>,
    pub program_arguments: Vec<OsString>,
    pub output_dir: Option<PathBuf>,
    pub max_tests: Option<u64>,
    pub switches: Switches,
    /// Each tells of a flag that is not honoured to the letter.
    pub notes: Vec<String>,
    searches: Vec<&'static str>,
    /// Flags of `run` that may be given once, with their last value.
    settings: std::collections::BTreeMap<&'static str, Option<OsString>>,
    ignored: Vec<String>,
}

/// The switches that were given. The others have their default, which is `ON` or `OFF`.
#[derive(Default)]
pub struct Switches(std::collections::BTreeMap<String, bool>);

impl Switches {
    const ON: [&str; 6] = [
        "check-div-zero",
        "check-overshift",
        "dump-states-on-halt",
        "output-istats",
        "output-source",
        "output-stats",
    ];
    const OFF: [&str; 10] = [
        "emit-all-errors",
        "exit-on-error",
        "only-output-states-covering-new",
        "posix-runtime",
        "write-cov",
        "write-kqueries",
        "write-no-tests",
        "write-paths",
        "write-smt2s",
        "write-sym-paths",
    ];

    pub fn get(&self, name: &str) -> bool {
        self.0.get(name).copied().unwrap_or(Self::ON.contains(&name))
    }
}

pub fn parse(words: &[OsString]) -> Result<Request> {
    let (mut options, mut words) = (Options::default(), words.iter());
    let bitcode = loop {
        let word =
            words.next().context("no bitcode file is named; the usage is `klee [FLAGS] FILE [ARGS]`")?;
        let bytes = word.as_bytes();
        let Some(flag) = bytes.strip_prefix(b"--").or(bytes.strip_prefix(b"-")) else { break word };
        let mut parts = flag.splitn(2, |&byte| byte == b'=');
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let attached = parts.next().map(OsStr::from_bytes);
        match &*name {
            "" if bytes == b"--" => break words.next().context("no bitcode file follows `--`")?,
            "help" | "h" => return Ok(Request::Help),
            "version" => return Ok(Request::Version),
            name if TUNING_SWITCHES.contains(&name) => {
                truth(name, attached)?;
                options.ignored.push(format!("--{name}"));
            }
            name if Switches::ON.contains(&name) || Switches::OFF.contains(&name) => {
                options.switches.0.insert(name.into(), truth(name, attached)?);
            }
            name => {
                let value = attached.or_else(|| words.next().map(OsString::as_os_str));
                options.take(name, value).with_context(|| format!("--{name}"))?;
            }
        }
    };
    options.files.insert(0, bitcode.into());
    options.program_arguments = words.cloned().collect();
    options.finish();
    Ok(Request::Run(Box::new(options)))
}

fn truth(name: &str, value: Option<&OsStr>) -> Result<bool> {
    match value.map(|value| value.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("true" | "1") => Ok(true),
        Some("false" | "0") => Ok(false),
        Some(other) => bail!("--{name} is true or false, and got {other:?}"),
    }
}

impl Options {
    fn take(&mut self, name: &str, value: Option<&OsStr>) -> Result<()> {
        let value = || value.context("its value is missing");
        let text = || value().map(OsStr::to_string_lossy);
        let number = || {
            let text = text()?;
            text.parse::<u64>().ok().with_context(|| format!("expected a number, and got {text:?}"))
        };
        // For KLEE, a limit of zero is none.
        let limit = || Ok::<_, anyhow::Error>((number()? > 0).then_some(value()?.to_owned()));
        let one_of = |known: &[&str]| match text()? {
            text if known.contains(&&*text) => Ok(text),
            text => bail!("expected one of {}, and got {text:?}", known.join(", ")),
        };
        let (setting, value) = match name {
            "entry-point" => ("entry", Some(value()?.into())),
            "rng-initial-seed" => ("seed", Some(number()?.to_string().into())),
            "jobs" => ("jobs", Some(value()?.into())),
            "max-memory" => ("max-memory", limit()?),
            "max-depth" => ("max-depth", limit()?),
            "max-instructions" => ("max-instructions", limit()?),
            "max-time" => ("max-time", time(&text()?)?),
            "max-solver-time" => ("max-solver-time", time(&text()?)?),
            "max-forks" if text()? == "-1" => ("max-paths", None),
            "max-forks" => {
                let paths = number()?.saturating_add(1);
                self.notes.push(format!("--max-forks ends the run once {paths} paths have ended"));
                ("max-paths", Some(paths.to_string().into()))
            }
            _ => {
                match name {
                    "link-llvm-lib" => self.files.push(value()?.into()),
                    "output-dir" => self.output_dir = Some(value()?.into()),
                    "max-tests" => self.max_tests = Some(number()?).filter(|&most| most > 0),
                    "seed-file" | "seed-dir" => self.pass("seed-dir", value()?),
                    "env-file" => self.read_variables(value()?)?,
                    "search" => self.searches.push(search(&text()?)?),
                    "libc" => drop(one_of(&["none", "klee", "uclibc"])?),
                    "solver-backend" if one_of(&["stp", "z3", "metasmt"])? == "z3" => {}
                    "solver-backend" => self.ignored.push("--solver-backend".into()),
                    "external-calls" if one_of(&["none", "concrete", "all"])? == "none" => {}
                    "external-calls" => self.notes.push(
                        "--external-calls cannot be honoured: no call is ever run on the host, so a path that \
                         calls an unknown function ends with a .external.err"
                            .into(),
                    ),
                    _ if TUNING_VALUES.contains(&name) => self.ignored.push(value().map(|_| format!("--{name}"))?),
                    _ if ENVIRONMENT_FLAGS.iter().any(|flag| flag.name == name) => {
                        bail!("this flag belongs after the bitcode file")
                    }
                    _ => bail!("everypath has no such flag, and ignoring it could change what the run means"),
                }
                return Ok(());
            }
        };
        self.settings.insert(setting, value);
        Ok(())
    }

    fn pass(&mut self, name: &str, value: impl AsRef<OsStr>) {
        let mut word = OsString::from(format!("--{name}="));
        word.push(value);
        self.run_flags.push(word);
    }

    fn read_variables(&mut self, file: &OsStr) -> Result<()> {
        let text = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            if !line.is_empty() && !line.starts_with(b"#") {
                self.pass("env", OsStr::from_bytes(line));
            }
        }
        Ok(())
    }

    fn finish(&mut self) {
        // Scripts run one KLEE on each core.
        self.settings.entry("jobs").or_insert(Some("1".into()));
        for (name, value) in std::mem::take(&mut self.settings) {
            value.into_iter().for_each(|value| self.pass(name, value));
        }
        self.searches.dedup();
        if let [only] = self.searches[..] {
            self.pass("search", only);
        }
        let mut checks = String::from("klee");
        for (switch, kind) in [("check-div-zero", ",-division-by-zero"), ("check-overshift", ",-bad-shift")] {
            checks += if self.switches.get(switch) { "" } else { kind };
        }
        self.pass("checks", checks);
        let tests = match self.switches.get("only-output-states-covering-new") {
            _ if self.switches.get("write-no-tests") => "none",
            true => "new",
            false => "all",
        };
        self.pass("tests", tests);
        for (switch, extra) in [
            ("write-kqueries", "kquery"),
            ("write-smt2s", "smt2"),
            ("write-cov", "cov"),
            ("write-paths", "path"),
            ("write-sym-paths", "path"),
            ("output-istats", "istats"),
        ] {
            if self.switches.get(switch) {
                self.pass("write", extra);
            }
        }
        if !self.ignored.is_empty() {
            self.notes
                .push(format!("these flags tune KLEE, and do nothing here: {}", self.ignored.join(" ")));
        }
    }
}

fn time(text: &str) -> Result<Option<OsString>> {
    if text.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0) {
        return Ok(None);
    }
    flags::duration(text).map(|_| Some(text.into())).map_err(anyhow::Error::msg)
}

fn search(name: &str) -> Result<&'static str> {
    Ok(match name {
        "dfs" => "dfs",
        "bfs" => "bfs",
        "random-state" | "random-path" | "nurs:rp" => "random-path",
        "nurs:covnew" | "nurs:md2u" => "coverage",
        "nurs:depth" | "nurs:icnt" | "nurs:cpicnt" | "nurs:qc" => "mixed",
        _ => bail!("no search is named {name:?}; try dfs, bfs, random-path or nurs:covnew"),
    })
}
