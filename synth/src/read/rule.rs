//! A typed rule as sketches, one for each of its alternatives, with its defs written out.

use crate::function::Function;
use crate::sketch::{Class, Freedom, Role, Sketch};
use crate::term::{ChoiceId, ClassId, Operation, Pick, Term, Test};
use crate::trial::is_testable;
use crate::typing::Typer;
use crate::write::Names;
use patc_dsl::builtins::Builtin;
use patc_dsl::diagnostic::Span;
use patc_dsl::load::Sources;
use patc_dsl::modifiers::{Family, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::{
    ArmResult, Build, Clause, Expr, ExprKind, Literal, OperationPattern, Pattern, PatternKind, Program, Rule, Slot,
};
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::syntax::Operator;
use patc_dsl::{Analysis, print};
use rustc_hash::FxHashMap;

const MOST_ALTERNATIVES: usize = 32;
/// The most expressions that are read for one alternative, which ends a def that calls itself.
const MOST_STEPS: usize = 400;

/// Rules, with the text that their names are in.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
}

impl<'a> From<&'a Analysis> for Compiled<'a> {
    fn from(Analysis { program, sources, .. }: &'a Analysis) -> Self {
        Compiled { program, sources }
    }
}

/// One alternative of a rule.
pub struct Reading {
    pub sketch: Sketch,
    /// The rule's own names.
    pub names: Names,
}

/// The part of a rule that has no meaning on test values.
struct Beyond(Span);

type Read<T> = Result<T, Beyond>;

/// What a name or an expression stands for.
#[derive(Clone)]
enum Meaning {
    /// A value, a number or a condition.
    Term(Term),
    Type(ClassId),
    Predicate(Test),
    Label(ChoiceId),
}

type Frame = FxHashMap<Slot, Meaning>;

struct Translator<'a> {
    rules: Compiled<'a>,
    typer: Typer,
    choices: Vec<Vec<Pick>>,
    frame: Frame,
    root: Option<Term>,
    /// Which side of each `|` to take, in the order met; the left where it runs out.
    sides: &'a mut Vec<bool>,
    sides_taken: usize,
    steps: usize,
}

/// The predicates that a pattern allows, and the names that it gives the one that matched.
fn predicates(pattern: &Pattern, family: Family, bound: &mut Vec<Slot>) -> Read<Vec<Predicate>> {
    let mut all: Vec<Predicate> = family.predicates().collect();
    match &pattern.kind {
        PatternKind::Any => {}
        PatternKind::Bind(slot) => bound.push(*slot),
        PatternKind::Literal(Literal::Predicate(one)) => all.retain(|it| it.word() == one.word()),
        PatternKind::Both(pair) | PatternKind::Either(pair) => {
            let (left, right) = (predicates(&pair[0], family, bound)?, predicates(&pair[1], family, bound)?);
            let needed = if matches!(pattern.kind, PatternKind::Both(_)) { 2 } else { 1 };
            all.retain(|it| usize::from(left.contains(it)) + usize::from(right.contains(it)) >= needed);
        }
        _ => return Err(Beyond(pattern.span)),
    }
    Ok(all)
}

