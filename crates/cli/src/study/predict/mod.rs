//! `everypath study predict`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn predict(_: &everypath_study::Folder, _: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`study predict` is not built")
}
