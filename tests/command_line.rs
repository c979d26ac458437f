//! The commands, as a user runs them.

mod support;

use patc_targets::llvm_tool;
use std::path::Path;
use support::Folder;

const RULES: &str = "/// Adding zero does nothing.\nrule add_zero { add(x, 0) => x }\n";
const KERNEL: &str = "target triple = \"amdgcn-amd-amdhsa\"
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %x) {\n  %r = add i32 %x, 0\n  store i32 %r, ptr addrspace(1) %p\n  ret void\n}\n";
const REWRITTEN: &str = "store i32 %x,";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn folder() -> Folder {
    Folder::with(&[("r.pat", RULES), ("k.ll", KERNEL), ("none.pat", "")])
}

#[test]
fn a_module_that_no_rule_touches_comes_out_as_opt_prints_it() {
    let folder = folder();
    folder.write(
        "c.c",
        "struct s { char c; long l; }; long f(struct s *p, int n) { long t = 0; while (n--) t += p[n].l; return t; }",
    );
    for target in ["x86_64-linux-gnu", "powerpc64-linux-gnu", "amdgcn-amd-amdhsa -nogpulib"] {
        folder.expect(0, &format!("clang-$LLVM -O1 -g -c -emit-llvm -target {target} c.c && llvm-dis-$LLVM c.bc"));
        for input in ["c.bc", "c.ll", "- < c.bc"] {
            assert_eq!(
                folder.expect(0, &format!("patc opt -p none.pat {input}")),
                folder.expect(0, &format!("opt-$LLVM -S {input}"))
            );
        }
    }
    for pair in
        ["rules/exotic.ll", "rules/dead-code.ll", "amdgpu/promote/promote-flat-cast.ll", "amdgpu/triton/triton-vadd.ll"]
    {
        let input = format!("'{ROOT}/tests/pairs/{pair}'");
        assert_eq!(
            folder.expect(0, &format!("patc opt -p none.pat {input}")),
            folder.expect(0, &format!("opt-$LLVM -S {input}"))
        );
    }
}

#[test]
fn old_bitcode_is_read() {
    let output = folder().expect(0, &format!("patc opt -p r.pat '{ROOT}/tests/stored/typed-pointers.bc'"));
    assert!(output.contains("ptr addrspace(1) %p") && output.contains("ret i32 %loaded"), "{output}");
}

#[test]
fn the_extension_chooses_the_output() {
    let folder = folder();
    folder.expect(0, "for out in a.ll a.bc a.s a.o; do patc opt k.ll -p r.pat --cpu gfx942 -o $out || exit; done");
    assert!(folder.expect(0, "cat a.ll").contains(REWRITTEN));
    assert!(folder.expect(0, "patc opt k.ll -p r.pat -S -o text.s && cat text.s").contains(REWRITTEN));
    assert!(folder.expect(1, "patc opt kernel.cl").contains(&format!("`{} -emit-llvm`", llvm_tool("clang"))));
    assert!(folder.expect(0, "llvm-dis-$LLVM a.bc -o -").contains(REWRITTEN));
    assert!(folder.expect(0, "cat a.s").contains("global_store_dword"));
    assert!(
        folder
            .expect(0, "ld.lld-$LLVM -shared a.o -o a.so && llvm-objdump-$LLVM -d a.so")
            .contains("global_store_dword")
    );
}

#[test]
fn code_is_generated_for_each_generation() {
    for cpu in
        ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250", "gfx11-generic"]
    {
        let assembly = folder().expect(0, &format!("patc opt k.ll -p r.pat --emit asm -mcpu={cpu}"));
        assert!(assembly.contains(&format!("amdhsa--{cpu}")) && assembly.contains("s_endpgm"), "{assembly}");
    }
}

