//! Compiles the C++ that fills the gaps in LLVM's C API.

use std::process::Command;

fn main() -> Result<(), String> {
    let version = include_str!("llvm-version").trim();
    let tool = format!("llvm-config-{version}");
    let missing =
        |why: String| format!("{tool}: {why}. Install LLVM {version}; on Debian, `apt install llvm-{version}-dev`");
    let config = Command::new(&tool).arg("--cxxflags").output().map_err(|error| missing(error.to_string()))?;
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
