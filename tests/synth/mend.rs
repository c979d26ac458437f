use crate::support::Folder;
use crate::{assert_has, run};

#[test]
fn a_file_comes_back_with_the_guards_that_it_needs() {
    let rules = "// A comment stays.
        rule lacking { sext(x) => zext(x) }
        rule spare { sub(inner @ add(x, const c), c) if c != 5 && one_use(inner) => x }
        rule exact { urem(x, const c) if is_power_of_two(c) => and(x, add(c, -1)) }";
    let folder = Folder::with(&[("rules.pat", rules)]);
    let said = run(&folder, 0, "patc infer rules.pat -o mended.pat --budget 900");
    assert_has(
        &said,
        "mended lacking it needs `if non_negative(x)` widened spare it does not need `c != 5` proved exact",
    );
    let mended = String::from_utf8(folder.read("mended.pat")).unwrap();
    assert!(mended.starts_with("// A comment stays.\n"), "{mended}");
    assert_has(&mended, "sext(x) if non_negative(x) => zext(x)");
    assert_has(&mended, "c) if one_use(inner) => x");
    assert_has(&mended, "if is_power_of_two(c)");
}

#[test]
fn a_rule_that_no_guard_mends_stays_refuted() {
    let folder = Folder::with(&[("rules.pat", "rule r { xor(x, -1) => x }")]);
    assert_has(&run(&folder, 1, "patc infer rules.pat"), "no guard was found");
}

#[test]
fn verify_suggests_the_guard() {
    let folder = Folder::with(&[("rules.pat", "rule r { and(or(x, const a), const b) => and(x, b) }")]);
    assert_has(&run(&folder, 1, "patc verify rules.pat"), "help: it is proved with `if and(a, b) == 0`");
}
