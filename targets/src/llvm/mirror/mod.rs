//! Mirrors an LLVM function into the arena.

mod by_address;
pub mod names;

use super::function::Definition;
use super::types::TypeMirror;
use super::{Handle, join_words, shim};
use by_address::ByAddress;
use cranelift_entity::SecondaryMap;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBool, LLVMValueRef};
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMOpcode, LLVMValueKind};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Effects, Op};
use patc_engine::ir::{Block, Function, Node, Type, TypeData, Types, Value};
use rustc_hash::FxHashMap;

type Getter = unsafe extern "C" fn(LLVMValueRef) -> LLVMBool;
type Setter = unsafe extern "C" fn(LLVMValueRef, LLVMBool);

/// The flags that have a getter and a setter each. Those of a GEP and the fast-math ones come as sets.
pub(super) const SINGLE_FLAGS: [(Flags, Getter, Setter); 7] = [
    (Flags::NUW, LLVMGetNUW, LLVMSetNUW),
    (Flags::NSW, LLVMGetNSW, LLVMSetNSW),
    (Flags::EXACT, LLVMGetExact, LLVMSetExact),
    (Flags::DISJOINT, LLVMGetIsDisjoint, LLVMSetIsDisjoint),
    (Flags::NNEG, LLVMGetNNeg, LLVMSetNNeg),
    (Flags::SAMESIGN, LLVMGetICmpSameSign, LLVMSetICmpSameSign),
    (Flags::VOLATILE, LLVMGetVolatile, LLVMSetVolatile),
];

pub(super) const GEP_FLAGS: [(Flags, u32); 3] = [
    (Flags::INBOUNDS, inkwell::llvm_sys::LLVMGEPFlagInBounds),
    (Flags::NUSW, inkwell::llvm_sys::LLVMGEPFlagNUSW),
    (Flags::NUW, inkwell::llvm_sys::LLVMGEPFlagNUW),
];

fn op_of(opcode: LLVMOpcode) -> Op {
    use LLVMOpcode::*;
    macro_rules! table {
        ($($opcode:ident $op:ident),*) => { match opcode { $($opcode => Op::$op,)* _ => Op::OPAQUE } };
    }
    table! {
        LLVMAdd ADD, LLVMSub SUB, LLVMMul MUL, LLVMUDiv UDIV, LLVMSDiv SDIV, LLVMURem UREM, LLVMSRem SREM,
        LLVMShl SHL, LLVMLShr LSHR, LLVMAShr ASHR, LLVMAnd AND, LLVMOr OR, LLVMXor XOR,
        LLVMFNeg FNEG, LLVMFAdd FADD, LLVMFSub FSUB, LLVMFMul FMUL, LLVMFDiv FDIV, LLVMFRem FREM,
        LLVMICmp ICMP, LLVMFCmp FCMP, LLVMSelect SELECT, LLVMFreeze FREEZE,
        LLVMTrunc TRUNC, LLVMZExt ZEXT, LLVMSExt SEXT, LLVMFPTrunc FPTRUNC, LLVMFPExt FPEXT,
        LLVMFPToUI FPTOUI, LLVMFPToSI FPTOSI, LLVMUIToFP UITOFP, LLVMSIToFP SITOFP,
        LLVMPtrToInt PTRTOINT, LLVMPtrToAddr PTRTOADDR, LLVMIntToPtr INTTOPTR,
        LLVMBitCast BITCAST, LLVMAddrSpaceCast ADDRSPACECAST,
        LLVMExtractElement EXTRACTELEMENT, LLVMInsertElement INSERTELEMENT, LLVMShuffleVector SHUFFLEVECTOR,
        LLVMExtractValue EXTRACTVALUE, LLVMInsertValue INSERTVALUE, LLVMGetElementPtr GETELEMENTPTR,
        LLVMLoad LOAD, LLVMStore STORE, LLVMAtomicRMW ATOMICRMW, LLVMAtomicCmpXchg CMPXCHG, LLVMFence FENCE,
        LLVMAlloca ALLOCA, LLVMPHI PHI, LLVMBr BRANCH, LLVMSwitch SWITCH
    }
}

