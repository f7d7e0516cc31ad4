//! Finds where the runs of a Rust file or package start.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use everypath_artifacts::wording::printable;
use everypath_rust::{Kind, Target};

use crate::function::rust::is_rust;
use crate::run;

const MOST_LISTED: usize = 12;
const HOW_TO_WRITE_ONE: &str = "Name a function with --function, or add a harness to any module:

    #[cfg(everypath)]
    #[everypath_sdk::harness]
    fn halving_never_grows() {
        let number: u32 = everypath_sdk::any();
        assert!(number / 2 <= number);
    }";

pub struct Start {
    pub name: String,
    pub should_panic: bool,
    /// They name one `.rs` file, and the entry point.
    pub flags: run::Arguments,
    is_main: bool,
}

/// The harnesses and fuzz targets, or else `main`. `None` if no file is Rust.
pub fn find(flags: &run::Arguments) -> Result<Option<Vec<Start>>> {
    let mut places = (0..flags.files.len()).filter(|&place| is_rust(&flags.files[place]));
    let Some(place) = places.next() else { return Ok(None) };
    if let Some(second) = places.next() {
        let [first, second] = [place, second].map(|place| flags.files[place].display());
        bail!(
            "both {first} and {second} are Rust; name only the crate's root, which finds its modules by itself"
        );
    }
    let (given, options) = (&flags.files[place], flags.compile_options());
    let roots = match everypath_rust::is_source(given) {
        true => vec![(given.clone(), given.file_stem().unwrap_or_default().to_string_lossy().into_owned())],
        false => roots_of(everypath_rust::targets(given, &options.rust)?),
    };
    let (mut starts, mut others) = (Vec::<Start>::new(), Vec::new());
    for (root, target) in roots {
        let start = |name: &str, entry: &str, should_panic: bool| {
            let mut flags = flags.clone();
            flags.entry = Some(entry.into());
            flags.files[place].clone_from(&root);
            flags.program_name.get_or_insert_with(|| target.clone().into());
            Start { name: name.into(), should_panic, flags, is_main: entry == "main" }
        };
        let entries = everypath_llvm::rust_entries(&root, &options)?;
        // A binary also has the harnesses of the libraries that it links.
        let is_new =
            |harness: &&everypath_llvm::Harness| starts.iter().all(|start| start.name != harness.name);
        let new: Vec<_> = entries.harnesses.iter().filter(is_new).collect();
        starts
            .extend(new.into_iter().map(|harness| start(&harness.name, &harness.name, harness.should_panic)));
        if entries.is_for_a_fuzzer && !entries.has_main {
            starts.push(Start { is_main: false, ..start(&target, "main", false) });
        }
        others.extend(entries.has_main.then(|| start(&format!("{target}::main"), "main", false)));
        let is_wanted = |name: &&String| Some(*name) == flags.entry.as_ref() && *name != "main";
        others.extend(entries.exported.iter().find(is_wanted).map(|name| start(name, name, false)));
    }
    let has_other_files = flags.files.len() > 1;
    if let Some(wanted) = &flags.entry {
        starts.append(&mut others);
        let known = listed(&starts);
        starts.retain(|start| format!("::{}", start.name).ends_with(&format!("::{wanted}")));
        if starts.is_empty() && !has_other_files {
            bail!("--entry {}: no harness has that name; {known}", printable(wanted));
        }
    } else if starts.is_empty() {
        starts = others;
    }
    if starts.iter().filter(|start| start.is_main).count() > 1 {
        bail!("{} has several binaries; choose one with --entry: {}", given.display(), listed(&starts));
    }
    match starts.is_empty() {
        // The entry point may be in C.
        true if has_other_files && everypath_rust::is_source(given) => Ok(None),
        true => bail!("{} has no harness and no `main`. {HOW_TO_WRITE_ONE}", given.display()),
        false => Ok(Some(starts)),
    }
}

/// For a verb that takes one program.
pub fn only_one(flags: &run::Arguments) -> Result<run::Arguments> {
    match find(flags)?.as_deref() {
        None => Ok(flags.clone()),
        Some([only]) => Ok(only.flags.clone()),
        Some(starts) => bail!("choose one harness with --entry; {}", listed(starts)),
    }
}

pub fn harnesses_only(starts: &mut Vec<Start>, package: &Path) -> Result<()> {
    starts.retain(|start| !start.is_main);
    if starts.is_empty() {
        bail!("{} has no harness. {HOW_TO_WRITE_ONE}", package.display());
    }
    Ok(())
}

pub fn listed(starts: &[Start]) -> String {
    let names: Vec<_> = starts.iter().take(MOST_LISTED).map(|start| printable(&start.name)).collect();
    match starts.len() {
        0 => "there are none".into(),
        1..=MOST_LISTED => format!("there are {}", names.join(", ")),
        all => format!("there are {} and {} more", names.join(", "), all - MOST_LISTED),
    }
}

/// Tests and examples are slow to build and seldom have harnesses, so their text must speak of one.
fn roots_of(mut targets: Vec<Target>) -> Vec<(PathBuf, String)> {
    let mentions_one = |target: &Target| {
        let text = String::from_utf8_lossy(&std::fs::read(&target.root).unwrap_or_default()).into_owned();
        text.contains("kani") || text.contains("everypath")
    };
    targets.retain(|target| matches!(target.kind, Kind::Library | Kind::Binary) || mentions_one(target));
    targets.sort_by_key(|target| target.kind != Kind::Library);
    targets.into_iter().map(|target| (target.root, target.name)).collect()
}
