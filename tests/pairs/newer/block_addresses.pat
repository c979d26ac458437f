rule same { mul(x, 1) => x }
