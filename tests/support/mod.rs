//! What the tests of the engine and the command line share.

#![allow(dead_code)]

use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::{LoadedModule, Request};
use std::io::{Seek, Write};
use std::process::{Command, Output};

pub const PATC: &str = env!("CARGO_BIN_EXE_patc");

/// How many cases a seeded test runs: `quick`, or `PATC_CASES`.
pub fn cases(quick: usize) -> usize {
    std::env::var("PATC_CASES").map_or(quick, |count| count.parse().unwrap())
}

pub fn attempt(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    command.stdin(file).output().unwrap_or_else(|error| panic!("{command:?}: {error}"))
}

/// The standard output of a program that must succeed.
pub fn run(program: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let done = attempt(Command::new(program).args(arguments), input);
    assert!(done.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

pub fn rules(text: &str) -> RuleSet {
    let source = Source { identity: "test".into(), name: "test.pat".into(), text: text.into() };
    let analysis = patc_dsl::analyse(vec![source], &NoLibrary);
    assert!(!analysis.diagnostics.has_errors(), "{}", analysis.diagnostics.render(&analysis.sources, false));
    RuleSet::new(analysis.program)
}

/// The rewritten IR and each rule's fires, in this process.
pub fn rewrite(ir: &str, rules: &RuleSet, options: &Options) -> anyhow::Result<(String, Vec<u64>)> {
    let context = Context::create();
    let mut unit = LoadedModule::read(&context, ir.into(), "test.ll", Request::default())?;
    let report = unit.rewrite(&Job { rules, options, assumed: &[], observer: None })?;
    assert!(report.faults.is_empty(), "{:?}", report.faults);
    Ok((String::from_utf8(unit.emit()?)?, report.fires))
}

/// A scratch folder that `patc` runs in.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// A shell command in which `patc` is the one under test, and `opt-$LLVM` is that of its LLVM.
    pub fn command(&self, line: &str) -> Command {
        let ours = std::path::Path::new(PATC).parent().unwrap().display();
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", line]).current_dir(self.0.path());
        command.env("LLVM", patc_targets::LLVM_VERSION.to_string());
        command.env("PATH", format!("{ours}:{}", std::env::var("PATH").unwrap()));
        // No test sees what another, or an earlier run, has proved or measured.
        command.env("XDG_CACHE_HOME", self.0.path().join(".cache"));
        command
    }

    /// What a command prints, on standard output and then on standard error. It must end with `status`.
    pub fn expect(&self, status: i32, line: &str) -> String {
        let done = attempt(&mut self.command(line), "");
        let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        assert_eq!(done.status.code(), Some(status), "`{line}` said: {}", said.chars().take(2000).collect::<String>());
        said
    }
}
