// What the SPIR-V rules share. SPIR-V is little-endian.

/// Any access of a `T` through `p`.
pattern access(p, T) =
    load(p): T
    | load[volatile](p): T
    | load[atomic](p): T
    | store(_: T, p)
    | store[volatile](_: T, p)
    | store[atomic](_: T, p)
    | atomicrmw[_](p, _: T)
    | cmpxchg(p, _: T, _)

/// A variable that no other invocation can see: Function or Private storage.
def is_private(base) = base is _: ptr(0) || base is _: ptr(10)

/// The type of member `k` of a struct or an array.
def member_type(T, k) = type_of(extractvalue(freeze(poison: T), k))

/// Whether a type is a scalar or a vector whose bits are all that it stores.
def is_solid(T) = members(T) == 0 && width(T) * lanes(T) == 8 * store_size(T)
/// The integer type that is stored in as many bytes as `T`.
def bits(T) = int(8 * store_size(T))
def as_bits(x) = bitcast(x): bits(x)

/// The pointer `k` bytes after `p`.
def after(p, k) = if k == 0 then p else getelementptr[inbounds, i8](p, k)
/// What is left of the alignment `a`, `k` bytes further on.
def alignment_after(a, k) = if k % a == 0 then a else alignment_after(a / 2, k)
/// The `T` that lies `k` bytes after `p`, whose alignment is `a`.
def read(T, p, a, k) = load[align(alignment_after(a, k))](after(p, k)): T
def write(x, p, a, k) = store[align(alignment_after(a, k))](x, after(p, k))

/// Bits 32 and up of an integer of at most 64.
def high_word(x) = trunc(lshr(x, 32)): i32
/// Whether it is a vector of one lane or of more than four, which Vulkan lacks.
def is_odd_vector(x) = type_of(x) is vector(N, _) && (N == 1 || N > 4)
