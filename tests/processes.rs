//! No process that patc starts outlives it.

mod support;

use std::fs;
use std::time::Duration;
use support::Folder;

const RULES: &str = "rule add_zero { add(x, 0) => x }";
/// Stands in for a program that is busy, and that is itself a script around another.
const BUSY: &str = "#!/bin/sh\nsleep 300 &\ntouch started\nwait\n";

/// The processes that run in this folder or below it.
fn running_in(folder: &Folder) -> usize {
    let place = folder.0.path().canonicalize().unwrap();
    let folders = fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read_link(entry.ok()?.path().join("cwd")).ok());
    folders.filter(|current| current.starts_with(&place)).count()
}

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    for _ in 0..6000 {
        if is_so() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("waited in vain until {what}");
}

/// Ends `line` with each signal, once it has started its children.
fn leaves_nothing(line: &str, prepare: &str, has_started: impl Fn(&Folder) -> bool) {
    for signal in ["TERM", "KILL"] {
        let folder = Folder::with(&[("r.pat", RULES), ("busy", BUSY)]);
        folder.expect(0, &format!("chmod +x busy && mkdir bin && {prepare}"));
        let mut patc = folder.command(&format!("PATH=$PWD/bin:$PATH exec {line}")).spawn().unwrap();
        wait_until("its children start", || has_started(&folder));
        folder.expect(0, &format!("kill -s {signal} {}", patc.id()));
        assert_eq!(patc.wait().unwrap().code(), None, "it ended by itself");
        wait_until("its children end", || running_in(&folder) == 0);
        assert!(!folder.0.path().join("out").exists());
    }
}

fn is_busy(folder: &Folder) -> bool {
    folder.0.path().join("started").exists()
}

#[test]
fn the_worker_ends_with_patc() {
    // It waits for its input, which never comes.
    leaves_nothing("patc opt pipe -p r.pat -o out", "mkfifo pipe", |folder| running_in(folder) >= 2);
}

#[test]
fn a_solver_ends_with_patc() {
    leaves_nothing("patc verify r.pat", "cp busy bin/z3", is_busy);
}

#[test]
fn the_validator_ends_with_patc() {
    let shader = r#"define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }"#;
    let line = "patc opt s.ll --triple spirv-unknown-vulkan-compute --emit obj --validate -o out";
    leaves_nothing(line, &format!("cp busy bin/spirv-val && echo '{shader}' > s.ll"), is_busy);
}

#[test]
fn a_test_and_its_solver_end_with_patc() {
    leaves_nothing(
        "patc test r.pat",
        "cp busy bin/z3 && echo ' // patc: verify' | cat - r.pat > s && mv s r.pat",
        is_busy,
    );
}
