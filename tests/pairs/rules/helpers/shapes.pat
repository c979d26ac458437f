pattern doubled(x) = add(x, x) | mul(x, 2)
/// A used file's rules are not loaded.
rule not_loaded { ashr(x, _) => x }
