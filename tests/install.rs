//! What `make install` installs, from the files that cargo built for this test.

use std::path::Path;
use std::process::Command;

#[test]
fn make_install_gives_a_program_a_plugin_and_completions() {
    let (built, staged) = (tempfile::tempdir().unwrap(), tempfile::TempDir::with_prefix("with space").unwrap());
    let plugin = std::env::current_exe().unwrap().with_file_name("libpatc_plugin.so");
    for file in [Path::new(env!("CARGO_BIN_EXE_patc")), &plugin] {
        std::os::unix::fs::symlink(file, built.path().join(file.file_name().unwrap())).unwrap();
    }
    let make = |goal: &str| {
        let mut make = Command::new("make");
        make.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-s", "--assume-old=build", goal, "PREFIX=/opt"]);
        make.args([format!("BUILT={}", built.path().display()), format!("DESTDIR={}", staged.path().display())]);
        assert!(make.status().unwrap().success());
    };
    let root = staged.path().join("opt");
    make("install");
    let listed = Command::new(root.join("bin/patc")).args(["list", "std.amdgpu"]).current_dir(&root).output().unwrap();
    assert!(String::from_utf8(listed.stdout).unwrap().contains("alloca_to_vector"));
    assert!(root.join("lib/libpatc_plugin.so").is_file());
    for script in
        ["bash-completion/completions/patc", "zsh/site-functions/_patc", "fish/vendor_completions.d/patc.fish"]
    {
        assert!(std::fs::read_to_string(root.join("share").join(script)).unwrap().contains("llvm-passes"), "{script}");
    }
    make("uninstall");
    assert!(walkdir::WalkDir::new(root).into_iter().all(|entry| entry.unwrap().file_type().is_dir()));
}
