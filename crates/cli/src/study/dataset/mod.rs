//! `everypath study dataset`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn dataset(_: &everypath_study::Folder, _: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`study dataset` is not built")
}
