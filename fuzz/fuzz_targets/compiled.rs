//! No altered bytes get past the `.patb` reader. With the checksum put right, none make it or the engine panic.

#![no_main]

#[path = "../../src/compiled.rs"]
#[allow(dead_code)]
mod compiled;
mod module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = compiled::read(bytes);
    let body = bytes.get(16..).unwrap_or_default();
    let mut sealed = [compiled::MAGIC.as_slice(), &xxhash_rust::xxh3::xxh3_64(body).to_le_bytes(), body].concat();
    let Ok((sources, stored)) = compiled::read(&sealed) else { return };
    if let Some(Ok(rules)) = stored.map(|stored| stored.decode(&sources)) {
        // Such rules may well build what LLVM refuses, which is an error.
        let _ = module::rewrite(&rules, (bytes.len() % 4 == 0 && !rules.program.rules.is_empty()).then_some(0));
    }
    let at = body.iter().map(|&byte| usize::from(byte)).sum::<usize>() % sealed.len();
    sealed[at] ^= 1;
    assert!(compiled::read(&sealed).is_err());
});
