// The first word of each rule's name is its verdict. An unknown one that is wrong says so.

rule proved_copy_to_move { llvm.memcpy(d, s, n, false) => llvm.memmove(d, s, n, false) }
rule refuted_move_to_copy { llvm.memmove(d, s, n, false) => llvm.memcpy(d, s, n, false) }
rule refuted_move_in_halves {
    llvm.memmove(d: ptr(0), s: ptr(0), 2: i64, false)
    => llvm.memmove(d, s, 1: i64, false); llvm.memmove(getelementptr[i8](d, 1), getelementptr[i8](s, 1), 1: i64, false)
}
rule refuted_volatile_move { llvm.memmove(p, p, n, true) => llvm.memmove(p, p, 0: type_of(n), true) }
rule refuted_volatile_twice { llvm.memset(p, v, n, true) => llvm.memset(p, v, n, true); llvm.memset(p, v, n, true) }
rule refuted_unused_atomic { add(load[atomic](_): i32, y) => y }
rule refuted_padded_bit { store(zext(x: int(1)): i8, p) => store(x, p) }
rule refuted_large_alignment { l @ load(p): i32 => if alignment(l) > 16 then 0 else load[align(alignment(l))](p) }
rule unknown_wrong_ordering { store[atomic](v: i32, p) => store[volatile](v, p) }
rule unknown_wrong_alignment { load[volatile](p): i32 => load[volatile, align(64)](p) }
rule unknown_wrong_space { load(inttoptr(x: i32): ptr(3)): i32 => load(inttoptr(x): ptr(5)) }
rule unknown_wrong_lifetime { llvm.lifetime.start(_) => erase }

rule proved_null_for_null { select(icmp[eq](p, null), null, p) => p }
rule proved_step_inside {
    getelementptr[i8](a @ alloca(T), const c)
    if signed(c) >= 0 && signed(c) <= size_of(T)
    => getelementptr[inbounds, i8](a, c)
}
rule proved_two_masks { llvm.ptrmask(llvm.ptrmask(p, a), b) => llvm.ptrmask(p, and(a, b)) }
rule refuted_narrow_address { ptrtoaddr(_) => 0 }
rule refuted_no_step_at_all { icmp[eq](p, null) if stays_inbounds(p) => false }
rule refuted_poison_on_the_way { select(_, p @ address(b, 0), b) => p }
rule unknown_wrong_store_to_null { store(_: i32, null: ptr(3)) => erase }
rule unknown_wrong_weak_global { icmp[eq](global(), null) => false }
rule unknown_wrong_step_from_null { inttoptr(x: i64): ptr(0) => getelementptr[i8](null: ptr(0), x) }
rule unknown_wrong_past_a_cast { ptrtoint(address(b, 0)): i64 => ptrtoint(b) }
rule unknown_wrong_buffer_pointer { ptrtoint(getelementptr[i8](p: ptr(7), i: i64)): i64 => add(ptrtoint(p), i) }

rule proved_named_array {
    slot @ alloca(array(2, i32))
    => variable v: vector(2, i32) in each use of slot {
        load(address(slot, o)): int(32) if multiple_of(o, 4) => extractelement(v, lshr(o, 2)),
    }
}
rule proved_named_scalar { slot @ alloca(i32) => variable v: i32 in each use of slot { load(slot): int(32) => v } }
rule refuted_unnamed_object {
    slot @ alloca(array(4, i8))
    => variable v: i32 in each use of slot { store(x: int(32), slot) => v = x, load(address(_, _)): int(32) => 7 }
}
rule unknown_never_read { slot @ alloca(_) => each use of slot { store(_, address(slot, _)) => erase } }

// A promise covers neither a descriptor that is seen to be swizzled nor a lane that a mask turns off.
rule refuted_unexamined_descriptor {
    l @ llvm.amdgcn.raw.ptr.buffer.load(_, v @ add[nuw](a, b), s @ 0, 0): i32
    if assumed("buffer-in-bounds") && generation() >= 9
    => l with { v: a, s: b }
}
rule refuted_unexamined_mask {
    l @ llvm.amdgcn.raw.ptr.buffer.load(llvm.amdgcn.make.buffer.rsrc(_, 0, 1024, 0x30000000), v, 0, 0): i32
    if assumed("buffer-in-bounds") && generation() >= 9
    => l with { v: and(v, 1023) }
}
