//! `patc cost` and `--keep-cheaper`, and the promise that the bundled rules make nothing worse.

mod never_worse;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::Folder;

const HEADER: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";

/// The first makes `gains` shorter, and the second makes `loses` much longer.
const RULES: &str = "
    rule good { udiv(x, y: i32) => and(x, y) }
    rule bad { xor(x, y: i32) => urem(x, y) }
    rule idle { ashr(x, _) => x }";

const FUNCTIONS: &str = "
    define i32 @gains(i32 %x, i32 %y) { %r = udiv i32 %x, %y  ret i32 %r }
    define i32 @loses(i32 %x, i32 %y) { %r = xor i32 %x, %y  ret i32 %r }
    define i32 @stays(i32 %x, i32 %y) { %r = add i32 %x, %y  ret i32 %r }";

fn folder() -> Folder {
    Folder::with(&[("r.pat", RULES), ("in/k.ll", &format!("{HEADER}{FUNCTIONS}"))])
}

/// Runs a command with a cache in the folder.
fn expect(folder: &Folder, status: i32, line: &str) -> String {
    folder.expect(status, &format!("export XDG_CACHE_HOME=$PWD/cache; {line}"))
}

fn report(folder: &Folder, status: i32, arguments: &str) -> Value {
    serde_json::from_str(&expect(folder, status, &format!("patc cost {arguments} --format json 2>said"))).unwrap()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

fn growth(entry: &Value) -> i64 {
    entry["after"]["vector"].as_i64().unwrap() - entry["before"]["vector"].as_i64().unwrap()
}

#[test]
fn the_figures_are_those_of_llc_and_the_assembler() {
    let kernel = "
        @shared = addrspace(3) global [100 x i32] poison
        define amdgpu_kernel void @k(i32 %n) {
        entry:
          %t = call i32 @llvm.amdgcn.workitem.id.x()
          %p = getelementptr i32, ptr addrspace(3) @shared, i32 %t
          br label %outer
        outer:
          %i = phi i32 [0, %entry], [%i.next, %latch]
          store volatile i32 %i, ptr addrspace(3) %p
          br label %inner
        inner:
          %j = phi i32 [0, %outer], [%j.next, %inner]
          store volatile i32 %j, ptr addrspace(3) %p
          %j.next = add i32 %j, 1
          %again = icmp ult i32 %j.next, %n
          br i1 %again, label %inner, label %latch
        latch:
          %i.next = add i32 %i, 1
          %more = icmp ult i32 %i.next, %n
          br i1 %more, label %outer, label %done
        done:
          store volatile i32 %n, ptr addrspace(3) %p
          ret void
        }";
    let folder = Folder::with(&[("k.ll", &format!("{HEADER}{kernel}"))]);
    let report = report(&folder, 0, "k.ll --cpu gfx942,gfx1100,gfx942");
    assert_eq!(report["functions"].as_array().unwrap().len(), 2);
    for (function, cpu) in report["functions"].as_array().unwrap().iter().zip(["gfx942", "gfx1100"]) {
        let ask = |line: &str| {
            folder.expect(0, &format!("llc-$LLVM -O3 -mcpu={cpu} k.ll -o - {line}")).trim().parse::<u64>().unwrap()
        };
        let note = |key: &str| ask(&format!("| grep -oP '^; {key}: \\K\\d+'"));
        let wanted = json!({
            "vector": ask("| grep -cP '^\\tv_'"),
            "scalar": ask("| grep -cP '^\\ts_(?!nop|wait|delay)'"),
            "memory": 3,
            "weighted_memory": 1 + 8 + 64,
            "code_bytes": ask("-filetype=obj | llvm-readelf-$LLVM -s - | awk '$8 == \"k\" { print $3 }'"),
            "vgprs": note("NumVgprs"),
            "sgprs": note("TotalNumSgprs"),
            "scratch": 0,
            "lds": 400,
            "occupancy": note("Occupancy"),
        });
        assert_eq!(function["cpu"], cpu);
        for (key, figure) in wanted.as_object().unwrap() {
            assert_eq!(&function["before"][key], figure, "{key} on {cpu}");
        }
    }
}

#[test]
fn the_text_names_the_best_the_worst_and_the_rule_to_blame() {
    let folder = folder();
    let said = expect(&folder, 0, "patc cost in -p r.pat --cpu gfx942 --by-rule");
    let mut lines = said.lines();
    let wanted =
        ["gfx942: 3 functions, 1 shorter, 1 longer, 1 worse", "vector", "best", "gains", "worst", "loses (worse)"];
    for start in
        wanted.into_iter().chain(["rule", "good", "bad", "bad harms 1 function:", "  loses in in/k.ll: vector 1 ->"])
    {
        assert!(lines.any(|line| line.starts_with(start)), "no `{start}` in:\n{said}");
    }
    assert!(!said.contains("stays") && !said.contains("idle"), "{said}");
    assert!(expect(&folder, 0, "patc cost in -p r.pat --cpu gfx942 --all").contains("stays"));
    assert!(
        expect(&folder, 1, "patc cost in -p r.pat --cpu gfx942 --fail-if-worse").ends_with("1 function is worse\n")
    );
    expect(&folder, 0, "patc cost in -p r.pat --cpu gfx942 --fail-if-worse --disable bad");
}

#[test]
fn each_rule_gets_its_own_share_and_a_baseline_takes_its_share_away() {
    let folder = folder();
    let all = report(&folder, 0, "in -p r.pat --cpu gfx942 --by-rule");
    for (rule, function, harms) in [("good", "gains", 0), ("bad", "loses", 1)] {
        assert_eq!(growth(named(&all["rules"], rule)), growth(named(&all["functions"], function)));
        assert_eq!(named(&all["rules"], rule)["harms"].as_array().unwrap().len(), harms);
    }
    folder.write("old.pat", RULES.replace("rule bad", "// rule bad"));
    let against = report(&folder, 0, "in -p r.pat --baseline old.pat --cpu gfx942");
    assert_eq!(growth(named(&against["functions"], "gains")), 0);
    assert_eq!(named(&against["functions"], "loses"), named(&all["functions"], "loses"));
}

#[test]
fn a_module_that_fails_is_reported_and_the_rest_are_measured() {
    let folder = folder();
    folder.write("in/broken.ll", "define");
    folder.write("in/host.ll", "target triple = \"x86_64-linux-gnu\"\ndefine void @f() { ret void }");
    folder.write("in/other.ll", format!("{HEADER}define void @f() \"target-cpu\"=\"gfx1100\" {{ ret void }}"));
    let lacking = "define i32 @f(i32 %x) { %r = call i32 @llvm.amdgcn.permlane64(i32 %x)  ret i32 %r }";
    folder.write("in/lacking.ll", format!("{HEADER}{lacking}"));
    let report = report(&folder, 1, "in absent.ll in/k.ll -p r.pat --cpu gfx942");
    assert_eq!(report["totals"][0]["functions"], 3);
    let failed = Vec::from_iter(report["failures"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()));
    assert_eq!(failed, ["absent.ll", "in/broken.ll", "in/host.ll", "in/lacking.ll", "in/other.ll"]);
    let said = String::from_utf8(folder.read("said")).unwrap();
    assert!(said.contains("in/other.ll was not measured for gfx942: function `f` was built for gfx1100"), "{said}");
    assert!(expect(&folder, 1, "patc cost in --cpu gfx924").contains("did you mean"));
    assert!(expect(&folder, 0, "patc cost in/other.ll").starts_with("gfx1100: 1 function,"));
}

#[test]
fn the_cache_holds_each_version_once_and_survives_damage() {
    let folder = folder();
    let entries = || folder.expect(0, "find cache -type f -size +0 -printf '%i %f\\n' | sort");
    let line = "in -p r.pat --cpu gfx942";
    let first = report(&folder, 0, &format!("{line} --no-cache"));
    folder.expect(1, "test -e cache");
    assert_eq!(report(&folder, 0, line), first);
    let made = entries();
    assert_eq!(made.lines().count(), 2);
    // An entry that is written again is a new file.
    assert_eq!((report(&folder, 0, line), entries()), (first.clone(), made));
    report(&folder, 0, &format!("{line} --disable bad"));
    assert_eq!(entries().lines().count(), 3);
    folder.expect(0, "sed -i 's/v_/s_/' cache/patc/assembly/*");
    assert_eq!(report(&folder, 0, line), first);
}

#[test]
fn names_stay_text() {
    let name = "</title><script>alert(1)</script>&amp; \\22\\1B[2J\\5C\\0A";
    let folder = folder();
    folder.write("in/<img src=x>.ll", format!("{HEADER}{}", FUNCTIONS.replace("@gains", &format!("@\"{name}\""))));
    let said = expect(&folder, 0, "patc cost in -p r.pat --cpu gfx942 --html page.html");
    assert!(said.contains("\"\\u{1b}[2J\\\\n") && !said.contains('\x1b'), "{said}");
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(page.contains("&lt;/title&gt;&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;") && page.contains("&lt;img"));
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
    assert_eq!(page.matches("<circle").count(), 6);
    assert!(page.contains("<td>bad</td>") && page.contains("<del>\tv_xor_b32") && page.contains("<ins>\tv_and_b32"));
    named(&report(&folder, 0, "in --cpu gfx942")["functions"], "</title><script>alert(1)</script>&amp; \"\x1b[2J\\\n");
}

#[test]
fn a_copy_of_an_opencl_kernel_counts_only_if_it_is_called() {
    let copy = |name: &str| format!("define void @__clang_ocl_kern_imp_{name}() noinline {{ ret void }}\n");
    let kernel = "define amdgpu_kernel void @a() { call void @__clang_ocl_kern_imp_a()  ret void }";
    let folder = Folder::with(&[("k.ll", &format!("{HEADER}{}{}{kernel}", copy("a"), copy("b")))]);
    let report = report(&folder, 0, "k.ll --cpu gfx942");
    let names = Vec::from_iter(report["functions"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!(names, ["__clang_ocl_kern_imp_a", "a"]);
}

#[test]
fn keep_cheaper_takes_the_better_version_of_each_function() {
    let folder = folder();
    let line = "patc opt - -p r.pat --cpu gfx942 --keep-cheaper < in/k.ll";
    let ir = expect(&folder, 0, line);
    assert!(ir.contains(" and i32") && ir.contains(" xor i32") && !ir.contains("div") && !ir.contains("rem"), "{ir}");
    let table = expect(&folder, 0, &format!("{line} --stats -o k.o"));
    assert!(
        table.starts_with("good 1\nfunction")
            && table.lines().any(|row| row.starts_with("loses") && row.ends_with(" 1 -> 1")),
        "{table}"
    );
    folder.write("host.ll", format!("target triple = \"x86_64-linux-gnu\"\n{FUNCTIONS}"));
    assert!(expect(&folder, 1, "patc opt host.ll --keep-cheaper").contains("AMDGPU"));
}
