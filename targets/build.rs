//! Compiles the C++ that fills the gaps in LLVM's C API.

use std::process::Command;

fn main() -> Result<(), String> {
    let missing = |why: String| format!("llvm-config-22: {why}. Install LLVM 22; on Debian, `apt install llvm-22-dev`");
    let config =
        Command::new("llvm-config-22").arg("--cxxflags").output().map_err(|error| missing(error.to_string()))?;
    let mut build = cc::Build::new();
    for flag in String::from_utf8_lossy(&config.stdout).split_whitespace() {
        // As system headers, LLVM's own raise no warnings.
        match flag.strip_prefix("-I") {
            Some(folder) => build.flag("-isystem").flag(folder),
            None => build.flag(flag),
        };
    }
    build.cpp(true).file("src/llvm/shim.cpp").define("NDEBUG", None).opt_level(2).debug(false).compile("patc_shim");
    println!("cargo::rerun-if-changed=src/llvm/shim.cpp");
    println!("cargo::rerun-if-changed=src/llvm/hidden_metadata.h");
    Ok(())
}
