rule add_zero { add(x, 0) => x }
