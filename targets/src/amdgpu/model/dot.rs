//! The integer dot products: packed factors, an accumulator, and whether the sum saturates.

use patc_engine::semantics::{Binary, Bits, Lane};
use patc_prover::term::{self, FALSE, TRUE, Term};
use patc_prover::{Execution, Value};

/// Wide enough that no sum wraps.
const EXACT_BITS: u32 = 36;

pub fn apply(run: &mut Execution, call: Value, name: &str, thread: Term) -> Option<Lane<Term>> {
    let (kind, count @ ("2" | "4" | "8")) = name.split_once("dot")? else { return None };
    let count: u32 = count.parse().ok()?;
    let operands: Vec<Vec<Lane<Term>>> =
        run.instruction(call)?.operands.iter().map(|&it| run.lanes(it, thread)).collect();
    let packed = |lanes: &Vec<Lane<Term>>| lanes.iter().map(|lane| lane.bits).reduce(|low, high| high.concat(low));
    let bits: Vec<Term> = operands.iter().filter_map(packed).collect();
    let (factors, sum, saturates) = match (kind, bits.as_slice()) {
        ("u", &[a, b, sum, saturates]) => ([(a, FALSE), (b, FALSE)], sum, saturates),
        ("s", &[a, b, sum, saturates]) => ([(a, TRUE), (b, TRUE)], sum, saturates),
        ("su", &[a_is_signed, a, b_is_signed, b, sum, saturates]) => {
            ([(a, a_is_signed), (b, b_is_signed)], sum, saturates)
        }
        _ => return None,
    };
    let (size, is_signed) = (32 / count, kind != "u");
    let product = |index: u32| {
        let [a, b] = factors.map(|(word, is_signed)| {
            let part = word.extract(index * size, size);
            is_signed.choose(&part.resize(EXACT_BITS, true), &part.resize(EXACT_BITS, false))
        });
        a * b
    };
    let products = (0..count).map(product).reduce(|sum, product| sum + product)?;
    let (exact, wrapped) = (products + sum.resize(EXACT_BITS, is_signed), products.extract(0, 32) + sum);
    let limit =
        if is_signed { exact.is_negative().choose(&sum.sign_bit(), &!sum.sign_bit()) } else { sum.like(u128::MAX) };
    let overflows = !exact.extract(0, 32).resize(EXACT_BITS, is_signed).binary(Binary::Equal, &exact);
    let poison = term::any(operands.iter().flatten().map(|lane| lane.poison));
    Some(Lane { bits: (saturates & overflows).choose(&limit, &wrapped), poison })
}
