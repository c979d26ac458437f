//! The time that a search has.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    budget: Duration,
}

impl Deadline {
    pub fn after(budget: Duration) -> Deadline {
        Deadline { start: Instant::now(), budget }
    }

    pub fn left(self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed())
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// The deadline that leaves the rest of the time for later steps.
    pub fn share(self, share: f64) -> Deadline {
        Deadline::after(self.left().mul_f64(share))
    }
}
