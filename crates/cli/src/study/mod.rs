//! `everypath study`.

mod collect;
mod dataset;
mod predict;
mod score;
mod train;

use std::path::PathBuf;

use anyhow::Result;
use everypath_study::Folder;
use indicatif::{ProgressBar, ProgressStyle};

use crate::Status;

/// Measure how well a language model predicts a program's paths
#[derive(clap::Args)]
#[group(id = "study_steps")]
pub struct Arguments {
    #[command(subcommand)]
    step: Step,
    /// The folder that the steps share
    #[arg(long, global = true, value_name = "DIR", default_value = "everypath-study")]
    study: PathBuf,
}

#[derive(clap::Subcommand)]
enum Step {
    Collect(collect::Arguments),
    Dataset(dataset::Arguments),
    Train(train::Arguments),
    Predict(predict::Arguments),
    Score(score::Arguments),
}

pub fn study(arguments: &Arguments) -> Result<Status> {
    let folder = Folder::new(&arguments.study);
    match &arguments.step {
        Step::Collect(step) => collect::collect(&folder, step),
        Step::Dataset(step) => dataset::dataset(&folder, step),
        Step::Train(step) => train::train(&folder, step),
        Step::Predict(step) => predict::predict(&folder, step),
        Step::Score(step) => score::score(&folder, step),
    }
}

/// Drawn only on a terminal.
fn progress_bar(step: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len}, {eta} left  {wide_msg}")
        .expect("the template is constant");
    ProgressBar::new(length as u64).with_style(style.progress_chars("=> ")).with_prefix(step)
}
