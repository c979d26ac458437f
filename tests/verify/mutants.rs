//! The prover bites: it refutes each mutant of a bundled rule that the engine, run at 4 bits, shows to be wrong.

use crate::support::{Folder, cases};
use crate::verdicts;
use patc::Loaded;
use patc_dsl::diagnostic::Span;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Clause, ExprKind, Literal, Part, Pattern, PatternKind, Rule};
use patc_dsl::scalar::Scalar;
use patc_engine::analysis::Analysed;
use patc_engine::ir::{Block, Function, Natural, Node, Types, Value};
use patc_engine::rewrite::{Options, Rewriter, RuleSet};
use patc_engine::semantics::{self, Bits, Concrete, Lane, Operation};
use patc_engine::target::Unknown;
use patc_prover::choices::Choices;
use std::collections::HashMap;

const WIDTH: u32 = 4;
/// A mutant that takes more evaluations than this is left part done, unless `PATC_CASES` asks for a long run.
const EVALUATIONS: usize = 20_000;

/// Each way to drop a guard, add a flag or change a constant: a part of the rule's text, and its replacement.
fn mutations(loaded: &Loaded, rule: &Rule) -> Vec<(Span, String)> {
    let guards =
        rule.arm.clauses.iter().filter_map(|clause| if let Clause::If(guard) = clause { Some(guard) } else { None });
    let mut all: Vec<(Span, String)> = guards.map(|guard| (guard.span, "true".to_owned())).collect();
    rule.arm.walk(&mut |part| match part {
        Part::Pattern(Pattern { span, kind: PatternKind::Literal(Literal::Integer(number)) }) => {
            all.push((*span, (number + 1_u8).to_string()));
        }
        Part::Expr(expr) => match &expr.kind {
            ExprKind::Literal(Literal::Integer(number)) => all.push((expr.span, (number + 1_u8).to_string())),
            ExprKind::Build(build) if let Some((name, rest)) = loaded.sources.text(expr.span).split_once('(') => {
                for flag in (build.ops[0].flags() - build.flags - Flags::FAST).words() {
                    let name =
                        name.strip_suffix(']').map_or(format!("{name}[{flag}]"), |open| format!("{open}, {flag}]"));
                    all.push((expr.span, format!("{name}({rest}")));
                }
            }
            _ => {}
        },
        Part::Pattern(_) => {}
    });
    all.retain(|(span, _)| span.file == rule.span.file && rule.arm.span.range().contains(&span.range().start));
    all
}

/// Makes one function that a pattern matches. Counting through `choices` makes them all.
struct Maker<'a> {
    function: Function,
    types: &'a mut Types,
    block: Block,
    choices: &'a mut Choices,
    named: HashMap<u16, Value>,
    arguments: Vec<Value>,
}

