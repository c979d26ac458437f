use std.amdgpu.promote

/// The largest factor that becomes a shift.
param largest = 8
param half_of_it = largest / 2
param step = 3
param promise = "none"

// The new words are still names.
def param(phase) = phase

pattern by(x, amount) = lshr(x, amount)

rule small_factor {
    mul(x, const c)
    if unsigned(c) <= param(largest) && is_power_of_two(c)
    => shl(x, log2(c))
}
rule derived {
    udiv(x, const c)
    if c == half_of_it
    => lshr(x, log2(c))
}
rule in_a_pattern {
    and(by(x, step), 0)
    if assumed(promise)
    => sub(x, x)
}
// A bundled parameter gives way to a variable.
rule shadows { xor(words_in_one_array, 0) => add(words_in_one_array, words_in_one_function) }
rule not_here phase legalised { or(x, _) => x }
rule here phase early { urem(_, 1) => 0 }
