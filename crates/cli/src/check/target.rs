//! Turns a target's keys into a command line. The keys are the verb's own flags, so there is no second list of them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::error::ContextKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};
use everypath_artifacts::ArgumentItem;
use everypath_artifacts::wording::printable;

use super::document::{Entry, advice};
use super::layout;
use crate::world::{self, Layout};

const VERBS: [&str; 3] = ["run", "verify", "equiv"];
const OWN_KEYS: [&str; 3] = ["verb", "sources", "args"];
/// The keys of the flags that have only a letter.
const LETTERS: [(char, &str); 3] = [('D', "define"), ('I', "include"), ('O', "optimize")];
/// A target's values for these join the defaults'. For other keys they replace them.
const ADDED: [&str; 4] = ["sources", "define", "include", "clang-flag"];

pub struct Target {
    pub name: String,
    /// `file:line`.
    pub place: String,
    pub verb: &'static str,
    /// What follows the verb.
    pub words: Vec<OsString>,
    pub layout: Layout,
}

impl Target {
    /// A proof cannot pass over a bug, and has no coverage.
    pub fn explores(&self) -> bool {
        self.verb == "run"
    }
}

pub struct TargetReader<'a> {
    folder: &'a Path,
    defaults: Vec<Entry<'a>>,
    everypath: Command,
}

impl<'a> TargetReader<'a> {
    pub fn new(folder: &'a Path, defaults: Vec<Entry<'a>>) -> Result<Self> {
        let mut everypath = crate::Verb::command();
        everypath.build();
        let reader = Self { folder, defaults, everypath };
        match reader.defaults.iter().find(|entry| !reader.knows(entry.key)) {
            Some(entry) => Err(reader.refusal(entry, &VERBS)),
            None => Ok(reader),
        }
    }

    pub fn knows(&self, key: &str) -> bool {
        self.keys(&VERBS).contains(&key)
    }

    pub fn read(&self, target: &Entry<'a>) -> Result<Target> {
        let is_plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
        if !target.key.chars().all(is_plain) || target.key.starts_with(['.', '-']) || target.key.is_empty() {
            return Err(
                target.fault("a target names a folder, so use letters and digits, joined by `-`, `_` or `.`")
            );
        }
        let own = target.table()?;
        let verb = match own.iter().chain(&self.defaults).find(|entry| entry.key == "verb") {
            None => VERBS[0],
            Some(entry) => one_of_verbs(entry)?,
        };
        let keys = self.keys(&[verb]);
        if let Some(entry) = own.iter().find(|entry| !keys.contains(&entry.key)) {
            return Err(self.refusal(entry, &[verb]));
        }
        // Passing over these would give a verdict on another machine than the one that was meant.
        if let Some(entry) = self.defaults.iter().find(|entry| verb != "run" && self.is_for_models(entry.key))
        {
            let name = target.key;
            return Err(entry.fault(&format!(
                "only `run` takes this, and the `verb` of `{name}` is `{verb}`; move it to the other targets"
            )));
        }
        let is_inherited = |key: &str| ADDED.contains(&key) || own.iter().all(|entry| entry.key != key);
        let inherited =
            self.defaults.iter().filter(|entry| keys.contains(&entry.key) && is_inherited(entry.key));
        let entries: Vec<_> = inherited.chain(&own).collect();
        let items = |key: &'static str| {
            entries.iter().rev().filter(move |entry| entry.key == key).flat_map(|entry| entry.items())
        };

