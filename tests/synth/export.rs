use crate::support::Folder;
use crate::{assert_has, run};

const RULES: &str = "
rule twice {
    outer @ {op: shl, lshr}(inner @ op(x, const a), const b)
    let total = unsigned(a) + unsigned(b)
    if total < width(x) && one_use(inner)
    => op[all from outer & inner](x, total)
}
rule bounds { and(icmp[sge](x, 0), icmp[slt](x, n)) if non_negative(n) => icmp[ult](x, n) }
rule undo { lshr(shl[nuw](x, n), n) => x }
rule reload { load(getelementptr(p, 0)) => load(p) }";

/// Each test is run by its own `RUN` lines.
#[test]
fn a_lit_test_passes_under_opt_and_its_negatives_stay() {
    let (folder, plugin) =
        (Folder::with(&[("rules.pat", RULES)]), std::env::current_exe().unwrap().with_file_name("libpatc_plugin.so"));
    for (rule, cases) in [
        ("twice", &["flags", "vector", "multi_use", "variant", "negative_guard_1", "negative_guard_2"][..]),
        ("bounds", &["commuted", "negative_guard_1"]),
        ("undo", &["negative_no_nuw"]),
    ] {
        assert_eq!(run(&folder, 0, &format!("patc export rules.pat --rule {rule} --emit lit -o test.ll")), "");
        let test = String::from_utf8(folder.read("test.ll")).unwrap();
        for line in test.lines().filter_map(|line| line.strip_prefix("; RUN: ")) {
            let line = line.replace("%s", "test.ll").replace("%t", "made").replace("%plugin", plugin.to_str().unwrap());
            run(&folder, 0, &line.replace("opt ", "opt-$LLVM ").replace("FileCheck", "FileCheck-$LLVM"));
        }
        let [before, after] =
            ["--limit 0", ""].map(|it| run(&folder, 0, &format!("patc opt test.ll -p made.pat {it}")));
        let body = |module: &str, name: &str| {
            module.split(&format!("@{name}(")).nth(1).map(|rest| rest.split("\n}").next().unwrap().to_owned())
        };
        for name in cases.iter().chain(&["plain"]) {
            let stays = name.starts_with("negative") || *name == "multi_use";
            assert_eq!(body(&before, name).expect(name) == body(&after, name).unwrap(), stays, "{name} of\n{test}");
        }
    }
}

#[test]
fn a_pair_goes_back_through_infer() {
    let folder = Folder::with(&[("rules.pat", RULES)]);
    let back = |rule: &str| {
        run(&folder, 0, &format!("patc export rules.pat --rule {rule} --emit alive2 | patc infer - --budget 900"))
    };
    let twice = back("twice");
    assert_has(&twice, "{ shl(shl(x, const a), const b)");
    assert_has(&twice, "< width(x) => shl(x, ");
    assert_has(&twice, "left out: `one_use(inner)`");
    assert_has(&back("bounds"), "if non_negative(y) => icmp[ult](x, y)");
}

#[test]
fn what_cannot_be_exported_is_named() {
    let folder = Folder::with(&[("rules.pat", RULES)]);
    assert_has(&run(&folder, 1, "patc export rules.pat --rule reload --emit lit"), "`getelementptr`");
    assert_has(&run(&folder, 1, "patc export rules.pat --emit lit"), "name one with `--rule`");
}
