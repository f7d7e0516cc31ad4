//! `everypath study score`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn score(_: &everypath_study::Folder, _: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`study score` is not built")
}
