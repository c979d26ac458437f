//! Decides whether a formula can hold, by the ways that suit it, cheapest first.

use super::budget::Budget;
use super::edges;
use super::outline::{SMALL, hard_parts, outline, shift_amount, with_ordered_multiples, with_sums_for_unions};
use super::separate::{Separated, separate};
use super::solver::{Answer, Effort, Method, Solvers, smt};
use super::term::{self, Assignment, FALSE, Kind, TRUE, Tape, Term};
use patc_engine::semantics::{Binary, Bits};
use std::sync::atomic::{AtomicBool, Ordering};

pub enum Found {
    Never,
    /// Concrete evaluation has confirmed it. A variable that it leaves out is zero.
    Model(Assignment),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub solvers: &'a Solvers,
    pub budget: &'a Budget,
    pub sums_suit_bits: &'a AtomicBool,
    /// Whether the same formula must always give the same model.
    pub repeatable: bool,
    pub patience: Patience,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Patience {
    /// No solver, but to confirm what a test has found.
    None,
    /// One brief query, which finds a model if that is easy.
    Once,
    /// Every way that does not take long.
    Brief,
    Full,
}

/// What a term is in a model.
pub fn evaluate(term: Term, model: &Assignment) -> Term {
    let value = Tape::new(term).run(|variable| model.get(&variable).and_then(|it| it.known()).unwrap_or_default());
    Term::number(term.width(), &value.into())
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
    let is_bit = |part: &&Term| matches!(part.kind(), Kind::Extract(..)) && part.width() == 1;
    (sums >= 3 && bitwise <= sums || bitwise == 0 && compares >= 3)
        && parts.iter().filter(is_byte).count() < 3
        && parts.iter().filter(is_bit).count() < 32
}

/// Lists of values that a variable is often held to.
fn families(variable: Term, is_amount: bool) -> Vec<Vec<Term>> {
    let each =
        |value: &dyn Fn(Term) -> Term| (0..=variable.width()).map(|at| value(variable.like(at.into()))).collect();
    let (zero, one) = (variable.like(0), variable.like(1));
    match is_amount {
        true => vec![each(&|at| at)],
        false => vec![
            each(&|at| one << at),
            each(&|at| (one << at) - one),
            each(&|at| (one << at) + one),
            each(&|at| zero - (one << at)),
        ],
    }
}

impl Search<'_> {
    fn ask(self, formula: Term, method: Method, effort: Effort) -> Found {
        if let TRUE | FALSE = formula {
            return if formula == TRUE { Found::Model(Assignment::default()) } else { Found::Never };
        }
        if self.patience < Patience::Full && effort > Effort::Fair || self.budget.is_spent() {
            return Found::Unknown;
        }
        let (query, variables) = smt::query(formula);
        let mut answer = self.solvers.solve(&query, method, effort, self.budget);
        if self.repeatable && matches!(answer, Answer::Satisfiable(_)) {
            answer = self.solvers.solve(&query, method, Effort::Repeatable, self.budget);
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

    /// Asks of a looser formula, whose models say nothing.
    fn refute(self, looser: Term, method: Method, effort: Effort) -> Found {
        match (Search { repeatable: false, ..self }).ask(looser, method, effort) {
            Found::Never => Found::Never,
            _ => Found::Unknown,
        }
    }

    fn is_soon_refuted(self, formula: Term) -> bool {
        matches!(self.refute(formula, Method::Bits, Effort::Brief), Found::Never)
    }

    /// For a formula that is known to need no reasoning about sums, though it may have some.
    pub fn is_refuted_as_bits(self, formula: Term) -> bool {
        let is_refuted = |&piece: &Term| matches!(self.refute(piece, Method::Bits, Effort::Fair), Found::Never);
        separate(formula).pieces.iter().rev().any(is_refuted)
    }

    /// False only if it cannot.
    pub fn may_hold(self, formula: Term) -> bool {
        separate(formula).pieces.into_iter().all(|piece| guess(piece).is_some() || !self.is_soon_refuted(piece))
    }

    /// `powers` are variables that may be held to powers of two, or to masks.
    pub fn find(self, formula: Term, powers: &[Term]) -> Found {
        let Separated { fixed: mut model, pieces } = separate(formula);
        let mut is_open = false;
        for (index, &piece) in pieces.iter().enumerate() {
            // The largest is the fault, which a solver shows in plainer values than a guess.
            let guessed = if index + 1 < pieces.len() { guess(piece) } else { None };
            match guessed.map_or_else(|| self.find_in_one_piece(piece, powers), Found::Model) {
                Found::Never => return Found::Never,
                Found::Model(values) => model.extend(values),
                Found::Unknown => is_open = true,
            }
        }
        if is_open { Found::Unknown } else { Found::Model(model) }
    }

    fn find_in_one_piece(self, formula: Term, powers: &[Term]) -> Found {
        if self.patience <= Patience::Once {
            return guess(formula).map_or_else(|| self.ask(formula, Method::Bits, Effort::Brief), Found::Model);
        }
        let parts = term::in_order(&[formula]);
        let hard = hard_parts(&parts);
        let has_floats = hard.iter().any(|part| matches!(part.kind(), Kind::Float(..)));
        let shifts: Vec<Term> = parts.iter().copied().filter(|&part| shift_amount(part).is_some()).collect();
        let amounts = term::variables(&shifts.iter().copied().filter_map(shift_amount).collect::<Vec<Term>>());
        let powers: Vec<Term> = powers.iter().copied().filter(|power| parts.contains(power)).collect();
        let outlined = outline(formula, &hard);
        if !hard.is_empty() && self.is_soon_refuted(outlined) {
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
        let split_test = || test.map_or(Found::Unknown, |test| self.for_each(formula, test, &[FALSE, TRUE], &powers));
        if test.is_some() && multiplies && !adds {
            return split_test();
        }
        let first_effort = match () {
            () if has_floats => Effort::Fair,
            () if adds || amounts.len() > 1 => Effort::Glance,
            () => Effort::Brief,
        };
        let without_shifts =
            || self.refute(outline(formula, &[&hard[..], &shifts].concat()), Method::Bits, Effort::Brief);
        let unscaled = adds.then(|| with_ordered_multiples(formula, &parts)).flatten();
        let without_scales =
            |effort: Effort| unscaled.map_or(Found::Unknown, |it| self.refute(it, Method::Integers, effort));
        let ways: [&dyn Fn() -> Found; 11] = [
            &|| only_if(multiplies, &|| self.split_power(formula, outlined, &powers)),
            &|| only_if(multiplies && amounts.is_empty(), &|| as_integers(Effort::Brief)),
            &|| {
                only_if(!has_floats || self.patience < Patience::Full, &|| {
                    self.ask(formula, Method::Bits, first_effort)
                })
            },
            &|| without_scales(Effort::Fair),
            &|| only_if(adds, &|| self.by_either_method(formula, &as_integers)),
            &|| only_if(!multiplies, &|| self.split_power(formula, outlined, &powers)),
            &|| only_if(shifts.len() > 1, &without_shifts),
            &|| only_if(!has_floats && !amounts.is_empty(), &split_test),
            &|| self.split_amounts(formula, outlined, &amounts),
            &|| only_if(!has_floats && !adds, &|| self.ask(formula, Method::Bits, Effort::Fair)),
            &|| only_if(!has_floats, &|| as_integers(Effort::Fair)),
        ];
        let long_ways: [&dyn Fn(Effort) -> Found; 5] = [
            &|effort| only_if(multiplies, &|| as_integers(effort)),
            &without_scales,
            &|effort| only_if(adds, &|| self.ask(formula, Method::OtherBits, effort)),
            &|effort| self.ask(formula, Method::Bits, effort),
            &|effort| only_if(!has_floats, &|| as_integers(effort)),
        ];
        let long_tries = self.solvers.long_efforts().flat_map(|effort| long_ways.iter().map(move |way| way(effort)));
        let mut tries = ways.iter().map(|way| way()).chain(long_tries);
        tries.find(|found| !matches!(found, Found::Unknown)).unwrap_or(Found::Unknown)
    }

    /// Some sums are easy as integers and some as bits. A rule's cases are alike, so what answered last goes first.
    fn by_either_method(self, formula: Term, as_integers: &dyn Fn(Effort) -> Found) -> Found {
        let bits_first = !self.repeatable && self.sums_suit_bits.load(Ordering::Relaxed);
        for as_bits in [bits_first, !bits_first] {
            let found =
                if as_bits { self.ask(formula, Method::OtherBits, Effort::Fair) } else { as_integers(Effort::Fair) };
            if !matches!(found, Found::Unknown) {
                self.sums_suit_bits.store(as_bits, Ordering::Relaxed);
                return found;
            }
        }
        Found::Unknown
    }

    /// The wide variables that `outlined` holds to one of their `families`, each with those values.
    fn with_few_values(
        self,
        outlined: Term,
        variables: &[Term],
        are_amounts: bool,
    ) -> impl Iterator<Item = (Term, Vec<Term>)> {
        variables.iter().filter(|variable| variable.width() > SMALL).filter_map(move |&variable| {
            let is_complete = |values: &Vec<Term>| {
                self.is_soon_refuted(outlined & term::all(values.iter().map(|it| !variable.equals(it))))
            };
            Some((variable, families(variable, are_amounts).into_iter().find(is_complete)?))
        })
    }

    fn split_power(self, formula: Term, outlined: Term, powers: &[Term]) -> Found {
        let first = self.with_few_values(outlined, powers, false).next();
        first.map_or(Found::Unknown, |(variable, values)| self.for_each(formula, variable, &values, powers))
    }

    /// Tries each value of one amount. Each query spells out every value of a second, so that no shifter is left in it.
    fn split_amounts(self, mut formula: Term, outlined: Term, amounts: &[Term]) -> Found {
        let mut amounts = self.with_few_values(outlined, amounts, true);
        let Some((variable, values)) = amounts.next() else { return Found::Unknown };
        if let Some((second, values)) = amounts.next() {
            formula = term::any(values.into_iter().map(|it| second.equals(&it) & formula.with(second, it)));
        }
        self.for_each(formula, variable, &values, &[])
    }

    fn for_each(self, formula: Term, variable: Term, values: &[Term], powers: &[Term]) -> Found {
        for &value in values {
            match self.find(formula.with(variable, value), powers) {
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

/// A model among the few that most guards have, or among edge values, found without a solver.
pub fn guess(formula: Term) -> Option<Assignment> {
    const SAMPLES: usize = 16;
    let variables = term::variables(&[formula]);
    let all = |(bit, value): (u128, u128)| {
        variables.iter().map(|&it| (it, it.like(if it.width() == 1 { bit } else { value }))).collect()
    };
    let plain = [(0, 1), (1, 1), (0, 0), (1, 0)].into_iter().map(all).find(|model| evaluate(formula, model) == TRUE);
    plain.or_else(|| {
        let tape = Tape::new(formula);
        Some(edges::samples(formula, variables).take(SAMPLES).find(|sample| sample.satisfies(&tape))?.to_assignment())
    })
}
