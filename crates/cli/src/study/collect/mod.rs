//! `everypath study collect`.

mod choice;
mod engine;
mod program;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use everypath_artifacts::wording::{counted, printable};
use everypath_study::{Collection, Folder, LeftOut, Program};
use serde::{Deserialize, Serialize};

use crate::{Status, flags, terminal};

/// Give each C program in a folder symbolic inputs, run it, and store the results
#[derive(clap::Args)]
#[group(id = "collect")]
pub struct Arguments {
    /// A folder of C files, searched with its subfolders
    #[arg(value_name = "DIR")]
    source: PathBuf,
    /// Also keep the programs that read input, which is then symbolic
    #[arg(long)]
    reads_input: bool,
    /// The time in which all paths of a program are to be found
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = flags::duration)]
    max_time: Duration,
    /// The most paths of each program
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(1..))]
    max_paths: u64,
    /// Programs to work on at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Program(Box<Program>),
    LeftOut(LeftOut),
}

/// Lets a later call skip a file.
#[derive(Serialize, Deserialize)]
struct Done {
    /// Of the file and the limits.
    checksum: u32,
    outcome: Outcome,
}

pub fn collect(folder: &Folder, arguments: &Arguments) -> Result<Status> {
    if arguments.source.is_file() {
        bail!("{} is a file; name a folder of C programs", arguments.source.display());
    }
    if arguments.source.canonicalize().is_ok_and(|source| folder.path().canonicalize().ok() == Some(source)) {
        bail!("{} is the study's own folder; give another with --study", arguments.source.display());
    }
    let files = c_files(&arguments.source, folder)?;
    if let Some(Collection { programs, .. }) = Folder::read(&folder.collection())?
        && let Some(gone) = programs.iter().find(|program| !files.iter().any(|file| id(file) == program.id))
    {
        bail!(
            "{} has {}, which is not in {}; use another --study, or remove {} to start anew",
            folder.path().display(),
            printable(&gone.file),
            arguments.source.display(),
            folder.collection().display()
        );
    }
    fs::create_dir_all(folder.path()).with_context(|| format!("cannot make {}", folder.path().display()))?;
    let lock = File::open(folder.path())?;
    if rustix::fs::flock(&lock, rustix::fs::FlockOperation::NonBlockingLockExclusive).is_err() {
        bail!("another `collect` is writing {}; wait for it, or use --study", folder.path().display());
    }
    engine::warm_up()?;

    let (bar, waiting) = (super::progress_bar("collect", files.len()), Mutex::new(files.iter()));
    let work = || {
        let next = || waiting.lock().ok()?.next();
        let outcomes = std::iter::from_fn(next).map(|file| {
            bar.set_message(printable(&file.to_string_lossy()));
            outcome(folder, arguments, file).inspect(|_| bar.inc(1))
        });
        outcomes.collect::<Result<Vec<_>>>()
    };
    let outcomes = std::thread::scope(|scope| {
        let jobs = arguments.jobs.map_or_else(crate::all_cores, usize::from);
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        let join = |worker: std::thread::ScopedJoinHandle<_>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().map(join).collect::<Result<Vec<_>>>()
    });
    bar.finish_and_clear();

    let mut collection = Collection::default();
    for outcome in outcomes?.into_iter().flatten() {
        match outcome {
            Outcome::Program(program) => collection.programs.push(*program),
            Outcome::LeftOut(file) => collection.left_out.push(file),
        }
    }
    collection.programs.sort_by(|a, b| a.file.cmp(&b.file));
    collection.left_out.sort_by(|a, b| a.file.cmp(&b.file));
    Folder::write(&folder.collection(), &collection)?;
    print(&collection, folder);
    Ok(if collection.programs.is_empty() { Status::Undecided } else { Status::Clean })
}

