rule shift_to_product {
    shl(x, 1)
    if assumed("products")
    => mul(x, 2)
}

rule shift_to_sum { shl(x, 1) => add(x, x) }