impl<'a> Translator<'a> {
    /// The patterns that must all match one thing, on the chosen side of each `|`.
    fn conjuncts(&mut self, pattern: &'a Pattern) -> Vec<&'a Pattern> {
        match &pattern.kind {
            PatternKind::Any => Vec::new(),
            PatternKind::Both(pair) => [self.conjuncts(&pair[0]), self.conjuncts(&pair[1])].concat(),
            PatternKind::Either(pair) => {
                if self.sides_taken == self.sides.len() {
                    self.sides.push(false);
                }
                self.sides_taken += 1;
                self.conjuncts(&pair[usize::from(self.sides[self.sides_taken - 1])])
            }
            _ => vec![pattern],
        }
    }

    fn slot(&self, slot: Slot, span: Span) -> Read<Meaning> {
        self.frame.get(&slot).cloned().ok_or(Beyond(span))
    }

    fn pattern(&mut self, pattern: &'a Pattern) -> Read<Term> {
        let (parts, mut shape) = (self.conjuncts(pattern), None);
        for part in &parts {
            let meaning = match &part.kind {
                PatternKind::Bind(_) | PatternKind::Typed(_) | PatternKind::Constant => continue,
                PatternKind::Same(slot) if shape.is_none() => self.slot(*slot, part.span)?,
                PatternKind::Literal(literal) if shape.is_none() => self.literal(literal, part.span)?,
                PatternKind::Operation(operation) if shape.is_none() => {
                    Meaning::Term(self.operation(operation, part.span)?)
                }
                _ => return Err(Beyond(part.span)),
            };
            let Meaning::Term(term) = meaning else { return Err(Beyond(part.span)) };
            shape = Some(term);
        }
        let is_constant = parts.iter().any(|part| matches!(part.kind, PatternKind::Constant));
        let shape =
            shape.unwrap_or_else(|| self.typer.param(if is_constant { Role::Constant } else { Role::Variable }));
        let (term, class) = self.typer.value(shape);
        for part in parts {
            match &part.kind {
                PatternKind::Bind(slot) => drop(self.frame.insert(*slot, Meaning::Term(term.clone()))),
                PatternKind::Typed(ty) => self.type_pattern(ty, class)?,
                _ => {}
            }
        }
        Ok(term)
    }

    fn type_pattern(&mut self, pattern: &'a Pattern, class: ClassId) -> Read<()> {
        for part in self.conjuncts(pattern) {
            let other = match &part.kind {
                PatternKind::Bind(slot) => {
                    self.frame.insert(*slot, Meaning::Type(class));
                    class
                }
                PatternKind::Same(slot) if let Meaning::Type(other) = self.slot(*slot, part.span)? => other,
                PatternKind::LanesOf(scalar) | PatternKind::Literal(Literal::Type(scalar)) => self.typer.fixed(*scalar),
                PatternKind::Constructor(Builtin::Int, width) => match &width[0].kind {
                    PatternKind::Any => class,
                    PatternKind::Literal(Literal::Integer(width)) if let Ok(width @ 1..=128) = u32::try_from(width) => {
                        self.typer.fixed(Scalar::Int(width))
                    }
                    _ => return Err(Beyond(part.span)),
                },
                _ => return Err(Beyond(part.span)),
            };
            self.typer.unify(class, other);
        }
        Ok(())
    }

    fn choice(&mut self, options: Vec<Pick>) -> ChoiceId {
        self.choices.push(options);
        self.choices.len() - 1
    }

    fn label(&mut self, pattern: &OperationPattern, span: Span) -> Read<Option<ChoiceId>> {
        let slot = match pattern.label.as_ref().map(|label| &label.kind) {
            Some(PatternKind::Same(slot)) if let Meaning::Label(choice) = self.slot(*slot, span)? => {
                return Ok(Some(choice));
            }
            Some(PatternKind::Bind(slot)) => Some(*slot),
            None if pattern.ops.len() == 1 => return Ok(None),
            None => None,
            _ => return Err(Beyond(span)),
        };
        let choice = self.choice(pattern.ops.iter().map(|&op| Pick::Op(op)).collect());
        self.frame.extend(slot.map(|slot| (slot, Meaning::Label(choice))));
        Ok(Some(choice))
    }

    fn test(&mut self, pattern: &Pattern, family: Family) -> Read<Test> {
        if let PatternKind::Same(slot) = pattern.kind
            && let Meaning::Predicate(test) = self.slot(slot, pattern.span)?
        {
            return Ok(test);
        }
        let mut bound = Vec::new();
        let test = match &predicates(pattern, family, &mut bound)?[..] {
            [] => return Err(Beyond(pattern.span)),
            [one] => Test::Fixed(*one),
            many => Test::Chosen {
                choice: self.choice(many.iter().map(|&it| Pick::Predicate(it)).collect()),
                swapped: false,
                inverse: false,
            },
        };
        self.frame.extend(bound.into_iter().map(|slot| (slot, Meaning::Predicate(test))));
        Ok(test)
    }

    fn operation(&mut self, pattern: &'a OperationPattern, span: Span) -> Read<Term> {
        if pattern.rest || pattern.held.is_some() {
            return Err(Beyond(span));
        }
        let (op, label) = (pattern.ops[0], self.label(pattern, span)?);
        let test = pattern
            .predicate
            .as_ref()
            .zip(op.family())
            .map(|(pattern, family)| self.test(pattern, family))
            .transpose()?;
        let operands = pattern.operands.iter().map(|operand| self.pattern(operand)).collect::<Read<Vec<Term>>>()?;
        let class = self.typer.class(None);
        Ok(self.typer.operation(Operation {
            label,
            test,
            flags: pattern.flags,
            copy: class,
            ..Operation::new(op, class, operands)
        }))
    }

    fn literal(&mut self, literal: &Literal, span: Span) -> Read<Meaning> {
        Ok(Meaning::Term(match literal {
            Literal::Integer(number) => Term::Number(number.try_into().map_err(|_| Beyond(span))?),
            Literal::Float(digits) => {
                let class =
                    self.typer.class(Some(Class { scalar: Scalar::Float(Format::Float), freedom: Freedom::Free }));
                Term::Float(class, digits.parse::<f64>().map_err(|_| Beyond(span))?.to_bits())
            }
            Literal::Bool(truth) => Term::fit(self.typer.fixed(Scalar::Int(1)), Term::Truth(*truth)),
            Literal::Poison => Term::Poison(self.typer.class(None)),
            Literal::Predicate(predicate) => return Ok(Meaning::Predicate(Test::Fixed(*predicate))),
            Literal::Type(scalar) => return Ok(Meaning::Type(self.typer.fixed(*scalar))),
            _ => return Err(Beyond(span)),
        }))
    }

    fn term(&mut self, expr: &'a Expr) -> Read<Term> {
        match self.expr(expr)? {
            Meaning::Term(term) => Ok(term),
            Meaning::Type(class) => Ok(Term::Type(class)),
            _ => Err(Beyond(expr.span)),
        }
    }

    fn class(&mut self, expr: &'a Expr) -> Read<ClassId> {
        match self.term(expr)? {
            Term::Type(class) => Ok(class),
            value => self.typer.class_of(&value).ok_or(Beyond(expr.span)),
        }
    }

    fn call(&mut self, function: Function, arguments: &'a [Expr]) -> Read<Term> {
        let arguments = arguments.iter().map(|argument| self.term(argument)).collect::<Read<Vec<Term>>>()?;
        Ok(self.typer.call(function, arguments))
    }

    fn expr(&mut self, expr: &'a Expr) -> Read<Meaning> {
        self.steps += 1;
        Ok(Meaning::Term(match &expr.kind {
            _ if self.steps > MOST_STEPS => return Err(Beyond(expr.span)),
            ExprKind::Slot(slot) => return self.slot(*slot, expr.span),
            ExprKind::Literal(literal) => return self.literal(literal, expr.span),
            ExprKind::Builtin(builtin, arguments) => return self.builtin(*builtin, arguments, expr.span),
            ExprKind::Def(def, arguments) => return self.def(*def as usize, arguments, expr.span),
            ExprKind::Build(build) => self.build(build, expr.span)?,
            ExprKind::Not(inner) => self.call(Function::Not, std::slice::from_ref(inner))?,
            ExprKind::And(pair) => self.call(Function::And, &**pair)?,
            ExprKind::Or(pair) => self.call(Function::Or, &**pair)?,
            ExprKind::If(parts) => self.call(Function::If, &**parts)?,
            ExprKind::Operator(operator, pair) => self.operator(*operator, pair, expr.span)?,
            ExprKind::Is(subject, pattern) => {
                let subject = self.expr(subject)?;
                self.is(&subject, pattern)?
            }
            ExprKind::Typed(pair) => {
                let (value, wanted) = (self.term(&pair[0])?, self.class(&pair[1])?);
                let (value, class) = self.typer.value(value);
                self.typer.unify(class, wanted);
                value
            }
            ExprKind::With(changes) => self.with(changes, expr.span)?,
            _ => return Err(Beyond(expr.span)),
        }))
    }

    fn def(&mut self, def: usize, arguments: &'a [Expr], span: Span) -> Read<Meaning> {
        let frame =
            (0..).zip(arguments).map(|(slot, argument)| Ok((slot, self.expr(argument)?))).collect::<Read<Frame>>()?;
        let caller = std::mem::replace(&mut self.frame, frame);
        let meaning = self.rules.program.defs[def].body.as_ref().and_then(|body| self.expr(body).ok());
        self.frame = caller;
        meaning.ok_or(Beyond(span))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], span: Span) -> Read<Meaning> {
        let (swaps, inverts) = (builtin == Builtin::Swapped, builtin == Builtin::Inverse);
        Ok(match builtin {
            Builtin::TypeOf => Meaning::Type(self.class(&arguments[0])?),
            Builtin::Width => Meaning::Term(Term::call(Function::Width, [Term::Type(self.class(&arguments[0])?)])),
            Builtin::Swapped | Builtin::Inverse => Meaning::Predicate(match self.expr(&arguments[0])? {
                Meaning::Predicate(Test::Fixed(own)) => Test::Fixed(if swaps { own.swapped() } else { own.inverse() }),
                Meaning::Predicate(Test::Chosen { choice, swapped, inverse }) => {
                    Test::Chosen { choice, swapped: swapped ^ swaps, inverse: inverse ^ inverts }
                }
                _ => return Err(Beyond(span)),
            }),
            _ => Meaning::Term(self.call(Function::named(builtin.info().name).ok_or(Beyond(span))?, arguments)?),
        })
    }

