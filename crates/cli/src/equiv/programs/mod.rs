//! Compares two programs.

pub fn compare(_: &super::Arguments) -> anyhow::Result<crate::Status> {
    anyhow::bail!("this build cannot compare programs")
}
