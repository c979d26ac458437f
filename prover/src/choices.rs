//! Runs a procedure once for each way through the choices that it makes, depth first.

#[derive(Clone, Default)]
pub struct Choices {
    /// For each choice, the option taken and how many there are.
    made: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    /// The option to take, of at least one.
    pub fn choose(&mut self, options: usize) -> usize {
        if self.next == self.made.len() {
            self.made.push((0, options));
        }
        self.next += 1;
        self.made[self.next - 1].0
    }

    pub fn among<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.choose(options.len())]
    }

    /// How many choices this run has made.
    pub fn count(&self) -> usize {
        self.next
    }

    /// Whether this run has so far done only what an earlier one did.
    pub fn is_repeating(&self) -> bool {
        self.next < self.made.len()
    }

    /// Starts the same run again.
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    /// Starts the next run, if there is one.
    pub fn advance(&mut self) -> bool {
        while self.made.pop_if(|(taken, options)| *taken + 1 == *options).is_some() {}
        self.rewind();
        self.made.last_mut().map(|last| last.0 += 1).is_some()
    }
}
