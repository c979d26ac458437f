// A new instruction on constants folds, and then matches no operation.
rule wrong {
    sub(x, y)
    => if add(x, y) is add(_, _) then add(x, sub(0, y)) else 0
}

rule mended { sub(x, y) => if add(x, y) is add(_, _) then add(x, sub(0, y)) else sub(x, y) }
