//! `everypath merge`.

mod choice;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use everypath_artifacts::checkpoint::Share;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::Status;
use crate::resume::{Access, StoppedRun, conclude, copy_program, gather};
use crate::run::{CheckpointFiles, OutFolder, Stage};

/// Join the parts that `split` made into the folder of one run
///
/// A part counts once, however often it is given. The parts stay as they are.
#[derive(clap::Args)]
pub struct Arguments {
    /// The parts, finished or not, and folders that `merge` made of them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for results [default: a new everypath-out-N, linked as everypath-last]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn merge(arguments: &Arguments) -> Result<Status> {
    let started = Instant::now();
    // Each part stays open, to hold its lock.
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).ok();
    let opened = arguments.folders.iter().map(|path| StoppedRun::open(path, Access::Read));
    let (mut inputs, _locks): (Vec<_>, Vec<_>) = opened.collect::<Result<_>>()?;
    arguments.refuse_out_among_inputs()?;
    let chosen = choice::choose(&inputs)?;
    let shares: Vec<_> = chosen.iter().filter_map(|&input| inputs[input].share()).collect();
    let share = Share::join(&shares).context("name the parts to merge")?;
    let checkpoints: Vec<_> = chosen.iter().filter_map(|&input| inputs[input].checkpoint.take()).collect();

    let (model, folder) = (&inputs[chosen[0]], OutFolder::claim(arguments.out.as_deref())?);
    let sources = chosen.iter().map(|&input| inputs[input].path.as_path()).zip(checkpoints);
    let (mut checkpoint, summary_file) = gather(model, sources, &folder)?;
    checkpoint.state.share = Some(share);
    // Without its checkpoint, a half-made folder would look like a run that is yet to start.
    CheckpointFiles::new(&folder).write(&checkpoint)?;
    copy_program(model, &folder)?;
    let (run, audience) =
        (model.load(Some(&checkpoint.state), &model.flags, folder, started)?, model.audience()?);
    let (stage, rest) = Stage::after(checkpoint, run, &model.flags, &audience)?;
    conclude(stage.stand_still(rest, summary_file, model.plan.assumes.clone()), &model.flags)
}

impl Arguments {
    fn refuse_out_among_inputs(&self) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let absolute = std::path::absolute(out)?;
        let nearest = absolute.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
        for folder in &self.folders {
            let real = folder.canonicalize()?;
            if nearest.starts_with(&real) || (out.exists() && real.starts_with(&nearest)) {
                bail!(
                    "--out {} would change {}, which is to be merged; name another",
                    out.display(),
                    folder.display()
                );
            }
        }
        Ok(())
    }
}