#[test]
fn functions_that_agree_with_the_cpu_get_code_for_it() {
    let kernel =
        |name: &str, attributes: &str| format!("define amdgpu_kernel void @{name}() {attributes} {{ ret void }}\n");
    let variant = r#"define internal void @variant() "target-features"="+gfx12-insts" { ret void }"#;
    for (first, second, flags, cpu) in [
        (r#""target-cpu"="gfx942""#, "", "", "gfx942"),
        (r#""target-cpu"="gfx942""#, "", "--cpu gfx942", "gfx942"),
        (r#""target-cpu"="fiji""#, r#""target-cpu"="gfx803""#, "--cpu polaris10", "gfx803"),
        (
            r#""target-features"="+wavefrontsize64,+cumode""#,
            r#""target-features"="+wavefrontsize32""#,
            "--cpu gfx1100",
            "gfx1100",
        ),
        (r#""target-features"="+gfx11-insts,-gfx11-insts""#, "", "--cpu gfx90a", "gfx90a"),
    ] {
        let folder = Folder::with(&[("k.ll", &(kernel("a", first) + &kernel("b", second) + variant))]);
        let assembly = folder.expect(0, &format!("patc opt k.ll --triple amdgcn-amd-amdhsa --emit asm {flags}"));
        assert!(assembly.contains(&format!("amdhsa--{cpu}")), "{assembly}");
        assert_eq!(assembly.matches(".amdhsa_kernel ").count(), 2, "{assembly}");
    }
}

#[test]
fn what_clang_builds_for_a_cpu_is_accepted_for_just_that_one() {
    let folder = Folder::with(&[("k.cl", "kernel void k(global int *p) { *p = 1; }")]);
    for cpu in ["gfx700", "gfx90a", "gfx950", "gfx1030 -mwavefrontsize64", "gfx1201", "gfx1250", "gfx11-generic"] {
        folder
            .expect(0, &format!("clang-$LLVM -O1 -c -emit-llvm -target amdgcn-amd-amdhsa -nogpulib -mcpu={cpu} k.cl"));
        folder.expect(0, "patc opt k.bc -o k.o && patc opt k.bc --cpu gfx942 -o k.ll");
        assert!(folder.expect(1, "patc opt k.bc --cpu gfx942 -o k.o").contains("but `--cpu` is gfx942"));
    }
}

#[test]
fn a_host_function_for_a_newer_cpu_leaves_the_others_as_they_are() {
    let function = |name: &str, attributes: &str| {
        format!("define float @{name}(float %x) {attributes} {{\n  %r = fadd float %x, %x\n  ret float %r\n}}\n")
    };
    let folder = Folder::with(&[("h.ll", &(function("plain", "") + &function("newer", r#""target-cpu"="haswell""#)))]);
    for flags in ["", "--cpu x86-64"] {
        let assembly = folder.expect(0, &format!("patc opt h.ll --triple x86_64-linux-gnu --emit asm {flags}"));
        assert!(assembly.contains("\taddss") && assembly.contains("\tvaddss"), "{assembly}");
    }
}

#[test]
fn promoted_arrays_use_no_scratch_and_hinted_loops_get_a_remainder() {
    let (folder, pairs) = (folder(), format!("{ROOT}/tests/pairs/amdgpu"));
    let each = |cases: &str, flags: &str, found: &str| {
        let line = format!(
            "for f in '{pairs}'/{cases}-*.ll; do grep -q ' = alloca' \"${{f%.ll}}.expected\" && continue; \
             patc opt \"$f\" --cpu gfx942 {flags} | grep -c '{found}' || echo \"$f\"; done"
        );
        let counts = folder.expect(0, &line);
        assert!(counts.lines().count() >= 5 && !counts.contains(".ll"), "{counts}");
    };
    each("promote/promote", "-p std.amdgpu.promote --emit asm", "ScratchSize: 0$");
    each("unroll/unroll", "-p std.amdgpu.unroll --llvm-passes loop-unroll", "epil");
}

#[test]
fn without_an_arm_just_that_kind_of_array_stays_in_memory() {
    let (folder, whole) =
        (folder(), std::fs::read_to_string(Path::new(ROOT).join("patterns/amdgpu/promote.pat")).unwrap());
    for (arm, kept) in [("llvm.{memset,", "promote-memset-lifetime.ll"), ("icmp[p @", "promote-pointer-induction.ll")] {
        let start = whole.find(arm).unwrap();
        let result = start + whole[start..].find("=>").unwrap();
        let end = result + whole[result..].find(",\n").unwrap() + 1;
        folder.write("less.pat", [&whole[..start], &whole[end..]].concat());
        let cases = format!("'{ROOT}'/tests/pairs/amdgpu/promote/promote-*.ll");
        let line = format!(
            "for f in {cases}; do if patc opt \"$f\" --cpu gfx942 -p less.pat | grep ' = alloca' >/dev/null \
             && ! grep -q ' = alloca' \"${{f%.ll}}.expected\"; then basename \"$f\"; fi; done"
        );
        assert_eq!(folder.expect(0, &line).trim(), kept);
    }
}

#[test]
fn time_names_four_phases() {
    let said = folder().expect(0, "patc opt k.ll -p r.pat --time --stats -o /dev/null");
    let lines: Vec<(&str, f64)> =
        said.lines().map(|line| line.split_once(' ').unwrap()).map(|(name, n)| (name, n.parse().unwrap())).collect();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line.0)), ["rules", "read", "rewrite", "add_zero", "write"]);
}

#[test]
fn the_output_does_not_depend_on_the_number_of_cores() {
    let folder = folder();
    folder.expect(0, "for seed in $(seq 64); do llvm-stress-$LLVM -seed $seed -size 60 -o $seed.ll; done; llvm-link-$LLVM -S [0-9]*.ll -o all.ll");
    let line = "patc opt all.ll --stats";
    let together = folder.expect(0, line);
    assert!(together == folder.expect(0, &format!("taskset -c 0 {line}")));
    assert!(together != folder.expect(0, &format!("{line} --limit 0")));
    folder.expect(0, &format!("{line} | opt-$LLVM -passes=verify -disable-output"));
}

#[test]
fn rules_load_in_the_order_named_from_files_and_folders() {
    let folder = folder();
    folder.write("more/a.pat", "rule first { add(_, 0) => 1 }");
    folder.write("more/deeper/b.pat", "rule second { add(_, 0) => 2 }");
    assert!(folder.expect(0, "patc opt k.ll -p more -p r.pat").contains("store i32 1,"));
    assert!(folder.expect(0, "patc opt k.ll -p more -p r.pat --disable first").contains("store i32 2,"));
    assert!(folder.expect(0, "patc opt k.ll -p r.pat -p more").contains(REWRITTEN));
    assert_eq!(folder.expect(0, "patc list r.pat r.pat"), "r.pat\n  add_zero\n      Adding zero does nothing.\n");
    assert!(folder.expect(0, "patc list").contains("\n  sink_uniform_addend for amdgpu\n      `voffset"));
}

#[test]
fn wrong_usage_is_status_2() {
    for line in ["patc", "patc opt", "patc opt k.ll --emit pdf", "patc opt k.ll --limit many", "patc check"] {
        folder().expect(2, line);
    }
}

#[test]
fn a_test_is_blessed_then_passes_then_fails() {
    let folder = Folder::with(&[
        ("t/a.ll", KERNEL),
        ("t/a.pat", &format!("{RULES}rule idle {{ sub(x, 0) => x }}")),
        ("t/helper.pat", ""),
    ]);
    assert!(folder.expect(1, "patc test t").contains("`--bless` writes one"));
    assert!(folder.expect(0, "patc test t --bless").contains("wrote t/a.expected\n"));
    assert_eq!(
        folder.expect(0, "patc test --coverage"),
        "never fired: a.pat:3: the rule `idle`\n1 of 2 rules and arms fired\n1 passed, 0 failed\n"
    );
    folder.write("t/a.pat", "rule add_zero { add(_, 0) => 7 }");
    let said = folder.expect(1, "patc test t/a.pat");
    assert!(said.contains("+  store i32 7,") && said.ends_with("0 passed, 1 failed\n"), "{said}");
    folder.write("t/a.pat", "rule broken {");
    assert!(folder.expect(0, "patc test t/a.pat --bless").contains("wrote t/a.expected, which expects a failure"));
}

#[test]
fn the_pairs_fire_every_bundled_amdgpu_arm() {
    let said = folder().expect(0, &format!("cd '{ROOT}/tests/pairs'; patc test --coverage amdgpu peepholes"));
    assert!(said.contains("rules and arms fired") && !said.contains("never fired: std.amdgpu"), "{said}");
}
