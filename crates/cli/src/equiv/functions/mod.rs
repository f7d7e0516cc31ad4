//! Compares two functions.

#[derive(clap::Args)]
pub struct Flags {}

pub fn compare(_: &super::Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("this build cannot compare functions")
}
