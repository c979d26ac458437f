rule grow { add(x, y) => add(add(x, 1), add(y, -1)) }
