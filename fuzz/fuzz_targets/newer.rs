//! Any text that the translator takes comes back whole if no rule fires, and can be read again if one does.

#![no_main]

use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::{Request, LoadedModule};
use std::sync::LazyLock;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| {
    let text = "rule widen { mul(x: i32, 8) => shl(freeze(x), 3) }".into();
    let source = Source { identity: "fuzz".into(), name: "fuzz.pat".into(), text };
    RuleSet::new(patc_dsl::analyse(vec![source], &NoLibrary).program)
});

/// The output, and how often the rule fired.
fn rewrite(text: &[u8]) -> anyhow::Result<(Vec<u8>, u64)> {
    let context = Context::create();
    let mut unit = LoadedModule::open(&context, text.to_vec(), "fuzz.ll", Request::default(), true)?;
    let report = unit.rewrite(&Job { rules: &RULES, options: &Options::default(), assumed: &[], observer: None })?;
    Ok((unit.emit()?, report.fires[0]))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match rewrite(text.as_bytes()) {
        Ok((after, 0)) => assert_eq!(after, text.as_bytes()),
        Ok((after, _)) => assert_eq!(rewrite(&after).unwrap(), (after, 0)),
        Err(_) => {}
    }
});
