//! Float facts hold at `half`: on every value of one operand, with values from each class for the others.

use patc_dsl::modifiers::{Family, Flags};
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::analysis::{Fact, FloatFact, FloatOperation};
use patc_engine::semantics::{Bits, Concrete, Float, Lane, Operation, apply, as_double, float_from_digits};

const HALF: Format = Format::Half;
/// Zero, subnormals, the least normal, about 1, the greatest, infinity and a NaN.
const EDGES: [u128; 9] = [0, 1, 0x3ff, 0x400, 0x3c00, 0x3c01, 0x7bff, 0x7c00, 0x7e00];

fn edges() -> impl Iterator<Item = u128> {
    EDGES.into_iter().flat_map(|bits| [bits, bits | 0x8000])
}

fn fact_of(values: impl IntoIterator<Item = u128>) -> FloatFact {
    values.into_iter().fold(FloatFact::nothing(HALF), |fact, bits| fact.join(&FloatFact::constant(HALF, bits)))
}

/// Every value, in runs that begin at no round number, so that some span two classes.
fn runs() -> Vec<(FloatFact, Vec<u128>)> {
    let all: Vec<u128> = (0..1 << 16).collect();
    let runs = all.chunks(331).map(<[u128]>::to_vec).chain(edges().map(|bits| vec![bits]));
    runs.map(|run| (fact_of(run.iter().copied()), run)).collect()
}

fn operation(name: &str, flags: Flags, keeps_subnormals: bool) -> FloatOperation {
    FloatOperation { op: Op::from_name(name).unwrap(), flags, format: HALF, keeps_subnormals, is_approximate: false }
}

/// A subnormal as a zero of its sign, or with `to_positive` as +0.
fn flush(bits: u128, to_positive: bool) -> u128 {
    match bits & 0x7fff {
        1..0x400 if to_positive => 0,
        1..0x400 => bits & 0x8000,
        _ => bits,
    }
}

fn lane(width: u32, bits: u128) -> Lane<Concrete> {
    Lane { bits: Concrete::literal(width, bits), poison: Concrete::truth(false) }
}

fn double(bits: u128) -> f64 {
    as_double(HALF, Concrete::literal(16, bits))
}

/// The result, unless it is poison. What the engine gives no meaning is worked out in doubles.
fn result(it: FloatOperation, operands: &[u128]) -> Option<u128> {
    let (x, y) = (double(operands[0]), double(operands[operands.len() - 1]));
    let exact = match it.op.name() {
        "llvm.sqrt" => x.sqrt(),
        "llvm.exp" => x.exp(),
        "llvm.sin" => x.sin(),
        "llvm.minimumnum" => x.min(y),
        "llvm.maximumnum" => x.max(y),
        "llvm.minimum" | "llvm.maximum" if x.is_nan() || y.is_nan() => f64::NAN,
        "llvm.minimum" | "llvm.minnum" => x.min(y),
        "llvm.maximum" | "llvm.maxnum" => x.max(y),
        _ => {
            let (from, to) = (Scalar::Float(HALF), Scalar::Float(it.format));
            let lanes: Vec<_> = operands.iter().map(|&bits| lane(16, bits)).collect();
            let outcome = apply(Operation { op: it.op, flags: it.flags, predicate: None, from, to }, &lanes).unwrap();
            return (!outcome.lane.poison.holds()).then_some(outcome.lane.bits.value);
        }
    };
    let narrow = Float::Convert { from: Format::Double, to: HALF };
    Some(Concrete::float(narrow, &[&Concrete::literal(64, exact.to_bits().into())]).value)
}

/// Holds `it` to its fact in each denormal mode that it may run in.
fn check(it: FloatOperation, claimed: FloatFact, operands: &[u128]) {
    let mut results = vec![result(it, operands)];
    for to_positive in [false, true].into_iter().filter(|_| !it.keeps_subnormals) {
        let flushed: Vec<u128> = operands.iter().map(|&bits| flush(bits, to_positive)).collect();
        let inputs = [results[0], result(it, &flushed)];
        results.extend(inputs.into_iter().chain(inputs.map(|bits| bits.map(|bits| flush(bits, to_positive)))));
    }
    for bits in results.into_iter().flatten() {
        assert!(claimed.contains(bits), "{it:?} of {operands:x?} is {bits:x}, not in {claimed:x?}");
    }
}

#[test]
fn each_operation_of_one_operand_covers_every_result() {
    let names = "fneg llvm.fabs llvm.floor llvm.ceil llvm.trunc llvm.round llvm.rint llvm.sqrt llvm.exp llvm.sin fpext";
    for (name, (fact, run)) in names.split(' ').flat_map(|name| runs().into_iter().map(move |run| (name, run))) {
        let keeps = matches!(name, "fneg" | "llvm.fabs" | "fpext") || run[0] % 2 == 0;
        let format = if name == "fpext" { Format::Float } else { HALF };
        let it = FloatOperation { format, ..operation(name, Flags::empty(), keeps) };
        let claimed = it.transfer(&[fact]);
        assert!(claimed != FloatFact::unknown(format), "{name} of {fact:x?} says nothing");
        run.iter().for_each(|&x| check(it, claimed, &[x]));
    }
}

