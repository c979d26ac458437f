// SPIR-V's booleans are no numbers: they have logic and nothing else. As a signed `i1`, true is -1.

use std.prelude

/// A product of booleans is true if both are.
rule multiply_booleans for spirv { mul(a: i1, b) => and(a, b) }

/// A sum or a difference of booleans keeps its low bit.
rule add_booleans for spirv { {add, sub}(a: i1, b) => xor(a, b) }

/// The only divisor is true, and the only amount of a shift is false.
rule keep_boolean for spirv {
    {udiv, sdiv, shl, lshr, ashr}(a: i1, _) | llvm.fshl(a: i1, _, _) | llvm.fshr(_, a: i1, _)
    => a
}

/// Nothing remains of a boolean that is divided by true.
rule boolean_remainder for spirv { {urem, srem}(_: i1, _) => false }

/// A boolean has a leading zero if it is false.
rule boolean_leading_zeros for spirv { llvm.ctlz(a: i1, _) => not(a) }

/// The unsigned minimum of booleans is their signed maximum.
rule lesser_boolean for spirv { llvm.{umin, smax}(a: i1, b) => and(a, b) }

/// As `lesser_boolean`.
rule greater_boolean for spirv { llvm.{umax, smin}(a: i1, b) => or(a, b) }

/// False is below true as unsigned, and above it as signed.
rule order_booleans for spirv { icmp[ult](a: i1, b) | icmp[sgt](a: i1, b) => and(not(a), b) }

/// As `order_booleans`, where they may be equal.
rule order_booleans_loosely for spirv { icmp[ule](a: i1, b) | icmp[sge](a: i1, b) => or(not(a), b) }

/// LLVM's code generator would make +1 of true.
rule signed_boolean_to_float for spirv { sitofp(c: i1) => sitofp(freeze(sext(c): i32)) }

/// A float that fits a boolean is true from a magnitude of 1.
rule float_to_boolean for spirv { {fptoui, fptosi}(x): i1 => fcmp[oge](llvm.fabs(x), 1.0) }
