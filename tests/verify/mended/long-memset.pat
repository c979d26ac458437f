// Wrong for a memset that reaches the second word.
rule wrong {
    slot @ alloca(array(2, i32))
    => variable v: vector(2, i32) in each use of slot {
        load(address(slot, 4)): i32 => extractelement(v, 1),
        store(x: i32, address(slot, 4)) => v = insertelement(v, x, 1),
        llvm.memset(slot, 0, const n, false) if unsigned(n) >= 4 => v = insertelement(v, 0, 0),
    }
}

rule mended {
    slot @ alloca(array(2, i32))
    => variable v: vector(2, i32) in each use of slot {
        load(address(slot, 4)): i32 => extractelement(v, 1),
        store(x: i32, address(slot, 4)) => v = insertelement(v, x, 1),
        llvm.memset(slot, 0, 8, false) => v = 0,
    }
}
