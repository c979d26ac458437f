//! One way for a rule to match: its pattern as code in symbols, with its clauses taken as facts.

use super::symbols::{Form, Instruction, Symbol, Symbols};
use crate::choices::Choices;
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::rules::{Arm, Clause, Def, Pattern, PatternKind, Rule};

/// The most cases of one rule that are looked at.
const MOST_CASES: usize = 256;
/// The steps of matching and evaluation that trying one rule may take. Past them, every answer is open.
const STEPS: u32 = 2_000;
/// How many operands `..` stands for, where there may be any number.
const MANY_OPERANDS: usize = 40;

/// What each of a rule's slots holds.
pub type Frame = Vec<Option<Symbol>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// The case stands for all code that matches. What holds of it holds of all that code.
    General,
    /// The case is one piece of `i32` code: each `const` is this number, and each other name an argument.
    Example(i32),
}

pub struct Case<'p> {
    pub defs: &'p [Def],
    pub reading: Reading,
    pub symbols: Symbols,
    /// Conditions that hold.
    pub facts: Vec<Symbol>,
    /// Whether the symbols say all that the pattern does.
    pub is_exact: bool,
    steps: u32,
}

/// A case, with where its own rule matched.
pub struct Matched<'p> {
    pub case: Case<'p>,
    pub root: Symbol,
    pub frame: Frame,
}

/// The cases of `rule` that its clauses do not rule out. If there are too many, the last item is `None`.
pub fn cases<'p>(rule: &'p Rule, defs: &'p [Def], reading: Reading) -> impl Iterator<Item = Option<Matched<'p>>> {
    let (mut choices, mut left) = (Choices::default(), Some(MOST_CASES));
    std::iter::from_fn(move || {
        loop {
            let Some(fewer) = left.take()?.checked_sub(1) else { return Some(None) };
            let (symbols, facts) = Default::default();
            let mut case = Case { defs, reading, symbols, facts, is_exact: true, steps: 0 };
            let mut frame = vec![None; rule.slots.len()];
            let root = case.imagine(&rule.arm.pattern, None, &mut frame, &mut choices);
            left = choices.advance().then_some(fewer);
            if case.assume_clauses(&rule.arm, &mut frame) {
                return Some(Some(Matched { case, root, frame }));
            }
        }
    })
}

/// Whether the pattern says what its subject is, and does not only name or test it.
fn gives_form(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Both(pair) | PatternKind::Either(pair) => pair.iter().any(gives_form),
        PatternKind::Operation(_) | PatternKind::Constant | PatternKind::Literal(_) | PatternKind::Same(_) => true,
        _ => false,
    }
}

