//! An integer as a sum of multiples of other integers, plus a constant.
//!
//! The sum is exact over the whole numbers: an operation that might wrap is not looked into, and becomes a term.

use crate::attempt::{Attempt, Blueprint, Datum};
use crate::evaluate::{Building, OrAbandon, Tried};
use crate::ir::{Type, Value};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;

/// The most operations that are looked into for one sum.
const BUDGET: u32 = 256;
/// Bounds every factor and constant, so that no product with a 64-bit term overflows.
const LARGEST: i128 = 1 << 48;

#[derive(Clone, Copy)]
struct Term {
    value: Value,
    signed: bool,
    factor: i128,
    range: (i128, i128),
    /// A modulus, and what the value leaves when divided by it.
    congruence: (i128, i128),
}

#[derive(Clone, Default)]
pub struct Linear {
    terms: Vec<Term>,
    constant: i128,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Term {
    /// Takes a congruence that says more than the one that it has.
    fn learn(&mut self, modulus: i128, sample: i128) {
        if (1..1 << 32).contains(&modulus) && modulus % self.congruence.0 == 0 {
            self.congruence = (modulus, sample.rem_euclid(modulus));
        }
    }
}

impl Linear {
    pub fn constant(constant: i128) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    /// `self + factor * other`, unless the numbers grow too large.
    pub fn plus(mut self, factor: i128, other: &Linear) -> Option<Linear> {
        let grow = |sum: i128, part: i128| {
            sum.checked_add(part.checked_mul(factor)?).filter(|sum| (-LARGEST..LARGEST).contains(sum))
        };
        self.constant = grow(self.constant, other.constant)?;
        for term in &other.terms {
            match self.terms.iter_mut().find(|own| (own.value, own.signed) == (term.value, term.signed)) {
                Some(own) => own.factor = grow(own.factor, term.factor)?,
                None => self.terms.push(Term { factor: grow(0, term.factor)?, ..*term }),
            }
        }
        self.terms.retain(|term| term.factor != 0);
        Some(self)
    }

    pub fn minus(self, constant: i128) -> Linear {
        Linear { constant: self.constant - constant, ..self }
    }

    fn range(&self) -> (i128, i128) {
        self.terms.iter().fold((self.constant, self.constant), |(least, most), term| {
            let (a, b) = (term.factor * term.range.0, term.factor * term.range.1);
            (least + a.min(b), most + a.max(b))
        })
    }

    /// Any two of its values differ by a multiple of this, which is 0 for a constant.
    pub fn step(&self) -> i128 {
        self.terms.iter().fold(0, |step, term| gcd(step, term.factor * term.congruence.0))
    }

    /// A number that differs from each of its values by a multiple of the step.
    fn sample(&self) -> i128 {
        self.constant + self.terms.iter().map(|term| term.factor * term.congruence.1).sum::<i128>()
    }

    /// The first and last value that it may take in `start..end`.
    pub fn within(&self, start: i128, end: i128) -> Option<(i128, i128)> {
        let ((least, most), step) = (self.range(), self.step().max(1));
        let sample = self.sample();
        let (least, most) = (least.max(start), most.min(end - 1));
        let (first, last) = (least + (sample - least).rem_euclid(step), most - (most - sample).rem_euclid(step));
        (first <= last).then_some((first, last))
    }

    /// The quotient and remainder, if the terms' ranges prove that no carry passes between the two.
    fn split(&self, divisor: i128) -> Option<(Linear, Linear)> {
        let (whole, rest): (Vec<Term>, Vec<Term>) = self.terms.iter().partition(|term| term.factor % divisor == 0);
        let rest = Linear { terms: rest, constant: self.constant };
        let (least, most) = rest.range();
        let constant = least.div_euclid(divisor);
        let terms = whole.into_iter().map(|term| Term { factor: term.factor / divisor, ..term }).collect();
        (most.div_euclid(divisor) == constant).then(|| (Linear { terms, constant }, rest.minus(constant * divisor)))
    }
}

impl Attempt<'_, '_, '_> {
    pub(super) fn linear(&mut self, value: Value, signed: bool) -> Tried<Linear> {
        let mut budget = BUDGET;
        let mut sum = self.expand(value, signed, &mut budget).or_abandon("an offset is too wide")?;
        self.learn_of_choices(&mut sum, &mut budget);
        Ok(sum)
    }

