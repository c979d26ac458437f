//! A rule is shadowed if, on each of its cases, an earlier rule is sure to fire.
//!
//! Matching is not enough for that: an attempt is abandoned if its result is ill typed, does not fit, or is what was
//! there already, and the later rule is then the one that fires.

use super::candidates::Candidates;
use super::case::{Case, Matched, Reading, cases};
use super::matching::Trial;
use super::symbols::{Form, Instruction, Symbol, Symbols};
use super::warning;
use dashu_int::ops::Abs;
use patc_dsl::Number;
use patc_dsl::diagnostic::Diagnostic;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{Outcome, Program};
use patc_dsl::signature::Shape;

pub fn warnings(program: &Program, candidates: &mut Candidates) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (index, rule) in program.rules.iter().enumerate() {
        let shadows =
            cases(rule, &program.defs, Reading::General).map(|case| shadow(program, index, case?, candidates));
        let Some(mut shadows) = shadows.collect::<Option<Vec<usize>>>() else { continue };
        shadows.sort_unstable();
        shadows.dedup();
        let cause = match shadows[..] {
            [] => continue,
            [only] => format!("`{}` comes first and matches all that it does", program.rules[only].name),
            _ => "earlier rules match all that it does".to_owned(),
        };
        let warning = warning(rule.span, format!("`{}` never fires: {cause}", rule.name))
            .help("the first rule that matches wins; move this one up, or remove it");
        let related = |warning: Diagnostic, &earlier: &usize| warning.related(program.rules[earlier].span, "this wins");
        warnings.push(shadows.iter().fold(warning, related));
    }
    warnings
}

/// An earlier rule that is sure to fire on a case of rule `index`.
fn shadow(program: &Program, index: usize, matched: Matched, candidates: &mut Candidates) -> Option<usize> {
    let (Matched { mut case, root, mut frame }, rule) = (matched, &program.rules[index]);
    let Outcome::Expr(own) = &rule.arm.result else { return None };
    let own = case.evaluate(own, &mut frame);
    candidates.at(&case.symbols, root, index).into_iter().find(|&earlier| {
        let earlier = &program.rules[earlier];
        (earlier.target.is_none() || earlier.target == rule.target)
            && matches!(case.try_rule(earlier, root), Trial::Gives(result)
                if result == own || is_sure_to_replace(&mut case, result, root))
    })
}

fn is_sure_to_replace(case: &mut Case, result: Symbol, root: Symbol) -> bool {
    let writes = case.symbols.instruction(root).is_none_or(|root| root.op.effects().contains(Effects::WRITES));
    case.refuel();
    let largest = largest_literal(&case.symbols, root).max(Number::ONE);
    !writes && !may_restate(case, result, root) && can_stand_for(case, result, &[root], &largest)
}

/// The largest magnitude written in the pattern. A number up to it is taken to fit.
fn largest_literal(symbols: &Symbols, root: Symbol) -> Number {
    let operands = symbols.instruction(root).into_iter().flat_map(|root| &root.operands);
    operands.filter_map(|&operand| Some(symbols.number(operand)?.clone().abs())).max().unwrap_or_default()
}

/// Whether `new` may only spell `old` again.
fn may_restate(case: &mut Case, new: Symbol, old: Symbol) -> bool {
    if new == old || !case.step() {
        return true;
    }
    match (case.symbols[new].clone(), case.symbols[old].clone()) {
        (Form::Instruction(new @ Instruction { identity: None, .. }), Form::Instruction(old)) if new.op == old.op => {
            let orders = [case.symbols.commuted(&new), Some(new)];
            orders.iter().flatten().any(|new| {
                let predicates = new.predicate.zip(old.predicate).into_iter();
                let mut parts = predicates.chain(new.operands.iter().copied().zip(old.operands.iter().copied()));
                parts.all(|(new, old)| may_restate(case, new, old))
            })
        }
        (Form::Instruction(computed), _) if computed.operands.iter().all(|&it| case.symbols.is_constant(it)) => {
            case.symbols.is_constant(old)
        }
        (Form::Instruction(_), _) | (_, Form::Instruction(_)) => false,
        (Form::Number(_), Form::Number(_)) | (Form::Predicate(_), Form::Predicate(_)) => false,
        _ => true,
    }
}

/// The operands of `instruction` that its signature gives the type `shape`.
fn operands_of_shape<'a>(instruction: &'a Instruction, shape: &'a Shape) -> impl Iterator<Item = Symbol> + 'a {
    let shapes = instruction.op.signature().operands.iter().map(|operand| &operand.shape);
    instruction.operands.iter().zip(shapes).filter(move |pair| pair.1 == shape).map(|pair| *pair.0)
}

/// Whether `new` can surely be built, with the type of the matched values `peers`.
fn can_stand_for(case: &mut Case, new: Symbol, peers: &[Symbol], largest: &Number) -> bool {
    let (mut peers, mut next) = (peers.to_vec(), 0);
    while let Some(&peer) = peers.get(next).filter(|_| case.step()) {
        let peer = case.symbols.instruction(peer).into_iter();
        peers.extend(peer.flat_map(|peer| operands_of_shape(peer, &peer.op.signature().result)));
        next += 1;
    }
    let matched: Vec<Instruction> = peers.iter().filter_map(|&peer| case.symbols.instruction(peer).cloned()).collect();
    // A matched instruction that gives the same class of type shows that such a result is well typed.
    let gives = |op: Op| matched.iter().any(|peer| peer.op.signature().result == op.signature().result);
    match case.symbols[new].clone() {
        _ if case.is_spent() => false,
        _ if peers.contains(&new) => true,
        Form::Number(number) => number.abs() <= *largest && gives(Op::ADD),
        Form::Truth(_) => gives(Op::ICMP),
        Form::Instruction(built @ Instruction { identity: None, .. }) if gives(built.op) && is_total(case, &built) => {
            let (signature, twin) = (built.op.signature(), matched.iter().find(|peer| peer.op == built.op));
            built.operands.len() == signature.operands.len()
                && built.operands.iter().zip(&signature.operands).all(|(&operand, wanted)| {
                    let of_twin: Vec<Symbol> =
                        twin.iter().flat_map(|it| operands_of_shape(it, &wanted.shape)).collect();
                    can_stand_for(
                        case,
                        operand,
                        if wanted.shape == signature.result { &peers } else { &of_twin },
                        largest,
                    )
                })
        }
        _ => false,
    }
}

/// Whether it has no effects and cannot fold to poison.
fn is_total(case: &Case, built: &Instruction) -> bool {
    const PARTIAL: [Op; 7] = [Op::UDIV, Op::SDIV, Op::UREM, Op::SREM, Op::SHL, Op::LSHR, Op::ASHR];
    let is_computed = |&operand: &Symbol| match &case.symbols[operand] {
        Form::Instruction(instruction) => instruction.identity.is_none(),
        _ => case.symbols.is_constant(operand),
    };
    let may_fail = !built.flags.is_empty() || PARTIAL.contains(&built.op);
    built.op.effects().is_empty() && built.op != Op::BSWAP && !(may_fail && built.operands.iter().all(is_computed))
}
