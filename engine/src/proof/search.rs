//! Decides whether a formula can hold, by the ways that suit it, cheapest first.

use super::smt::{self, Answer, Effort, Method, Solver};
use super::term::{self, Assignment, FALSE, Kind, TRUE, Term};
use crate::semantics::{Binary, Bits};

/// Up to this width, a solver makes short work of a multiplier's circuit.
const SMALL: u32 = 9;

pub enum Found {
    Never,
    /// Concrete evaluation has confirmed it. A variable that it leaves out is zero.
    Model(Assignment),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub solver: &'a dyn Solver,
    /// Whether the same formula must always give the same model.
    pub repeatable: bool,
    /// Whether to give up on all that takes long.
    pub is_brief: bool,
}

/// What a term is in a model.
pub fn evaluate(term: Term, model: &Assignment) -> Term {
    let value = |variable: Term| (variable, model.get(&variable).copied().unwrap_or(variable.like(0)));
    term.substitute(&term::variables(&[term]).into_iter().map(value).collect())
}

fn is_hard(term: Term) -> bool {
    match term.kind() {
        Kind::Binary(Binary::Mul, a, b) => a.width() > SMALL && b.known().is_none(),
        Kind::Binary(Binary::UDiv | Binary::SDiv | Binary::URem | Binary::SRem, a, _) | Kind::Overflows(_, a, _) => {
            a.width() > SMALL
        }
        Kind::Float(..) => true,
        _ => false,
    }
}

/// The same formula, with nothing known of these parts of it. If that cannot hold, neither can the formula.
fn without(formula: Term, parts: &[Term]) -> Term {
    formula.substitute(&parts.iter().map(|&part| (part, Term::fresh(part.width()))).collect())
}

/// Whether wide numbers are added and compared, and little is done to their bits. A circuit is a poor way to see that.
fn is_about_sums(parts: &[Term]) -> bool {
    let count = |wanted: fn(Binary) -> bool| {
        let is_wide = |part: &&Term| matches!(part.kind(), Kind::Binary(op, a, b) if a.width() >= 32 && wanted(op) && (b.known().is_none() || op == Binary::Mul));
        parts.iter().filter(is_wide).count()
    };
    let sums = count(|op| matches!(op, Binary::Add | Binary::Sub | Binary::Mul));
    let bitwise = count(|op| matches!(op, Binary::And | Binary::Or | Binary::Xor));
    let is_byte =
        |part: &&Term| matches!(part.kind(), Kind::Extract(..) | Kind::Concat(..)) && (8..=10).contains(&part.width());
    let compares = count(|op| matches!(op, Binary::Below | Binary::SignedBelow));
    (sums >= 3 && bitwise <= sums || bitwise == 0 && compares >= 3) && parts.iter().filter(is_byte).count() < 3
}

/// A formula that holds if this one does, where `a | b` is `a + b` less the shared bits, of which little is known.
fn with_sums_for_unions(formula: Term, parts: &[Term]) -> Term {
    let (mut changes, mut known) = (Assignment::default(), TRUE);
    for &part in parts.iter().filter(|part| part.width() > SMALL) {
        if let Kind::Binary(Binary::Or, a, b) = part.kind()
            && parts.contains(&(a & b))
        {
            let (both, shared) = (a & b, Term::fresh(a.width()));
            let [a, b] = [a, b].map(|side| side.substitute(&changes));
            known = known & shared.at_most(a) & shared.at_most(b) & !a.overflows(Binary::Add, false, &(b - shared));
            changes.extend([(both, shared), (part, a + (b - shared))]);
        }
    }
    if changes.is_empty() { formula } else { formula.substitute(&changes) & known }
}

/// How each remainder among `parts` relates to a product of its quotient that is there too.
fn remainders(parts: &[Term]) -> Term {
    term::all(parts.iter().filter_map(|part| {
        let Kind::Binary(op @ (Binary::URem | Binary::SRem), a, b) = part.kind() else { return None };
        let product = a.binary(if op == Binary::URem { Binary::UDiv } else { Binary::SDiv }, &b) * b;
        parts.contains(&product).then(|| part.equals(&(a - product)))
    }))
}

/// Lists of values that a variable is often held to.
fn families(variable: Term, is_amount: bool) -> Vec<Vec<Term>> {
    let each =
        |value: &dyn Fn(Term) -> Term| (0..=variable.width()).map(|at| value(variable.like(at.into()))).collect();
    let (zero, one) = (variable.like(0), variable.like(1));
    match is_amount {
        true => vec![each(&|at| at)],
        false => vec![each(&|at| one << at), each(&|at| (one << at) - one), each(&|at| zero - (one << at))],
    }
}