    /// Known bits show only the power of two in the stride of a loop, and not which way it goes. This finds the rest.
    fn learn_of_choices(&mut self, sum: &mut Linear, budget: &mut u32) {
        for term in &mut sum.terms {
            self.learn_of_choice(term, budget);
        }
    }

    /// Takes what holds of each operand of a phi or a select. One that is the phi plus something only adds to the
    /// modulus, and opens the range on the side to which it steps.
    fn learn_of_choice(&mut self, term: &mut Term, budget: &mut u32) -> Option<()> {
        let (choice, signed) = (term.value, term.signed);
        let skipped = [Op::PHI, Op::SELECT].iter().position(|&op| op == self.node(choice).op)?;
        let (mut modulus, mut first, mut least, mut most) = (0, None, i128::MAX, i128::MIN);
        let operands = self.ir.function.operands(choice)[skipped..].to_vec();
        for operand in operands {
            *budget = budget.checked_sub(1)?;
            if self.node(operand).op == Op::POISON {
                continue;
            }
            let mut sum = self.expand(operand, signed, budget)?;
            let own = sum.terms.iter().position(|term| (term.value, term.signed, term.factor) == (choice, signed, 1));
            if let Some(at) = own {
                sum.terms.remove(at);
            }
            self.learn_of_choices(&mut sum, budget);
            let origin = if own.is_some() { 0 } else { *first.get_or_insert(sum.sample()) };
            modulus = gcd(gcd(modulus, sum.step()), sum.sample() - origin);
            (least, most) = match sum.range() {
                (low, high) if own.is_none() => (least.min(low), most.max(high)),
                (low, high) => (if low < 0 { i128::MIN } else { least }, if high > 0 { i128::MAX } else { most }),
            };
        }
        term.learn(modulus, first?);
        term.range = (term.range.0.max(least), term.range.1.min(most));
        Some(())
    }

    /// `value` as a single term, or as a constant.
    pub(super) fn term(&mut self, value: Value, signed: bool) -> Option<Linear> {
        let fact = self.ir.fact(value).filter(|fact| fact.width <= 64)?;
        let range = if signed { (fact.smin, fact.smax) } else { (fact.umin as i128, fact.umax as i128) };
        if range.0 == range.1 {
            return Some(Linear::constant(range.0));
        }
        let modulus = 1 << fact.known_low_bits().min(32);
        let congruence = (modulus, fact.one as i128 % modulus);
        Some(Linear { terms: vec![Term { value, signed, factor: 1, range, congruence }], constant: 0 })
    }

    fn expand(&mut self, value: Value, signed: bool, budget: &mut u32) -> Option<Linear> {
        let whole = self.term(value, signed)?;
        if whole.terms.is_empty() {
            return Some(whole);
        }
        let readings = if self.ir.fact(value)?.smin >= 0 { &[signed, !signed][..] } else { &[signed] };
        Some(readings.iter().find_map(|&signed| self.look_into(value, signed, budget)).unwrap_or(whole))
    }

    fn look_into(&mut self, value: Value, signed: bool, budget: &mut u32) -> Option<Linear> {
        *budget = budget.checked_sub(1)?;
        let (node, operands) = (self.node(value), self.ir.function.operands(value).to_vec());
        let mut operand = |index: usize, signed: bool| self.expand(operands[index], signed, budget);
        let number = |sum: Linear| sum.terms.is_empty().then_some(sum.constant);
        let sum = match node.op {
            Op::ZEXT => return operand(0, false),
            Op::SEXT if signed => return operand(0, true),
            Op::OR if node.flags.contains(Flags::DISJOINT) => return operand(0, signed)?.plus(1, &operand(1, signed)?),
            Op::TRUNC => operand(0, signed)?,
            Op::ADD => operand(0, signed)?.plus(1, &operand(1, signed)?)?,
            Op::SUB => operand(0, signed)?.plus(-1, &operand(1, signed)?)?,
            Op::MUL => Linear::default().plus(number(operand(1, signed)?)?, &operand(0, signed)?)?,
            Op::SHL => {
                let amount = number(operand(1, false)?).filter(|&amount| amount < 48)?;
                Linear::default().plus(1 << amount, &operand(0, signed)?)?
            }
            _ => return None,
        };
        // The offset of an `inbounds` GEP is made of operations that do not wrap.
        let of_inbounds = self.ir.home(value).is_some_and(|gep| self.node(gep).flags.contains(Flags::INBOUNDS));
        let promised = node.flags.contains(if signed { Flags::NSW } else { Flags::NUW }) || signed && of_inbounds;
        let (count, (least, most)) = (1_i128 << self.ir.types.int_width(node.ty)?, sum.range());
        let lowest = if signed { -count / 2 } else { 0 };
        (promised || lowest <= least && most < lowest + count).then_some(sum)
    }

