//! Applies rules to a module that has a little of everything.

use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::{Request, LoadedModule};

/// Fails unless the module verifies afterwards.
pub fn rewrite(rules: &RuleSet, explain: Option<usize>) -> anyhow::Result<()> {
    let (context, request) = (Context::create(), Request { cpu: Some("gfx942"), ..Request::default() });
    let mut unit = LoadedModule::read(&context, include_bytes!("../module.ll").to_vec(), "module.ll", request).unwrap();
    let options = Options { limit: Some(200), explain, ..Options::default() };
    unit.rewrite(&Job { rules, options: &options, assumed: &[], observer: None })?;
    unit.emit().map(drop)
}
