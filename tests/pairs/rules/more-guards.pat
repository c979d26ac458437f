use std.prelude

rule unfrozen { freeze(x) if not_poison(x) => x }
rule no_minus_zero { fadd(x, 0.0) if never_negative_zero(x) && never_nan(x) => x }
rule no_sign { llvm.fabs(x) if never_negative(x) && never_nan(x) => x }
rule small { fcmp[olt](x, const c) if never_nan(x) && fcmp[olt](max_magnitude(x), c) => true }
rule large { fcmp[oeq](x, 0.0) if fcmp[ogt](min_magnitude(x), 0.5) => false }
rule finite { fsub(x, x) if is_finite(x) => 0.0 }
rule context { urem(_, 1) if has_attribute("nounwind") && has_attribute("mine") && !has_attribute("cold") => if in_loop() then 1 else work_group_size(1) }
rule run_of_ones { and(x, const c) if is_shifted_mask(c) && !is_sign_bit(c) && is_power_of_two_or_zero(x) => trailing_zeros(c) }
