//! What `--explain` tells of one rule in one function.

use crate::analysis::Analysed;
use crate::attempt::{Attempt, Miss, Plan, Scratch, Trace};
use crate::ir::Value;
use patc_dsl::rules::Program;

/// The most misses that are kept, in a function and over all.
pub const MISSES: usize = 5;

#[derive(Clone, Debug)]
pub enum Event {
    /// The instructions that went, and those that came or the values that took their place.
    Fired {
        before: Vec<String>,
        after: Vec<String>,
    },
    /// It would have fired here, but this earlier rule did.
    Preempted {
        at: String,
        by: usize,
    },
    Missed {
        at: String,
        miss: Miss,
    },
}

impl Event {
    /// Sorts fires first, then the nearest misses.
    pub fn distance(&self) -> impl Ord + use<> {
        match self {
            Event::Fired { .. } => (0, None),
            Event::Preempted { .. } => (1, None),
            Event::Missed { miss, .. } => (2, Some(std::cmp::Reverse(miss.progress))),
        }
    }
}

/// An instruction at which a rule stopped short of firing.
pub struct NearMiss {
    pub rule: usize,
    /// The original instruction in whose place it stands.
    pub site: Value,
    /// The instruction, in words.
    pub at: String,
    pub miss: Miss,
}

/// The few instructions among `roots` at which `rule` comes nearest to firing.
pub fn near_misses(ir: &mut Analysed, program: &Program, rule: usize, roots: &[Value]) -> Vec<NearMiss> {
    let mut misses = Vec::new();
    for &root in roots {
        if let Some(Event::Missed { at, miss }) = probe(ir, program, rule, root, None) {
            misses.push(NearMiss { rule, site: ir.function.site(root), at, miss });
        }
    }
    misses.sort_by_key(|near| std::cmp::Reverse(near.miss.progress));
    misses.truncate(MISSES);
    misses
}

/// Keeps every fire and the nearest misses.
pub fn keep_nearest<T>(events: &mut Vec<T>, event: impl Fn(&T) -> &Event) {
    events.sort_by_key(|item| event(item).distance());
    let fires = events.iter().filter(|item| matches!(event(item), Event::Fired { .. })).count();
    events.truncate(fires + MISSES);
}

/// The instructions that a plan is about to rewrite.
pub fn before(ir: &Analysed, plan: &Plan) -> Vec<String> {
    plan.with_uses().map(|plan| ir.printer().instruction(plan.root)).collect()
}

/// What a plan that was just committed has left in their place.
pub fn after(ir: &Analysed, plan: &Plan) -> Vec<String> {
    let (printer, mut lines) = (ir.printer(), Vec::new());
    for plan in plan.with_uses() {
        lines.extend(plan.hints.iter().map(|hint| format!("its loop has the hint \"{}\"", hint.1)));
        lines.extend(plan.assignments.iter().map(|assigned| format!("the variable = {}", printer.operand(assigned.1))));
        lines.extend(plan.writes.iter().map(|&write| printer.instruction(write)));
        lines.extend(plan.replacement.map(|new| ir.function.current(new)).map(|new| {
            let is_new = ir.function.site(new) == ir.function.site(plan.root);
            if is_new { printer.instruction(new) } else { printer.operand(new) }
        }));
    }
    lines
}

/// Tries `rule` at `root` with a trace. `rival` is the rule that is about to fire there, if one is.
pub fn probe(ir: &mut Analysed, program: &Program, rule: usize, root: Value, rival: Option<usize>) -> Option<Event> {
    let (rule, mut scratch) = (&program.rules[rule], Scratch::traced(Trace::default()));
    if !super::can_be_root(rule, ir.function[root].op) || !rule.is_for(ir.target.family()) {
        return None;
    }
    ir.spot = super::spot(rule, root);
    let fires = Attempt::run(ir, &program.defs, &mut scratch, rule, root).ok()?.is_some();
    let at = || ir.printer().instruction(root);
    if fires {
        return rival.map(|by| Event::Preempted { at: at(), by });
    }
    scratch.trace?.best.filter(|miss| miss.progress > (0, 0)).map(|miss| Event::Missed { at: at(), miss })
}
