//! The processor time that one rule may take, on all cores and in all solvers together.
//!
//! By the clock, a busy machine would change verdicts.

use cpu_time::ThreadTime;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub struct Budget {
    whole: Duration,
    spent_microseconds: AtomicU64,
}

impl Budget {
    pub fn new(whole: Duration) -> Budget {
        Budget { whole, spent_microseconds: AtomicU64::new(0) }
    }

    pub fn spent(&self) -> Duration {
        Duration::from_micros(self.spent_microseconds.load(Ordering::Relaxed))
    }

    pub fn left(&self) -> Duration {
        self.whole.saturating_sub(self.spent())
    }

    pub fn is_spent(&self) -> bool {
        self.left().is_zero()
    }

    pub fn spend(&self, time: Duration) {
        self.spent_microseconds.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    /// Does some work on this thread, at the budget's cost.
    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = ThreadTime::now();
        let result = work();
        self.spend(start.elapsed());
        result
    }
}
