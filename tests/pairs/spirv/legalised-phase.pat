rule mask_by_shifts for spirv phase legalised { and(x: i32, 0xffffff) => lshr(shl(x, 8), 8) }