    /// Each predicate that a test can be, with the condition on which it is.
    fn cases(&self, test: Test) -> Vec<(Predicate, Term)> {
        match test {
            Test::Fixed(predicate) => vec![(predicate, Term::Truth(true))],
            Test::Chosen { choice, .. } => {
                let case =
                    |&pick: &Pick| Some((test.predicate(&vec![pick; choice + 1])?, Term::Among(choice, vec![pick])));
                self.choices[choice].iter().filter_map(case).collect()
            }
        }
    }

    fn operator(&mut self, operator: Operator, [left, right]: &'a [Expr; 2], span: Span) -> Read<Term> {
        match (self.expr(left)?, self.expr(right)?) {
            (Meaning::Term(a), Meaning::Term(b)) => Ok(self.typer.call(Function::Operator(operator), vec![a, b])),
            (Meaning::Predicate(a), Meaning::Predicate(b)) => {
                let others = self.cases(b);
                let agreeing = self.cases(a).into_iter().filter_map(|(predicate, when)| {
                    let other = others.iter().find(|other| other.0.word() == predicate.word())?;
                    Some(Term::call(Function::And, [when, other.1.clone()]))
                });
                let equal = Term::joined(Function::Or, agreeing).unwrap_or(Term::Truth(false));
                Ok(if operator == Operator::Equal { equal } else { Term::call(Function::Not, [equal]) })
            }
            _ => Err(Beyond(span)),
        }
    }

