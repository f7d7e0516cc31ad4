//! `everypath report`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn report(_: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`report` is not built")
}
