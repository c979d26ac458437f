//! No text makes the front end, the automaton's builder, the lints or the formatter panic.

#![no_main]

use patc_dsl::format::format;
use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::RuleSet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let source = Source { identity: String::new(), name: String::new(), text: text.clone() };
    let analysis = patc_dsl::analyse(vec![source], &NoLibrary);
    assert_eq!(analysis.diagnostics.render(&analysis.sources, false).is_empty(), analysis.diagnostics.0.is_empty());
    patc_prover::lint::warnings(&analysis.program, &analysis.sources, &patc_targets::amdgpu::Model);
    RuleSet::new(analysis.program);
    if let Ok(formatted) = format(&text) {
        assert_eq!(format(&formatted).ok().as_ref(), Some(&formatted));
    }
});
