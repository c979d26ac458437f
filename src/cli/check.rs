use super::{Outcome, colour};
use crate::rules::Loaded;
use std::path::PathBuf;

/// Report every error and warning in rules
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names such as `std`
    #[arg(required = true)]
    rules: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    Loaded::new(&args.rules, colour())?;
    Ok(true)
}
