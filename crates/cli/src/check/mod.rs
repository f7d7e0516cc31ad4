//! `everypath check`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn check(_: &Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("`check` is not built")
}
