//! Reads a module, and collects the errors that LLVM reports on the side.

use super::shim::{self, Text};
use super::take_message;
use inkwell::context::Context;
use inkwell::llvm_sys::LLVMDiagnosticSeverity;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMGetBufferSize, LLVMGetBufferStart, LLVMGetDiagInfoDescription,
    LLVMGetDiagInfoSeverity,
};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use std::cell::RefCell;
use std::ffi::c_void;

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn on_diagnostic(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and its description is a new message.
    let (severity, text) = unsafe { (LLVMGetDiagInfoSeverity(info), take_message(LLVMGetDiagInfoDescription(info))) };
    match severity {
        LLVMDiagnosticSeverity::LLVMDSError => ERRORS.with_borrow_mut(|errors| errors.extend(text)),
        LLVMDiagnosticSeverity::LLVMDSWarning => eprintln!("warning: {}", text.unwrap_or_default()),
        _ => {}
    }
}

/// Fails with the errors reported since the last call. A pass or a code generator that reports one still succeeds.
pub fn reported_errors() -> anyhow::Result<()> {
    let errors = ERRORS.take();
    anyhow::ensure!(errors.is_empty(), errors.join("\nerror: "));
    Ok(())
}

/// What replaces a module's own target. An empty triple is none.
#[derive(Clone, Copy, Default)]
pub struct Retarget<'a> {
    pub triple: &'a str,
    /// The triple of a module that has none.
    pub fallback: &'a str,
    /// Whether the layout becomes the triple's, as it always does for SPIR-V. It is an error if that moves anything in memory.
    pub own_layout: bool,
}

/// Parses and verifies text or bitcode. Debug info that does not verify is dropped, unless `keeps_debug_info`.
pub fn parse<'c>(
    context: &'c Context,
    mut bytes: Vec<u8>,
    name: &str,
    Retarget { triple, fallback, own_layout }: Retarget,
    keeps_debug_info: bool,
) -> anyhow::Result<Module<'c>> {
    bytes.push(0);
    let (bytes, [name, triple, fallback]) =
        (Text::new(&bytes[..bytes.len() - 1]), [name, triple, fallback].map(Text::new));
    let mut error = std::ptr::null_mut();
    // SAFETY: the context is live and the bytes end in a NUL. The module keeps no pointer to them, and is ours.
    unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(on_diagnostic), std::ptr::null_mut());
        let module =
            shim::patc_parse(context.raw(), bytes, name, triple, fallback, own_layout, keeps_debug_info, &mut error);
        take_message(error).map_or_else(|| Ok(Module::new(module)), |error| Err(anyhow::Error::msg(error)))
    }
}

/// A buffer's bytes, exactly. inkwell's own view of them takes in the NUL that follows.
pub fn bytes_of(buffer: &MemoryBuffer) -> Vec<u8> {
    // SAFETY: a live buffer, which has that many bytes at that address.
    unsafe {
        std::slice::from_raw_parts(
            LLVMGetBufferStart(buffer.as_mut_ptr()).cast(),
            LLVMGetBufferSize(buffer.as_mut_ptr()),
        )
    }
    .to_vec()
}
