use super::{Cli, Success, print};
use clap::CommandFactory;
use clap_complete::Shell;

/// Write a shell's completion script for patc to standard output
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Success {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "patc", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| true)
}