        // The target's own sources come first, since the first file names the program.
        let sources: Vec<_> = items("sources").collect();
        let find = |sources: &[Entry]| self.all_files(sources, verb);
        let layout = layout::read(&entries, find(&sources)?, &find)?;
        let of_nodes = layout.nodes.iter().flat_map(|node| &node.files);
        let mut words: Vec<OsString> = distinct(of_nodes.chain(&layout.shared_files).map(Into::into));
        if words.is_empty() {
            return Err(target.fault("the target has no `sources`"));
        }
        for entry in &entries {
            if let Some(flag) = self.flag(verb, entry.key) {
                words.extend(flag_words(flag, entry)?);
            }
        }
        let arguments =
            items("args").map(|item| item.word().map(OsString::from)).collect::<Result<Vec<_>>>()?;
        if let Some(first) = items("args").next() {
            check_symbolic_flags(&arguments, &first)?;
            words.extend(["--".into()].into_iter().chain(arguments));
        }
        let command = ["everypath".into(), verb.into()].into_iter().chain(words.iter().cloned());
        let matches = (self.everypath.clone().try_get_matches_from(command))
            .map_err(|error| self.blame(&error, verb, &entries).unwrap_or(target).fault(&gist(&error)))?;
        if let Some(matches) = matches.subcommand_matches("run") {
            check_world(matches, &layout, target)?;
        }
        Ok(Target { name: target.key.into(), place: target.place(), verb, words, layout })
    }

    fn is_for_models(&self, key: &str) -> bool {
        let heading = self.flag("run", key).and_then(Arg::get_help_heading);
        layout::KEYS.contains(&key) || heading.is_some_and(|heading| world::HEADINGS.contains(&heading))
    }

    fn flags(&self, verb: &str) -> impl Iterator<Item = (&str, &Arg)> {
        let flags = self.everypath.find_subcommand(verb).into_iter().flat_map(Command::get_arguments);
        flags.filter(|flag| !flag.is_hide_set()).filter_map(|flag| {
            let lettered = LETTERS.iter().find(|(letter, _)| flag.get_short() == Some(*letter));
            let key = lettered.map(|(_, key)| *key).or(flag.get_long())?;
            (!["help", "out"].contains(&key)).then_some((key, flag))
        })
    }

    fn flag(&self, verb: &str, key: &str) -> Option<&Arg> {
        self.flags(verb).find_map(|(name, flag)| (name == key).then_some(flag))
    }

    fn keys(&self, verbs: &[&str]) -> Vec<&str> {
        let mut keys: Vec<_> =
            verbs.iter().flat_map(|verb| self.flags(verb)).map(|(key, _)| key).chain(OWN_KEYS).collect();
        keys.extend(layout::KEYS.into_iter().filter(|_| verbs.contains(&"run")));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn refusal(&self, entry: &Entry, verbs: &[&str]) -> anyhow::Error {
        match (entry.key, VERBS.into_iter().find(|verb| self.flag(verb, entry.key).is_some())) {
            (_, Some(other)) => entry
                .fault(&format!("this is a flag of `{other}`, and the target's `verb` is `{}`", verbs[0])),
            (key, _) if layout::KEYS.contains(&key) => {
                entry.fault(&format!("only `run` takes this, and the target's `verb` is `{}`", verbs[0]))
            }
            ("out", _) => {
                entry.fault("each target's results go to a folder of its name, inside that of `check --out`")
            }
            ("flags" | "cflags", _) => entry.fault(
                "each flag is a key of its own, as in max-time = \"60s\"; the compiler's go in `clang-flag`",
            ),
            ("suppress", _) => {
                entry.fault("suppressions hold for all targets; write each as a table [[suppress]]")
            }
            _ => entry.unknown(&self.keys(verbs)),
        }
    }

    fn all_files(&self, sources: &[Entry], verb: &str) -> Result<Vec<PathBuf>> {
        let files = sources.iter().map(|source| self.files(source, verb)).collect::<Result<Vec<_>>>()?;
        Ok(distinct(files.into_iter().flatten()))
    }

    /// A source is a file, a glob, or for `equiv` a function in a file.
    fn files(&self, source: &Entry, verb: &str) -> Result<Vec<PathBuf>> {
        let text = source.string()?;
        let side = text.rsplit_once(':').filter(|_| verb == "equiv").map(|(file, _)| file);
        let mut files = vec![Path::new(text).to_owned()];
        if text.is_empty() || !side.into_iter().chain([text]).any(|file| self.folder.join(file).exists()) {
            let pattern = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(text);
            let found = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
            let relative = |file: &Path| file.strip_prefix(self.folder).unwrap_or(file).to_owned();
            files = found.filter(|file| file.is_file()).map(|file| relative(&file)).collect();
        }
        if files.is_empty() {
            let (file, folder) = (printable(text), self.folder.display());
            return Err(source.fault(&format!("no file matches `{file}`; paths start from {folder}")));
        }
        let reads_as_flag = |file: &Path| file.as_os_str().as_bytes().starts_with(b"-");
        Ok(files
            .into_iter()
            .map(|file| if reads_as_flag(&file) { Path::new(".").join(file) } else { file })
            .collect())
    }

    fn blame<'e>(&self, error: &clap::Error, verb: &str, entries: &[&'e Entry<'a>]) -> Option<&'e Entry<'a>> {
        let culprit = error.get(ContextKind::InvalidArg)?.to_string();
        entries
            .iter()
            .rfind(|entry| self.flag(verb, entry.key).is_some_and(|flag| flag.to_string() == culprit))
            .copied()
    }
}

