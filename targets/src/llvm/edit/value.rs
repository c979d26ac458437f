//! Instructions, constants, global variables and functions.

use super::{Block, Comparison, Opcode, Type, Update, list};
use crate::llvm::function::{Definition, Site};
use crate::llvm::{Handle, shim};
use inkwell::llvm_sys::LLVMAtomicOrdering::*;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMGEPFlagInBounds, LLVMLinkage};
use inkwell::llvm_sys::{LLVMFastMathAllowReassoc, LLVMFastMathNoInfs, LLVMFastMathNoNaNs, LLVMFastMathNoSignedZeros};
use std::ptr::null_mut;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

/// What an operation's fast-math flags allow.
pub struct FastMath {
    pub may_rearrange: bool,
    /// It meets no NaN and no infinity, and the sign of a zero does not matter.
    pub is_ordinary: bool,
}

fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the name is passed with its length.
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Value {
    pub(super) fn optional(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub fn name(self) -> String {
        Handle(self.0).name()
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// Whether it calls a function whose name begins so.
    pub fn calls(self, prefix: &str) -> bool {
        self.callee().is_some_and(|callee| callee.name().starts_with(prefix))
    }

    pub fn operands(self) -> Vec<Value> {
        (0..self.operand_count()).map(|index| self.operand(index)).collect()
    }

    pub fn replace_operand(self, old: Value, new: Value) {
        (0..self.operand_count()).filter(|&at| self.operand(at) == old).for_each(|at| self.set_operand(at, new));
    }

    /// A function that has a body.
    pub fn definition(self) -> Definition {
        Definition(Handle(self.0))
    }

    pub fn site(self) -> Site {
        Handle(self.0).site(self.block().function().definition())
    }

    /// Erases an instruction, whose users then use `new`.
    pub fn replace_with(self, new: Value) {
        self.replace_uses(new);
        self.erase();
    }

    /// A new instruction or call of an intrinsic before this one, by its name in LLVM.
    pub fn build(self, name: &str, ty: Type, operands: &[Value]) -> Value {
        self.create(name, ty, ty, 0, operands)
    }

    /// As `build`, for an instruction that has the type of its last operand.
    pub fn compute(self, name: &str, operands: &[Value]) -> Value {
        self.build(name, operands[operands.len() - 1].ty(), operands)
    }

    pub fn compare(self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.create("icmp", left.ty(), left.ty(), comparison as u32, &[left, right])
    }

    pub fn step(self, element: Type, pointer: Value, index: Value) -> Value {
        self.chain(element, &[pointer, index])
    }

    /// `integer` as a `ty`, truncated or widened by `extension`.
    pub fn resize(self, extension: &str, integer: Value, ty: Type) -> Value {
        match integer.ty().width().cmp(&ty.width()) {
            std::cmp::Ordering::Less => self.build(extension, ty, &[integer]),
            std::cmp::Ordering::Equal => integer,
            std::cmp::Ordering::Greater => self.build("trunc", ty, &[integer]),
        }
    }
}

methods!(Value {
    fn ty(self) -> Type = Type(LLVMTypeOf(self.0));
    fn set_name(self, name: &str) = LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len());
    fn users(self) -> Vec<Value> =
        list(LLVMGetFirstUse(self.0), LLVMGetNextUse).map(|edge| Value(LLVMGetUser(edge))).collect();
    fn replace_uses(self, new: Value) = LLVMReplaceAllUsesWith(self.0, new.0);
    fn operand_count(self) -> u32 = LLVMGetNumOperands(self.0) as u32;
    fn operand(self, index: u32) -> Value = Value(LLVMGetOperand(self.0, index));
    fn set_operand(self, index: u32, operand: Value) = LLVMSetOperand(self.0, index, operand.0);

    fn is_constant(self) -> bool = LLVMIsConstant(self.0) != 0;
    fn is_global(self) -> bool = !LLVMIsAGlobalVariable(self.0).is_null();
    fn is_argument(self) -> bool = !LLVMIsAArgument(self.0).is_null();
    fn is_instruction(self) -> bool = !LLVMIsAInstruction(self.0).is_null();
    /// `undef` or `poison`.
    fn is_undefined(self) -> bool = LLVMIsUndef(self.0) != 0;
    fn is_zero(self) -> bool = LLVMIsNull(self.0) != 0;
    /// An integer constant of at most 128 bits.
    fn number(self) -> Option<u128> = (!LLVMIsAConstantInt(self.0).is_null() && self.ty().width()? <= 128).then(|| {
        let mut words = [0; 2];
        shim::patc_constant_bits(self.0, &mut words);
        crate::llvm::join_words(words)
    });
    /// A constant amount of a shift, of any width. Any larger one gives poison.
    fn constant_amount(self) -> Option<i64> = (!LLVMIsAConstantInt(self.0).is_null()).then(|| {
        let mut words = [0; 2];
        shim::patc_constant_bits(self.0, &mut words);
        u32::try_from(words[0]).ok().map(i64::from)
    })?;
    fn constant_member(self, index: u32) -> Option<Value> = Value::optional(LLVMGetAggregateElement(self.0, index));
    /// Makes instructions of the constant expressions over this constant that instructions use.
    fn expand_constant_users(self) = shim::patc_expand_constant_users(self.0);

    /// Of an instruction or a constant expression.
    fn opcode(self) -> Option<Opcode> = match self.is_instruction() {
        true => Some(LLVMGetInstructionOpcode(self.0)),
        false => (!LLVMIsAConstantExpr(self.0).is_null()).then(|| LLVMGetConstOpcode(self.0)),
    };
    /// The type of an alloca, a global variable or a function, or the source element type of a GEP.
    fn held(self) -> Type = Type(match self.opcode() {
        Some(Opcode::LLVMAlloca) => LLVMGetAllocatedType(self.0),
        Some(Opcode::LLVMGetElementPtr) => LLVMGetGEPSourceElementType(self.0),
        _ => LLVMGlobalGetValueType(self.0),
    });
    fn block(self) -> Block = Block(LLVMGetInstructionParent(self.0));
    /// The instruction after one that is no terminator.
    fn next(self) -> Value = Value(LLVMGetNextInstruction(self.0));
    fn comparison(self) -> Comparison = LLVMGetICmpPredicate(self.0);
    fn fast_math(self) -> Option<FastMath> = (LLVMCanValueUseFastMathFlags(self.0) != 0).then(|| {
        let has = |wanted| LLVMGetFastMathFlags(self.0) & wanted == wanted;
        let is_ordinary = has(LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros);
        FastMath { may_rearrange: is_ordinary && has(LLVMFastMathAllowReassoc), is_ordinary }
    });
    fn indices(self) -> Vec<u32> =
        std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize).to_vec();
    fn incoming(self) -> Vec<(Value, Block)> =
        (0..LLVMCountIncoming(self.0)).map(|at| (self.operand(at), Block(LLVMGetIncomingBlock(self.0, at)))).collect();
    fn add_incoming(self, value: Value, from: Block) = LLVMAddIncoming(self.0, &mut { value.0 }, &mut { from.0 }, 1);
    /// The function that a direct call names.
    fn callee(self) -> Option<Value> =
        Value::optional(self.is(Opcode::LLVMCall).then(|| LLVMIsAFunction(LLVMGetCalledValue(self.0)))?);
    fn arguments(self) -> Vec<Value> = (0..LLVMGetNumArgOperands(self.0)).map(|at| self.operand(at)).collect();
    /// The bytes that a call says its result points at.
    fn dereferenceable_bytes(self) -> Option<u64> = {
        let found = LLVMGetCallSiteEnumAttribute(self.0, 0, attribute_kind("dereferenceable"));
        (!found.is_null()).then(|| LLVMGetEnumAttributeValue(found))
    };
    fn allow_inlining(self) = LLVMRemoveCallSiteEnumAttribute(self.0, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    /// Of a load or a store.
    fn is_atomic(self) -> bool = LLVMGetOrdering(self.0) != LLVMAtomicOrderingNotAtomic;
    fn is_volatile(self) -> bool = LLVMGetVolatile(self.0) != 0;
    fn set_volatile(self, volatile: bool) = LLVMSetVolatile(self.0, volatile.into());
    /// Whether an `atomicrmw` is an exchange, a sum, a difference, a bound, `and`, `or` or `xor`.
    fn is_integer_update(self) -> bool = matches!(shim::patc_update_operation(self.0), 0..=3 | 5..=10);
    /// Before an atomic load, store or `cmpxchg`: an `atomicrmw` of `value`, with its scope and no weaker an ordering.
    fn as_update(self, operation: Update, pointer: Value, value: Value) -> Value = {
        let orderings = match self.is(Opcode::LLVMAtomicCmpXchg) {
            true => [LLVMGetCmpXchgSuccessOrdering(self.0), LLVMGetCmpXchgFailureOrdering(self.0)],
            false => [LLVMGetOrdering(self.0); 2],
        };
        let is_relaxed = orderings.iter().all(|&it| it as u32 <= LLVMAtomicOrderingMonotonic as u32);
        let ordering = if is_relaxed { LLVMAtomicOrderingMonotonic } else { LLVMAtomicOrderingAcquireRelease };
        let scope = LLVMGetAtomicSyncScopeID(self.0);
        let update = self.block().append(|at| LLVMBuildAtomicRMWSyncScope(at, operation, pointer.0, value.0, ordering, scope));
        Value(update).move_before(self)
    };
    fn is_single_threaded(self) -> bool = LLVMIsAtomicSingleThread(self.0) != 0;
    /// Gives an atomic the scope of one thread, or of the whole system.
    fn set_single_threaded(self, single: bool) = LLVMSetAtomicSingleThread(self.0, single.into());
    fn alignment(self) -> u32 = LLVMGetAlignment(self.0);
    fn set_alignment(self, bytes: u32) = LLVMSetAlignment(self.0, bytes);

    /// As `build`, with a GEP's source element type and a comparison's predicate.
    fn create(self, name: &str, ty: Type, held: Type, predicate: u32, operands: &[Value]) -> Value = {
        let (module, first) = (LLVMGetGlobalParent(self.block().function().0), operands.as_ptr().cast());
        let new = shim::patc_create(module, shim::Text::new(name), ty.0, held.0, predicate, first, operands.len());
        assert!(!new.is_null(), "LLVM refuses the types of a new `{name}`");
        shim::patc_insert(new, self.0, null_mut());
        Value(new)
    };
    /// Before a call: a call of an intrinsic with its arguments and its fast-math flags, if the types fit.
    fn as_intrinsic(self, name: &str) -> Option<Value> = {
        let (module, arguments) = (LLVMGetGlobalParent(self.block().function().0), self.arguments());
        let (ty, first) = (self.ty().0, arguments.as_ptr().cast());
        let is_float = self.ty().shape() == super::Shape::Float;
        let new = Value::optional(is_float.then(|| shim::patc_create(module, shim::Text::new(name), ty, ty, 0, first, arguments.len()))?)?;
        shim::patc_insert(new.0, self.0, null_mut());
        LLVMSetFastMathFlags(new.0, LLVMGetFastMathFlags(self.0));
        Some(new)
    };
    /// A new `inbounds` GEP before this instruction, of a pointer and its indices.
    fn chain(self, held: Type, operands: &[Value]) -> Value = {
        let gep = self.create("getelementptr", operands[0].ty(), held, 0, operands);
        LLVMGEPSetNoWrapFlags(gep.0, LLVMGEPFlagInBounds);
        gep
    };
    /// A new alloca at the start of this function.
    fn add_alloca(self, ty: Type) -> Value = {
        let entry = self.entry();
        Value(entry.append(|builder| LLVMBuildAlloca(builder, ty.0, c"".as_ptr()))).move_before(entry.first())
    };
    fn copy_before(self, anchor: Value) -> Value = {
        let copy = Value(LLVMInstructionClone(self.0));
        shim::patc_insert(copy.0, anchor.0, null_mut());
        copy
    };
    fn move_before(self, anchor: Value) -> Value = {
        shim::patc_move(self.0, anchor.0);
        self
    };
    /// Moves this instruction and all after it to a new block, to which the old one jumps.
    fn split_block(self) -> Block = Block(shim::patc_split_block(self.0));
    /// Any uses of the instruction become poison.
    fn erase(self) = shim::patc_erase(self.0);

    fn initial(self) -> Option<Value> = Value::optional(LLVMGetInitializer(self.0));
    fn set_initial(self, initial: Value) = LLVMSetInitializer(self.0, initial.0);
    fn make_internal(self) = LLVMSetLinkage(self.0, LLVMLinkage::LLVMInternalLinkage);
    fn is_read_only(self) -> bool = LLVMIsGlobalConstant(self.0) != 0;
    fn make_constant(self) = LLVMSetGlobalConstant(self.0, 1);
    fn erase_global(self) = {
        self.replace_uses(self.ty().poison());
        LLVMDeleteGlobal(self.0);
    };

    fn blocks(self) -> Vec<Block> = list(LLVMGetFirstBasicBlock(self.0), LLVMGetNextBasicBlock).map(Block).collect();
    fn has_body(self) -> bool = LLVMIsDeclaration(self.0) == 0;
    fn entry(self) -> Block = Block(LLVMGetEntryBasicBlock(self.0));
    fn add_attribute(self, name: &str) = {
        let attribute = LLVMCreateEnumAttribute(LLVMGetValueContext(self.0), attribute_kind(name), 0);
        LLVMAddAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute);
    };
    fn remove_named_attribute(self, name: &str) =
        LLVMRemoveStringAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, name.as_ptr().cast(), name.len() as u32);
    /// From the function, its result and its arguments.
    fn remove_attribute(self, name: &str) = (0..=LLVMCountParams(self.0))
        .chain([LLVMAttributeFunctionIndex])
        .for_each(|index| LLVMRemoveEnumAttributeAtIndex(self.0, index, attribute_kind(name)));
});
