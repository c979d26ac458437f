//! The functions of `shim.cpp`. Every pointer that they take must be a live LLVM object of the kind named.

use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMContextRef, LLVMModuleRef, LLVMTypeRef, LLVMValueRef};
use std::ffi::c_char;
use std::marker::PhantomData;

/// Borrowed bytes, which C++ sees as a `StringRef`.
#[repr(C)]
pub struct Text<'a> {
    pub data: *const u8,
    pub size: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Text { data: text.as_ref().as_ptr(), size: text.as_ref().len(), borrow: PhantomData }
    }
}

unsafe extern "C" {
    /// Registers every target.
    pub fn patc_initialise();
    /// Parses and verifies text or bitcode. `bytes` must be followed by a NUL. The layout is the triple's if the
    /// module has none, if `triple` changes its architecture, or with `own_layout`. Null, with a message, on failure.
    pub fn patc_parse(
        context: LLVMContextRef,
        bytes: Text,
        name: Text,
        triple: Text,
        fallback: Text,
        own_layout: bool,
        keeps_debug_info: bool,
        error: &mut *mut c_char,
    ) -> LLVMModuleRef;
    pub fn patc_drop_broken_debug_info(module: LLVMModuleRef);
    /// Null unless the bytes are bitcode; then a message, which is empty if the bitcode does not say.
    pub fn patc_bitcode_producer(bytes: Text) -> *mut c_char;
    /// Whether LLVM's lexer takes the whole word as one token.
    pub fn patc_is_keyword(word: Text) -> bool;
    /// Whether, once parsed, the declaration is that of an intrinsic with this name and a signature that it may have.
    pub fn patc_keeps_intrinsic(declaration: Text, name: Text) -> bool;
    /// Rounds a number to the float type with this name. False if it is none, overflows, or underflows to zero.
    pub fn patc_float_bits(ty: Text, number: Text, words: &mut [u64; 2], is_exact: &mut bool) -> bool;
    /// Null, or a message on what is wrong. It edits the function and puts it back, so nothing else may read it.
    pub fn patc_verify_function(function: LLVMValueRef) -> *mut c_char;
    /// Words: `=NAME` for each CPU of the triple, then `+NAME` or `-NAME` for each feature. Null for an unknown triple.
    pub fn patc_cpu_table(triple: Text, cpu: Text, features: Text) -> *mut c_char;
    /// Empty if it is no AMDGPU CPU.
    pub fn patc_canonical_gpu(cpu: Text) -> Text<'static>;
    /// Bytes allocated and stored, and a pointer's bits and index bits; false if the type has no fixed size.
    pub fn patc_sizes(module: LLVMModuleRef, ty: LLVMTypeRef, sizes: &mut [u64; 4]) -> bool;
    /// The bits of an integer or float of at most 128, low word first.
    pub fn patc_constant_bits(constant: LLVMValueRef, words: &mut [u64; 2]);
    /// The integer, float or splat with those bits.
    pub fn patc_constant(ty: LLVMTypeRef, words: &[u64; 2]) -> LLVMValueRef;
    /// The first and last value that `range` attributes and metadata allow, if they say anything.
    pub fn patc_range(value: LLVMValueRef, words: &mut [[u64; 2]; 2]) -> bool;
    /// Sets the bits of `Effects`. Gives the intrinsic's number, or 0 for a call that rules must not match.
    pub fn patc_call(call: LLVMValueRef, effects: &mut u8) -> u32;
    pub fn patc_intrinsic_name(id: u32) -> Text<'static>;
    /// Whether it is a static entry-block alloca of one element.
    pub fn patc_is_plain_alloca(alloca: LLVMValueRef) -> bool;
    /// The operation of an `atomicrmw`, in C++'s numbering, which is not the C API's.
    pub fn patc_update_operation(update: LLVMValueRef) -> u8;
    pub fn patc_shuffle_mask(shuffle: LLVMValueRef) -> LLVMValueRef;
    pub fn patc_has_loop_hint(latch: LLVMValueRef, prefix: Text) -> bool;
    /// Gives one or more terminators a shared loop identity with their old entries and `name`.
    pub fn patc_add_loop_hint(latches: *const LLVMValueRef, count: usize, name: Text);
    /// A well-typed instruction in no block, never folded. A phi has no operands yet. Null if LLVM refuses the types.
    pub fn patc_create(
        module: LLVMModuleRef,
        name: Text,
        ty: LLVMTypeRef,
        held: LLVMTypeRef,
        predicate: u32,
        operands: *const LLVMValueRef,
        count: usize,
    ) -> LLVMValueRef;
    /// A copy in no block with other operands, and without the attributes of those that `changed`. Null as above.
    pub fn patc_copy(
        original: LLVMValueRef,
        operands: *const LLVMValueRef,
        count: usize,
        changed: *const bool,
    ) -> LLVMValueRef;
    /// Inserts before `anchor`, or a phi after its block's phis. `namesake`, if any, gives up its name and location.
    pub fn patc_insert(instruction: LLVMValueRef, anchor: LLVMValueRef, namesake: LLVMValueRef);
    /// Erases, keeping what debug info can be kept. Any uses become poison.
    pub fn patc_erase(instruction: LLVMValueRef);
    /// The same for each in turn, but in linear time. It reorders the array.
    pub fn patc_erase_all(instructions: *mut LLVMValueRef, count: usize);
    /// The error that `!fpmath` allows, rounded down; 0 for any other value.
    pub fn patc_allowed_ulps(value: LLVMValueRef) -> u32;
    /// Whether it is an instruction with `!fpmath`.
    pub fn patc_has_accuracy(value: LLVMValueRef) -> bool;
    /// The `nofpclass` of an argument or of a call's result.
    pub fn patc_excluded_classes(value: LLVMValueRef) -> u16;
    /// Whether an argument, a call's result or a load is `noundef`.
    pub fn patc_is_defined(value: LLVMValueRef) -> bool;
    /// Whether the denormal mode is IEEE's: that of `float`, or that of the other formats.
    pub fn patc_keeps_subnormals(function: LLVMValueRef, of_float: bool) -> bool;
    /// Moves `first` and all after it to a new block, to which the old one then branches.
    pub fn patc_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn patc_move(instruction: LLVMValueRef, anchor: LLVMValueRef);
    pub fn patc_erase_named_metadata(module: LLVMModuleRef, name: Text);
    /// Makes instructions of the constant expressions over `constant` that instructions use.
    pub fn patc_expand_constant_users(constant: LLVMValueRef);
    /// What a load from memory that holds `whole` would give. Null if that is no plain constant.
    pub fn patc_constant_at(module: LLVMModuleRef, whole: LLVMValueRef, ty: LLVMTypeRef, offset: u64) -> LLVMValueRef;
    pub fn patc_trailing_zeros(module: LLVMModuleRef, integer: LLVMValueRef) -> u32;
}
