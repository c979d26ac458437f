//! Chooses the functions whose rewritten version is worth keeping.

use super::{Function, compare};
use std::collections::BTreeSet;

/// The names of the functions that rules may change; `None` for all.
pub type Chosen = Option<BTreeSet<String>>;

/// Chooses so that no function gets dearer. `generate` makes the module's code for each of some choices.
///
/// A function can get dearer by its own code, by the registers or stack of a callee, and, if it calls an unknown
/// function, by those of any that is no kernel. Rewrites are given up in that order, and the code is made again each time.
pub fn choose_cheaper<Code: AsRef<[Function]>>(
    generate: impl Fn(&[Chosen]) -> anyhow::Result<Vec<Code>>,
) -> anyhow::Result<Chosen> {
    let mut versions = generate(&[Some(BTreeSet::new()), None])?;
    let (before, mut chosen) = (versions.remove(0), None);
    let before = before.as_ref();
    while let Some(after) = versions.pop() {
        let changes = compare(before, after.as_ref());
        let dearer: BTreeSet<&str> = changes.iter().filter(|it| it.is_dearer()).map(|it| it.name).collect();
        if dearer.is_empty() {
            break;
        }
        let names = |wanted: fn(&&Function) -> bool| before.iter().filter(wanted).map(|it| it.name.as_str());
        let mut kept: BTreeSet<String> = chosen.unwrap_or_else(|| names(|_| true).map(str::to_owned).collect());
        let callees = reached(before, &dearer);
        let suspects = [dearer, callees, names(|it| !it.is_kernel()).collect(), names(|_| true).collect()];
        let Some(blamed) = suspects.iter().find(|names| names.iter().any(|&name| kept.contains(name))) else {
            return Ok(Some(kept));
        };
        kept.retain(|name| !blamed.contains(name.as_str()));
        chosen = Some(kept);
        versions = generate(std::slice::from_ref(&chosen))?;
    }
    Ok(chosen)
}

/// The callers, and all that they call at any depth.
fn reached<'a>(functions: &'a [Function], callers: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let mut found = callers.clone();
    loop {
        let inside = functions.iter().filter(|function| found.contains(function.name.as_str()));
        let more: BTreeSet<&str> = inside.flat_map(|function| &function.references).map(String::as_str).collect();
        if more.is_subset(&found) {
            return found;
        }
        found.extend(more);
    }
}
