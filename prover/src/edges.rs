//! Looks for values that make a formula hold, with no solver, among those at which arithmetic most often goes wrong.

use crate::term::{self, Assignment, Kind, TRUE, Tape, Term};
use dashu_int::UBig;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Binary, Bits};
use rustc_hash::FxHashMap;

/// The values of some variables.
pub struct Sample(FxHashMap<Term, UBig>);

impl Sample {
    pub fn satisfies(&self, formula: &Tape) -> bool {
        formula.run(|variable| self.0.get(&variable).cloned().unwrap_or_default()).is_one()
    }

    pub fn to_assignment(&self) -> Assignment {
        self.0
            .iter()
            .map(|(&variable, value)| (variable, Term::number(variable.width(), &value.clone().into())))
            .collect()
    }
}

/// Values for `variables` without end, the same for the same formula. Those of its conjuncts that are one variable hold in each.
pub fn samples(formula: Term, variables: Vec<Term>) -> impl Iterator<Item = Sample> {
    let parts = term::in_order(&[formula]);
    let literals: Vec<UBig> = parts.iter().filter(|it| it.width() > 1).filter_map(|it| it.known()).collect();
    let forced = forced_values(formula);
    let mut rng = Rng::with_seed(parts.len() as u64);
    (0_usize..).map(move |round| {
        // Most truth values are poison or a flag, and a formula seldom holds with many of those.
        let density = [0, 0, 1, 4, 8][round % 5];
        let mut values: Vec<UBig> = Vec::new();
        for variable in &variables {
            let value = match forced.get(variable) {
                Some(value) => value.clone(),
                None if variable.width() == 1 => UBig::from(rng.u8(..8) < density),
                None => edge_value(&mut rng, variable.width(), &literals, &values),
            };
            values.push(value);
        }
        Sample(variables.iter().copied().zip(values).collect())
    })
}

pub fn forced_values(formula: Term) -> FxHashMap<Term, UBig> {
    let forced = |conjunct: Term| match conjunct.kind() {
        Kind::Binary(Binary::Xor, inner, TRUE) => (inner, UBig::ZERO),
        Kind::Binary(Binary::Equal, left, right) if let Some(value) = right.known() => (left, value),
        _ => (conjunct, UBig::ONE),
    };
    formula.conjuncts().into_iter().map(forced).collect()
}

/// A value at or beside an edge, a literal of the formula or an `earlier` value; or any value.
fn edge_value(rng: &mut Rng, width: u32, literals: &[UBig], earlier: &[UBig]) -> UBig {
    let (bits, power) = (width as usize, |at: u32| UBig::ONE << at as usize);
    let centre = match rng.u8(..13) {
        0 => UBig::ZERO,
        1 => power(width - 1),
        2 | 3 => power(rng.u32(..width)),
        4 => power(width) - power(rng.u32(..width)),
        5 => rng.u32(..=width).into(),
        6 => rng.choice(literals).cloned().unwrap_or_default(),
        7 => rng.choice(earlier).cloned().unwrap_or_default(),
        8 if let Some(format) = Format::ALL.into_iter().find(|format| format.width() == width) => {
            let (fraction, top) = (format.fraction_width() as usize, (1_u32 << format.exponent_width()) - 1);
            let exponent = [0, 1, top / 2, top / 2 + rng.u32(..top.min(256) / 4), top - 1, top][rng.usize(..6)];
            UBig::from(exponent) << fraction | UBig::from(rng.bool()) << (bits - 1)
        }
        10 => rng.choice(earlier).map_or(UBig::ZERO, |other| other ^ (power(width) - UBig::ONE)),
        9 => UBig::from(rng.u128(..) >> rng.u32(..128)),
        _ => UBig::from(rng.u128(..)) << bits.saturating_sub(128),
    };
    let beside = match rng.u8(..4) {
        0 => centre + UBig::ONE,
        1 => centre + power(width) - UBig::ONE,
        _ => centre,
    };
    if beside.bit_len() > bits { beside.split_bits(bits).0 } else { beside }
}
