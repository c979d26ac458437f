//! `libpatc_plugin.so`, which runs patc's rules inside `opt` and `clang`. It has no Rust API.
//!
//! `pass.cpp` is the pass and `host` the boundary with it. This file chooses the rules and applies them.

mod host;

use anyhow::bail;
use patc::Loaded;
use patc_dsl::builtins::Builtin;
use patc_engine::rewrite::Options;
use patc_targets::Definition;
use patc_targets::inkwell::llvm_sys::prelude::LLVMValueRef;
use patc_targets::inkwell::module::Module;
use patc_targets::rewrite::{Job, rewrite};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// The rules of one pipeline, as its parameters chose them.
struct Plugin {
    loaded: Loaded,
    assumed: Vec<String>,
    /// By rule.
    disabled: Vec<bool>,
    /// By rule.
    sets_hint: Vec<bool>,
}

/// Which rules one pass runs: those that set loop hints, and the others.
#[derive(Clone, Copy)]
struct Stage {
    hints: bool,
    others: bool,
}

impl Plugin {
    /// Each parameter is `KEY=VALUE`. Gives warnings too.
    fn load(parameters: &[&[u8]]) -> anyhow::Result<(Plugin, String)> {
        let (mut names, mut assumed, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in parameters {
            let text = String::from_utf8_lossy(parameter);
            match text.split_once('=').filter(|(_, value)| !value.is_empty()) {
                Some((key @ "rules", _)) => names.push(OsStr::from_bytes(&parameter[key.len() + 1..])),
                Some(("assume", promise)) => assumed.push(promise.to_owned()),
                Some(("disable", rule)) => skipped.push(rule.to_owned()),
                _ => bail!("`{text}` is none of `rules=FILE`, `assume=NAME`, `disable=RULE`, `hints` and `no-hints`"),
            }
        }
        if names.is_empty() {
            names.push(OsStr::new("std"));
        }
        let loaded = Loaded::for_running(&names, false)?;
        let (program, mut disabled) = (&loaded.rules.program, loaded.select(&skipped)?);
        // These are a part of the back end of `patc opt`. They need its steps around them, which no host runs.
        for (rule, disabled) in program.rules.iter().zip(&mut disabled) {
            *disabled |= loaded.sources.files[rule.span.file as usize].source.name.starts_with("std.spirv.");
        }
        let sets_hint = program.rules.iter().map(|rule| program.calls(rule, Builtin::Hint)).collect();
        let warnings = loaded.warnings.clone() + &loaded.unasked(&assumed);
        Ok((Plugin { loaded, assumed, disabled, sets_hint }, warnings))
    }

    /// Tells `fired` of each rewrite before making it, and gives warnings.
    fn run<'p>(
        &'p self,
        stage: Stage,
        module: &Module,
        functions: Vec<Definition>,
        fired: impl Fn(&'p str, LLVMValueRef) + Sync,
    ) -> anyhow::Result<String> {
        let is_due = self.sets_hint.iter().map(|&sets_hint| if sets_hint { stage.hints } else { stage.others });
        let disabled: Vec<bool> = is_due.zip(&self.disabled).map(|(is_due, &disabled)| disabled || !is_due).collect();
        if !disabled.contains(&false) {
            return Ok(String::new());
        }
        let (rules, options) = (&self.loaded.rules, &Options { disabled, log: true, ..Options::default() });
        let observer = |rule: usize, at| fired(&rules.program.rules[rule].name, at);
        let report = rewrite(
            module,
            functions,
            None,
            &Job { rules, options, assumed: &self.assumed, observer: Some(&observer) },
        )?;
        Ok(self.loaded.judge(&report, false)?)
    }
}
