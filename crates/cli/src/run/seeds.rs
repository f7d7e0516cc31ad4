//! Reads the inputs that a run follows first.

use std::cell::LazyCell;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::{counted, printable};
use everypath_artifacts::{KTest, KTestObject};
use everypath_explore::{Observer, Progress, Search, Settings};
use everypath_llvm::Loaded;
use everypath_outcome::{PathResult, Seed, Setup};

use crate::terminal;

/// Twice the most input that a path can have.
const LARGEST_SEED: u64 = 32 << 20;
const MOST_BYTES_OF_ALL: usize = 256 << 20;
const MOST_WARNINGS: u64 = 20;
/// A program asks for its input early.
const PROBE_INSTRUCTIONS: u64 = 10_000_000;
const MODE_OFFSET: usize = 24;
/// The runtime leaves these permissions of a symbolic file open, and fixes the rest of its `stat`.
const FREE_PERMISSIONS: u8 = 0o177;

/// The files in each folder, in order of name. Of a folder with `.ktest` files, only those count.
pub fn find(sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for source in sources {
        if source.is_file() {
            files.push(source.clone());
            continue;
        }
        let paths = fs::read_dir(source).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> =
            paths.with_context(|| format!("cannot read the seeds in {}", source.display()))?;
        let has_tests = paths.iter().any(|path| is_test(path));
        paths.retain(|path| path.is_file() && (is_test(path) || !has_tests));
        if paths.is_empty() {
            terminal::warning(&format!("{} holds no seeds", source.display()));
        }
        paths.sort();
        files.extend(paths);
    }
    Ok(files)
}

/// A seed that cannot be used is named, and left out.
pub fn read(files: &[PathBuf], loaded: &Loaded, setup: &Setup, settings: &Settings) -> Vec<Arc<Seed>> {
    let sample = LazyCell::new(|| sample_objects(loaded, setup, settings));
    let objects_of = |file: &Path| {
        let mut bytes = Vec::new();
        if File::open(file)?.take(LARGEST_SEED + 1).read_to_end(&mut bytes)? as u64 > LARGEST_SEED {
            bail!("it is larger than {} MiB", LARGEST_SEED >> 20);
        }
        match loaded.fuzz_max_len {
            _ if is_test(file) => Ok(from_test(KTest::parse(&bytes)?, || &sample[..])),
            Some(max_len) => {
                let size = (bytes.len() as u32).to_le_bytes().into();
                Ok(vec![size, padded(bytes, max_len as usize, "--max-len allows")?])
            }
            None => from_raw(bytes, &sample),
        }
    };
    let (mut seeds, mut room, mut left_out) = (Vec::new(), MOST_BYTES_OF_ALL, 0);
    for file in files {
        let name = printable(&file.to_string_lossy());
        let objects = objects_of(file).and_then(|objects| {
            let left = room.checked_sub(objects.iter().map(Vec::len).sum());
            room =
                left.with_context(|| format!("the seeds together pass {} MiB", MOST_BYTES_OF_ALL >> 20))?;
            Ok(objects)
        });
        match objects {
            Ok(objects) => seeds.push(Arc::new(Seed { name, objects })),
            Err(error) => {
                left_out += 1;
                if left_out <= MOST_WARNINGS {
                    terminal::warning(&format!("the seed {name} is not followed: {error}"));
                }
            }
        }
    }
    if left_out > MOST_WARNINGS {
        terminal::warning(&format!(
            "{} cannot be followed either",
            counted(left_out - MOST_WARNINGS, "more seed")
        ));
    }
    seeds
}

fn is_test(file: &Path) -> bool {
    file.extension().is_some_and(|end| end == "ktest")
}

/// KLEE leaves open some bytes of its environment that are fixed here, so those are replaced.
fn from_test<'a>(test: KTest, sample: impl Fn() -> &'a [KTestObject]) -> Vec<Vec<u8>> {
    let has_flags = everypath_artifacts::Invocation::of(&test).is_ok_and(|invocation| invocation.has_flags);
    let fit = |KTestObject { name, mut bytes }| {
        let name = String::from_utf8_lossy(&name).replace('-', "_");
        let is_argument = name.strip_prefix("arg").is_some_and(|number| number.parse::<u32>().is_ok());
        if has_flags
            && is_argument
            && let Some(last) = bytes.last_mut()
        {
            *last = 0;
        }
        if has_flags
            && name.ends_with("_stat")
            && let Some(own) = sample().iter().find(|own| own.name == name.as_bytes())
            && own.bytes.len() == bytes.len()
            && let Some(&mode) = bytes.get(MODE_OFFSET)
        {
            let free = if name.ends_with("_data_stat") { FREE_PERMISSIONS } else { 0 };
            bytes.clone_from(&own.bytes);
            bytes[MODE_OFFSET] = bytes[MODE_OFFSET] & !free | mode & free;
        }
        bytes
    };
    test.objects.into_iter().filter(|object| object.name != b"model_version").map(fit).collect()
}

fn from_raw(bytes: Vec<u8>, sample: &[KTestObject]) -> Result<Vec<Vec<u8>>> {
    let target = match sample.iter().position(|object| object.name == b"stdin") {
        Some(stdin) => stdin,
        None if sample.is_empty() => return Ok(vec![bytes]),
        None if sample.len() == 1 => 0,
        None => bail!("the program has several inputs and none is standard input, so it needs .ktest seeds"),
    };
    let mut objects: Vec<_> = sample.iter().map(|object| object.bytes.clone()).collect();
    let limit = format!("`{}` takes", printable(&String::from_utf8_lossy(&sample[target].name)));
    objects[target] = padded(bytes, objects[target].len(), &limit)?;
    Ok(objects)
}

fn padded(mut bytes: Vec<u8>, size: usize, limit: &str) -> Result<Vec<u8>> {
    if bytes.len() > size {
        bail!("it has {}, and {limit} {size}", counted(bytes.len() as u64, "byte"));
    }
    bytes.resize(size, 0);
    Ok(bytes)
}

/// The objects of the program's first path, which show the shape of its input and meet its assumptions.
fn sample_objects(loaded: &Loaded, setup: &Setup, settings: &Settings) -> Vec<KTestObject> {
    struct FirstPath(OnceLock<KTest>);

    impl Observer for FirstPath {
        fn paths_ended(&self, paths: &[PathResult]) {
            self.0.get_or_init(|| KTest::of_path(&[], &paths[0].inputs, &paths[0].record.model));
        }

        fn progress(&self, _: &Progress) {}
    }

    let settings = Settings {
        search: Search::DepthFirst,
        jobs: 1,
        max_depth: None,
        max_paths: Some(1),
        max_instructions: Some(PROBE_INSTRUCTIONS),
        solver: everypath_solver::Options { interrupt: Arc::default(), ..settings.solver.clone() },
        ..settings.clone()
    };
    let first = FirstPath(OnceLock::new());
    everypath_explore::explore(&loaded.program, setup, &settings, &first);
    first.0.into_inner().map_or(Vec::new(), |test| test.objects)
}