/// Their paths within `source`. Hidden folders, links to folders and studies are not entered.
fn c_files(source: &Path, study: &Folder) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, study) =
        (Vec::new(), vec![PathBuf::new()], study.path().canonicalize().ok());
    while let Some(folder) = folders.pop() {
        let place = source.join(&folder);
        if place.canonicalize().ok() == study && study.is_some() || Folder::new(&place).collection().exists()
        {
            continue;
        }
        for entry in fs::read_dir(&place).with_context(|| format!("cannot list {}", place.display()))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            if entry.file_type()?.is_dir() {
                folders
                    .extend(Some(path).filter(|_| !entry.file_name().as_encoded_bytes().starts_with(b".")));
            } else if path.extension().is_some_and(|extension| extension == "c") && entry.path().is_file() {
                files.push(path);
            }
        }
    }
    if files.is_empty() {
        bail!("{} has no .c file; name a folder of C programs", source.display());
    }
    files.sort();
    Ok(files)
}

fn outcome(folder: &Folder, arguments: &Arguments, file: &Path) -> Result<Outcome> {
    let (id, Arguments { source, reads_input, max_time, max_paths, .. }) = (id(file), arguments);
    let limits = format!(
        "{reads_input} {max_time:?} {max_paths} {:?}",
        crate::stored_run::checksum(&source.join(file))
    );
    let (checksum, note) =
        (crc32fast::hash(limits.as_bytes()), folder.path().join("collected").join(format!("{id}.json")));
    let is_there = |done: &Done| matches!(done.outcome, Outcome::LeftOut(_)) || folder.run(&id).exists();
    if let Ok(Some(done)) = Folder::read::<Done>(&note)
        && done.checksum == checksum
        && is_there(&done)
    {
        return Ok(done.outcome);
    }
    fs::remove_file(&note).ok();
    fs::remove_dir_all(folder.program(&id)).ok();
    let outcome = program::collect(folder, arguments, file, &id)?;
    if let Outcome::LeftOut(_) = outcome {
        fs::remove_dir_all(folder.program(&id)).ok();
    }
    let done = Done { checksum, outcome };
    Folder::write(&note, &done)?;
    Ok(done.outcome)
}

/// `sorting/heap.c` is `sorting-heap`. A name that this would spoil gets a checksum, to keep it apart from others.
fn id(file: &Path) -> String {
    const MOST_LENGTH: usize = 120;
    let (stem, is_plain) = (file.with_extension(""), |c: char| c.is_ascii_alphanumeric() || c == '_');
    let text = stem.to_string_lossy();
    let id = text.chars().take(MOST_LENGTH).map(|c| {
        if is_plain(c) {
            c
        } else if c == '/' {
            '-'
        } else {
            '_'
        }
    });
    match text.len() <= MOST_LENGTH && text.chars().all(|c| is_plain(c) || c == '/') {
        true => id.collect(),
        false => {
            format!("{}+{:08x}", id.collect::<String>(), crc32fast::hash(file.as_os_str().as_encoded_bytes()))
        }
    }
}

fn print(Collection { programs, left_out }: &Collection, folder: &Folder) {
    let mut reasons = BTreeMap::<&str, usize>::new();
    for LeftOut { file, reason, message } in left_out {
        terminal::print(&printable(&format!("left out    {file}: {message}")));
        *reasons.entry(reason).or_default() += 1;
    }
    for program in programs {
        if let Some(why) = &program.incomplete {
            terminal::print(&printable(&format!("incomplete  {}: {why}", program.file)));
        }
    }
    let count = |holds: &dyn Fn(&Program) -> bool| programs.iter().filter(|program| holds(program)).count();
    let complete = count(&|program| program.incomplete.is_none());
    let agreeing = count(&|program| {
        let most = program.deepest.as_ref().map(|deepest| deepest.path.constraints);
        program.incomplete.is_none() && most == Some(program.most_constrained.constraints)
    });
    let mut lines = vec![
        format!("collected {} in {}", counted(programs.len() as u64, "program"), folder.path().display()),
        format!("  paths     {} with more than one", count(&|program| program.files > 1)),
        format!("  complete  {complete}, and `deepest` agrees on {agreeing} of them"),
    ];
    if !left_out.is_empty() {
        let reasons: Vec<_> = reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        lines.push(format!("  left out  {}", reasons.join(", ")));
    }
    terminal::print(&lines.join("\n"));
}
