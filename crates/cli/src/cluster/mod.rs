//! `--cluster`: explores on the workers of a Dask cluster.
//!
//! This process deals the waiting paths into units of work. A Python package hands each to Dask, and on a
//! worker to an everypath of its own, which returns the paths that ended and those that still wait.

mod coordinator;
mod costs;
mod dask;
mod pool;
pub mod unit;
mod wire;

use std::path::PathBuf;

use anyhow::{Result, bail};
use everypath_explore::{Merging, Observer, Rest, Settings, Totals};

use self::coordinator::Coordinator;
use crate::run::Run;

const LOCAL: &str = "local";

#[derive(clap::Args, Clone, Default)]
#[group(id = "cluster-flags")]
pub struct Flags {
    /// Explore on the Dask cluster with this scheduler, or with `local` on a new one with --jobs workers
    #[arg(long = "cluster", id = "cluster", value_name = "ADDRESS", help_heading = "Cluster")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    address: Option<String>,
    /// A Python with the same Dask as the cluster [default: one that everypath sets up]
    #[arg(long, value_name = "FILE", requires = "cluster", help_heading = "Cluster")]
    cluster_python: Option<PathBuf>,
}

impl Flags {
    pub fn is_on(&self) -> bool {
        self.address.is_some()
    }

    /// Refuses what a cluster cannot do.
    pub fn check(&self, settings: &Settings) -> Result<()> {
        if self.is_on() && settings.merging == Merging::Everywhere {
            bail!("merged paths cannot move between workers; leave out either --merge or --cluster");
        }
        if self.is_on() && !settings.seeds.is_empty() {
            bail!(
                "seeds do not reach a cluster; run with --seed-dir and --max-time first, \
                 and go on from there with `everypath resume --cluster`"
            );
        }
        Ok(())
    }
}

/// Behaves towards the observer as `explore_rest` does. A last checkpoint comes before any error.
pub fn explore(run: &Run, flags: &Flags, rest: Rest, observer: &dyn Observer) -> Result<Totals> {
    Coordinator::new(run, flags, rest, observer).explore()
}
