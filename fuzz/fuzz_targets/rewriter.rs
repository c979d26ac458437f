//! Whatever rules pass the checker, applying them does not panic and leaves valid IR.

#![no_main]

use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::{Request, Unit};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let analysis = patc_dsl::analyse(vec![Source { identity: String::new(), name: String::new(), text }], &NoLibrary);
    if analysis.program.rules.is_empty() {
        return;
    }
    let (rules, context) = (RuleSet::new(analysis.program), Context::create());
    let request = Request { cpu: Some("gfx942"), ..Request::default() };
    let mut unit = Unit::read(&context, include_bytes!("../module.ll").to_vec(), "module.ll", request).unwrap();
    let options = Options { limit: Some(200), explain: (bytes.len() % 4 == 0).then_some(0), ..Options::default() };
    let outcome = unit.rewrite(&Job { rules: &rules, options: &options, assumed: &[], observer: None }).and_then(|_| unit.emit());
    // An intrinsic can have rules that its signature does not state; breaking one is an error, not a fault of patc.
    if let Err(error) = outcome.map_err(|error| format!("{error:#}")) {
        assert!(error.contains("llvm."), "{error}");
    }
});
