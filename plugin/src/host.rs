//! The boundary with `pass.cpp`, and through it with the compiler that loaded the plugin.

#![allow(unsafe_code)]

use crate::{Listener, Plugin, Task};
use patc::with_large_stack;
use patc_targets::inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use patc_targets::inkwell::module::Module;
use patc_targets::inkwell::values::FunctionValue;
use patc_targets::{Definition, definitions};
use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;

/// Borrowed bytes, which C++ sees as a `StringRef`.
#[repr(C)]
struct Text {
    data: *const u8,
    size: usize,
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { data: text.as_ptr(), size: text.len() }
    }
}

/// One run of the pass, which lasts until the function that was given it returns.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Host(*mut c_void);

/// What that run rewrites.
#[repr(C)]
struct Lent {
    module: LLVMModuleRef,
    /// Null for all of them.
    function: LLVMValueRef,
}

// SAFETY: the compiler's thread waits while another uses it, and rewrites are reported from one thread.
unsafe impl Sync for Host {}
// SAFETY: as for `Host`.
unsafe impl Sync for Lent {}

unsafe extern "C" {
    /// Adds the pass to a `PassBuilder`'s pipelines, and to the names that it parses.
    fn patc_host_register(builder: *mut c_void);
    /// Hands a message to the compiler, which may exit at an error.
    fn patc_host_report(host: Host, is_error: bool, message: Text);
    /// Notes a rewrite and makes a remark of it. The rule's name must outlive the run.
    fn patc_host_fired(host: Host, rule: Text, at: LLVMValueRef);
    fn patc_host_missed(host: Host, rule: Text, why: Text, at: LLVMValueRef);
    /// Writes to the compiler's standard error.
    fn patc_host_say(text: Text);
}

impl Listener for Host {
    fn fired(&self, rule: &str, at: LLVMValueRef) {
        // SAFETY: the name is the plugin's, and the instruction has not been edited yet.
        unsafe { patc_host_fired(*self, rule.into(), at) }
    }

    fn missed(&self, rule: &str, why: &str, at: LLVMValueRef) {
        // SAFETY: the instruction has not been edited yet, and the texts are not kept.
        unsafe { patc_host_missed(*self, rule.into(), why.into(), at) }
    }

    fn explained(&self, text: &str) {
        // SAFETY: the text is not kept.
        unsafe { patc_host_say(text.into()) }
    }
}

impl Host {
    fn report(self, is_error: bool, message: &str) {
        // The compiler writes the heading.
        let message = message.strip_prefix(if is_error { "error: " } else { "warning: " }).unwrap_or(message);
        if !message.is_empty() {
            // SAFETY: the run is in progress, and the text is not kept.
            unsafe { patc_host_report(self, is_error, message.trim_end().into()) }
        }
    }

    /// Does work that gives a value and warnings, and reports those or its error.
    fn attempt<T: Send>(self, work: impl FnOnce() -> anyhow::Result<(T, String)> + Send) -> Option<T> {
        let (value, warnings) =
            with_large_stack(work).map_err(|error| self.report(true, &format!("{error:#}"))).ok()?;
        self.report(false, &warnings);
        Some(value)
    }
}

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
struct LibraryInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_code_generation: *const c_void,
}

/// What LLVM looks up in a plugin. It is here since rustc exports nothing that C++ defines.
#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn library_info() -> LibraryInfo {
    LibraryInfo {
        api_version: 2,
        name: c"patc".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register: patc_host_register,
        before_code_generation: std::ptr::null(),
    }
}

/// Null once an error is reported.
///
/// # Safety
/// `parameters` is not null, and points at `count` live texts.
#[unsafe(no_mangle)]
unsafe extern "C" fn patc_plugin_load(parameters: *const Text, count: usize, host: Host) -> Option<Box<Plugin>> {
    // SAFETY: by the caller's promise.
    let parameters: Vec<&[u8]> = unsafe {
        let texts = std::slice::from_raw_parts(parameters, count);
        texts.iter().map(|text| std::slice::from_raw_parts(text.data, text.size)).collect()
    };
    host.attempt(|| Plugin::load(&parameters)).map(Box::new)
}

/// False once an error is reported. A function in which a rule fired may then be invalid.
///
/// # Safety
/// What is lent is live, and nothing else uses its context meanwhile.
#[unsafe(no_mangle)]
unsafe extern "C" fn patc_plugin_run(plugin: &Plugin, task: &Task, lent: &Lent, host: Host) -> bool {
    let shared = &host;
    let run = move || {
        // SAFETY: the module is live, and is not dropped here.
        let module = ManuallyDrop::new(unsafe { Module::new(lent.module) });
        // SAFETY: it is a live function, unless it is null.
        let only = (!lent.function.is_null()).then(|| unsafe { FunctionValue::new(lent.function) });
        let functions = only.map_or_else(|| definitions(&module), |only| Vec::from_iter(only.and_then(Definition::of)));
        Ok(((), plugin.run(*task, &module, functions, shared)?))
    };
    host.attempt(run).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn patc_plugin_has_rules(plugin: &Plugin, task: &Task) -> bool {
    plugin.has_rules_for(*task)
}

#[unsafe(no_mangle)]
extern "C" fn patc_plugin_free(plugin: Option<Box<Plugin>>) {
    drop(plugin);
}
