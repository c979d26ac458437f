//! Compiles the pass, whose interface to LLVM exists only in C++.

use std::process::Command;

fn main() -> std::io::Result<()> {
    let config =
        Command::new(format!("llvm-config-{}", include_str!("llvm-version").trim())).arg("--cxxflags").output()?;
    // As system headers, LLVM's own raise no warnings.
    let flags = format!(" {}", String::from_utf8_lossy(&config.stdout)).replace(" -I", " -isystem");
    let mut build = cc::Build::new();
    build.cpp(true).flags(flags.split_whitespace()).define("NDEBUG", None).debug(false);
    build.file("src/pass.cpp").compile("patc_pass");
    // `version.h` must run before libLLVM's constructors.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,initfirst");
    for source in ["pass.cpp", "hints.h", "version.h"] {
        println!("cargo::rerun-if-changed=src/{source}");
    }
    Ok(())
}
