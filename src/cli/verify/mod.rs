use super::Outcome;

/// Prove or refute rules
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Outcome {
    anyhow::bail!("`verify` is not built yet")
}
