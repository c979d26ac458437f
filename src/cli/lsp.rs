use super::Success;

/// Serve the Language Server Protocol on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args) -> Success {
    crate::lsp::serve()
}
