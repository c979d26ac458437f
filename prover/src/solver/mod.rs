//! The solvers that all proofs of one run share, and how long each query may take.

mod process;
pub mod smt;
mod tether;

pub use tether::Tether;

use crate::budget::Budget;
use dashu_int::UBig;
use process::Process;
use smt::Query;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone, Debug)]
pub enum Answer {
    Unsatisfiable,
    /// With the value of each of the query's variables.
    Satisfiable(Vec<UBig>),
    Unknown,
}

/// How a solver should go about a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Bits,
    /// Reads bit-vectors as bounded integers, which suits multiplication and division.
    Integers,
    /// As `Bits`, by another solver, which is often the faster at sums.
    OtherBits,
}

/// How long a query may take. The steps are fixed, so a longer timeout only adds tries after all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Effort {
    Glance,
    Brief,
    Fair,
    /// Each round is four times as long as the one before.
    Long(u32),
    /// The whole timeout, and the model must not depend on what was asked before.
    Repeatable,
}

impl Effort {
    fn time(self) -> Duration {
        match self {
            Effort::Glance => Duration::from_millis(50),
            Effort::Brief => Duration::from_millis(400),
            Effort::Fair => Duration::from_secs(2),
            Effort::Long(round) => Duration::from_secs(8 << (2 * round)),
            Effort::Repeatable => Duration::MAX,
        }
    }
}

#[derive(Default)]
struct Shared {
    idle: HashMap<Method, Vec<Process>>,
    /// Many cases come to the same query. Each answer has the time that it was given.
    answers: HashMap<(u128, Method, bool), (Answer, Duration)>,
    failure: Option<anyhow::Error>,
}

pub struct Solvers {
    /// The most processor time for one query.
    timeout: Duration,
    shared: Mutex<Shared>,
}

impl Solvers {
    /// cvc5 is started only if a query needs it.
    pub fn new(timeout: Duration) -> anyhow::Result<Solvers> {
        let idle = HashMap::from([(Method::Bits, vec![Process::start(Method::Bits)?])]);
        Ok(Solvers { timeout, shared: Mutex::new(Shared { idle, ..Shared::default() }) })
    }

    /// Ends the processes. It is an error if one could not be started and a query then went unanswered.
    pub fn finish(self) -> anyhow::Result<()> {
        self.shared().failure.take().map_or(Ok(()), Err)
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.shared().failure.is_some()
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// The long rounds, up to the first that takes the whole timeout.
    pub(crate) fn long_efforts(&self) -> impl Iterator<Item = Effort> {
        let rounds = (0..16).take_while(|&round| Effort::Long(round).time() < self.timeout).count() as u32;
        (0..=rounds).map(Effort::Long)
    }

    pub(crate) fn solve(&self, query: &Query, method: Method, effort: Effort, budget: &Budget) -> Answer {
        let (limit, is_fresh) = (effort.time().min(self.timeout).min(budget.left()), effort == Effort::Repeatable);
        let key = (xxh3_128(query.script.as_bytes()), method, is_fresh);
        match self.shared().answers.get(&key) {
            Some((Answer::Unknown, given)) if *given < limit => {}
            Some((known, _)) => return known.clone(),
            None if limit.is_zero() => return Answer::Unknown,
            None => {}
        }
        let idle = self.shared().idle.get_mut(&method).filter(|_| !is_fresh).and_then(Vec::pop);
        let mut process = match idle.map_or_else(|| Process::start(method), Ok) {
            Ok(process) => process,
            Err(error) => {
                self.shared().failure = Some(error);
                return Answer::Unknown;
            }
        };
        let used_before = process.used;
        let answer = process.solve(query, method, limit);
        budget.spend(process.used - used_before);
        let mut shared = self.shared();
        if answer.is_some() && !is_fresh {
            shared.idle.entry(method).or_default().push(process);
        }
        let answer = answer.unwrap_or(Answer::Unknown);
        shared.answers.insert(key, (answer.clone(), limit));
        answer
    }
}
