//! `patc verify`: its verdicts, what it prints, and the bundled rules.

mod intrinsics;
mod mended;
mod mutants;
#[path = "../support/mod.rs"]
mod support;
mod terms;
mod workflow;

use patc_targets::llvm_tool;
use std::collections::BTreeMap;
use std::path::Path;
use support::{Folder, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// By rule: the verdict, and the lines below it.
type Verdicts = BTreeMap<String, (String, Vec<String>)>;

fn verdicts(output: &str) -> Verdicts {
    let (mut all, mut last) = (Verdicts::new(), String::new());
    for line in output.lines() {
        if let Some(detail) = line.strip_prefix("    ") {
            all.get_mut(&last).unwrap().1.push(detail.to_owned());
        } else {
            let (verdict, name) = line.split_once(' ').unwrap();
            assert!(["proved", "refuted", "unknown", "trusted"].contains(&verdict), "{output}");
            last = name.to_owned();
            all.insert(last.clone(), (verdict.to_owned(), Vec::new()));
        }
    }
    all
}

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// `text`, with a part that must be in it changed everywhere.
fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "the rules no longer say `{old}`");
    text.replace(old, new)
}

fn refutation(text: &str, rule: &str) -> Vec<String> {
    let said = Folder::with(&[("mutant.pat", text)]).expect(1, &format!("patc verify mutant.pat --rule {rule}"));
    let (verdict, lines) = verdicts(&said).remove(rule).unwrap();
    assert_eq!(verdict, "refuted", "{said}");
    lines
}

#[test]
fn each_rule_gets_the_verdict_in_its_name_and_each_counterexample_is_valid_ir() {
    let folder = Folder::with(&[]);
    let all = verdicts(&folder.expect(1, &format!("patc verify '{ROOT}/tests/verify/rules' --counterexamples found")));
    assert!(all.len() > 80);
    let misjudged: Vec<_> = all.iter().filter(|(name, (verdict, _))| !name.starts_with(verdict)).collect();
    assert!(misjudged.is_empty(), "{misjudged:#?}");
    for name in all.keys().filter(|name| name.starts_with("refuted")) {
        let module = run(&llvm_tool("opt"), &["-S", "-passes=verify"], folder.read(&format!("found/{name}.ll")));
        assert!(module.contains("@src(") && module.contains("@tgt("), "{module}");
    }
}

#[test]
fn a_counterexample_is_at_the_narrowest_width_and_names_each_value() {
    let folder = Folder::with(&[(
        "r.pat",
        "rule r { mul[nsw](x, const c) if is_power_of_two(c) && width(x) > 2 => shl[nsw](x, log2(c)) }",
    )]);
    let shown = [
        "refuted r",
        "    the result is poison and the source is not",
        "    x = i3 1",
        "    c = i3 -4 (4)",
        "    source: mul[nsw](x, -4) = i3 -4 (4)",
        "    result: shl[nsw](x, 2) = i3 poison",
    ];
    let said = folder.expect(1, "patc verify r.pat --counterexamples .");
    assert_eq!(said.lines().filter(|line| !line.starts_with("    help: ")).collect::<Vec<&str>>(), shown);
    let module = String::from_utf8(folder.read("r.ll")).unwrap();
    assert!(module.contains("= mul nsw i3 %x, -4") && module.contains("= shl nsw i3 %x, 2"), "{module}");
}

#[test]
fn a_proof_lists_only_the_widths_that_the_guards_admit() {
    let folder = Folder::with(&[("r.pat", "rule r { add(x, 0) if width(x) >= 8 && lanes(x) == 1 => x }")]);
    let shown = [
        "proved r",
        "    at i8, i16, i32, i64",
        "    also at i9, i12, i24, i48, i128, vectors of 1 lane",
        "    tested on edge values at i10 to i127",
    ];
    assert_eq!(folder.expect(0, "patc verify r.pat").lines().collect::<Vec<&str>>(), shown);
}