fn check_world(matches: &ArgMatches, layout: &Layout, target: &Entry) -> Result<()> {
    let network = world::Flags::from_arg_matches(matches)?.network(layout, matches.get_flag("merge"));
    layout.check(network.map_err(|error| target.fault(&error.to_string()))?.nodes)
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn one_of_verbs(entry: &Entry) -> Result<&'static str> {
    let name = entry.string()?;
    let verb = VERBS.into_iter().find(|verb| *verb == name);
    verb.ok_or_else(|| {
        entry.fault(&format!("a target cannot be `{}`; {}", printable(name), advice(name, &VERBS)))
    })
}

fn flag_words(flag: &Arg, entry: &Entry) -> Result<Vec<OsString>> {
    let name = flag
        .get_long()
        .map_or_else(|| format!("-{}", flag.get_short().unwrap_or('-')), |long| format!("--{long}"));
    let range = flag.get_num_args().unwrap_or_default();
    let words: Vec<String> = match (entry.value.as_bool(), range.min_values(), range.max_values()) {
        (Some(is_on), 0, _) => is_on.then_some(name).into_iter().collect(),
        (_, _, 0) => return Err(entry.fault("expected true or false")),
        (_, 2.., _) => uses_with_operands(flag, entry)?
            .into_iter()
            .flat_map(|operands| [vec![name.clone()], operands].concat())
            .collect(),
        _ => {
            let mut values = values(entry)?;
            if values.len() > 1 && !matches!(flag.get_action(), ArgAction::Append) {
                values = vec![values.join(",")];
            }
            let is_joined =
                |value: &str| flag.get_long().is_none() && !value.is_empty() && !value.starts_with('=');
            values
                .iter()
                .map(|value| format!("{name}{}{value}", if is_joined(value) { "" } else { "=" }))
                .collect()
        }
    };
    let split = |word: &String| word.splitn(2, '=').map(OsString::from).collect::<Vec<_>>();
    if everypath_artifacts::ENVIRONMENT_FLAGS.iter().any(|known| known.name == entry.key) {
        check_symbolic_flags(&words.iter().flat_map(split).collect::<Vec<_>>(), entry)?;
    }
    Ok(words.into_iter().map(OsString::from).collect())
}

/// One value, a list of them, or a table that stands for `NAME=VALUE`s.
pub fn values(entry: &Entry) -> Result<Vec<String>> {
    match entry.table() {
        Ok(pairs) => pairs.iter().map(|pair| Ok(format!("{}={}", pair.key, pair.word()?))).collect(),
        Err(_) => entry.items().iter().map(Entry::word).collect(),
    }
}

/// A list of the operands, or a list of such lists.
fn uses_with_operands(flag: &Arg, entry: &Entry) -> Result<Vec<Vec<String>>> {
    let names: Vec<_> = flag.get_value_names().unwrap_or_default().iter().map(|name| name.as_str()).collect();
    let uses = Some(entry.items()).filter(|items| items.iter().all(|item| item.value.is_array()));
    let operands = |one: &Entry| match one.items() {
        items if items.len() == names.len() => items.iter().map(Entry::word).collect(),
        _ => Err(one.fault(&format!("expected a list [{}]", names.join(", ")))),
    };
    uses.unwrap_or_else(|| vec![*entry]).iter().map(operands).collect()
}

/// These flags may also stand among the program's arguments, so clap does not read their operands.
fn check_symbolic_flags(words: &[OsString], entry: &Entry) -> Result<()> {
    let arguments: Vec<_> =
        [Vec::new()].into_iter().chain(words.iter().map(|word| word.as_bytes().into())).collect();
    ArgumentItem::parse_all(&arguments).map(drop).map_err(|error| anyhow!("{}: {error}", entry.place()))
}

/// Clap's message, without its usage and its pointer to `--help`.
fn gist(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let lines: Vec<_> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    printable(lines.join(" ").trim_start_matches("error: "))
}
