// Keeps a small private array in registers, as a vector, in place of scratch memory or LDS.
//
// Every pointer into the array is seen as a wrapping byte offset, which is shifted to a lane only at the access,
// once its low bits are proven zero. Each arm of the rule at the end takes one kind of use. A use that no arm takes
// (a volatile access, a call, a stored pointer) leaves the array in memory.
//
// Memory is poison by the byte and a lane as a whole, so whatever fills only part of a lane is frozen.

use std.amdgpu.registers
use std.prelude

/// The largest array, in 32-bit words. From 64 words up, the code generator puts the vector back in scratch.
param words_in_one_array = 32
/// All the arrays of one function together, in words: a quarter of a lane's 256 vector registers.
param words_in_one_function = 64

/// Whether a scalar or a vector has no padding bits, as `i24` and `i1` have.
def is_solid(U) = width(U) * lanes(U) == 8 * store_size(U) && width(U) == 8 * size_of(element_type(U))

/// The type of a lane: the array's first scalar, since pointers kept as integers would double the code.
/// A variable index into more than 8 bytes of narrower scalars would go through scratch, so those share words.
def lane_type(T) = if size_of(element_type(T)) < 4 && size_of(T) > 8 then i32 else element_type(T)

// Values as bits. Pointers into buffers, from address space 7 up, have no integer value.

def has_bits(U) = !(element_type(U) is ptr(space) && space >= 7)
def is_pointer(U) = element_type(U) is ptr(_)
def integers(U) = with_lane(U, int(width(U)))

/// The bytes of `x` as a `U`.
def convert(x, U) =
    if type_of(x) == U then x
    else if is_pointer(x) then convert(ptrtoint(x): integers(x), U)
    else if is_pointer(U) then inttoptr(bitcast(x): integers(U)): U
    else bitcast(x): U

def as_bits(x) = convert(x, int(8 * store_size(x)))

// Whole lanes.

def index(offset, v) = lshr(offset, log2(width(v) / 8))
def whole(offset, v) = multiple_of(offset, width(v) / 8)
def step(from, k) = if k == 0 then from else if from is 0 then k else add(from, k)
def lanewise(x, v) = if width(x) % width(v) == 0 then x else freeze(x)

/// `into`, with `k` lanes of `source` from lane `s` written over it from lane `d`. No read sees a write.
def copy(into, d, source, s, k) =
    fold(i in 0..k, v = into, insertelement(v, extractelement(source, step(s, i)), step(d, i)))

/// The `size` bytes at `offset`, as lanes.
def slice(v, offset, size) =
    let k = 8 * size / width(v) in copy(poison: vector(k, element_type(v)), 0, v, index(offset, v), k)

/// `v`, with the bytes of `x` as its lanes from `offset`.
def splice(v, offset, x) =
    let (k, E) = (8 * store_size(x) / width(v), element_type(v)) in
    if k == 1 then insertelement(v, convert(lanewise(x, v), E), index(offset, v))
    else copy(v, index(offset, v), convert(lanewise(x, v), vector(k, E)), 0, k)

// Parts of a lane. AMDGPU is little-endian.

def bits_below(offset, v) = resize(shl(and(offset, width(v) / 8 - 1), 3), int(width(v)))

/// The `size` bytes at `offset`, which lie in one lane, as an integer.
def get(v, offset, size) =
    let word = as_bits(extractelement(v, index(offset, v))) in
    if 8 * size == width(v) then word else trunc(lshr(word, bits_below(offset, v))): int(8 * size)

/// `v`, with `x` at `offset`, inside one lane.
def put(v, offset, x) =
    if 8 * store_size(x) == width(v) then splice(v, offset, x)
    else
        let (word, by) = (as_bits(freeze(extractelement(v, index(offset, v)))), bits_below(offset, v)) in
        splice(v, offset, or(and(word, not(shl(low_bits(8 * store_size(x)), by))), shl(zext(as_bits(freeze(x))), by)))

