//! `everypath split`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use everypath_artifacts::checkpoint::{Checkpoint, MOST_PARTS, Share, Split};
use everypath_artifacts::wording::{counted, printable};
use everypath_explore::Rest;
use everypath_outcome::Bookmark;

use crate::resume::{Access, StoppedRun, copy_program, gather};
use crate::run::{CheckpointFiles, OutFolder, Stage};
use crate::{Status, terminal};

/// Divide what is left of a stopped run into folders that `resume` takes, each on its own
///
/// They are named DIR-part-1, DIR-part-2 and so on. DIR stays as it is.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run that was stopped, or of a part
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The number of parts, at most 1000
    #[arg(value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_PARTS)))]
    parts: u32,
    /// The folder in which to make the parts [default: the one that holds DIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn split(arguments: &Arguments) -> Result<Status> {
    let (mut stopped, _lock) = StoppedRun::open(&arguments.folder, Access::Read)?;
    let shown = arguments.folder.display();
    ensure!(!stopped.flags.merge, "{shown} cannot be split, since its paths merge; run it without --merge");
    ensure!(
        stopped.final_summary().is_none(),
        "nothing is left to explore in {shown}, so there is nothing to split"
    );
    let (name, paths) = name_parts(arguments)?;
    let whole = stopped.share().cloned().unwrap_or_else(|| Share::whole(stopped.digest.clone()));
    let checkpoint = stopped
        .checkpoint
        .take()
        .unwrap_or_else(|| Checkpoint { waiting: Rest::all().waiting, ..Checkpoint::default() });

    // The first part takes what has been found so far.
    let folder = &OutFolder::claim(Some(&paths[0]))?;
    let (mut first, _) = gather(&stopped, [(stopped.path.as_path(), checkpoint)], folder)?;
    if (1..paths.len()).contains(&first.waiting.len()) {
        let run = stopped.load(Some(&first.state), &stopped.flags, folder.try_clone()?, Instant::now())?;
        let audience = stopped.audience()?;
        let (stage, rest) = Stage::after(first, run, &stopped.flags, &audience)?;
        first = stage.widen(rest, paths.len())?;
    }
    let id = format!("{}-{}", StoppedRun::digest_of(&first), arguments.parts);
    let id = format!("{id}-{:08x}", crc32fast::hash(stopped.digest.as_bytes()));
    let shares = (whole.divide(&id, &stopped.digest, &name, arguments.parts))
        .context("the splits within splits lie too deep; merge all the parts first")?;
    let hands = deal(std::mem::take(&mut first.waiting), paths.len());
    let claimed_blocks = first.state.counts.claimed_blocks.clone();
    let mut first = Some(first);
    for ((path, share), waiting) in paths.iter().zip(shares).zip(hands) {
        let new_folder;
        let (mut checkpoint, folder) = match first.take() {
            Some(first) => (first, folder),
            None => {
                new_folder = OutFolder::claim(Some(path))?;
                (gather(&stopped, [], &new_folder)?.0, &new_folder)
            }
        };
        checkpoint.state.counts.claimed_blocks.clone_from(&claimed_blocks);
        (checkpoint.state.share, checkpoint.waiting) = (Some(share), waiting);
        // The program comes last, so that no half-made part can run.
        CheckpointFiles::new(folder).write_twice(&checkpoint)?;
        copy_program(&stopped, folder)?;
        let waiting = counted(checkpoint.waiting.len() as u64, "waiting path");
        terminal::print(&format!("{}: {waiting}", printable(&path.to_string_lossy())));
    }
    print_next_commands(&paths, &name);
    Ok(Status::Clean)
}

/// Returns the name of the folder that is split, and the paths of its parts.
fn name_parts(arguments: &Arguments) -> Result<(String, Vec<PathBuf>)> {
    let mut folder: PathBuf = arguments.folder.components().collect();
    if folder.is_symlink() || folder.file_name().is_none() {
        let (real, here) = (folder.canonicalize()?, std::env::current_dir()?);
        let inner = real.strip_prefix(here).ok().filter(|inner| inner.file_name().is_some());
        folder = inner.unwrap_or(&real).into();
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let parent = arguments.out.as_deref().or(folder.parent()).unwrap_or(Path::new(""));
    if parent.ancestors().find_map(|above| above.canonicalize().ok()) == Some(folder.canonicalize()?) {
        bail!("the parts cannot lie within {}; name another folder with --out", folder.display());
    }
    let paths: Vec<_> =
        (1..=arguments.parts).map(|number| parent.join(Split::folder_of_part(&name, number))).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} exists already; remove it, or name another folder with --out", taken.display());
    }
    Ok((name, paths))
}

/// Older paths mostly lead to more, so the dealing goes to and fro.
fn deal(waiting: Vec<Bookmark>, parts: usize) -> Vec<Vec<Bookmark>> {
    let mut hands = vec![Vec::new(); parts];
    for (bookmark, hand) in waiting.into_iter().zip((0..parts).chain((0..parts).rev()).cycle()) {
        hands[hand].push(bookmark);
    }
    hands
}

fn print_next_commands(paths: &[PathBuf], name: &str) {
    let word = |path: &Path| terminal::command("merge", path).replacen("everypath merge ", "", 1);
    let stem = paths[0].with_file_name(format!("{name}-part-"));
    terminal::print(&format!(
        "\nExplore each, here or on another machine, and then join them:\n  {}\n  everypath merge {}* --out {}",
        terminal::command("resume", &paths[0]),
        word(&stem),
        word(&paths[0].with_file_name(format!("{name}-merged")))
    ));
}