#[test]
fn each_operation_of_two_operands_covers_every_result() {
    let names = "fadd fsub fmul fdiv frem llvm.copysign llvm.minimum llvm.maxnum llvm.minimumnum llvm.maximumnum";
    let (runs, edges, mut rng) = (runs(), Vec::from_iter(edges()), fastrand::Rng::with_seed(5));
    for (name, (fact, run)) in names.split(' ').flat_map(|name| runs.iter().map(move |run| (name, run))) {
        // An edge value meets every other. A run meets a few, and the ends of another run.
        for round in 0..if run.len() == 1 { 8 * edges.len() } else { 2 } {
            let other = rng.choice(&runs).unwrap();
            let others = match rng.u8(..3) {
                0 if run.len() > 1 => vec![other.1[0], other.1[other.1.len() - 1]],
                1 => vec![*rng.choice(&edges).unwrap(), *rng.choice(&edges).unwrap()],
                _ => vec![edges[(round + run[0] as usize) % edges.len()]],
            };
            let flags = if name.starts_with('f') {
                Flags::from_bits_truncate(rng.u32(..8) & rng.u32(..8) & 6)
            } else {
                Flags::empty()
            };
            let it = operation(name, flags, name == "llvm.copysign" || rng.u8(..4) > 0);
            let (theirs, is_swapped) = (fact_of(others.iter().copied()), rng.bool());
            let claimed = it.transfer(&if is_swapped { [theirs, *fact] } else { [*fact, theirs] });
            for (&x, &y) in run.iter().flat_map(|x| others.iter().map(move |y| (x, y))) {
                check(it, claimed, &if is_swapped { [y, x] } else { [x, y] });
            }
        }
    }
}

#[test]
fn a_sum_covers_the_product_that_may_be_fused_into_it() {
    let (fma, sum) = (operation("llvm.fma", Flags::empty(), true), operation("fadd", Flags::CONTRACT, true));
    for (x, y, z) in edges().flat_map(|x| edges().flat_map(move |y| edges().map(move |z| (x, y, z)))) {
        let [a, b, c] = [x, y, z].map(|bits| fact_of([bits]));
        check(fma, fma.transfer(&[a, b, c]), &[x, y, z]);
        check(fma, sum.transfer(&[operation("fmul", Flags::CONTRACT, true).transfer(&[a, b]), c]), &[x, y, z]);
    }
}

#[test]
fn a_converted_integer_is_within_its_fact() {
    let all: Vec<u128> = (0..1 << 17).collect();
    for (name, run) in ["sitofp", "uitofp"].into_iter().flat_map(|name| all.chunks(331).map(move |run| (name, run))) {
        let it = operation(name, Flags::empty(), true);
        let claimed = it.converted(&Fact::range(17, run[0], run[run.len() - 1]));
        assert!(!claimed.nan && !claimed.may_be_negative_zero());
        let convert = Float::FromInt { signed: name == "sitofp", to: HALF };
        assert!(run.iter().all(|&n| claimed.contains(Concrete::float(convert, &[&Concrete::literal(17, n)]).value)));
    }
}

#[test]
fn a_comparison_admits_all_that_pass_it() {
    let values: Vec<u128> = runs().iter().map(|run| run.1[0]).collect();
    for (predicate, bound) in Family::Float.predicates().flat_map(|predicate| edges().map(move |it| (predicate, it))) {
        let [kept, flushed] = [true, false].map(|keeps| FloatFact::passing(predicate, &fact_of([bound]), keeps));
        let (from, to) = (Scalar::Float(HALF), Scalar::Int(1));
        let compare = Operation { op: Op::FCMP, flags: Flags::empty(), predicate: Some(predicate), from, to };
        let passes = |x: u128, y: u128| apply(compare, &[lane(16, x), lane(16, y)]).unwrap().lane.bits.holds();
        for &x in &values {
            assert!(!passes(x, bound) || kept.contains(x) && flushed.contains(x), "{x:x} {predicate:?} {bound:x}");
            assert!(
                !passes(flush(x, false), flush(bound, false)) || flushed.contains(x),
                "{x:x} {predicate:?} {bound:x}"
            );
        }
    }
}

#[test]
fn each_class_of_nofpclass_is_the_one_that_llvm_means() {
    let members = ["-inf", "-1.0", "-1e-7", "-0.0", "0.0", "1e-7", "1.0", "inf"];
    for (kept, digits) in members.into_iter().enumerate() {
        let left = FloatFact::unknown(HALF).excluding(!(4 << kept));
        let admitted = members.iter().filter(|digits| left.contains(float_from_digits(HALF, digits, false).unwrap()));
        assert_eq!((Vec::from_iter(admitted), left.nan), (vec![&digits], false));
    }
    assert!(FloatFact::unknown(HALF).excluding(1).nan, "a quiet NaN is still allowed");
}
