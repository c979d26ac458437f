//! Reads and edits a module in place, for the steps of a back end. inkwell panics on the types that shaders use.
//!
//! These are LLVM's own pointers, with LLVM's own contract: a method is for the kind of value that its name says,
//! and nothing is used once it is erased. No new instruction is folded.

/// Methods that are each one call of LLVM.
macro_rules! methods {
    ($owner:ident { $($(#[$doc:meta])* fn $name:ident($this:ident $(, $argument:ident: $kind:ty)*) $(-> $result:ty)? = $body:expr;)* }) => {
        impl $owner {$(
            $(#[$doc])*
            pub fn $name($this $(, $argument: $kind)*) $(-> $result)? {
                // SAFETY: by the contract above, each pointer is live and of the kind that LLVM's function takes.
                // Each buffer has the length that is passed with it, or that LLVM gave for it.
                unsafe { $body }
            }
        )*}
    };
}

mod ty;
mod value;

pub use inkwell::llvm_sys::{LLVMAtomicRMWBinOp as Update, LLVMIntPredicate as Comparison, LLVMOpcode as Opcode};
pub use ty::{Shape, Type};
pub use value::Value;

use super::shim;
use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBuilderRef, LLVMModuleRef};
use inkwell::llvm_sys::target::{
    LLVMABIAlignmentOfType, LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMOffsetOfElement, LLVMStoreSizeOfType,
};
use std::ffi::{CStr, CString};

/// A linked list of LLVM's, which ends at null.
fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let live = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: `next` is the getter for this list, and sees only its live items.
    std::iter::successors(live(first), move |&item| live(unsafe { next(item) }))
}

#[derive(Clone, Copy)]
pub struct Module(LLVMModuleRef);

impl Module {
    pub fn new(module: &inkwell::module::Module) -> Module {
        Module(module.as_mut_ptr())
    }

    /// Those of every function, as they are now.
    pub fn instructions(self) -> Vec<Value> {
        self.functions().into_iter().flat_map(Value::blocks).flat_map(Block::instructions).collect()
    }
}

methods!(Module {
    fn functions(self) -> Vec<Value> = list(LLVMGetFirstFunction(self.0), LLVMGetNextFunction).map(Value).collect();
    fn globals(self) -> Vec<Value> = list(LLVMGetFirstGlobal(self.0), LLVMGetNextGlobal).map(Value).collect();
    /// A new internal variable. Its name is made unique.
    fn add_global(self, name: &str, initial: Value, space: u32) -> Value = {
        let global = Value(LLVMAddGlobalInAddressSpace(self.0, initial.ty().0, c"".as_ptr(), space));
        LLVMSetLinkage(global.0, LLVMLinkage::LLVMInternalLinkage);
        global.set_initial(initial);
        global.set_name(name);
        global
    };
    /// Replaces a global variable with one of another type or address space, which has no initial value yet.
    fn replace_global(self, old: Value, ty: Type, space: u32) -> Value = {
        let (name, new) = (old.name(), Value(LLVMAddGlobalInAddressSpace(self.0, ty.0, c"".as_ptr(), space)));
        LLVMSetLinkage(new.0, LLVMGetLinkage(old.0));
        LLVMSetVisibility(new.0, LLVMGetVisibility(old.0));
        LLVMSetExternallyInitialized(new.0, LLVMIsExternallyInitialized(old.0));
        new.set_alignment(old.alignment());
        old.replace_uses(Value(LLVMConstPointerCast(new.0, old.ty().0)));
        old.erase_global();
        new.set_name(&name);
        new
    };
    /// The global variables in each node of a named metadata list, which is then removed.
    fn take_listed_globals(self, name: &str) -> Vec<Vec<Option<Value>>> = {
        let text = CString::new(name).unwrap_or_default();
        let mut nodes = vec![std::ptr::null_mut(); LLVMGetNamedMetadataNumOperands(self.0, text.as_ptr()) as usize];
        LLVMGetNamedMetadataOperands(self.0, text.as_ptr(), nodes.as_mut_ptr());
        let global = |operand: Value| (!operand.0.is_null() && operand.is_global()).then_some(operand);
        let lists = nodes.into_iter().map(|node| Value(node).operands().into_iter().map(global).collect()).collect();
        shim::patc_erase_named_metadata(self.0, shim::Text::new(name));
        lists
    };
    fn has_metadata(self, name: &str) -> bool = !LLVMGetNamedMetadata(self.0, name.as_ptr().cast(), name.len()).is_null();
    fn layout(self) -> String = CStr::from_ptr(LLVMGetDataLayoutStr(self.0)).to_string_lossy().into_owned();
    fn set_layout(self, layout: &str) = LLVMSetDataLayout(self.0, CString::new(layout).unwrap_or_default().as_ptr());

    fn int(self, width: u32) -> Type = Type(LLVMIntTypeInContext(LLVMGetModuleContext(self.0), width));
    fn pointer(self, space: u32) -> Type = Type(LLVMPointerTypeInContext(LLVMGetModuleContext(self.0), space));
    fn string(self, text: &str) -> Value =
        Value(LLVMConstStringInContext2(LLVMGetModuleContext(self.0), text.as_ptr().cast(), text.len(), 0));
    fn packed_struct(self, fields: &[Type]) -> Type =
        Type(LLVMStructTypeInContext(LLVMGetModuleContext(self.0), fields.as_ptr().cast_mut().cast(), fields.len() as u32, 1));
    /// A packed struct that is the same type as no other.
    fn unique_struct(self, name: &CStr, fields: &[Type]) -> Type = {
        let ty = LLVMStructCreateNamed(LLVMGetModuleContext(self.0), name.as_ptr());
        LLVMStructSetBody(ty, fields.as_ptr().cast_mut().cast(), fields.len() as u32, 1);
        Type(ty)
    };
    /// The bytes allocated for a type; 0 if it has no size.
    fn size(self, ty: Type) -> u64 =
        if LLVMTypeIsSized(ty.0) == 0 { 0 } else { LLVMABISizeOfType(LLVMGetModuleDataLayout(self.0), ty.0) };
    fn alignment(self, ty: Type) -> u64 = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(self.0), ty.0).into();
    fn store_size(self, ty: Type) -> u64 = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self.0), ty.0);
    fn field_offset(self, ty: Type, field: usize) -> u64 =
        LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.0), ty.0, field as u32);
    /// What a load of `ty` would give, `offset` bytes into memory that holds the constant `whole`.
    fn constant_at(self, whole: Value, ty: Type, offset: u64) -> Option<Value> =
        Value::optional(shim::patc_constant_at(self.0, whole.0, ty.0, offset));
    fn trailing_zeros(self, integer: Value) -> u32 = shim::patc_trailing_zeros(self.0, integer.0);
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block(LLVMBasicBlockRef);