/// The most bytes, up to `most`, that are sure to lie in one lane from `offset`.
def piece(offset, most) = if multiple_of(offset, 1 << log2(most)) then 1 << log2(most) else piece(offset, most / 2)

// Runs of bytes that need not begin or end with a lane, piece by piece.

def set(v, offset, byte, size) =
    if size == 0 then v
    else
        let k = piece(offset, min(size, width(v) / 8)) in
        set(put(v, offset, mul(resize(byte, int(8 * k)), low_bits(8 * k) / 255)), add(offset, k), byte, size - k)

def move(into, d, from, s, size) =
    if size == 0 then into
    else
        let k = piece(or(d, s), min(size, min(width(into), width(from)) / 8)) in
        move(put(into, d, get(from, s, k)), add(d, k), from, add(s, k), size - k)

/// Each piece at a variable offset costs a pass over the whole vector, so only a few may be parts of lanes.
def is_affordable(v, offset, size) = size <= store_size(v) && (offset is const _ || whole(offset, v) || size <= 8)

pattern transfer(to, from, length) = llvm.{memcpy, memcpy.inline, memmove}(to, from, const length, false)

/// Another object's bytes, frozen one by one so that poison in one does not spoil its lane.
def bytes_at(pointer, size) = freeze(load(pointer): vector(size, i8))

// The cost model.

/// The most vector instructions that variable indices may cost, in an array that takes the last of the scratch with it.
param instructions_for_indices = 1024

def words(bytes) = (bytes + 3) / 4

/// The bytes of the vector. A variable index goes through scratch unless it has a power of two of lanes, or
/// at most 12 words.
def padded(slot, bytes, lane) =
    if is_power_of_two(bytes) || bytes <= 48 && lane <= 4 || indexed_words(slot) == 0 then bytes
    else 1 << log2(bytes - 1) + 1

/// A divergent index is compared with each lane's number, to select that lane. A uniform one only selects, and from
/// 16 words up names a register.
def cost_of_indices(slot, bytes) =
    2 * words(bytes) * divergent_words(slot)
    + (indexed_words(slot) - divergent_words(slot)) * (if words(bytes) < 16 then words(bytes) else 3)

/// A long vector moves between tuples of registers as a whole, so a run of divergent indices holds several copies.
/// One that is padded to 32 words can be built in one tuple and indexed in another.
def copies(slot, bytes) =
    if words(bytes) <= 8 then 1
    else 1 + divergent_words(slot) / 4 + (if bytes > max(64, size_of(declared_type(slot))) then 1 else 0)

/// Whether all the function's arrays can go, so that its waves need no scratch at all.
def frees_the_stack(bytes) =
    !needs_stack()
    && (stack_bytes() <= bytes || stack_bytes() <= 4 * words_in_one_array && has_room_for(2 * words(stack_bytes())))

/// Hotter arrays come first to the budget and to the registers.
def claimed(slot) = variable_bytes() + hotter_bytes(slot, 4 * words_in_one_array)

/// `bytes` is the size of the vector. While other scratch stays, indices may cost an instruction for each byte saved.
def pays(slot, bytes) =
    !lives_across_call(slot)
    && (cost_of_indices(slot, bytes) <= bytes
        || frees_the_stack(bytes) && cost_of_indices(slot, bytes) <= instructions_for_indices)
    && claimed(slot) + bytes <= 4 * words_in_one_function
    && has_room_for(words(claimed(slot) + bytes * copies(slot, bytes)))