impl Search<'_> {
    fn ask(self, formula: Term, method: Method, effort: Effort) -> Found {
        if let TRUE | FALSE = formula {
            return if formula == TRUE { Found::Model(Assignment::default()) } else { Found::Never };
        }
        if self.is_brief && effort == Effort::Full {
            return Found::Unknown;
        }
        let (query, variables) = smt::query(formula);
        let mut answer = self.solver.solve(&query, method, effort);
        if self.repeatable && matches!(answer, Answer::Satisfiable(_)) {
            answer = self.solver.solve(&query, method, Effort::Repeatable);
        }
        match answer {
            Answer::Unsatisfiable => Found::Never,
            Answer::Satisfiable(values) => {
                let literal = |(variable, value): (Term, _)| {
                    (variable, Term::number(variable.width(), &dashu_int::IBig::from(value)))
                };
                let model = variables.into_iter().zip(values).map(literal).collect();
                if evaluate(formula, &model) == TRUE { Found::Model(model) } else { Found::Unknown }
            }
            Answer::Unknown => Found::Unknown,
        }
    }

    fn is_soon_refuted(self, formula: Term) -> bool {
        matches!(Search { repeatable: false, ..self }.ask(formula, Method::Bits, Effort::Brief), Found::Never)
    }

    /// False only if it cannot.
    pub fn may_hold(self, formula: Term) -> bool {
        guess(formula).is_some() || !self.is_soon_refuted(formula)
    }

    /// `powers` are variables that may be held to powers of two, or to masks.
    pub fn find(self, formula: Term, powers: &[Term]) -> Found {
        let parts = term::in_order(&[formula]);
        let hard: Vec<Term> = parts.iter().copied().filter(|&part| is_hard(part)).collect();
        let has_floats = hard.iter().any(|part| matches!(part.kind(), Kind::Float(..)));
        let amounts = parts.iter().filter_map(|part| match part.kind() {
            Kind::Binary(Binary::Shl | Binary::LShr | Binary::AShr, _, amount) if part.width() > SMALL => Some(amount),
            _ => None,
        });
        let amounts = term::variables(&amounts.collect::<Vec<Term>>());
        let powers: Vec<Term> = powers.iter().copied().filter(|power| parts.contains(power)).collect();
        let outline = without(formula & remainders(&hard), &hard);
        if !hard.is_empty() && self.is_soon_refuted(outline) {
            return Found::Never;
        }
        let multiplies = !hard.is_empty() && !has_floats;
        let adds = !has_floats && amounts.is_empty() && is_about_sums(&parts);
        let only_if = |suits: bool, way: &dyn Fn() -> Found| if suits { way() } else { Found::Unknown };
        let as_integers =
            |effort: Effort| match self.ask(with_sums_for_unions(formula, &parts), Method::Integers, effort) {
                Found::Model(model) if evaluate(formula, &model) != TRUE => Found::Unknown,
                found => found,
            };
        let test = parts.iter().find_map(|part| match part.kind() {
            Kind::Choose(test, ..) if part.width() > SMALL && matches!(test.kind(), Kind::Variable(_)) => Some(test),
            _ => None,
        });
        if let Some(test) = test.filter(|_| !has_floats && !adds && (multiplies || !amounts.is_empty())) {
            return self.for_each(formula, test, &[FALSE, TRUE], &powers);
        }
        let first_effort = if has_floats { Effort::Fair } else { Effort::Brief };
        let ways: [&dyn Fn() -> Found; 10] = [
            &|| only_if(multiplies, &|| self.split(formula, outline, &powers, false)),
            &|| only_if(adds, &|| as_integers(Effort::Fair)),
            &|| only_if(multiplies && amounts.is_empty(), &|| as_integers(Effort::Brief)),
            &|| only_if(!has_floats || self.is_brief, &|| self.ask(formula, Method::Bits, first_effort)),
            &|| only_if(!multiplies, &|| self.split(formula, outline, &powers, false)),
            &|| self.split(formula, outline, &amounts, true),
            &|| only_if(!has_floats, &|| as_integers(Effort::Fair)),
            &|| only_if(adds, &|| as_integers(Effort::Full)),
            &|| self.ask(formula, Method::Bits, Effort::Full),
            &|| only_if(!has_floats, &|| as_integers(Effort::Full)),
        ];
        ways.iter().map(|way| way()).find(|found| !matches!(found, Found::Unknown)).unwrap_or(Found::Unknown)
    }

    /// Tries each value of a variable, if `outline` shows that one of them has few.
    fn split(self, formula: Term, outline: Term, variables: &[Term], are_amounts: bool) -> Found {
        for &variable in variables.iter().filter(|variable| variable.width() > SMALL) {
            let is_complete = |values: &Vec<Term>| {
                self.is_soon_refuted(outline & term::all(values.iter().map(|it| !variable.equals(it))))
            };
            let Some(values) = families(variable, are_amounts).into_iter().find(is_complete) else { continue };
            return self.for_each(formula, variable, &values, if are_amounts { &[] } else { variables });
        }
        Found::Unknown
    }

    fn for_each(self, formula: Term, variable: Term, values: &[Term], powers: &[Term]) -> Found {
        for &value in values {
            match self.find(formula.substitute(&Assignment::from_iter([(variable, value)])), powers) {
                Found::Never => {}
                Found::Model(mut model) => {
                    model.insert(variable, value);
                    return Found::Model(model);
                }
                Found::Unknown => return Found::Unknown,
            }
        }
        Found::Never
    }
}

/// A model among the few that most guards have, found without a solver.
pub fn guess(formula: Term) -> Option<Assignment> {
    let variables = term::variables(&[formula]);
    let all = |(bit, value): (u128, u128)| {
        variables.iter().map(|&it| (it, it.like(if it.width() == 1 { bit } else { value }))).collect()
    };
    [(0, 1), (1, 1), (0, 0), (1, 0)].into_iter().map(all).find(|model| formula.substitute(model) == TRUE)
}
