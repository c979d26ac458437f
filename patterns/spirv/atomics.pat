// No other invocation sees a Function or Private variable, so its atomic and volatile accesses are plain ones. Vulkan
// allows no others there.

use std.prelude

pattern unshared() = based_on(alloca(_) | global(): ptr(10))

/// An ordered store to such a variable orders nothing.
rule store_unshared for spirv trusted "no other invocation sees the variable; tested by `private-atomics.ll`" {
    root @ (store[volatile](x, p @ unshared()) | store[atomic](x, p @ unshared()))
    => store[align(alignment(root))](x, p)
}

/// An ordered load counts as a write, and only a write may replace one. So it puts back what it found.
rule load_unshared for spirv trusted "no other invocation sees the variable; tested by `private-atomics.ll`" {
    root @ (load[volatile](p @ unshared()): T | load[atomic](p @ unshared()): T)
    let old = load[align(alignment(root))](p): T
    => store[align(alignment(root))](old, p); old
}

/// What an `atomicrmw` leaves in memory.
def updated(root, old, x) =
    if root is atomicrmw[xchg](..) then x
    else if root is atomicrmw[add](..) then add(old, x)
    else if root is atomicrmw[sub](..) then sub(old, x)
    else if root is atomicrmw[and](..) then and(old, x)
    else if root is atomicrmw[nand](..) then not(and(old, x))
    else if root is atomicrmw[or](..) then or(old, x)
    else if root is atomicrmw[xor](..) then xor(old, x)
    else if root is atomicrmw[max](..) then llvm.smax(old, x)
    else if root is atomicrmw[min](..) then llvm.smin(old, x)
    else if root is atomicrmw[umax](..) then llvm.umax(old, x)
    else if root is atomicrmw[umin](..) then llvm.umin(old, x)
    else if root is atomicrmw[uinc_wrap](..) then select(icmp[uge](old, x), 0, add(old, 1))
    else if root is atomicrmw[udec_wrap](..) then select(or(icmp[eq](old, 0), icmp[ugt](old, x)), x, sub(old, 1))
    else if root is atomicrmw[usub_cond](..) then select(icmp[uge](old, x), sub(old, x), old)
    else if root is atomicrmw[usub_sat](..) then llvm.usub.sat(old, x)
    else if root is atomicrmw[fadd](..) then fadd(old, x)
    else if root is atomicrmw[fsub](..) then fsub(old, x)
    else if root is atomicrmw[fmax](..) then llvm.maxnum(old, x)
    else if root is atomicrmw[fmin](..) then llvm.minnum(old, x)
    else if root is atomicrmw[fmaximum](..) then llvm.maximum(old, x)
    else llvm.minimum(old, x)

/// An update is a load and a store.
rule update_unshared for spirv trusted "no other invocation sees the variable; tested by `private-atomics.ll`" {
    root @ atomicrmw[_](p @ unshared(), x: T)
    let old = load[align(alignment(root))](p): T
    => store[align(alignment(root))](updated(root, old, x), p); old
}

/// A compare-and-swap that fails stores what it found.
rule swap_unshared for spirv trusted "no other invocation sees the variable; tested by `private-atomics.ll`" {
    root @ cmpxchg(p @ unshared(), expected: T, new)
    let old = load[align(alignment(root))](p): T
    let is_found = icmp[eq](old, expected)
    => store[align(alignment(root))](select(is_found, new, old), p);
        insertvalue(insertvalue(poison: type_of(root), old, 0), is_found, 1)
}
