//! Shows how two texts differ.

/// A unified diff for standard output, in colour if that is a terminal.
pub fn difference(old: &str, new: &str, [old_name, new_name]: [&str; 2]) -> String {
    let plain = similar::TextDiff::from_lines(old, new).unified_diff().header(old_name, new_name).to_string();
    let paint = |line: &str| match line.chars().next() {
        Some('-') => format!("\x1b[31m{line}\x1b[0m\n"),
        Some('+') => format!("\x1b[32m{line}\x1b[0m\n"),
        Some('@') => format!("\x1b[36m{line}\x1b[0m\n"),
        _ => format!("{line}\n"),
    };
    if super::shows_colour(std::io::stdout()) { plain.lines().map(paint).collect() } else { plain }
}
