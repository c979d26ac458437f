//! The operands that an operation is tried on.

use super::table::Type;
use crate::trial::{decode, fraction_bits, least_exponent};
use fastrand::Rng;

/// The invocations in a workgroup, which are taken to be in one wave.
pub const GROUP: usize = 3;
/// The invocations for each operation: enough for every pair of edges, and some more.
pub const CASES: usize = 170 * GROUP;

const EXPONENTS: [i32; 19] =
    [0, 1, -1, 2, 3, 5, -7, 12, 24, -30, 127, -126, 200, -260, 1023, -1022, 2100, i32::MAX, i32::MIN];

/// The float of so many bits that is next to a number, towards zero. That is zero, or else is normal in that format.
fn encode(number: f64, width: u32) -> u64 {
    let (bits, point) = (number.to_bits(), fraction_bits(width));
    let exponent = (bits >> 52 & 0x7ff) as i32 - 1023;
    let field = if number == 0.0 { 0 } else { (exponent - least_exponent(width) + 1) as u64 };
    bits >> 63 << (width - 1) | field << point | (bits & ((1 << 52) - 1)) >> (52 - point)
}

pub fn edges(ty: Type) -> Vec<u64> {
    let (width, sign) = (ty.width(), 1_u64 << (ty.width() - 1));
    if !ty.is_float() {
        let half = 1_u64 << (width / 2);
        let small = [0, 1, 2, 3, 7, 100, width.into(), u64::from(width) - 1, half, half - 1, 0x5a3c_96f0_1234_a5c8];
        let all = small.into_iter().chain([sign, sign - 1, sign + 1, !0, !1, !6, half.wrapping_neg()]);
        return all.map(|bits| bits & (u64::MAX >> (64 - width))).collect();
    }
    let least = 1 << fraction_bits(width);
    let (infinity, odd, tie) = (sign - least, least as f64 + 1.0, least as f64 / 2.0 - 1.5);
    let plain =
        [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 2.5, 3.0, -3.0, -7.3, 0.1, odd, tie].map(|it| encode(it, width));
    let limits = [least, infinity - 1, sign | (infinity - 1), infinity, sign | infinity, infinity | least >> 1];
    [plain.as_slice(), &limits, &[encode(0.5, width) - 1]].concat()
}

/// Of any size, but for a subnormal float, which Vulkan may take for zero.
fn random(ty: Type, rng: &mut Rng) -> u64 {
    let bits = rng.u64(..) >> (64 - ty.width());
    if !ty.is_float() {
        return bits >> rng.u32(..ty.width()) << rng.u32(..2) & (u64::MAX >> (64 - ty.width()));
    }
    let is_normal = decode(bits, ty.width()).abs() >= 2_f64.powi(least_exponent(ty.width()));
    if is_normal && rng.bool() { bits } else { within(ty, [-40.0, 40.0], rng) }
}

fn within(ty: Type, [low, high]: [f64; 2], rng: &mut Rng) -> u64 {
    let number = low + (high - low) * rng.f64();
    encode(if number.abs() < 0.01 { high } else { number }, ty.width())
}

/// Every pair of edges that the domain has, and then random ones.
fn triples(ty: Type, domain: &str, count: usize, rng: &mut Rng) -> Vec<[u64; 3]> {
    let range = domain.split_once("..").map(|(low, high)| [low, high].map(|end| end.parse::<f64>().unwrap()));
    let (mut edges, width) = (edges(ty), ty.width());
    if let Some([low, high]) = range {
        let is_moderate = |size: f64| size == 0.0 || size > 0.01;
        edges.retain(|&bits| (low..=high).contains(&decode(bits, width)) && is_moderate(decode(bits, width).abs()));
    } else if domain == "tiny" {
        edges.splice(8..11, [1, 1 << (width - 1) | 5, (1 << fraction_bits(width)) - 1]);
    }
    let is_allowed = |&[a, b, _]: &[u64; 3]| match domain {
        "divisor" => b != 0 && (a != 1 << (width - 1) || b != u64::MAX >> (64 - width)),
        "unsigned" => b != 0,
        "shift" => b < width.into(),
        _ => true,
    };
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
    let mut all = Vec::from_iter(pairs.map(|(a, b)| [a, b, edges[rng.usize(..edges.len())]]).filter(is_allowed));
    while all.len() < count {
        let mut triple = [(); 3].map(|()| range.map_or(random(ty, rng), |range| within(ty, range, rng)));
        if domain == "shift" {
            triple[1] %= u64::from(width);
        }
        all.extend(Some(triple).filter(is_allowed));
    }
    rng.shuffle(&mut all);
    all
}

/// The lanes of `%a`, `%b`, `%c` and `%n`, for one invocation after another. The domain `wave:D` is `D`, with the
/// `%a` of the next two invocations of the group for `%b` and `%c`.
pub fn operands(ty: Type, domain: &str, rng: &mut Rng) -> [Vec<u64>; 4] {
    let (lanes, inner) = (ty.count(), domain.strip_prefix("wave:"));
    let triples = triples(ty, inner.unwrap_or(domain), CASES * lanes, rng);
    let lane = |operand: usize, at: usize| match (inner, at / lanes % GROUP) {
        (Some(_), place) => triples[at - place * lanes][(operand + place) % GROUP],
        (None, _) => triples[at][operand],
    };
    let [a, b, c] = [0, 1, 2].map(|operand| Vec::from_iter((0..CASES * lanes).map(|at| lane(operand, at))));
    let exponents = (0..CASES * lanes).map(|_| u64::from(EXPONENTS[rng.usize(..EXPONENTS.len())] as u32));
    [a, b, c, exponents.collect()]
}
