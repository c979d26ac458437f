rule bound { freeze(x) => max_unsigned(x) }
