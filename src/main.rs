fn main() -> std::process::ExitCode {
    patc::cli::main()
}
