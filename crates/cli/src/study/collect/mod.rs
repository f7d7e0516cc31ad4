//! `everypath study collect`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn collect(_: &everypath_study::Folder, _: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`study collect` is not built")
}