    /// A new instruction, or what it folds to.
    pub(super) fn make(&mut self, blueprint: Blueprint, operands: &[Value], ty: Option<Type>) -> Tried<Value> {
        let datum = self.build(blueprint, &Vec::from_iter(operands.iter().copied().map(Datum::Value)))?;
        ty.map_or_else(|| datum.value(), |ty| self.coerce(&datum, ty, false))
    }

    /// The `i32` with the low bits of `number`.
    pub(super) fn word(&mut self, number: i128) -> Value {
        let ty = self.ir.types.int(32);
        self.ir.function.constant(ty, (number as u32).into())
    }

    /// `op` on an `i32` and a number, in its cheapest form. `ICMP` is "less than".
    pub(super) fn by_number(&mut self, op: Op, value: Value, number: i128) -> Tried<Value> {
        let power = (number > 0 && number.count_ones() == 1).then(|| number.ilog2().into());
        let (op, number) = match (op, power) {
            (Op::MUL | Op::UDIV, Some(0)) => return Ok(value),
            (Op::ADD, _) if number == 0 => return Ok(value),
            (Op::MUL, Some(power)) => (Op::SHL, power),
            (Op::UDIV, Some(power)) => (Op::LSHR, power),
            (Op::UREM, Some(_)) => (Op::AND, number - 1),
            _ => (op, number),
        };
        let (predicate, number) = ((op == Op::ICMP).then_some(Predicate::ULT), self.word(number));
        self.make(Blueprint { predicate, ..plain(op) }, &[value, number], None)
    }

    /// Code for the low 32 bits of a sum.
    pub(super) fn low_word(&mut self, sum: &Linear) -> Tried<Value> {
        let (word, mut total) = (self.ir.types.int(32), None);
        for term in &sum.terms {
            let value = match self.ir.types.int_width(self.node(term.value).ty) {
                Some(32) => term.value,
                Some(33..) => self.make(plain(Op::TRUNC), &[term.value], Some(word))?,
                _ => self.make(plain(if term.signed { Op::SEXT } else { Op::ZEXT }), &[term.value], Some(word))?,
            };
            let value = self.by_number(Op::MUL, value, term.factor)?;
            total = Some(total.map_or(Ok(value), |total| self.make(plain(Op::ADD), &[total, value], None))?);
        }
        match total {
            Some(total) => self.by_number(Op::ADD, total, sum.constant),
            None => Ok(self.word(sum.constant)),
        }
    }

    /// Code for a sum that is an index. An `i64` that is the whole of it is kept.
    pub(super) fn index(&mut self, sum: &Linear) -> Tried<Value> {
        match (sum.terms.as_slice(), sum.constant) {
            (&[Term { value, factor: 1, .. }], 0) if self.ir.types.int_width(self.node(value).ty) == Some(64) => {
                Ok(value)
            }
            _ => self.low_word(sum),
        }
    }

    /// The quotient and remainder of a sum that is known not to be negative, and to fit 32 bits.
    pub(super) fn divide(&mut self, sum: &Linear, divisor: i128) -> Tried<(Linear, Linear)> {
        if let Some(exact) = sum.split(divisor) {
            return Ok(exact);
        }
        let unit = sum.terms.iter().fold(divisor, |unit, term| gcd(unit, term.factor));
        let (units, below) = sum.split(unit).or_abandon("an offset cannot be divided")?;
        let (count, word) = (divisor / unit, self.low_word(&units)?);
        let (quotient, remainder) = (self.by_number(Op::UDIV, word, count)?, self.by_number(Op::UREM, word, count)?);
        let remainder = self.term(remainder, false).and_then(|mut remainder| {
            remainder.terms.iter_mut().for_each(|term| term.learn(gcd(units.step(), count), units.sample()));
            below.plus(unit, &remainder)
        });
        self.term(quotient, false).zip(remainder).or_abandon("an offset cannot be divided")
    }
}

pub fn plain(op: Op) -> Blueprint {
    Blueprint::new(op, Flags::empty())
}
