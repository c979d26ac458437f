rule shift_to_sum for spirv { shl(x, 1) => add(x, x) }
