//! `everypath harness`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn harness(_: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`harness` is not built")
}
