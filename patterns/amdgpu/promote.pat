// Keeps a small private array in registers, as a vector, in place of scratch memory or LDS.
//
// Every pointer into the array is seen as a wrapping byte offset, which is shifted to a lane only at the access,
// once its low bits are proven zero. Each arm takes one kind of use. A use that no arm takes (a volatile access,
// a call, a stored pointer) leaves the array in memory.

use std.prelude

/// The largest array, in 32-bit words. From 64 words up, the code generator puts the vector back in scratch.
def words_in_one_array() = 32
/// All the arrays of one function together, in words: a quarter of a lane's 256 vector registers.
def words_in_one_function() = 64

/// The array's first scalar, which becomes a lane. Pointers kept as `i32` words would double the code.
def is_lane(E) = width(E) == 8 * size_of(E) && is_power_of_two(size_of(E))
/// Whether a type is a scalar or a vector that has no padding bits.
def is_solid(U) = !(U is array(_, _)) && width(U) * lanes(U) == 8 * store_size(U)

def index(offset, E) = lshr(offset, log2(size_of(E)))
def whole(offset, E) = multiple_of(offset, size_of(E))

/// `into`, with `k` lanes of `source` from lane `s` written over it from lane `d`. No read sees a write.
def copy(into, d, source, s, k) =
    if k == 0 then into
    else insertelement(copy(into, d, source, s, k - 1), extractelement(source, step(s, k - 1)), step(d, k - 1))

/// `into`, with `x` written over `k` lanes from lane `d`.
def fill(into, d, x, k) = if k == 0 then into else insertelement(fill(into, d, x, k - 1), x, step(d, k - 1))

def step(lane, k) = if k == 0 then lane else if lane is 0 then k else add(lane, k)

/// The bits below the byte at `offset` in its lane. AMDGPU is little-endian.
def bits_below(offset, E) = resize(shl(and(offset, size_of(E) - 1), 3), int(width(E)))
def as_bits(x) = bitcast(x): int(width(x) * lanes(x))
/// A lane with `byte` in each of its bytes.
def repeated(byte, E) =
    if byte is 0 && E is ptr(_) then null: E else bitcast(mul(resize(byte, int(width(E))), low_bits(width(E)) / 255)): E

/// An array of at most `words_in_one_array()` becomes a vector, if an arm takes each of its uses.
/// It saves the scratch memory, or the LDS, that LLVM would use for the whole array.
rule alloca_to_vector for amdgpu {
    slot @ alloca(T)
    let E = element_type(T)
    let lane = size_of(E)
    let n = size_of(T) / lane
    if is_lane(E) && size_of(T) % lane == 0 && n >= 2
    if size_of(T) <= 4 * words_in_one_array() && variable_bytes() + size_of(T) <= 4 * words_in_one_function()
    => variable v: vector(n, E) in each use of slot {
        // One lane.
        load(address(slot, o)): E if whole(o, E) => extractelement(v, index(o, E)),
        store(x: E, address(slot, o)) if whole(o, E) => v = insertelement(v, x, index(o, E)),

        // One lane, as another type: the float field among integers.
        load(address(slot, o)): U
            if is_solid(U) && store_size(U) == lane && whole(o, E)
            => bitcast(freeze(extractelement(v, index(o, E)))),
        store(x: U, address(slot, o))
            if is_solid(U) && store_size(U) == lane && whole(o, E)
            => v = insertelement(v, bitcast(freeze(x)), index(o, E)),

        // Several lanes: a subvector or a wide scalar.
        load(address(slot, o)): U
            let k = store_size(U) / lane
            if is_solid(U) && 1 < k && k <= n && whole(o, E)
            => bitcast(copy(poison: vector(k, E), 0, v, index(o, E), k)),
        store(x: U, address(slot, o))
            let k = store_size(U) / lane
            if is_solid(U) && 1 < k && k <= n && whole(o, E)
            => v = copy(v, index(o, E), bitcast(freeze(x)): vector(k, E), 0, k),

        // Part of a lane. Memory is poison by the byte and a lane as a whole, hence the freezes.
        load(address(slot, o)): U
            if is_solid(U) && store_size(U) < lane && is_power_of_two(store_size(U)) && multiple_of(o, store_size(U))
            let word = as_bits(extractelement(v, index(o, E)))
            => bitcast(trunc(lshr(word, bits_below(o, E))): int(8 * store_size(U))),
        store(x: U, address(slot, o))
            if is_solid(U) && store_size(U) < lane && is_power_of_two(store_size(U)) && multiple_of(o, store_size(U))
            let by = bits_below(o, E)
            let word = as_bits(freeze(extractelement(v, index(o, E))))
            let kept = and(word, not(shl(low_bits(8 * store_size(U)), by)))
            => v = insertelement(v, bitcast(or(kept, shl(zext(as_bits(freeze(x))), by))), index(o, E)),

        // A pointer among integers, or the reverse, is left in memory: a cast would lose what it points into.

        llvm.memset(address(slot, o), byte, const length, false)
            if whole(o, E) && whole(length, E) && unsigned(length) <= size_of(T)
            => v = fill(v, index(o, E), repeated(byte, E), unsigned(length) / lane),
        llvm.{memcpy, memmove}(address(slot, d), address(slot, s), const length, false)
            if whole(d, E) && whole(s, E) && whole(length, E) && unsigned(length) <= size_of(T)
            => v = copy(v, index(d, E), v, index(s, E), unsigned(length) / lane),
        llvm.{memcpy, memmove}(address(slot, d), source, const length, false)
            let k = unsigned(length) / lane
            if whole(d, E) && whole(length, E) && 0 < k && k <= n
            => v = copy(v, index(d, E), load(source): vector(k, E), 0, k),
        llvm.{memcpy, memmove}(target, address(slot, s), const length, false)
            let k = unsigned(length) / lane
            if whole(s, E) && whole(length, E) && 0 < k && k <= n
            => store(copy(poison: vector(k, E), 0, v, index(s, E), k), target),

        // Inside the array, pointers are ordered as their offsets are.
        icmp[p @ (eq | ne | ult | ule | ugt | uge)](a @ address(slot, i), b @ address(slot, j))
            if stays_inbounds(a) && stays_inbounds(b) || (p == eq || p == ne) && width(a) == width(i)
            => icmp[p](i, j),
        llvm.lifetime.{start, end}(slot) => erase,
    }
}
