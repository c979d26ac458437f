//! The rule files of `patterns/`, which `build.rs` embeds. `std.amdgpu.soffset` is `amdgpu/soffset.pat`.

use patc_dsl::diagnostic::nearest;
use patc_dsl::load::{Source, Sources};
use patc_engine::rewrite::RuleSet;

/// Each file's dotted name and text, in load order.
const TEXTS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/texts.rs"));

/// All of `std`, ready made, unless it has errors.
pub fn compiled() -> Option<(Sources, RuleSet)> {
    postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/compiled"))).ok()?
}

pub fn looks_bundled(name: &str) -> bool {
    name == "std" || name.starts_with("std.")
}

/// The file, or the files of the folder, that a dotted name stands for.
pub fn find(wanted: &str) -> Result<Vec<Source>, String> {
    let is_wanted = |name: &str| name.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let source = |&(name, text): &(&str, &str)| Source { identity: name.into(), name: name.into(), text: text.into() };
    let found: Vec<Source> = TEXTS.iter().filter(|file| is_wanted(file.0)).map(source).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let names = TEXTS.iter().flat_map(|&(name, _)| [name, name.rsplit_once('.').map_or("", |split| split.0)]);
    let help =
        nearest(wanted, names).map_or("`patc list` shows them".to_owned(), |near| format!("did you mean `{near}`?"));
    Err(format!("no bundled rules are named `{wanted}`; {help}"))
}