impl Maker<'_> {
    fn value(&mut self, pattern: &Pattern, width: u32) -> Option<Value> {
        let ty = self.types.int(width);
        Some(match &pattern.kind {
            PatternKind::Same(slot) => *self.named.get(slot).filter(|&&value| self.function[value].ty == ty)?,
            PatternKind::Constant => {
                let bits = self.choices.choose(1 << width);
                self.function.constant(ty, bits as u128)
            }
            PatternKind::Literal(Literal::Integer(number)) => {
                self.function.constant(ty, patc_dsl::scalar::fit(number, width, false)?)
            }
            PatternKind::Literal(Literal::Bool(truth)) => self.function.constant(ty, (*truth).into()),
            PatternKind::Either(pair) => {
                let side = self.choices.choose(2);
                self.value(&pair[side], width)?
            }
            PatternKind::Both(pair) => {
                let shaped = usize::from(matches!(
                    pair[0].kind,
                    PatternKind::Bind(_) | PatternKind::Typed(_) | PatternKind::Any
                ));
                let shaped = if matches!(pair[1].kind, PatternKind::Typed(_)) { 0 } else { shaped };
                let value = self.value(&pair[shaped], width)?;
                if let PatternKind::Bind(slot) = pair[1 - shaped].kind {
                    self.named.insert(slot, value);
                }
                value
            }
            PatternKind::Operation(operation) => {
                let op = operation.ops[self.choices.choose(operation.ops.len())];
                let widths = match op {
                    Op::ICMP if width == 1 => vec![WIDTH; 2],
                    Op::SELECT => vec![1, width, width],
                    Op::ABS | Op::CTLZ | Op::CTTZ => vec![width, 1],
                    _ if op.is(Traits::WIDENS) && width > 1 => {
                        vec![1 + self.choices.choose(2) as u32 * (width / 2 - 1)]
                    }
                    _ if op.is(Traits::NARROWS) && width < WIDTH => vec![WIDTH],
                    _ if op.info().types.ends_with("L0*I0 -> L0*I0") => vec![width; op.signature().operands.len()],
                    _ => return None,
                };
                (widths.len() == operation.operands.len()).then_some(())?;
                let operands = operation.operands.iter().zip(widths).map(|(operand, width)| self.value(operand, width));
                let operands: Vec<Value> = operands.collect::<Option<_>>()?;
                let predicate = op.family().map(|_| Predicate(Predicate::EQ.0 + self.choices.choose(10) as u8));
                let flags = operation.flags
                    | [Flags::empty(), op.flags()][self.choices.choose(1 + usize::from(!op.flags().is_empty()))];
                let value = self.function.append(self.block, Node { flags, predicate, ..Node::new(op, ty) });
                self.function.set_operands(value, &operands);
                value
            }
            PatternKind::Any | PatternKind::Bind(_) | PatternKind::Typed(_) => {
                let value =
                    self.function.outside(Node { index: self.arguments.len() as u32, ..Node::new(Op::ARGUMENT, ty) });
                self.arguments.push(value);
                if let PatternKind::Bind(slot) = pattern.kind {
                    self.named.insert(slot, value);
                }
                value
            }
            _ => return None,
        })
    }
}

/// A value's lane, or `Err` for undefined behaviour. `None` if it has no one meaning, as a `freeze` of poison has not.
fn evaluate(
    function: &Function,
    types: &Types,
    value: Value,
    inputs: &[Lane<Concrete>],
) -> Option<Result<Lane<Concrete>, ()>> {
    let (node, mut lanes) = (function[value], Vec::new());
    for &operand in function.operands(value) {
        let Ok(lane) = evaluate(function, types, operand, inputs)? else { return Some(Err(())) };
        lanes.push(lane);
    }
    let width = types.int_width(node.ty)?;
    let known =
        |bits: u128, poison: bool| Lane { bits: Concrete::literal(width, bits), poison: Concrete::truth(poison) };
    Some(Ok(match node.op {
        Op::ARGUMENT => inputs[node.index as usize],
        Op::CONSTANT => known(function.bits(value)?, false),
        Op::POISON => known(0, true),
        Op::FREEZE => lanes.pop().filter(|lane| !lane.poison.holds())?,
        op => {
            let (from, to) = (Scalar::Int(lanes.last()?.bits.width), Scalar::Int(width));
            let outcome =
                semantics::apply(Operation { op, flags: node.flags, predicate: node.predicate, from, to }, &lanes)?;
            return Some(if outcome.undefined.holds() { Err(()) } else { Ok(outcome.lane) });
        }
    }))
}

/// Whether the engine, with this one rule, miscompiles some function of 4-bit values on some input.
fn is_wrong(rules: &RuleSet, mut budget: usize) -> bool {
    let (mut types, options) = (Types::new(Box::new(Natural)), Options { limit: Some(1), ..Options::default() });
    let mut choices = Choices::default();
    loop {
        let mut make = |types: &mut Types| {
            choices.rewind();
            let mut function = Function::default();
            let (block, named, arguments) = (function.add_block(), HashMap::new(), Vec::new());
            let mut maker = Maker { function, types, block, choices: &mut choices, named, arguments };
            let width = [WIDTH, 1, 2][maker.choices.choose(3)];
            let root = maker.value(&rules.program.rules[0].arm.pattern, width)?;
            let effects = patc_dsl::ops::Effects::WRITES;
            let user = maker.function.append(block, Node { effects, ..Node::new(Op::OPAQUE, maker.function[root].ty) });
            maker.function.set_operands(user, &[root]);
            Some((maker.function, user, maker.arguments))
        };
        budget = budget.saturating_sub(10);
        if let Some(((before, user, arguments), (mut after, ..))) = make(&mut types).zip(make(&mut types))
            && Rewriter::new(rules, &options)
                .run(&mut Analysed::new(&mut after, &mut types, &Unknown, &Unknown))
                .is_ok_and(|fired| fired)
        {
            // The value past an argument's last stands for poison.
            let widths: Vec<u32> =
                arguments.iter().filter_map(|&argument| types.int_width(before[argument].ty)).collect();
            let count: usize = widths.iter().map(|width| (1 << width) + 1).product();
            for mut code in 0..count.min(budget) {
                let digit = |&width: &u32| {
                    let bits = code % ((1 << width) + 1);
                    code /= (1 << width) + 1;
                    Lane { bits: Concrete::literal(width, bits as u128), poison: Concrete::truth(bits == 1 << width) }
                };
                let inputs: Vec<Lane<Concrete>> = widths.iter().map(digit).collect();
                match [&before, &after].map(|function| evaluate(function, &types, function.operands(user)[0], &inputs))
                {
                    [Some(Ok(_)), Some(Err(()))] => return true,
                    [Some(Ok(old)), Some(Ok(new))]
                        if !old.poison.holds() && (new.poison.holds() || new.bits != old.bits) =>
                    {
                        return true;
                    }
                    _ => {}
                }
            }
            budget = budget.saturating_sub(count);
        }
        if budget == 0 || !choices.advance() {
            return false;
        }
    }
}