/// An array of at most `words_in_one_array` becomes a vector, if it pays and an arm takes each of its uses.
/// It saves the scratch memory, or the LDS, that LLVM would use for the whole array.
rule alloca_to_vector for amdgpu {
    slot @ alloca(T)
    if size_of(T) <= 4 * words_in_one_array
    if is_solid(element_type(T)) && size_of(T) > size_of(element_type(T))
    let E = lane_type(T)
    let lane = size_of(E)
    let bytes = padded(slot, size_of(T), lane)
    if is_power_of_two(lane) && pays(slot, bytes)
    => variable v: vector((bytes + lane - 1) / lane, E) in each use of slot {
        // One lane.
        if whole(o, v) {
            load(address(slot, o)): E => extractelement(v, index(o, v)),
            store(x: E, address(slot, o)) => v = insertelement(v, x, index(o, v)),
        }

        if is_solid(U) && has_bits(E)
        let size = store_size(U) {
            // One lane as another type: the float field among integers.
            if U != E && size == lane && whole(o, v) && has_bits(U) {
                load(address(slot, o)): U => convert(extractelement(v, index(o, v)), U),
                store(x: U, address(slot, o)) => v = splice(v, o, x),
            }
            // Several lanes: a subvector or a wide scalar.
            if lane < size && size <= size_of(T) && whole(size, v) && whole(o, v) && has_bits(U) {
                load(address(slot, o)): U => convert(slice(v, o, size), U),
                store(x: U, address(slot, o)) => v = splice(v, o, x),
            }
            // Part of a lane.
            if size < lane && piece(o, size) == size {
                load(address(slot, o)): U => convert(get(v, o, size), U),
                store(x: U, address(slot, o)) => v = put(v, o, x),
            }
            // A vector of narrow scalars that may begin or end inside a lane.
            if size_of(S) < lane && multiple_of(o, size_of(S)) && has_bits(U) && is_affordable(v, o, size)
            if piece(o, min(size, lane)) < size && !(whole(o, v) && whole(size, v)) {
                load(address(slot, o)): (U @ vector(_, S)) => move(poison: U, 0: type_of(o), v, o, size),
                store(x: (U @ vector(_, S)), address(slot, o)) => v = move(v, o, x, 0: type_of(o), size),
            }
        }

        // A fill; and a copy within the array, into it, and out of it.
        if has_bits(E)
        let size = unsigned(length) {
            llvm.{memset, memset.inline}(address(slot, o), byte, const length, false)
                if is_affordable(v, o, size)
                => v = set(v, o, byte, size),
            transfer(address(slot, d), address(slot, s), length)
                if is_affordable(v, or(d, s), size)
                => v = move(v, d, v, s, size),
            transfer(address(slot, d), source, length)
                if is_affordable(v, d, size)
                => v = if whole(d, v) && whole(size, v) then splice(v, d, bytes_at(source, size))
                    else move(v, d, bytes_at(source, size), 0: type_of(d), size),
            transfer(target, address(slot, s), length)
                if is_affordable(v, s, size)
                let part =
                    if whole(s, v) && whole(size, v) then slice(v, s, size)
                    else move(poison: vector(size, i8), 0: type_of(s), v, s, size)
                => store(part, target),
        }

        // Inside the array, pointers are ordered as their offsets are.
        icmp[p @ (eq | ne | ult | ule | ugt | uge)](a @ address(slot, i), b @ address(slot, j))
            if stays_inbounds(a) && stays_inbounds(b) || (p == eq || p == ne) && width(a) == width(i)
            => icmp[p](i, j),

        llvm.lifetime.{start, end}(slot) => erase,
    }
}

/// The room that is left in an array is known, and once it is a number, the array can go. Where the offset varies and
/// the answer must not, it is "unknown".
rule size_of_array for amdgpu trusted "the prover has no model of `objectsize`; tested by `array_sizes_are_llvms`" {
    whole @ llvm.objectsize(address(alloca(T), offset), const wants_least, _, const may_vary)
    let size = size_of(T): type_of(offset)
    let room = resize(select(icmp[ule](offset, size), sub(size, offset), 0), type_of(whole))
    if size_of(T) <= 4 * words_in_one_array && width(whole) >= 32
    => if offset is const _ && non_negative(offset) || may_vary then room else if wants_least then 0 else -1
}
