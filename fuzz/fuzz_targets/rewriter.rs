//! Whatever rules pass the checker, applying them does not panic and leaves valid IR.

#![no_main]

mod module;

use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::RuleSet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let analysis = patc_dsl::analyse(vec![Source { identity: String::new(), name: String::new(), text }], &NoLibrary);
    if analysis.program.rules.is_empty() {
        return;
    }
    // The reader of compiled files refuses nothing that the front end makes.
    assert!(analysis.diagnostics.has_errors() || analysis.program.is_well_formed(&analysis.sources));
    let outcome = module::rewrite(&RuleSet::new(analysis.program), (bytes.len() % 4 == 0).then_some(0));
    // An intrinsic can have rules that its signature does not state; breaking one is an error, not a fault of patc.
    if let Err(error) = outcome.map_err(|error| format!("{error:#}")) {
        assert!(error.contains("llvm."), "{error}");
    }
});

// Few changes of bytes leave a valid rule. Most often, this puts another word of the input, or an operation, for one.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let mut parts: Vec<&[u8]> = bytes[..size].chunk_by(|a, b| is_word(a) == is_word(b)).collect();
    let words: Vec<usize> = (0..parts.len()).filter(|&part| is_word(&parts[part][0])).collect();
    let (Some(&old), Some(&new), 1..) = (rng.choice(&words), rng.choice(&words), rng.u8(..4)) else {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    };
    let is_call = |part: usize| parts.get(part + 1).is_some_and(|after| b"([".contains(&after[0]));
    parts[old] = match rng.u8(..3) {
        0 if is_call(old) => patc_dsl::ops::Op::all().nth(rng.usize(..80)).unwrap().name().as_bytes(),
        1 if is_call(old) => rng.choice(patc_dsl::builtins::Builtin::ALL).unwrap().info().name.as_bytes(),
        0 => rng.choice(["_", "0", "1", "-1", "64", "poison", "null", "1.0", "true", "i1", "ptr"]).unwrap().as_bytes(),
        _ => parts[new],
    };
    let changed = parts.concat();
    let size = changed.len().min(most);
    bytes[..size].copy_from_slice(&changed[..size]);
    size
});
