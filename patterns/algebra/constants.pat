// Operations on constants, which other rewrites leave behind. One that would be poison or undefined stays.

/// Arithmetic on constants is done now.
rule fold_arithmetic { {op: add, sub, mul}(const a, const b) => op(a, b) }

/// A division of constants is done now, unless it would trap.
rule fold_division { {op: udiv, sdiv, urem, srem}(const a, const b) => op(a, b) }

/// Bitwise logic on constants is done now.
rule fold_bitwise { {op: and, or, xor}(const a, const b) => op(a, b) }

/// A shift of a constant by a constant is done now, if it is in range.
rule fold_shift { {op: shl, lshr, ashr}(const a, const n) => op(a, n) }

/// A comparison of constants is decided now.
rule fold_comparison { icmp[p](const a, const b) => icmp[p](a, b) }

/// A constant changes its width now.
rule fold_cast { {op: zext, sext, trunc}(const a) => op(a) }

/// The lesser or greater of two constants is chosen now.
rule fold_min_max { {op: llvm.umin, llvm.umax, llvm.smin, llvm.smax}(const a, const b) => op(a, b) }

/// A constant is never poison, so it needs no `freeze`.
rule fold_freeze { freeze(const a) => a }