impl Case<'_> {
    /// Starts the count of steps afresh.
    pub fn refuel(&mut self) {
        self.steps = 0;
    }

    /// Counts a step, and says whether it may be taken.
    pub fn step(&mut self) -> bool {
        self.steps += u32::from(self.steps < STEPS);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps == STEPS
    }

    /// Code that `pattern` matches. It is `given`, if another pattern has already said what stands there.
    fn imagine(
        &mut self,
        pattern: &Pattern,
        given: Option<Symbol>,
        frame: &mut Frame,
        choices: &mut Choices,
    ) -> Symbol {
        match (&pattern.kind, given) {
            (PatternKind::Either(pair), _) => self.imagine(choices.among(&**pair), given, frame, choices),
            (PatternKind::Both(pair), _) => {
                let first = usize::from(!gives_form(&pair[0]));
                let subject = self.imagine(&pair[first], given, frame, choices);
                self.imagine(&pair[1 - first], Some(subject), frame, choices)
            }
            (PatternKind::Same(slot), None) if let Some(bound) = frame[usize::from(*slot)] => bound,
            (PatternKind::Literal(literal), None) => self.symbols.literal(literal),
            (PatternKind::Constant, None) => self.symbols.intern(match self.reading {
                Reading::General => Form::Constant(self.symbols.serial()),
                Reading::Example(number) => Form::Number(Number::from(number)),
            }),
            (PatternKind::Operation(operation), None) => {
                let mut op = *choices.among(&operation.ops);
                if let Some(label) = &operation.label {
                    let chosen = self.symbols.intern(Form::Operation(op));
                    let given = Some(chosen).filter(|_| !gives_form(label));
                    let label = self.imagine(label, given, frame, choices);
                    op = if let Form::Operation(labelled) = self.symbols[label] { labelled } else { op };
                }
                let mut part = |part: &Pattern| self.imagine(part, None, frame, choices);
                let [predicate, held] = [&operation.predicate, &operation.held].map(|it| it.as_ref().map(&mut part));
                let mut operands: Vec<Symbol> = operation.operands.iter().map(part).collect();
                // An open count becomes one that no pattern spells out.
                if operation.rest {
                    let signature = op.signature();
                    let count = if signature.rest.is_some() { MANY_OPERANDS } else { signature.operands.len() };
                    operands.resize_with(count.max(operands.len()), || self.symbols.unknown());
                }
                let predicate = predicate.or_else(|| op.family().map(|_| self.symbols.unknown()));
                let (held, identity) = (held.or_else(|| Some(self.symbols.unknown())), Some(self.symbols.serial()));
                let flags = operation.flags;
                self.symbols.intern(Form::Instruction(Instruction { op, flags, predicate, held, operands, identity }))
            }
            (kind, _) => {
                let subject = given.unwrap_or_else(|| self.symbols.unknown());
                match kind {
                    PatternKind::Any => {}
                    PatternKind::Bind(slot) => frame[usize::from(*slot)] = Some(subject),
                    PatternKind::Typed(ty) if let PatternKind::Bind(slot) = ty.kind => {
                        frame[usize::from(slot)] = Some(self.symbols.opaque(Builtin::TypeOf, vec![subject]));
                    }
                    _ => {
                        self.is_exact &= !gives_form(pattern);
                        let test = self.opaque_test(subject, pattern, frame);
                        self.facts.push(test);
                    }
                }
                subject
            }
        }
    }

    /// Takes the clauses as facts, unless one is false.
    fn assume_clauses(&mut self, arm: &Arm, frame: &mut Frame) -> bool {
        for clause in &arm.clauses {
            match clause {
                Clause::Let(slot, value) => frame[usize::from(*slot)] = Some(self.evaluate(value, frame)),
                Clause::If(condition) => {
                    let condition = self.evaluate(condition, frame);
                    if self.decide(condition) == Some(false) {
                        return false;
                    }
                    self.assume(condition);
                }
            }
        }
        true
    }

    fn assume(&mut self, condition: Symbol) {
        match self.symbols[condition] {
            Form::All(left, right) => [left, right].into_iter().for_each(|part| self.assume(part)),
            _ => self.facts.push(condition),
        }
    }

    /// Whether the facts make a condition true or false.
    pub fn decide(&mut self, condition: Symbol) -> Option<bool> {
        if self.facts.contains(&condition) {
            return Some(true);
        } else if self.facts.iter().any(|&fact| self.symbols[fact] == Form::Not(condition)) {
            return Some(false);
        } else if !self.step() {
            return None;
        }
        match self.symbols[condition] {
            Form::Truth(truth) => Some(truth),
            Form::Not(inner) => self.decide(inner).map(|truth| !truth),
            Form::All(left, right) => match (self.decide(left), self.decide(right)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (left, right) => left.and(right),
            },
            Form::Below(left, right) => {
                let ([left_least, left_most], [right_least, right_most]) = (self.bounds(left), self.bounds(right));
                let always = left_most.zip(right_least).is_some_and(|(left, right)| left < right);
                let never = left_least.zip(right_most).is_some_and(|(left, right)| left >= right);
                (always || never).then_some(always)
            }
            _ => None,
        }
    }

    /// The least and the most that the facts allow a number to be.
    fn bounds(&self, subject: Symbol) -> [Option<Number>; 2] {
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        for &fact in &self.facts {
            let (form, gap) = match &self.symbols[fact] {
                Form::Not(inner) => (&self.symbols[*inner], 0),
                form => (form, 1),
            };
            let &Form::Below(left, right) = form else { continue };
            let (less, more) = if gap == 1 { (left, right) } else { (right, left) };
            lows.extend(self.symbols.number(less).filter(|_| more == subject).map(|bound| bound + gap));
            highs.extend(self.symbols.number(more).filter(|_| less == subject).map(|bound| bound - gap));
        }
        let exact = self.symbols.number(subject).cloned();
        [exact.clone().or(lows.into_iter().max()), exact.or(highs.into_iter().min())]
    }
}
