// What someone who knows LLVM's text and C++ writes first.
rule flag { add nsw (x, 0) => x }
rule type_first { add(i32 x, 0) => x }
rule vector_type { add(x: <4 x i32>, 0) => x }
rule global_name { @llvm.umin(x, x) => x }
rule call_of { call(llvm.umin, x, x) => x }
rule semicolon { add(x, 0) => x; }
rule late_guard { add(x, 0) => x if one_use(x) }
rule two-words { add(x, 0) => x }
rule merge { phi(x, x) => x }
rule short_name { gep(p, 0) => p }
rule no_prelude { sub(0, x) => neg(x) }
rule camel { mul(x, const c) if isPowerOf2(c) => shl(x, log2(c)) }
rule zeros { add(x, zeroinitializer) => x }
rule float_bits { fmul(x, 0x3FB99999A0000000) => x }
rule float_arithmetic { fdiv(x, const c) => fmul(x, 1.0 / c) }
