//! The boundary with libLLVM: the only place with `unsafe`.
//!
//! Mirroring reads a module from several threads at once. That is sound since nothing edits the module meanwhile,
//! and whatever makes LLVM fill a table of its own (types, constants, struct layouts) holds [`lock`].

#![allow(unsafe_code)]

pub mod edit;
pub mod function;
pub mod mirror;
pub mod newer;
pub mod parse;
pub mod replay;
mod shim;
mod types;
pub mod worker;

use inkwell::llvm_sys::core::LLVMDisposeMessage;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use std::ffi::{CStr, c_char};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The major version of the LLVM that patc is built with.
pub const VERSION: u32 = match u32::from_str_radix(include_str!("../../llvm-version").trim_ascii(), 10) {
    Ok(version) => version,
    Err(_) => panic!("the file llvm-version must hold a number"),
};

/// The command for one of that LLVM's programs, such as `opt`.
pub fn tool(name: &str) -> String {
    format!("{name}-{VERSION}")
}

/// A value of a module that outlives it. Only this module's code can make one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle(LLVMValueRef);

// SAFETY: threads only read through a handle, and only while nothing edits the module.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

fn lock() -> MutexGuard<'static, ()> {
    static CONTEXT: Mutex<()> = Mutex::new(());
    CONTEXT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn initialise() {
    static ONCE: Once = Once::new();
    // SAFETY: it takes nothing, and `Once` keeps it from racing with itself.
    ONCE.call_once(|| unsafe { shim::patc_initialise() });
}

/// The text of a message that LLVM allocated, which is then freed.
///
/// # Safety
/// `message` is null, or an LLVM message that nothing else owns.
unsafe fn take_message(message: *mut c_char) -> Option<String> {
    // SAFETY: by the caller's promise, one that is not null ends in a NUL and is ours to free.
    (!message.is_null()).then(|| unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().trim().to_owned();
        LLVMDisposeMessage(message);
        text
    })
}

/// Text that LLVM lends as a pointer and a length.
///
/// # Safety
/// `data` is null, or points at `length` bytes.
unsafe fn lent_text(data: *const c_char, length: usize) -> Option<String> {
    // SAFETY: by the caller's promise.
    (!data.is_null())
        .then(|| String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(data.cast(), length) }).into_owned())
}

/// The number of an AMDGPU CPU that LLVM knows, as gfx803 for itself and for `fiji`.
fn known_gpu(cpu: &str) -> Option<&'static str> {
    // SAFETY: it reads only the text, and gives a static one.
    let name = unsafe { shim::patc_canonical_gpu(shim::Text::new(cpu)) };
    // SAFETY: one that is not empty is that many bytes of ASCII.
    (name.size > 0).then(|| unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(name.data, name.size)) })
}

/// As [`known_gpu`], but any other text is given back.
pub fn canonical_gpu(cpu: &str) -> String {
    known_gpu(cpu).unwrap_or(cpu).to_owned()
}

/// What LLVM knows of a triple's CPUs.
pub struct CpuTable(String);

impl CpuTable {
    /// The table for one CPU, which must be known or empty. `None` if LLVM has no target for the triple.
    pub fn new(triple: &str, cpu: &str, features: &str) -> Option<CpuTable> {
        initialise();
        let [triple, cpu, features] = [triple, cpu, features].map(shim::Text::new);
        // SAFETY: it reads only the three texts, and gives null or a new message.
        unsafe { take_message(shim::patc_cpu_table(triple, cpu, features)) }.map(CpuTable)
    }

    pub fn cpus(&self) -> impl Iterator<Item = &str> {
        self.0.split(' ').filter_map(|word| word.strip_prefix('='))
    }

    /// Every feature of the target, and whether this CPU has it.
    pub fn features(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.split(' ').filter_map(|word| Some((word.strip_prefix(['+', '-'])?, word.starts_with('+'))))
    }
}

fn join_words([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}