/// The LLVM value behind each original node.
pub type Handles = SecondaryMap<Value, Option<Handle>>;

/// One thread's view of a module. It holds one function at a time, and keeps its memory for the next.
pub struct Mirror {
    function: Function,
    handles: Handles,
    types: TypeMirror,
    values: ByAddress<LLVMValueRef, Value>,
    blocks: ByAddress<LLVMBasicBlockRef, Block>,
    intrinsics: FxHashMap<u32, Op>,
    operands: Vec<Value>,
}

impl Mirror {
    /// A mirror for the module of `any` function.
    pub fn new(any: Definition) -> Mirror {
        // SAFETY: a live function.
        let types = TypeMirror::new(unsafe { LLVMGetGlobalParent(any.0.0) });
        let (function, handles, values, blocks, intrinsics, operands) = Default::default();
        Mirror { function, handles, types, values, blocks, intrinsics, operands }
    }

    pub fn load(&mut self, definition: Definition) -> (&mut Function, &mut Types, &Handles) {
        self.function.clear();
        self.handles.clear();
        // Clearing takes time in proportion to the largest function so far, unless the table shrinks.
        let (values, blocks) = (self.values.len(), self.blocks.len());
        self.values.clear();
        self.values.shrink_to(1024.max(values));
        self.blocks.clear();
        self.blocks.shrink_to(256.max(blocks));
        // SAFETY: a live function of a verified module, whose parts are all live too.
        unsafe { self.read(definition.0.0) };
        (&mut self.function, &mut self.types.types, &self.handles)
    }

    fn remember(&mut self, raw: LLVMValueRef, value: Value) -> Value {
        self.handles[value] = Some(Handle(raw));
        self.values.insert(raw, value);
        value
    }

    /// All instructions get their nodes before any gets its operands, which may come later in the function.
    unsafe fn read(&mut self, function: LLVMValueRef) {
        // SAFETY: by the caller's promise. Each walk stops at null.
        unsafe {
            let mut raw_block = LLVMGetFirstBasicBlock(function);
            while !raw_block.is_null() {
                let block = self.function.add_block();
                self.blocks.insert(raw_block, block);
                let mut raw = LLVMGetFirstInstruction(raw_block);
                while !raw.is_null() {
                    let node = self.describe(raw, LLVMGetInstructionOpcode(raw));
                    let value = self.function.append(block, node);
                    self.remember(raw, value);
                    raw = LLVMGetNextInstruction(raw);
                }
                raw_block = LLVMGetNextBasicBlock(raw_block);
            }
            let instructions = self.function.values();
            for index in 0..LLVMCountParams(function) {
                let raw = LLVMGetParam(function, index);
                let node = Node { index, ..Node::new(Op::ARGUMENT, self.types.get(LLVMTypeOf(raw))) };
                let value = self.function.outside(node);
                self.remember(raw, value);
            }
            for value in instructions {
                let (Some(Handle(raw)), Some(block)) = (self.handles[value], self.function.block(value)) else {
                    continue;
                };
                self.connect(value, raw);
                if self.function.next(value).is_none() {
                    for index in 0..LLVMGetNumSuccessors(raw) {
                        self.function.add_successor(block, self.blocks[&LLVMGetSuccessor(raw, index)]);
                    }
                }
            }
        }
    }

