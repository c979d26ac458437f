//! Runs a command several times, and keeps the least of each figure.

use anyhow::{Context, ensure};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Runs {
    /// The wall time of the whole command.
    pub seconds: f64,
    /// The peak resident memory of the command or of a child.
    pub megabytes: f64,
    reports: Vec<String>,
}

pub fn measure(times: usize, command: &[&str]) -> anyhow::Result<Runs> {
    let mut runs = Runs { seconds: f64::INFINITY, megabytes: f64::INFINITY, reports: Vec::new() };
    for _ in 0..times {
        let start = Instant::now();
        let done = Command::new("time").args(["-f", "%M"]).args(command).stdout(Stdio::null()).output()?;
        runs.seconds = runs.seconds.min(start.elapsed().as_secs_f64());
        let report = String::from_utf8_lossy(&done.stderr).into_owned();
        ensure!(done.status.success(), "{command:?} failed: {report}");
        runs.megabytes = runs.megabytes.min(report.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0);
        runs.reports.push(report);
    }
    Ok(runs)
}

impl Runs {
    /// The least time that the command itself gave for a phase: the last number of seconds on its line.
    pub fn phase(&self, name: &str) -> anyhow::Result<f64> {
        let seconds = |report: &String| {
            let line = report.lines().find(|line| line.split([' ', ':']).any(|word| word == name))?;
            line.split_whitespace().filter(|word| word.contains('.')).filter_map(|word| word.parse().ok()).next_back()
        };
        self.reports.iter().filter_map(seconds).reduce(f64::min).with_context(|| format!("no time for `{name}`"))
    }

    pub fn said(&self, words: &str) -> bool {
        self.reports.iter().all(|report| report.contains(words))
    }
}

/// What a command prints.
pub fn output(command: &[&str]) -> anyhow::Result<String> {
    let done =
        Command::new(command[0]).args(&command[1..]).output().with_context(|| format!("cannot run {}", command[0]))?;
    ensure!(done.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&done.stderr));
    Ok(String::from_utf8(done.stdout)?)
}
