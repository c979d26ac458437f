//! The table of guards and functions: one row gives a name, what it takes and gives, and its meaning.
//!
//! A def may shadow a row, so that adding one breaks no rule file.

use serde::{Deserialize, Serialize};

/// What a builtin takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    Condition,
    Text,
    Type,
    Loop,
    Predicate,
    /// Something a rule does, in place of giving a value.
    Action,
    /// Any IR value.
    Value,
    Integer,
    /// An IR value that is an integer constant.
    Constant,
    Float,
    Pointer,
    IntegerOrNumber,
    ConstantOrNumber,
    ValueOrType,
    /// A constant of the first argument's type.
    Mask,
}

pub struct Info {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Sort)],
    pub result: Sort,
    pub doc: &'static str,
}

macro_rules! builtins {
    ($($variant:ident $name:ident($($parameter:ident: $sort:ident),*) -> $result:ident $doc:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Builtin { $(#[doc = $doc] $variant),* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];

            pub fn from_name(name: &str) -> Option<Builtin> {
                match name {
                    $(stringify!($name) => Some(Builtin::$variant),)*
                    _ => None,
                }
            }

            pub fn info(self) -> &'static Info {
                match self {
                    $(Builtin::$variant => &Info {
                        name: stringify!($name),
                        parameters: &[$((stringify!($parameter), Sort::$sort)),*],
                        result: Sort::$result,
                        doc: $doc,
                    },)*
                }
            }
        }
    };
}

builtins! {
    Unsigned unsigned(c: Constant) -> Number "The constant, read as unsigned.";
    Signed signed(c: Constant) -> Number "The constant, read as signed.";
    Log2 log2(c: ConstantOrNumber) -> Number "The base-2 logarithm, rounded down.";
    Inverse inverse(p: Predicate) -> Predicate "The comparison with the opposite answer.";
    Swapped swapped(p: Predicate) -> Predicate "The comparison that agrees when the operands are exchanged.";

    Width width(x: ValueOrType) -> Number "The bits in one lane.";
    Lanes lanes(x: ValueOrType) -> Number "The lanes of a vector; 1 for a scalar.";
    SizeOf size_of(x: ValueOrType) -> Number "The bytes allocated for it, padding included.";
    StoreSize store_size(x: ValueOrType) -> Number "The bytes that a store of it writes.";
    TypeOf type_of(x: Value) -> Type "The value's type.";
    ElementType element_type(x: ValueOrType) -> Type "The first scalar inside a vector, array or struct; a scalar's own type.";
    Int int(bits: Number) -> Type "The integer type of that width.";
    Pointer ptr(space: Number) -> Type "The type of pointers into that address space.";
    Vector vector(lanes: Number, E: Type) -> Type "The vector type.";
    Array array(length: Number, E: Type) -> Type "The array type.";
    WithLane with_lane(x: ValueOrType, E: Type) -> Type "The type of the same shape with `E` in each lane: `E` itself for a scalar.";

    KnownZero known_zero(x: Integer) -> Mask "The bits known to be 0.";
    KnownOne known_one(x: Integer) -> Mask "The bits known to be 1.";
    MaxUnsigned max_unsigned(x: Integer) -> Number "A proven upper bound, read as unsigned.";
    MinUnsigned min_unsigned(x: Integer) -> Number "A proven lower bound, read as unsigned.";
    MaxSigned max_signed(x: Integer) -> Number "A proven upper bound, read as signed.";
    MinSigned min_signed(x: Integer) -> Number "A proven lower bound, read as signed.";
    SignBits sign_bits(x: Integer) -> Number "How many leading bits are proven equal to the sign bit, itself included.";
    MultipleOf multiple_of(x: IntegerOrNumber, n: Number) -> Condition "Proven to be a multiple of `n`, read as unsigned.";
    NonNegative non_negative(x: IntegerOrNumber) -> Condition "Proven not to be negative.";
    NonZero non_zero(x: IntegerOrNumber) -> Condition "Proven not to be 0.";
    IsPowerOfTwo is_power_of_two(x: IntegerOrNumber) -> Condition "Proven to have exactly one bit set.";
    NotPoison not_poison(x: Value) -> Condition "Proven to have no lane that is poison or `undef`.";

    NeverNan never_nan(x: Float) -> Condition "Proven not to be a NaN.";
    NeverInfinite never_infinite(x: Float) -> Condition "Proven not to be an infinity. It may be a NaN.";
    NeverNegativeZero never_negative_zero(x: Float) -> Condition "Proven not to be -0.0.";
    NeverNegative never_negative(x: Float) -> Condition "Proven to be a NaN or to have no minus sign, so not to be -0.0 either.";
    MaxMagnitude max_magnitude(x: Float) -> Mask "A proven upper bound on the absolute value, unless it is a NaN. Compare it with `fcmp`.";
    MinMagnitude min_magnitude(x: Float) -> Mask "A proven lower bound on the same.";

    Uniform uniform(x: Value) -> Condition "All active lanes are proven to agree on `x` where the root would use it.";
    Divergent divergent(x: Value) -> Condition "`!uniform(x)`.";
    Scalar scalar(x: Value) -> Condition "Uniform, and computed once for the wave, as an operand in a scalar register must be. The number of a wave, `workitem.id.x >> 6`, is only uniform.";
    PerLane per_lane(x: Value) -> Condition "Proven to be computed in each lane, and never on the scalar unit: it follows from a work-item's or a lane's number, or from an argument in a vector register.";
    AllLanesActive all_lanes_active() -> Condition "Every lane of the wave is proven to run the root together.";
    OneUse one_use(x: Value) -> Condition "Exactly one operand refers to it. Debug uses do not count. A `freeze` must also be in the root's loop.";
    AllowedUlps allowed_ulps(x: Value) -> Number "The error that `!fpmath` allows an instruction, in whole units in the last place; 0 with none.";

    UnderlyingObject underlying_object(p: Pointer) -> Value "The one object that `p` points into, through GEPs, casts, phis and selects.";
    StaysInbounds stays_inbounds(p: Pointer) -> Condition "Every GEP between `p` and its objects is `inbounds`.";
    DeclaredType declared_type(p: Pointer) -> Type "The type that a global variable, an alloca or an element of a buffer holds.";
    Alignment alignment(x: Value) -> Number "The alignment in bytes of a load, store, atomic, alloca or global variable.";
    VariableBytes variable_bytes() -> Number "The bytes of all the `variable`s that rules have made in this function so far.";
    LoadPart load_part(l: Value, offset: Number, T: Type) -> Value "A new load, just where the plain load `l` is, of the `T` at `offset` bytes into what that reads.";

    LiveRegisters live_registers() -> Number "An estimate of the most vector registers that the function's values need at once, before any `variable`.";
    FreeRegisters free_registers() -> Number "How many vector registers a lane can use at no cost in occupancy; 64 if the CPU is unknown.";
    StackBytes stack_bytes() -> Number "The bytes of all the function's allocas, before any `variable`.";
    NeedsStack needs_stack() -> Condition "The function makes a call, or has an alloca with a use that is no plain access. An estimate.";
    IndexedWords indexed_words(slot: Pointer) -> Number "The words of an alloca that are read or written at an offset that is no constant, summed over its accesses. An estimate.";
    DivergentWords divergent_words(slot: Pointer) -> Number "Those of `indexed_words` whose offset is divergent.";
    LivesAcrossCall lives_across_call(slot: Pointer) -> Condition "A call may run between two accesses of an alloca. An estimate.";
    HotterBytes hotter_bytes(slot: Pointer, most: Number) -> Number "The bytes of the allocas of at most `most` bytes that have only plain accesses, and more of them than `slot`. An access counts 8 times for each loop around it.";
    OnlyAddresses only_addresses(x: Value) -> Condition "Each use says where to access memory, and none is data or arithmetic. An estimate.";
    InKernel in_kernel() -> Condition "The function is a kernel, so its arguments come from the host.";

    Members members(x: ValueOrType) -> Number "The members of a struct or an array; 0 for any other type.";
    TypePath type_path(base: Pointer, offset: Integer, T: Type) -> Value "The indices through `base`'s declared type to the `T` that is proven to begin at `offset`, for `access_chain`.";
    AccessChain access_chain(base: Pointer, path: Value) -> Value "The pointer that takes a `type_path` from `base` in one GEP.";
    IsAccessChain is_access_chain(p: Pointer, T: Type) -> Condition "`p` is such a pointer to a `T`, and no index can leave its array.";
    MembersAt members_at(base: Pointer, offset: Integer) -> Number "1 if the member or padding that holds the byte is certain, more if not; 0 outside the variable.";
    MemberChoice member_choice(base: Pointer, offset: Integer) -> Value "The pointer to that byte, as a `select` among pointers that each stay in one member.";
    ScalarAt scalar_at(base: Pointer, offset: Integer) -> Type "The type of the scalar that is proven to hold that byte.";
    ScalarPath scalar_path(base: Pointer, offset: Integer) -> Value "The indices to that scalar, for `access_chain`.";
    OffsetInScalar offset_in_scalar(base: Pointer, offset: Integer) -> Value "How many bytes into that scalar it lies, as an `i32`.";

    BranchKey branch_key(p: Value) -> Integer "What the last `br` or `switch` that every path to the phi `p` passes has tested.";
    InLoop in_loop() -> Condition "The root is in a loop.";
    LoopOf loop_of(x: Value) -> Loop "The innermost loop around an instruction.";
    Depth depth(l: Loop) -> Number "1 for an outermost loop, 2 for a loop in one, and so on.";
    Size size(l: Loop) -> Number "The instructions in the loop, inner loops included.";
    Convergent convergent(l: Loop) -> Condition "The loop holds a convergent operation, such as a barrier.";
    ConstantTripCount constant_trip_count(l: Loop) -> Condition "The loop seems to count between two bounds a constant apart. An estimate.";
    HasHint has_hint(l: Loop, prefix: Text) -> Condition "The loop has `llvm.loop` metadata whose name begins with `prefix`.";

    Assumed assumed(name: Text) -> Condition "The user promised it, with `--assume name` or the function attribute `\"patc-name\"`.";
    HasAttribute has_attribute(name: Text) -> Condition "The function has that attribute, LLVM's own or a string, with any value.";
    WorkGroupSize work_group_size(dimension: Number) -> Number "The work-items along dimension 0, 1 or 2 that `reqd_work_group_size` gives a group.";
    Generation generation() -> Number "The generation of the function's CPU: 9 for gfx942.";
    WaveSize wave_size() -> Number "The lanes in a wave of the function's CPU.";
    Feature feature(name: Text) -> Condition "The function's CPU has that LLVM feature.";
    LittleEndian little_endian() -> Condition "The module's layout is little-endian, as it always is for `amdgpu` and `spirv`.";
    KeepsSubnormals keeps_subnormals(x: ValueOrType) -> Condition "The function's float operations on that type neither read nor give a subnormal as zero.";

    Hint hint(l: Loop, name: Text) -> Action "Adds `name` to the loop's `llvm.loop` metadata.";
    Error error(message: Text) -> Action "Reports an error at the root, and changes nothing.";
}