#[test]
fn every_mutant_that_is_wrong_at_four_bits_is_refuted() {
    let folder = Folder::with(&[]);
    folder.expect(0, &format!("cp -r '{}'/patterns/algebra/. .", crate::ROOT));
    let loaded = Loaded::new(&[folder.0.path()], false).unwrap();
    let rules = loaded.rules.program.rules.iter().filter(|rule| rule.target.is_none());
    let mut mutants: Vec<_> =
        rules.flat_map(|rule| mutations(&loaded, rule).into_iter().map(move |it| (rule, it))).collect();
    fastrand::Rng::with_seed(5).shuffle(&mut mutants);
    mutants.truncate(cases(100));

    // Each mutant goes at the end of its rule's file, where the same patterns and defs are in scope.
    let mut texts: HashMap<&str, String> = HashMap::new();
    for (index, (rule, (span, new))) in mutants.iter().enumerate() {
        let (source, arm) = (&loaded.sources.files[span.file as usize].source, rule.arm.span);
        let [head, tail] =
            [Span { end: span.start, ..arm }, Span { start: span.end, ..arm }].map(|part| loaded.sources.text(part));
        *texts.entry(&source.name).or_insert(source.text.clone()) +=
            &format!("\nrule mutant_{index} {{ {head}{new}{tail} }}\n");
    }
    let (mut wrong, budget) = (0, EVALUATIONS * cases(100) / 100);
    for (path, mut text) in texts {
        // Some mutants are ill typed, and a file with those is refused.
        let mutated = loop {
            folder.write(path, &text);
            let Err(errors) = Loaded::new(&[path], false) else { break Loaded::new(&[path], false).unwrap() };
            let place = errors.to_string().split_once(&format!("{path}:")).unwrap().1.to_owned();
            let line: usize = place.split(':').next().unwrap().parse().unwrap();
            let at: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            let start = text[..at].rfind("\nrule mutant_").unwrap();
            text.replace_range(
                start..text[at - 1..].find("\nrule mutant_").map_or(text.len(), |next| at - 1 + next),
                "",
            );
        };
        let alone = |rule: &Rule| {
            RuleSet::new(patc_dsl::rules::Program {
                rules: vec![rule.clone()],
                defs: mutated.rules.program.defs.clone(),
            })
        };
        let rules = mutated.rules.program.rules.iter().filter(|rule| rule.name.starts_with("mutant_"));
        let flags: String =
            rules.filter(|rule| is_wrong(&alone(rule), budget)).map(|rule| format!(" --rule {}", rule.name)).collect();
        if !flags.is_empty() {
            for (name, (verdict, _)) in verdicts(&folder.expect(1, &format!("patc verify '{path}'{flags}"))) {
                assert_eq!(
                    verdict,
                    "refuted",
                    "{}",
                    text.split("\nrule ").find(|it| it.starts_with(&format!("{name} "))).unwrap()
                );
                wrong += 1;
            }
        }
    }
    println!("{wrong} of {} mutants are wrong at {WIDTH} bits", mutants.len());
    assert!(3 * wrong > mutants.len(), "only {wrong} of {} mutants were found wrong", mutants.len());
}
