//! Safe questions about a function, its arguments and its instructions.

use super::{Handle, lent_text, shim, take_message};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv, LLVMLinkage};
use inkwell::module::Module;
use inkwell::values::{AsValueRef, FunctionValue};
use patc_dsl::scalar::Format;
use std::fmt;

/// A function with a body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Definition(pub(super) Handle);

pub fn definitions(module: &Module) -> Vec<Definition> {
    module.get_functions().filter_map(Definition::of).collect()
}

impl Definition {
    pub fn of(function: FunctionValue) -> Option<Definition> {
        function.get_first_basic_block().map(|_| Definition(Handle(function.as_value_ref())))
    }

    fn raw(self) -> LLVMValueRef {
        self.0.0
    }

    pub fn name(self) -> String {
        self.0.name()
    }

    pub fn calling_convention(self) -> u32 {
        // SAFETY: a live function.
        unsafe { LLVMGetFunctionCallConv(self.raw()) }
    }

    /// Whether it is an AMDGPU kernel or shader.
    pub(crate) fn is_amdgpu_entry(self) -> bool {
        use LLVMCallConv::*;
        let entries = [
            LLVMAMDGPUKERNELCallConv,
            LLVMAMDGPUVSCallConv,
            LLVMAMDGPUGSCallConv,
            LLVMAMDGPUPSCallConv,
            LLVMAMDGPUCSCallConv,
            LLVMAMDGPUHSCallConv,
            LLVMAMDGPULSCallConv,
            LLVMAMDGPUESCallConv,
        ];
        entries.into_iter().any(|entry| entry as u32 == self.calling_convention())
    }

    /// Whether the module's code must hold it even if nothing there calls it.
    pub(crate) fn is_exported(self) -> bool {
        use LLVMLinkage::*;
        // SAFETY: a live function.
        let linkage = unsafe { LLVMGetLinkage(self.raw()) };
        matches!(linkage, LLVMExternalLinkage | LLVMWeakAnyLinkage | LLVMWeakODRLinkage) || self.is_amdgpu_entry()
    }

    /// The function around each instruction that calls this one or takes its address.
    pub(crate) fn users(self) -> Vec<Definition> {
        let mut users = Vec::new();
        // SAFETY: a live function, whose uses are live and end at null. Each instruction is in a function.
        unsafe {
            let mut next = LLVMGetFirstUse(self.raw());
            while !next.is_null() {
                let user = LLVMGetUser(next);
                if !LLVMIsAInstruction(user).is_null() {
                    users.push(Definition(Handle(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)))));
                }
                next = LLVMGetNextUse(next);
            }
        }
        users
    }

    /// The value of a string attribute.
    pub fn attribute(self, key: &str) -> Option<String> {
        // SAFETY: a live function; the key is passed with its length, and the value comes with its own.
        unsafe {
            let found = LLVMGetStringAttributeAtIndex(
                self.raw(),
                LLVMAttributeFunctionIndex,
                key.as_ptr().cast(),
                key.len() as u32,
            );
            let mut length = 0;
            (!found.is_null()).then(|| {
                lent_text(LLVMGetStringAttributeValue(found, &mut length), length as usize).unwrap_or_default()
            })
        }
    }

    /// Whether the function, or the argument at this position, has one of LLVM's own attributes.
    pub fn has_attribute(self, argument: Option<u32>, name: &str) -> bool {
        let index = argument.map_or(LLVMAttributeFunctionIndex, |position| position + 1);
        // SAFETY: a live function; the name is passed with its length.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            !LLVMGetEnumAttributeAtIndex(self.raw(), index, kind).is_null()
        }
    }

    pub(crate) fn keeps_subnormals(self, format: Format) -> bool {
        // SAFETY: a live function.
        unsafe { shim::patc_keeps_subnormals(self.raw(), format == Format::Float) }
    }

    /// The integers of a metadata attachment, such as `reqd_work_group_size`.
    pub fn metadata_numbers(self, kind: &str) -> Option<Vec<u64>> {
        let _context = super::lock();
        // SAFETY: a live function, and the lock covers what this adds to the context. Each buffer has the length
        // that LLVM gave for it.
        unsafe {
            let context = LLVMGetValueContext(self.raw());
            let (kind, mut count) = (LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32), 0);
            let entries = LLVMGlobalCopyAllMetadata(self.raw(), &mut count);
            let found = (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node =
                found.map(|index| LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index)));
            LLVMDisposeValueMetadataEntries(entries);
            let mut operands = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node?) as usize];
            LLVMGetMDNodeOperands(node?, operands.as_mut_ptr());
            let is_number = |operand: LLVMValueRef| !LLVMIsAConstantInt(operand).is_null();
            operands.into_iter().map(|operand| is_number(operand).then(|| LLVMConstIntGetZExtValue(operand))).collect()
        }
    }

    /// What LLVM's verifier finds wrong with it, while no other thread reads the module.
    pub(crate) fn fault(self) -> Option<String> {
        // SAFETY: a live function; the answer is null or a new message.
        unsafe { take_message(shim::patc_verify_function(self.raw())) }
    }
}

