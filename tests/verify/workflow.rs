//! What makes `patc verify` and `patc check` fit for CI: the cache, the budget, JSON and the `--deny` flags.

use crate::support::Folder;
use crate::with_solver;
use serde_json::{Value, json};

const RULES: &str = "param idle = 0\ndef same(x) = x\nrule r { add(x: int(8), const c) if c == idle => same(x) }\n";

fn objects(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The verdict on the one rule, and whether it came from the cache.
fn verified(folder: &Folder, flags: &str) -> Value {
    let object = objects(&folder.expect(0, &format!("patc verify r.pat --format json {flags}; true"))).remove(0);
    json!([object["verdict"], object["cached"]])
}

#[test]
fn a_verdict_is_kept_until_something_that_it_rests_on_changes() {
    let folder = Folder::with(&[("r.pat", RULES)]);
    assert_eq!(verified(&folder, ""), json!(["proved", false]));
    folder.write("r.pat", format!("// A remark moves every line.\n{RULES}"));
    assert_eq!(verified(&folder, ""), json!(["proved", true]));
    assert_eq!(verified(&folder, "--no-cache"), json!(["proved", false]));
    assert_eq!(verified(&folder, "--timeout 7"), json!(["proved", false]));
    assert_eq!(verified(&folder, "--set idle=1"), json!(["refuted", false]));
    folder.write("r.pat", RULES.replace("same(x) = x", "same(x) = add(x, 1)"));
    assert_eq!(verified(&folder, ""), json!(["refuted", false]));
    assert_eq!(verified(&folder, ""), json!(["refuted", true]));
    folder.expect(0, "truncate -s -1 $XDG_CACHE_HOME/patc/proofs/*");
    assert_eq!(verified(&folder, ""), json!(["refuted", false]));
}

#[test]
fn another_solver_proves_afresh() {
    let folder = with_solver("#!/bin/sh\nPATH=${PATH#*:} exec \"$(basename \"$0\")\" \"$@\"\n");
    assert_eq!(verified(&folder, ""), json!(["proved", false]));
    assert!(folder.expect(0, "PATH=$PWD/bin:$PATH patc verify r.pat --format json").contains("\"cached\":false"));
}

#[test]
fn the_budget_ends_a_proof_whose_solver_never_answers() {
    let folder = with_solver(
        "#!/bin/bash\nwhile read -r line; do case $line in\n*check-sat*) while :; do :; done;;\n*echo*) echo patc-done;;\nesac; done\n",
    );
    let said = folder.expect(1, "PATH=$PWD/bin:$PATH timeout 300 patc verify r.pat --timeout 1000 --budget 1");
    assert!(said.starts_with("unknown r\n") && said.contains("try a longer `--budget`"), "{said}");
}

#[test]
fn json_gives_the_place_and_the_counterexample() {
    let folder = Folder::with(&[("r.pat", "\n  rule r { add(x, 1) => x }")]);
    let object = objects(&folder.expect(1, "patc verify r.pat --format json")).remove(0);
    assert_eq!(json!([object["rule"], object["file"], object["line"], object["column"]]), json!(["r", "r.pat", 2, 8]));
    assert_eq!(object["counterexample"]["values"]["x"], "i1 false");
}

#[test]
fn check_gives_errors_and_warnings_as_json() {
    let folder = Folder::with(&[("bad.pat", "rule r { ad(x, 0) => x }"), ("odd.pat", "rule r { add(x, y) => x }")]);
    for (status, file, severity, column) in
        [(1, "bad", "error", json!(10)), (0, "odd", "warning", json!(17)), (1, "none", "error", Value::Null)]
    {
        let object = objects(&folder.expect(status, &format!("patc check {file}.pat --format json"))).remove(0);
        assert_eq!((&object["severity"], &object["column"]), (&json!(severity), &column), "{object}");
    }
}

#[test]
fn each_deny_flag_fails_what_would_pass() {
    let folder = Folder::with(&[
        ("trusted.pat", "rule r trusted \"known\" { llvm.sin(0.0) => 0.0 }"),
        ("unused.pat", "rule r { mul(x, 0) => 0 }"),
        ("t/a.pat", "rule r { add(x, 0) => x }"),
        ("t/a.ll", "define void @f() {\n  ret void\n}\n"),
    ]);
    for (command, flag) in
        [("verify trusted.pat", "trusted"), ("check unused.pat", "warnings"), ("test t --bless --coverage", "unfired")]
    {
        folder.expect(0, &format!("patc {command}"));
        folder.expect(1, &format!("patc {command} --deny-{flag}"));
    }
}