    /// The node for an instruction or a constant expression.
    unsafe fn describe(&mut self, raw: LLVMValueRef, opcode: LLVMOpcode) -> Node {
        // SAFETY: by the caller's promise; each getter is one for this opcode.
        unsafe {
            let op = op_of(opcode);
            let mut node = Node { effects: op.effects(), ..Node::new(op, self.types.get(LLVMTypeOf(raw))) };
            match op {
                Op::ICMP => node.predicate = Some(Predicate(LLVMGetICmpPredicate(raw) as u8)),
                Op::FCMP => node.predicate = Some(Predicate(LLVMGetFCmpPredicate(raw) as u8)),
                Op::GETELEMENTPTR => {
                    let set = LLVMGEPGetNoWrapFlags(raw);
                    node.flags = GEP_FLAGS.iter().filter(|flag| set & flag.1 != 0).map(|flag| flag.0).collect();
                    node.held = Some(self.types.get(LLVMGetGEPSourceElementType(raw)));
                    return node;
                }
                Op::ALLOCA if shim::patc_is_plain_alloca(raw) => {
                    node.held = Some(self.types.get(LLVMGetAllocatedType(raw)))
                }
                Op::ALLOCA => node.op = Op::OPAQUE,
                Op::LOAD | Op::STORE if LLVMGetOrdering(raw) != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic => {
                    node.flags = Flags::ATOMIC;
                }
                Op::ATOMICRMW => node.predicate = Some(Predicate(64 + shim::patc_update_operation(raw))),
                Op::OPAQUE if opcode == LLVMOpcode::LLVMCall => self.describe_call(raw, &mut node),
                Op::OPAQUE | Op::BRANCH | Op::SWITCH => node.effects = Effects::MEMORY,
                _ => {}
            }
            let possible = node.op.info().flags;
            if possible.intersects(Flags::FAST) && LLVMCanValueUseFastMathFlags(raw) != 0 {
                node.flags |= Flags::from_bits_truncate(LLVMGetFastMathFlags(raw)) & Flags::FAST;
            } else if !possible.is_empty() {
                let single = SINGLE_FLAGS.iter().filter(|(flag, get, _)| possible.contains(*flag) && get(raw) != 0);
                node.flags |= single.map(|flag| flag.0).collect();
            }
            if node.flags.intersects(Flags::ORDERED) {
                node.effects = Effects::MEMORY;
            }
            if possible.contains(Flags::VOLATILE) || node.op == Op::ALLOCA {
                node.alignment_log2 = LLVMGetAlignment(raw).checked_ilog2().unwrap_or(0) as u8;
            }
            node
        }
    }

    unsafe fn describe_call(&mut self, call: LLVMValueRef, node: &mut Node) {
        let mut effects = 0;
        // SAFETY: a live call. An intrinsic's name is a static string of the length given.
        let (id, name) = (unsafe { shim::patc_call(call, &mut effects) }, |id| unsafe {
            let name = shim::patc_intrinsic_name(id);
            String::from_utf8_lossy(std::slice::from_raw_parts(name.data, name.size))
        });
        node.effects = Effects::from_bits_truncate(effects);
        if id != 0 {
            node.op = *self.intrinsics.entry(id).or_insert_with(|| Op::from_name(&name(id)).unwrap_or(Op::OPAQUE));
        }
        let gives_token = matches!(self.types.types.data(node.ty), TypeData::Handle { .. })
            && self.types.types.size(node.ty).is_none();
        self.function.has_convergence_tokens |= gives_token && node.effects.contains(Effects::CONVERGENT);
    }