impl Block {
    /// Runs `build` with a builder at the end of the block.
    fn append<T>(self, build: impl FnOnce(LLVMBuilderRef) -> T) -> T {
        // SAFETY: a live block. The builder lives only through this call.
        unsafe {
            let builder = LLVMCreateBuilderInContext(LLVMGetValueContext(LLVMBasicBlockAsValue(self.0)));
            LLVMPositionBuilderAtEnd(builder, self.0);
            let built = build(builder);
            LLVMDisposeBuilder(builder);
            built
        }
    }
}

methods!(Block {
    fn instructions(self) -> Vec<Value> = list(LLVMGetFirstInstruction(self.0), LLVMGetNextInstruction).map(Value).collect();
    fn first(self) -> Value = Value(LLVMGetFirstInstruction(self.0));
    fn terminator(self) -> Value = Value(LLVMGetBasicBlockTerminator(self.0));
    fn function(self) -> Value = Value(LLVMGetBasicBlockParent(self.0));
    fn successors(self) -> Vec<Block> = {
        let end = self.terminator().0;
        (0..LLVMGetNumSuccessors(end)).map(|at| Block(LLVMGetSuccessor(end, at))).collect()
    };
    /// One for each edge.
    fn predecessors(self) -> Vec<Block> =
        Value(LLVMBasicBlockAsValue(self.0)).users().into_iter().filter(|it| it.is_instruction()).map(Value::block).collect();
    /// A new block just before this one, which jumps to it.
    fn new_predecessor(self) -> Block = {
        let new = Block(LLVMInsertBasicBlockInContext(LLVMGetValueContext(self.function().0), self.0, c"".as_ptr()));
        new.append(|builder| LLVMBuildBr(builder, self.0));
        new
    };
    /// These three replace the terminator.
    fn jump(self, to: Block) = self.end_with(|builder| LLVMBuildBr(builder, to.0));
    fn branch(self, condition: Value, yes: Block, no: Block) =
        self.end_with(|builder| LLVMBuildCondBr(builder, condition.0, yes.0, no.0));
    fn return_poison(self) = self.end_with(|builder| match Type(LLVMGetReturnType(self.function().held().0)) {
        result if result.shape() == Shape::Void => LLVMBuildRetVoid(builder),
        result => LLVMBuildRet(builder, result.poison().0),
    });
});

impl Block {
    fn end_with(self, build: impl FnOnce(LLVMBuilderRef) -> inkwell::llvm_sys::prelude::LLVMValueRef) {
        self.terminator().erase();
        self.append(build);
    }
}