    /// A test that the pattern has settled: of a predicate, of the operation and flags of an instruction, or for `const _`.
    fn is(&mut self, subject: &Meaning, pattern: &Pattern) -> Read<Term> {
        let beyond = Beyond(pattern.span);
        Ok(match (subject, &pattern.kind) {
            (_, PatternKind::Either(pair)) => {
                Term::call(Function::Or, [self.is(subject, &pair[0])?, self.is(subject, &pair[1])?])
            }
            (Meaning::Predicate(test), PatternKind::Literal(Literal::Predicate(wanted))) => self
                .cases(*test)
                .into_iter()
                .find(|case| case.0.word() == wanted.word())
                .map_or(Term::Truth(false), |case| case.1),
            (Meaning::Term(Term::Param(param)), PatternKind::Constant) => {
                Term::Truth(self.typer.params[*param].role == Role::Constant)
            }
            (Meaning::Term(Term::Op(own)), PatternKind::Operation(wanted)) if wanted.predicate.is_none() => {
                if !wanted.operands.iter().all(|operand| matches!(operand.kind, PatternKind::Any)) {
                    return Err(beyond);
                }
                match own.label {
                    _ if !own.flags.contains(wanted.flags) => Term::Truth(false),
                    Some(choice) => Term::Among(choice, wanted.ops.iter().map(|&op| Pick::Op(op)).collect()),
                    None => Term::Truth(wanted.ops.contains(&own.op)),
                }
            }
            _ => return Err(beyond),
        })
    }

    fn build(&mut self, build: &'a Build, span: Span) -> Read<Term> {
        let label = match build.label.map(|slot| self.slot(slot, span)).transpose()? {
            Some(Meaning::Label(choice)) => Some(choice),
            _ => None,
        };
        let op = match label.map(|choice| self.choices[choice][0]) {
            Some(Pick::Op(op)) => op,
            _ => build.ops[0],
        };
        let test = match build.predicate.as_ref().map(|predicate| self.expr(predicate)).transpose()? {
            Some(Meaning::Predicate(test)) => Some(test),
            None if build.held.is_none() => None,
            _ => return Err(Beyond(span)),
        };
        let mut flags = build.flags;
        for (wanted, sources) in &build.copied {
            let written = |slot: &Slot| match self.frame.get(slot) {
                Some(Meaning::Term(Term::Op(source))) => source.flags,
                _ => Default::default(),
            };
            flags |= sources.iter().fold(*wanted & op.flags(), |common, source| common & written(source));
        }
        let operands = build.operands.iter().map(|operand| self.term(operand)).collect::<Read<Vec<Term>>>()?;
        let class = self.typer.class(None);
        Ok(self.typer.operation(Operation { label, test, flags, ..Operation::new(op, class, operands) }))
    }

