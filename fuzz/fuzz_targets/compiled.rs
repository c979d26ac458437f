//! No bytes make the `.patb` reader panic, and none that were altered get past it.

#![no_main]

#[path = "../../src/compiled.rs"]
#[allow(dead_code)]
mod compiled;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = compiled::read(bytes);
    // With the checksum put right, the decoder behind it sees the bytes too.
    let body = bytes.get(16..).unwrap_or_default();
    let mut sealed = [compiled::MAGIC.as_slice(), &xxhash_rust::xxh3::xxh3_64(body).to_le_bytes(), body].concat();
    if compiled::read(&sealed).is_ok() {
        let at = body.iter().map(|&byte| usize::from(byte)).sum::<usize>() % sealed.len();
        sealed[at] ^= 1;
        assert!(compiled::read(&sealed).is_err());
    }
});
