//! Asks our own LLVM what it can read, so that no table of ours repeats its grammar.

use crate::llvm::parse::{Retarget, parse};
use crate::llvm::shim::{self, Text};
use crate::llvm::take_message;
use inkwell::context::Context;

pub fn is_keyword(word: &str) -> bool {
    // SAFETY: it reads only the text.
    unsafe { shim::patc_is_keyword(Text::new(word)) }
}

/// Whether it has this intrinsic, and would neither rename nor upgrade it.
pub fn keeps_intrinsic(declaration: &str, name: &str) -> bool {
    // SAFETY: it reads only the two texts.
    unsafe { shim::patc_keeps_intrinsic(Text::new(declaration), Text::new(name)) }
}

fn complains_of_node(node: &str, complaint: &str) -> bool {
    let context = Context::create();
    let parsed = parse(&context, format!("!0 = distinct {node}").into_bytes(), "node", Retarget::default(), false);
    parsed.is_err_and(|error| error.to_string().contains(complaint))
}

/// `kind` is like `!DILocation`.
pub fn has_debug_node(kind: &str) -> bool {
    !complains_of_node(&format!("{kind}()"), "expected metadata type")
}

/// `field` is like `line: 0` or `language: DW_LANG_C`.
pub fn has_debug_field(kind: &str, field: &str) -> bool {
    !complains_of_node(&format!("{kind}({field})"), ": invalid ")
}

/// The bits of a number in C's syntax, rounded to a float type, and whether they are exact.
pub fn float_bits(ty: &str, number: &str) -> Option<(u128, bool)> {
    let (mut words, mut is_exact) = ([0; 2], false);
    // SAFETY: it reads only the two texts.
    let fits = unsafe { shim::patc_float_bits(Text::new(ty), Text::new(number), &mut words, &mut is_exact) };
    fits.then(|| (crate::llvm::join_words(words), is_exact))
}

/// What wrote the bytes, as in `LLVM22.1.8`, or `None` if they are not bitcode.
pub fn bitcode_producer(bytes: &[u8]) -> Option<String> {
    // SAFETY: it reads only the bytes, and gives null or a new message.
    unsafe { take_message(shim::patc_bitcode_producer(Text::new(bytes))) }
}
