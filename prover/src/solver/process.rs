//! z3 or cvc5, as a process that stays alive between queries and is killed when one takes too long.

use super::smt::Query;
use super::{Answer, Method, Tether};
use anyhow::{Context, anyhow};
use dashu_int::UBig;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// A solver that waits uses no processor time, so by the clock it gets this many times the limit.
const PATIENCE: u32 = 30;
/// How long a solver may take to start.
const STARTING: Duration = Duration::from_secs(10);
/// What a solver is told to print when it has done all that it was asked.
const DONE: &str = "patc-done";

/// A solver's program, which is also its Debian package, and its arguments.
fn command(method: Method) -> (&'static str, &'static [&'static str]) {
    match method {
        Method::Bits => ("z3", &["-in", "-smt2", "-memory:4096"]),
        Method::Integers => ("cvc5", &["--lang=smt2", "--produce-models", "--solve-bv-as-int=sum"]),
        Method::OtherBits => ("cvc5", &["--lang=smt2", "--produce-models", "--bitblast=eager"]),
    }
}

/// The commands that put a query, and those that then make the solver ready for another.
fn dialogue(query: &Query, method: Method, limit: Duration) -> (String, &'static str) {
    // The solver has a limit of its own, so that it ends even while this process is suspended.
    let (script, milliseconds) =
        (&query.script, limit.saturating_mul(PATIENCE).as_millis().clamp(1000, i32::MAX as u128));
    let tactic = if query.has_floats { "qffp" } else { "(then simplify solve-eqs bit-blast sat)" };
    match method {
        Method::Bits => (format!("(push)\n{script}(check-sat-using (try-for {tactic} {milliseconds}))\n"), "(pop)\n"),
        Method::Integers | Method::OtherBits => {
            let logic = if method == Method::Integers { "ALL" } else { "QF_BV" };
            (
                format!("(set-option :tlimit-per {milliseconds})\n(set-logic {logic})\n{script}(check-sat)\n"),
                "(reset)\n",
            )
        }
    }
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    _tether: Tether,
    /// The processor time of its exchanges so far.
    pub used: Duration,
}

impl Process {
    pub fn start(method: Method) -> anyhow::Result<Process> {
        let (program, arguments) = command(method);
        let tether = Tether::new()?;
        let started = tether
            .command(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut child = started.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("a proof needs the solver `{program}`; install it, as with `apt install z3 cvc5`")
            }
            _ => anyhow!("cannot start the solver `{program}`: {error}"),
        })?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("a solver has no pipes")?;
        let ((input, commands), (lines, output)) = (mpsc::channel::<String>(), mpsc::channel());
        // Each pipe has a thread, so that a solver that stops reading or writing holds up nothing.
        std::thread::spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
        });
        let mut process = Process { child, input, output, _tether: tether, used: Duration::ZERO };
        // Starting can take longer than a brief query may, and is no part of one.
        let ready = process.exchange(if method == Method::Bits { "(push)(pop)" } else { "" }.to_owned(), STARTING);
        ready.map(|_| process).with_context(|| format!("the solver `{program}` does not answer"))
    }

    /// The processor time that it has used, where the system tells. A busy machine then changes no verdict.
    fn processor_time(&self) -> Option<Duration> {
        const TICK: Duration = Duration::from_millis(10);
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        user_and_system.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }

    /// What it prints in reply, or `None` if it dies or runs past `limit`.
    fn exchange(&mut self, commands: String, limit: Duration) -> Option<String> {
        let (started, used_before, mut reply) = (Instant::now(), self.used, String::new());
        self.input.send(format!("{commands}(echo \"{DONE}\")\n")).ok()?;
        loop {
            let line = self.output.recv_timeout(Duration::from_millis(20));
            let used = self.processor_time().unwrap_or(used_before + started.elapsed());
            self.used = used.max(used_before + started.elapsed() / PATIENCE);
            match line {
                Ok(line) if line.trim_matches('"') == DONE => return Some(reply),
                Ok(line) => reply = reply + &line + "\n",
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if started.elapsed() > limit && self.used - used_before > limit {
                return None;
            }
        }
    }

    /// `None` if the process is of no further use.
    pub fn solve(&mut self, query: &Query, method: Method, limit: Duration) -> Option<Answer> {
        let (question, clearing) = dialogue(query, method, limit);
        // Anything else, such as an error about one command, makes the answer worthless.
        let answer = match self.exchange(question, limit)?.trim() {
            "unsat" => Answer::Unsatisfiable,
            "sat" => {
                let reply = self.exchange(format!("(get-value ({}))\n", query.variables.join(" ")), limit)?;
                Some(values(&reply)).filter(|values| values.len() == query.variables.len()).map(Answer::Satisfiable)?
            }
            _ => return None,
        };
        self.input.send(clearing.to_owned()).ok().map(|()| answer)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The values in a reply to `get-value`, in order.
fn values(reply: &str) -> Vec<UBig> {
    let value = |word: &str| match (word, word.split_at_checked(2)) {
        ("true" | "false", _) => Some(UBig::from(word == "true")),
        (_, Some(("#b", digits))) => UBig::from_str_radix(digits, 2).ok(),
        (_, Some(("#x", digits))) => UBig::from_str_radix(digits, 16).ok(),
        _ => None,
    };
    reply.split(|letter: char| letter.is_whitespace() || "()".contains(letter)).filter_map(value).collect()
}