    fn with(&mut self, changes: &'a [(Slot, Expr)], span: Span) -> Read<Term> {
        let mut root = self.root.as_ref().and_then(Term::operation).cloned().ok_or(Beyond(span))?;
        for (slot, value) in changes {
            let Meaning::Term(old) = self.slot(*slot, span)? else { return Err(Beyond(span)) };
            let position = root.operands.iter().position(|operand| *operand == old).ok_or(Beyond(span))?;
            root.operands[position] = self.term(value)?;
        }
        Ok(self.typer.operation(root))
    }

    fn rule(mut self, rule: &'a Rule) -> Read<Reading> {
        let source = self.pattern(&rule.arm.pattern)?;
        self.root = Some(source.clone());
        let (slot_names, matched) = (print::slot_names(&rule.slots, self.rules.sources), self.frame.clone());
        let mut guards = Vec::new();
        for clause in &rule.arm.clauses {
            match clause {
                Clause::If(condition) => guards.extend(self.term(condition)?.conjuncts()),
                Clause::Let(slot, value) => {
                    let meaning = self.expr(value)?;
                    self.frame.insert(*slot, meaning);
                }
            }
        }
        let ArmResult::Expr(result) = &rule.arm.result else { return Err(Beyond(rule.arm.span)) };
        let target = self.term(result)?;

        // A name of a named pattern is private to it.
        let is_own = |slot: &Slot| {
            rule.arm.span.file == rule.slots[usize::from(*slot)].file
                && rule.arm.span.range().contains(&rule.slots[usize::from(*slot)].range().start)
        };
        let mut slots: Vec<Slot> = matched.keys().copied().filter(is_own).collect();
        slots.sort_by_key(|slot| (!matches!(matched[slot], Meaning::Term(Term::Param(_))), *slot));
        let (mut named, mut names) = (Vec::new(), Names::default());
        names.choices = vec![String::new(); self.choices.len()];
        for slot in slots {
            let name = slot_names[usize::from(slot)].clone();
            match &matched[&slot] {
                Meaning::Term(term) => named.push((term.clone(), name)),
                Meaning::Predicate(Test::Chosen { choice, .. }) | Meaning::Label(choice) => {
                    names.choices[*choice] = name
                }
                _ => {}
            }
        }
        // The named terms travel in `known`, to get their final classes with the rest.
        let known = named.iter().map(|named| named.0.clone()).collect();
        let mut sketch = self.typer.finish(Sketch {
            guards,
            known,
            choices: self.choices,
            ..Sketch::new(Vec::new(), Vec::new(), source, target)
        });
        for (term, (_, name)) in std::mem::take(&mut sketch.known).iter().zip(named).filter(|it| !it.0.is_literal()) {
            names.add(term, &name);
        }
        sketch.fixed_class(Scalar::Int(1));
        Ok(Reading { sketch: sketch.with_guarded_marked(), names })
    }
}

/// The first instruction of a sketch that has no meaning lane by lane.
fn untestable(sketch: &Sketch) -> Option<Op> {
    let alone =
        |part: &Term| Sketch { source: part.clone(), target: part.clone(), guards: Vec::new(), ..sketch.clone() };
    let parts = [&sketch.source, &sketch.target].into_iter().chain(&sketch.guards).flat_map(Term::parts);
    parts.filter(|part| !is_testable(&alone(part))).find_map(|part| Some(part.operation()?.op))
}

/// Each alternative of a rule, or the part of it that has no meaning on test values.
pub fn read(rules: Compiled, rule: &Rule) -> Vec<Result<Reading, String>> {
    let (mut readings, mut sides) = (Vec::new(), Vec::new());
    while readings.len() < MOST_ALTERNATIVES {
        let (typer, choices, frame, root, sides_taken, steps) = Default::default();
        let translator = Translator { rules, typer, choices, frame, root, sides: &mut sides, sides_taken, steps };
        readings.push(match translator.rule(rule) {
            Ok(reading) => untestable(&reading.sketch).map_or(Ok(reading), |op| Err(op.name().to_owned())),
            Err(Beyond(span)) => {
                Err(rules.sources.text(span).split_whitespace().take(12).collect::<Vec<&str>>().join(" "))
            }
        });
        let Some(last_left) = sides.iter().rposition(|&is_right| !is_right) else { return readings };
        sides.truncate(last_left);
        sides.push(true);
    }
    readings.push(Err(format!("more than {MOST_ALTERNATIVES} alternatives")));
    readings
}
