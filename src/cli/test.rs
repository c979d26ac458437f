use super::diff::difference;
use super::{Success, coverage, files_under, print, say};
use crate::files;
use anyhow::{Context, ensure};
use patc_dsl::params::Setting;
use patc_prover::Tether;
use rayon::prelude::*;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Run tests, and compare what each prints with its NAME.expected
///
/// NAME.ll goes through `patc opt`, with the rules of NAME.pat if there is one and else the bundled rules.
/// NAME.pat with no NAME.ll is a test of `patc check`, if it has a NAME.expected or a `// patc:` line.
/// A line `; patc: FLAGS` in NAME.ll adds flags; a line `// patc: COMMAND FLAGS` in a lone NAME.pat names the command.
#[derive(clap::Args)]
pub struct Args {
    /// Tests, or folders of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write each test's output as its expectation
    #[arg(long)]
    bless: bool,
    /// List the rules, and the arms of `each use`, that the tests load and never fire
    #[arg(long)]
    coverage: bool,
    /// As --coverage, and fail if there is any
    #[arg(long)]
    deny_unfired: bool,
    #[command(flatten)]
    settings: super::Settings,
}

/// The `.ll` file of a test, or its lone `.pat` file.
struct Test(PathBuf);

impl Test {
    /// The test that a file is part of. Unless it was `named`, a lone rule file may be only a helper of others.
    fn of(path: &Path, named: bool) -> Option<Test> {
        let [ir, rules, expected] = ["ll", "pat", "expected"].map(|extension| path.with_extension(extension));
        if ir.is_file() {
            return Some(Test(ir));
        }
        let test = Test(rules);
        (test.0.is_file() && (named || expected.is_file() || test.header().is_ok_and(|words| !words.is_empty())))
            .then_some(test)
    }

    fn is_ir(&self) -> bool {
        self.0.extension().is_some_and(|extension| extension == "ll")
    }

    /// The words of its `patc:` lines.
    fn header(&self) -> anyhow::Result<Vec<String>> {
        let (text, mark) =
            (files::decode(&files::read(&self.0, u64::MAX)?), if self.is_ir() { "; patc:" } else { "// patc:" });
        let lines = text.lines().filter_map(|line| line.trim().strip_prefix(mark));
        let words =
            lines.map(|line| shlex::split(line).with_context(|| format!("a quote is not closed in `{mark}{line}`")));
        Ok(words.collect::<anyhow::Result<Vec<Vec<String>>>>()?.concat())
    }

    /// The arguments for `patc`, which runs in the test's folder so that no message holds a longer path.
    fn arguments(&self, settings: &[Setting]) -> anyhow::Result<Vec<OsString>> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_owned();
        let (mut words, rules): (Vec<OsString>, _) =
            (self.header()?.into_iter().map(Into::into).collect(), self.0.with_extension("pat"));
        if self.is_ir() {
            let mut own = OsString::from("--rules=");
            own.push(name(&rules));
            words.splice(..0, ["opt".into()].into_iter().chain(rules.is_file().then_some(own)));
        } else if words.is_empty() {
            words.push("check".into());
        }
        words.extend(settings.iter().map(|Setting { name, value }| format!("--set={name}={value}").into()));
        words.extend(["--".into(), name(&self.0)]);
        Ok(words)
    }

    /// Standard output, then standard error, then the exit status if it is not 0.
    fn output(&self, tether: &Tether, args: &Args, record: Option<&Path>) -> anyhow::Result<String> {
        let folder = self.0.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut command = tether.command(std::env::current_exe()?);
        command.envs(record.map(|record| (coverage::VARIABLE, record)));
        let done =
            command.args(self.arguments(&args.settings.set)?).current_dir(folder).stdin(Stdio::null()).output()?;
        let status = if done.status.success() { String::new() } else { format!("{}\n", done.status) };
        Ok(files::decode(&done.stdout) + &files::decode(&done.stderr) + &status)
    }

    fn run(&self, tether: &Tether, args: &Args, record: Option<&Path>) -> anyhow::Result<()> {
        // Without that part it would be another test, whose output `--bless` would write over this one's.
        for part in ["ll", "pat"].map(|extension| self.0.with_extension(extension)) {
            ensure!(!files::is_dangling(&part), "{} is a link that leads nowhere", part.display());
        }
        let (output, path) = (self.output(tether, args, record)?, self.0.with_extension("expected"));
        let expected = files::read(&path, u64::MAX).map(|bytes| files::decode(&bytes));
        if expected.as_ref().is_ok_and(|expected| expected.lines().eq(output.lines())) {
            return Ok(());
        } else if args.bless {
            files::write(&path, output.as_bytes())?;
            let failure = output.lines().last().filter(|line| line.starts_with("exit status: "));
            say(&format!("wrote {}{}\n", path.display(), failure.map_or("", |_| ", which expects a failure")));
            return Ok(());
        }
        let expected = expected.context("it has no expectation; `--bless` writes one")?.replace("\r\n", "\n");
        anyhow::bail!("the output differs\n{}", difference(&expected, &output, ["expected", "actual"]))
    }
}

fn collect(paths: &[PathBuf]) -> anyhow::Result<Vec<Test>> {
    let mut tests = Vec::new();
    for path in paths {
        let before = tests.len();
        if path.is_dir() {
            tests.extend(files_under(path, &["ll", "pat"])?.iter().filter_map(|file| Test::of(file, false)));
        } else {
            tests.extend(Test::of(path, true));
        }
        ensure!(tests.len() > before, "there is no test at {}; a test is NAME.ll, NAME.pat or both", path.display());
    }
    tests.sort_by(|a, b| a.0.cmp(&b.0));
    tests.dedup_by(|a, b| a.0 == b.0);
    Ok(tests)
}

pub fn run(args: &Args) -> Success {
    let tests = collect(&args.paths)?;
    let tether = Tether::new()?;
    let records = (args.coverage || args.deny_unfired).then(tempfile::tempdir).transpose()?;
    let record = |index: usize| records.as_ref().map(|folder| folder.path().join(index.to_string()));
    let failure = |(index, test): (usize, &Test)| {
        test.run(&tether, args, record(index).as_deref())
            .err()
            .map(|error| format!("FAILED {}: {error:#}\n", test.0.display()))
    };
    let failures: Vec<String> = tests.par_iter().enumerate().filter_map(failure).collect();
    print(&failures.concat())?;
    let all_fired = records.is_none() || coverage::report((0..tests.len()).filter_map(record))?;
    print(&format!("{} passed, {} failed\n", tests.len() - failures.len(), failures.len()))?;
    Ok(failures.is_empty() && (all_fired || !args.deny_unfired))
}
