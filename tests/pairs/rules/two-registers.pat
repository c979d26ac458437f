/// An array of two words becomes two variables and selects.
rule pair_to_selects {
    slot @ alloca(array(2, i32))
    => variable low: i32, high: i32 in each use of slot {
        load(address(slot, o)): i32 if multiple_of(o, 4) => select(icmp[eq](o, 0), low, high),
        store(x: i32, address(slot, o))
            if multiple_of(o, 4)
            => low = select(icmp[eq](o, 0), x, low); high = select(icmp[eq](o, 0), high, x),
    }
}
