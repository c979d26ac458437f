//! What each kernel costs without and with the rules.

/// Compares two assemblies of one module.
pub fn compare(before_assembly: &str, after_assembly: &str) -> String {
    let vector = |assembly: &str| assembly.lines().filter(|line| line.trim_start().starts_with("v_")).count();
    format!("vector instructions {} -> {}\n", vector(before_assembly), vector(after_assembly))
}
