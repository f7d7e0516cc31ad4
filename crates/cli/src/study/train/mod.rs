//! `everypath study train`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn train(_: &everypath_study::Folder, _: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`study train` is not built")
}
