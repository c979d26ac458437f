rule shift { mul(x, 8) => shl(x, 3) }
