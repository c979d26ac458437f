//! Checks kinds, types and effects by running each rule on what is known of its values at load.
//!
//! It rejects a rule only if no input could make it well typed. The engine types each instance again,
//! since one rule serves many types, and abandons an attempt that does not fit.

pub mod describe;
mod effects;
mod expr;
mod kind;
mod operation;
mod pattern;
mod types;

use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Span};
use crate::rules::{Arm, ArmResult, Clause, Def, Expr, Program, Slot};
use effects::Effects;
use kind::Kind;
use rustc_hash::FxHashMap;
use types::{Ty, Types};

type Checked<T> = Result<T, Box<Diagnostic>>;

fn fail<T>(span: Span, message: impl Into<String>, help: impl Into<String>) -> Checked<T> {
    Err(Box::new(Diagnostic::error(span, message).help(help)))
}

/// Reports each fault, and removes the rules and def bodies that have one.
pub fn check(program: &mut Program, diagnostics: &mut Diagnostics) {
    for index in 0..program.defs.len() {
        let def = &program.defs[index];
        let mut checker = Checker::new(&program.defs, def.slots.len());
        if let Some(Err(error)) = def.body.as_ref().map(|body| checker.whole_def(body)) {
            diagnostics.push(*error);
            program.defs[index].body = None;
        }
    }
    program.rules.retain(|rule| {
        let mut errors = Vec::new();
        Checker::new(&program.defs, rule.slots.len()).arm(&rule.arm, &mut errors);
        let sound = errors.is_empty();
        diagnostics.0.extend(errors);
        sound
    });
}

/// A warning for each rule that has the name of one in another file. In one file that is an error.
pub fn shared_names(program: &Program) -> Vec<Diagnostic> {
    let (mut seen, mut warnings) = (FxHashMap::default(), Vec::new());
    for rule in &program.rules {
        let first = *seen.entry(&rule.name).or_insert(rule.span);
        if first != rule.span {
            let message = format!("two loaded rules are named `{}`", rule.name);
            let warning = Diagnostic::new(Severity::Warning, rule.span, message).related(first, "the first");
            warnings.push(warning.help("both run, and `--disable` skips both; rename one of them"));
        }
    }
    warnings
}

/// What is known along one way through a rule.
#[derive(Clone)]
struct State {
    types: Types,
    frame: Vec<Kind>,
}

struct Checker<'a> {
    defs: &'a [Def],
    state: State,
    effects: Effects,
    /// The defs being followed, outermost first.
    calls: Vec<u32>,
    /// How many more calls may be followed. Past that, a call's result is unknown.
    call_budget: u32,
}

impl<'a> Checker<'a> {
    fn new(defs: &'a [Def], slots: usize) -> Self {
        let state = State { types: Types::default(), frame: vec![Kind::Unknown; slots] };
        Checker { defs, state, effects: Effects::default(), calls: Vec::new(), call_budget: 200 }
    }

    fn whole_def(&mut self, body: &Expr) -> Checked<()> {
        let result = self.expr(body)?;
        self.escape(&result);
        self.state.types.settle(0)
    }

    fn arm(&mut self, arm: &Arm, errors: &mut Vec<Diagnostic>) {
        let before = errors.len();
        let mut note = |outcome: Checked<()>| errors.extend(outcome.err().map(|error| *error));
        let root = self.state.types.matched();
        self.effects = Effects::of_root(&arm.pattern);
        note(self.root(&arm.pattern, root));
        for clause in &arm.clauses {
            note(match clause {
                Clause::If(condition) => self.condition(condition),
                Clause::Let(slot, value) => self.binding(*slot, value),
            });
        }
        match &arm.result {
            ArmResult::Expr(result) => note(self.result(result, root)),
            ArmResult::EachUse(each) => {
                for (slot, ty) in &each.variables {
                    note(self.type_expr(ty).map(|ty| self.state.frame[usize::from(*slot)] = Kind::value(ty)));
                }
                for arm in &each.arms {
                    let outer = self.state.clone();
                    self.arm(arm, errors);
                    self.state = outer;
                }
            }
        }
        if errors.len() == before {
            errors.extend(self.state.types.settle(0).err().map(|error| *error));
        }
    }

    fn binding(&mut self, slot: Slot, value: &Expr) -> Checked<()> {
        let kind = self.expr(value)?;
        if matches!(kind, Kind::Action) {
            return fail(value.span, "a clause cannot act", "move this after `=>`");
        }
        self.state.frame[usize::from(slot)] = kind;
        Ok(())
    }

    fn result(&mut self, result: &Expr, root: Ty) -> Checked<()> {
        let kind = self.expr(result)?;
        self.effects.check(result.span, matches!(kind, Kind::Action | Kind::Unknown))?;
        match kind {
            Kind::Action => Ok(()),
            kind => self.coerce(&kind, root, false, result.span, "the value that it replaces"),
        }
    }

    /// Checks ways of which an instance takes one, and keeps what holds on all of them.
    ///
    /// A def serves many types, so inside a call a way that is ill typed is merely one that this call cannot take.
    fn any_way(&mut self, ways: usize, mut way: impl FnMut(&mut Self, usize) -> Checked<Kind>) -> Checked<Kind> {
        let start = self.state.clone();
        let (mut ends, mut failure) = (Vec::new(), None);
        for index in 0..ways {
            let ended = way(self, index).and_then(|kind| {
                let mut settled = self.state.types.clone();
                kind.types().into_iter().chain(start.types.all()).for_each(|ty| settled.determine(ty));
                settled.settle(start.types.obligations()).map(|()| kind)
            });
            let end = std::mem::replace(&mut self.state, start.clone());
            match ended {
                Ok(kind) => ends.push((end, kind)),
                Err(error) if self.calls.is_empty() => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        let joined = ends.into_iter().reduce(|left, right| kind::join(&start, &left, &right));
        match (joined, failure) {
            (None, Some(error)) => Err(error),
            (None, None) => Ok(Kind::Unknown),
            (Some((state, kind)), _) => {
                self.state = state;
                Ok(kind)
            }
        }
    }

    /// Checks something that need not hold, such as a condition under `!`, and learns nothing from it.
    fn aside(&mut self, check: impl Fn(&mut Self) -> Checked<()>) -> Checked<()> {
        self.any_way(2, |checker, way| if way == 0 { check(checker) } else { Ok(()) }.map(|()| Kind::Unknown))?;
        Ok(())
    }

    /// Notes that a value goes where the checker cannot follow, so its type may be given there.
    fn escape(&mut self, kind: &Kind) {
        kind.types().into_iter().for_each(|ty| self.state.types.determine(ty));
    }
}
