//! `libpatc_plugin.so`, which runs patc's rules inside `opt` and `clang`. It has no Rust API.
//!
//! `pass.cpp` is the pass and `host` the boundary with it. This file chooses the rules and applies them.

mod host;

use anyhow::bail;
use patc::Loaded;
use patc_dsl::params::Setting;
use patc_dsl::rules::Phase;
use patc_engine::rewrite::{NearMiss, Options};
use patc_targets::Definition;
use patc_targets::inkwell::llvm_sys::prelude::LLVMValueRef;
use patc_targets::inkwell::module::Module;
use patc_targets::rewrite::{Job, Observed, rewrite};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// The rules of one pipeline, as its parameters chose them.
struct Plugin {
    loaded: Loaded,
    assumed: Vec<String>,
    /// By rule: when it runs, unless it is disabled.
    phases: Vec<Option<Phase>>,
    explained: Option<usize>,
}

/// What one pass is asked to do. `pass.cpp` has the same struct.
#[repr(C)]
#[derive(Clone, Copy)]
struct Task {
    early: bool,
    peephole: bool,
    late: bool,
    /// Whether anyone listens for remarks on misses.
    misses: bool,
}

impl Task {
    fn runs(self, phase: Option<Phase>) -> bool {
        match phase {
            Some(Phase::Early) => self.early,
            Some(Phase::Peephole) => self.peephole,
            Some(Phase::Late) => self.late,
            Some(Phase::Legalised) | None => false,
        }
    }
}

/// What a pass says as it goes.
trait Listener: Sync {
    /// Comes before the rewrite is made. The name is the plugin's own.
    fn fired(&self, rule: &str, at: LLVMValueRef);
    fn missed(&self, rule: &str, why: &str, at: LLVMValueRef);
    fn explained(&self, text: &str);
}

const KEYS: &str = "`rules=FILE`, `set=NAME=VALUE`, `assume=NAME`, `disable=RULE`, `explain=RULE`";

impl Plugin {
    /// Each parameter is `KEY=VALUE`. Gives warnings too.
    fn load(parameters: &[&[u8]]) -> anyhow::Result<(Plugin, String)> {
        let (mut names, mut assumed, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        let (mut settings, mut explain): (Vec<Setting>, Option<String>) = (Vec::new(), None);
        for parameter in parameters {
            let text = String::from_utf8_lossy(parameter);
            match text.split_once('=').filter(|(_, value)| !value.is_empty()) {
                Some((key @ "rules", _)) => names.push(OsStr::from_bytes(&parameter[key.len() + 1..])),
                Some(("set", setting)) => settings.push(setting.parse().map_err(anyhow::Error::msg)?),
                Some(("assume", promise)) => assumed.push(promise.to_owned()),
                Some(("disable", rule)) => skipped.push(rule.to_owned()),
                Some(("explain", rule)) => explain = Some(rule.to_owned()),
                _ => bail!("`{text}` is none of {KEYS}, `early`, `peephole` and `late`"),
            }
        }
        if names.is_empty() {
            names.push(OsStr::new("std"));
        }
        let loaded = Loaded::for_running(&names, false)?.set(&settings, false)?;
        let explained = loaded.select(explain.as_slice())?.iter().rposition(|&named| named);
        let (program, mut phases) = (&loaded.rules.program, Vec::new());
        for (rule, is_disabled) in program.rules.iter().zip(loaded.select(&skipped)?) {
            // These are a part of the back end of `patc opt`. They need its steps around them, which no host runs.
            let is_of_back_end = loaded.sources.files[rule.span.file as usize].source.name.starts_with("std.spirv.");
            phases.push((!is_disabled && !is_of_back_end).then(|| program.phase(rule)));
        }
        let warnings = loaded.warnings.clone() + &loaded.unasked(&assumed);
        Ok((Plugin { loaded, assumed, phases, explained }, warnings))
    }

    fn has_rules_for(&self, task: Task) -> bool {
        self.phases.iter().any(|&phase| task.runs(phase))
    }

    /// A bundled rule is worth a remark only where its pattern matched; the user's own, or one asked about, anywhere.
    fn is_worth_a_remark(&self, near: &NearMiss) -> bool {
        let file = self.loaded.rules.program.rules[near.rule].span.file;
        let is_bundled = self.loaded.sources.files[file as usize].source.identity.starts_with("std.");
        match self.explained {
            Some(explained) => near.rule == explained,
            None => !is_bundled || near.miss.progress.0 > 0,
        }
    }

    /// Gives warnings.
    fn run(
        &self,
        task: Task,
        module: &Module,
        functions: Vec<Definition>,
        to: &dyn Listener,
    ) -> anyhow::Result<String> {
        let disabled: Vec<bool> = self.phases.iter().map(|&phase| !task.runs(phase)).collect();
        let explain = self.explained.filter(|&rule| !disabled[rule]);
        let options = &Options { disabled, explain, log: true, misses: task.misses, ..Options::default() };
        let rules = &self.loaded.rules;
        let observer = |what: Observed, at| match what {
            Observed::Fired(rule) => to.fired(&rules.program.rules[rule].name, at),
            Observed::Missed(near) if self.is_worth_a_remark(&near) => {
                to.missed(&rules.program.rules[near.rule].name, &self.loaded.miss_in_brief(&near), at);
            }
            Observed::Missed(_) => {}
        };
        let job = Job { rules, options, assumed: &self.assumed, observer: Some(&observer) };
        let report = rewrite(module, functions, None, &job)?;
        // Among the peepholes the pass runs many times on each function, and mostly has nothing to tell.
        if let Some(rule) = explain.filter(|_| task.early || task.late || !report.events.is_empty()) {
            to.explained(&self.loaded.explain(&report, rule, false));
        }
        Ok(self.loaded.judge(&report, false)?)
    }
}
