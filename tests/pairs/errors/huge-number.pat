rule huge { and(x, const c) if 1 << unsigned(c) > 0 => x }