    unsafe fn connect(&mut self, user: Value, raw: LLVMValueRef) {
        let (Node { op, ty, .. }, mut operands) = (self.function[user], std::mem::take(&mut self.operands));
        // SAFETY: by the caller's promise; each getter is one for this operation, with an index below its count.
        unsafe {
            let count = match op {
                Op::ALLOCA => 0,
                Op::BRANCH => LLVMIsConditional(raw) as u32,
                Op::SWITCH => 1,
                _ if op.is_intrinsic() => LLVMGetNumArgOperands(raw),
                _ => LLVMGetNumOperands(raw) as u32,
            };
            (0..count).for_each(|index| operands.push(self.value(LLVMGetOperand(raw, index))));
            match op {
                Op::SHUFFLEVECTOR => operands.push(self.value(shim::patc_shuffle_mask(raw))),
                Op::EXTRACTVALUE | Op::INSERTVALUE => {
                    let indices = std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize);
                    let word = self.types.types.int(32);
                    operands.extend(indices.iter().map(|&index| self.function.constant(word, index.into())));
                }
                Op::SWITCH => {
                    let cases = (1..LLVMGetNumSuccessors(raw)).map(|index| LLVMGetSwitchCaseValue(raw, index));
                    cases.for_each(|case| operands.push(self.value(case)));
                }
                Op::PHI => {
                    let blocks = (0..count).map(|index| self.blocks[&LLVMGetIncomingBlock(raw, index)]);
                    self.function.set_incoming(user, blocks);
                }
                _ => {}
            }
        }
        let supported = |ty: Type| self.types.types.is_supported(ty);
        if op != Op::PHI && !(supported(ty) && operands.iter().all(|&operand| supported(self.function[operand].ty))) {
            self.function.make_opaque(user);
        }
        self.function.set_operands(user, &operands);
        operands.clear();
        self.operands = operands;
    }

    #[inline]
    unsafe fn value(&mut self, raw: LLVMValueRef) -> Value {
        self.values.get(&raw).copied().unwrap_or_else(|| {
            // SAFETY: by the caller's promise.
            let value = unsafe { self.constant(raw) };
            self.remember(raw, value)
        })
    }

    /// The node for an operand that is no instruction or argument.
    #[inline(never)]
    unsafe fn constant(&mut self, raw: LLVMValueRef) -> Value {
        use LLVMValueKind::*;
        // SAFETY: by the caller's promise; each getter is one for this kind. Asking a vector for a lane can make
        // a constant, so it holds the lock.
        unsafe {
            let (ty, kind) = (self.types.get(LLVMTypeOf(raw)), LLVMGetValueKind(raw));
            let (lanes, mut node) = (self.types.types.split(ty).0, Node::new(Op::OPAQUE, ty));
            match kind {
                _ if !self.types.types.is_supported(ty) => {}
                LLVMPoisonValueKind => return self.function.special(Op::POISON, ty),
                LLVMUndefValueValueKind => return self.function.special(Op::UNDEF, ty),
                LLVMConstantPointerNullValueKind => return self.function.special(Op::NULL, ty),
                LLVMConstantIntValueKind | LLVMConstantFPValueKind => {
                    let mut words = [0; 2];
                    shim::patc_constant_bits(raw, &mut words);
                    return self.function.constant(ty, join_words(words));
                }
                LLVMConstantAggregateZeroValueKind | LLVMConstantDataVectorValueKind | LLVMConstantVectorValueKind
                    if let Some(count) = lanes =>
                {
                    let context = super::lock();
                    let lanes: Vec<LLVMValueRef> = (0..count).map(|lane| LLVMGetAggregateElement(raw, lane)).collect();
                    drop(context);
                    let lanes: Vec<Value> = lanes.into_iter().map(|lane| self.value(lane)).collect();
                    return self.function.vector(ty, &lanes);
                }
                LLVMGlobalVariableValueKind => {
                    (node.op, node.held) = (Op::GLOBAL, Some(self.types.get(LLVMGlobalGetValueType(raw))));
                    node.alignment_log2 = LLVMGetAlignment(raw).checked_ilog2().unwrap_or(0) as u8;
                }
                LLVMConstantExprValueKind
                    if let opcode @ (LLVMOpcode::LLVMGetElementPtr | LLVMOpcode::LLVMAddrSpaceCast) =
                        LLVMGetConstOpcode(raw) =>
                {
                    node = self.describe(raw, opcode);
                    let value = self.function.outside(node);
                    self.connect(value, raw);
                    return value;
                }
                _ => {}
            }
            self.function.outside(node)
        }
    }
}
