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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cost::Cost;

    /// `kernel` calls `near`, which calls `far`. The kernel loses occupancy while `culprit` is rewritten.
    fn kept_despite(culprit: &str) -> Option<Vec<String>> {
        let code = |chosen: &Chosen| {
            let is_harmed = chosen.as_ref().is_none_or(|names| names.contains(culprit));
            let function = |name: &str, callee: &str, occupancy: Option<u64>| Function {
                name: name.to_owned(),
                cost: Cost { occupancy, ..Cost::default() },
                references: [callee.to_owned()].into(),
                ..Function::default()
            };
            vec![
                function("kernel", "near", Some(if is_harmed { 7 } else { 8 })),
                function("near", "far", None),
                function("far", "unknown", None),
                function("stranger", "", None),
                function("other_kernel", "", Some(8)),
            ]
        };
        choose_cheaper(|choices| Ok(choices.iter().map(code).collect())).unwrap().map(Vec::from_iter)
    }

    #[test]
    fn rewrites_are_given_up_from_the_nearest_outwards() {
        assert_eq!(kept_despite("kernel").unwrap(), ["far", "near", "other_kernel", "stranger"]);
        assert_eq!(kept_despite("far").unwrap(), ["other_kernel", "stranger"]);
        assert_eq!(kept_despite("stranger").unwrap(), ["other_kernel"]);
        assert_eq!(kept_despite("other_kernel").unwrap(), [""; 0]);
    }
}
