//! `everypath export`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn export(_: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`export` is not built")
}