/// An instruction, in words that outlive it.
#[derive(Clone, Debug)]
pub struct Site {
    pub function: String,
    pub instruction: String,
    /// `FILE:LINE:COLUMN`, if there is debug info.
    pub location: Option<String>,
}

impl Site {
    /// The most that a message describes, since printing an instruction takes as long as printing its function.
    pub(crate) const MOST: usize = 20;
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "in function `{}`", self.function)?;
        self.location.iter().try_for_each(|location| write!(f, ", at {location}"))?;
        write!(f, ": {}", self.instruction)
    }
}

impl Handle {
    pub fn raw(self) -> LLVMValueRef {
        self.0
    }

    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: a live value, whose name comes with its length.
        unsafe { lent_text(LLVMGetValueName2(self.0, &mut length), length) }.unwrap_or_default()
    }

    /// The value as LLVM prints it. This takes time in proportion to its function.
    pub fn text(self) -> String {
        let _context = super::lock();
        // SAFETY: a live value; the answer is a new message.
        unsafe { take_message(LLVMPrintValueToString(self.0)) }.unwrap_or_default()
    }

    /// This must be an instruction of `function`.
    pub fn site(self, function: Definition) -> Site {
        let mut length = 0;
        // SAFETY: a live instruction, whose file name comes with its length.
        let (file, line, column) = unsafe {
            let file = lent_text(LLVMGetDebugLocFilename(self.0, &mut length), length as usize);
            (file, LLVMGetDebugLocLine(self.0), LLVMGetDebugLocColumn(self.0))
        };
        let location = file.filter(|_| line > 0).map(|file| format!("{file}:{line}:{column}"));
        Site { function: function.name(), instruction: self.text(), location }
    }

    pub(crate) fn range(self) -> Option<(u128, u128)> {
        let mut words = [[0; 2]; 2];
        // SAFETY: a live value.
        let found = unsafe { shim::patc_range(self.0, &mut words) };
        found.then(|| words.map(super::join_words).into())
    }

    /// The name of the function that this calls, which is empty for a call through a pointer. Assembly is no function.
    pub(crate) fn callee(self) -> Option<String> {
        // SAFETY: a live value, and only a call is asked for its callee.
        unsafe {
            let callee = (!LLVMIsACallInst(self.0).is_null()).then(|| LLVMGetCalledValue(self.0))?;
            let name = || if LLVMIsAFunction(callee).is_null() { String::new() } else { Handle(callee).name() };
            LLVMIsAInlineAsm(callee).is_null().then(name)
        }
    }

    pub(crate) fn allowed_ulps(self) -> u32 {
        // SAFETY: a live value.
        unsafe { shim::patc_allowed_ulps(self.0) }
    }

    pub(crate) fn has_accuracy(self) -> bool {
        // SAFETY: a live value.
        unsafe { shim::patc_has_accuracy(self.0) }
    }

    pub(crate) fn excluded_classes(self) -> u16 {
        // SAFETY: a live value.
        unsafe { shim::patc_excluded_classes(self.0) }
    }

    pub(crate) fn is_defined(self) -> bool {
        // SAFETY: a live value.
        unsafe { shim::patc_is_defined(self.0) }
    }

    /// This must be an instruction.
    pub(crate) fn has_loop_hint(self, prefix: &str) -> bool {
        // SAFETY: a live instruction.
        unsafe { shim::patc_has_loop_hint(self.0, shim::Text::new(prefix)) }
    }
}