/// A folder with a true rule, and with solvers that are shell scripts.
fn with_solver(script: &str) -> Folder {
    let rule = "rule r { sub(or(x, y), and(x, y)) if width(x) > 4 && lanes(x) == 1 => xor(x, y) }";
    let folder = Folder::with(&[("r.pat", rule), ("bin/z3", script), ("bin/cvc5", script)]);
    folder.expect(0, "chmod +x bin/*");
    folder
}

#[test]
fn a_time_out_is_unknown_with_the_widths_that_held() {
    // It agrees with whatever is narrow, and never answers the rest.
    let script = "#!/bin/bash\nwhile read -r line; do case $line in\n*'BitVec 64'*) exec sleep 60;;\n\
                  *check-sat*) echo unsat;;\n*echo*) echo patc-done;;\nesac; done\n";
    let said = with_solver(script).expect(1, "PATH=$PWD/bin:$PATH patc verify r.pat --timeout 0.1");
    assert!(
        said.starts_with("unknown r\n    no answer in the time limit at i64, for `sub(")
            && said.contains("it holds at i5, "),
        "{said}"
    );
}

#[test]
fn a_model_that_evaluation_does_not_bear_out_refutes_nothing() {
    let script = "#!/bin/bash\nwhile read -r line; do case $line in\n*check-sat*) echo sat;;\n\
                  *get-value*) echo \"${line#*value}\" | sed -E 's/v[0-9]+/(& #b0)/g';;\n*echo*) echo patc-done;;\nesac; done\n";
    let said = with_solver(script).expect(1, "PATH=$PWD/bin:$PATH patc verify r.pat");
    assert!(said.starts_with("unknown r\n"), "{said}");
}

#[test]
fn a_missing_solver_is_named() {
    let said = with_solver("").expect(1, "patc=$(command -v patc); PATH=$PWD $patc verify r.pat");
    assert!(said.contains("needs the solver `z3`") && said.contains("apt install z3 cvc5"), "{said}");
}

#[test]
fn the_bundled_rules_hold() {
    // An unoptimised build needs more than the default budget.
    let all = verdicts(&Folder::with(&[]).expect(0, "patc verify std --budget 900"));
    assert!(all.values().filter(|(verdict, _)| verdict == "proved").count() >= 250);
}

#[test]
fn each_trusted_bundled_rule_names_a_test_that_exists() {
    let loaded = patc::Loaded::new(&["std"], false).unwrap();
    let tests = Folder::with(&[]).expect(0, &format!("cd '{ROOT}/tests'; find . -type f; grep -rhA1 '^#.test' ."));
    let trusted: Vec<_> =
        loaded.rules.program.rules.iter().filter_map(|it| Some((&it.name, it.trusted.as_ref()?))).collect();
    assert!(!trusted.is_empty());
    for (name, reason) in trusted {
        let test = reason.split_once("; tested by ").unwrap_or_else(|| panic!("`{name}` names no test")).1;
        let test = test.trim_start_matches("the ").trim_matches('`');
        assert!(tests.contains(&format!("/{test}")) || tests.contains(&format!("fn {test}(")), "`{name}`: no `{test}`");
    }
}

#[test]
fn the_soffset_split_needs_each_of_its_clauses() {
    let rules = read("patterns/amdgpu/soffset.pat");
    for clause in [
        "if is_exact_sum(voffset, u, d)",
        "if never_wraps(soffset, u)",
        "if is_unswizzled(rsrc, aux)",
        "if is_checked_alike(access, T, rsrc, voffset, soffset)",
    ] {
        refutation(&changed(&rules, clause, ""), "sink_uniform_addend");
    }
}

#[test]
fn a_split_through_a_mask_value_of_minus_four_is_refuted() {
    let rules = changed(&read("patterns/amdgpu/soffset.pat"), "unsigned(idle) <= 1 << 31", "idle == -4");
    assert!(refutation(&rules, "sink_masked_addend").iter().any(|line| line.starts_with("idle = i32 -4")));
}

#[test]
fn a_promotion_arm_needs_its_offset_to_be_a_multiple_of_the_lane() {
    let rules = read("patterns/amdgpu/promote.pat");
    refutation(&changed(&rules, "if whole(o, v) {", "if true {"), "alloca_to_vector");
}
