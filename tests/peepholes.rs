//! Holds the AMDGPU peepholes to their savings. In `tests/pairs/peepholes`, a function whose name begins with `keep_` is
//! a near miss, which no rule may touch; every other must get cheaper.

use patc_targets::llvm_tool;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const RULES: &str = "std.amdgpu.peepholes";
const STOCK: &[&str] = &["-p", RULES, "--limit", "0"];
/// What an input may hold that the older CPUs lack, with the first CPU that has it.
const NEEDS: [(&str, &str); 3] = [("addrspace(0)", "gfx700"), ("ds.", "gfx803"), ("wavefrontsize64", "gfx1030")];
/// One CPU or more of each generation, oldest first.
const CPUS: [&str; 10] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

/// Standard output and standard error.
fn run(program: &str, arguments: &[&str], input: &str) -> (String, String) {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect(program);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    let [output, said] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(done.status.success(), "{program} {arguments:?}: {said}");
    (output, said)
}

fn opt(ir: &str, cpu: &str, flags: &[&str]) -> (String, String) {
    run(env!("CARGO_BIN_EXE_patc"), &[&["opt", "-", "--cpu", cpu], flags].concat(), ir)
}

fn assembly(ir: &str, cpu: &str, flags: &[&str]) -> String {
    opt(ir, cpu, &[&["--emit", "asm"], flags].concat()).0
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pairs/peepholes")
}

/// The text of each pair's input, with the CPU that its first line names.
fn inputs() -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let ir = std::fs::read_to_string(path).unwrap();
        let cpu = ir.split_whitespace().skip_while(|&word| word != "--cpu").nth(1).unwrap().to_owned();
        (ir, cpu)
    };
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).map(read).collect()
}

/// The text of each function of an assembly.
fn functions(assembly: &str) -> BTreeMap<&str, &str> {
    assembly.split("\t.type\t").filter_map(|text| text.split_once(",@function")).collect()
}

fn count(body: &str, prefixes: &[&str]) -> usize {
    let lines = body.lines().filter_map(|line| line.strip_prefix('\t'));
    lines.filter(|line| prefixes.iter().any(|prefix| line.starts_with(prefix))).count()
}

/// Vector and LDS instructions first; scalar ones break a tie.
fn cost(body: &str) -> (usize, usize) {
    (count(body, &["v_", "ds_"]), count(body, &["s_"]) - count(body, &["s_nop", "s_code_end"]))
}

#[test]
fn each_function_gets_cheaper_or_is_kept() {
    for (ir, cpu) in inputs() {
        let [before, after] = [STOCK, &["-p", RULES]].map(|flags| assembly(&ir, &cpu, flags));
        let [old_ir, new_ir] = [STOCK, &["-p", RULES]].map(|flags| opt(&ir, &cpu, flags).0);
        let after = functions(&after);
        assert_eq!(after.len(), ir.matches("\ndefine ").count());
        for (name, old) in functions(&before) {
            let body = |ir: &str| {
                let definition = ir.split_once(&format!("@{name}(")).unwrap().1;
                definition.split_once("{\n").unwrap().1.split_once("\n}").unwrap().0.to_owned()
            };
            if name.starts_with("keep_") {
                assert_eq!(body(&new_ir), body(&old_ir), "{name}");
            } else {
                assert!(cost(after[name]) < cost(old), "{name} on {cpu}:{old}\nbecame{}", after[name]);
            }
        }
    }
}

/// With all the bundled rules, so that a cycle with one of the others shows here too.
#[test]
fn no_generation_fails_or_loses() {
    let mut losses = Vec::new();
    for (ir, _) in inputs() {
        let needs = |(text, cpu): (&str, &str)| CPUS.iter().position(|&each| each == cpu).filter(|_| ir.contains(text));
        let oldest = NEEDS.into_iter().filter_map(needs).max().unwrap_or(0);
        // gfx1250 has no waves of 64.
        for cpu in CPUS[oldest..].iter().filter(|&&cpu| cpu != "gfx1250" || !ir.contains("wavefrontsize64")) {
            let (before, after) = (assembly(&ir, cpu, STOCK), assembly(&ir, cpu, &[]));
            let after = functions(&after);
            for (name, old) in functions(&before) {
                let [old, new] = [old, after[name]].map(|body| cost(body).0);
                losses.extend(
                    (new > old && !name.starts_with("keep_")).then(|| format!("{name} on {cpu}: {old} -> {new}")),
                );
            }
        }
    }
    assert!(losses.is_empty(), "{losses:#?}");
}

#[test]
fn every_rule_fires() {
    let fired: String = inputs().iter().map(|(ir, cpu)| opt(ir, cpu, &["-p", RULES, "--stats"]).1).collect();
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns/amdgpu/peepholes")).unwrap();
    let text: String = files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let rules: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("rule ")?.split(' ').next()).collect();
    assert!(!rules.is_empty());
    for rule in rules {
        assert!(fired.lines().any(|line| line.split(' ').next() == Some(rule)), "no pair fires `{rule}`");
    }
}

/// No solver checks the cross-lane rules, so this reads their controls back through LLVM's own decoder.
#[test]
fn permutes_name_the_right_lanes() {
    let wanted = [
        ("lanes.ll", "gfx942", "neighbour", "quad_perm:[1,0,3,2]"),
        ("lanes.ll", "gfx942", "across_the_quad", "quad_perm:[3,2,1,0]"),
        ("lanes.ll", "gfx942", "clamped_as_hip_does", "quad_perm:[2,3,0,1]"),
        ("lanes.ll", "gfx942", "first_of_the_quad", "quad_perm:[0,0,0,0]"),
        ("lanes.ll", "gfx942", "half_row_mirror", "row_half_mirror "),
        ("lanes.ll", "gfx942", "row_mirror", "row_mirror "),
        ("lanes.ll", "gfx942", "half_row_swap", "row_ror:8 "),
        ("lanes.ll", "gfx942", "row_rotation", "row_ror:13 "),
        ("lanes.ll", "gfx942", "two_reductions", "quad_perm:[2,3,0,1]"),
        ("lanes.ll", "gfx942", "swizzle_into_its_user", "quad_perm:[1,1,1,1]"),
        ("lanes.ll", "gfx942", "next_quad", "swizzle(SWAP,4)"),
        ("lanes.ll", "gfx942", "next_row", "swizzle(SWAP,16)"),
        ("lanes.ll", "gfx942", "sixth_of_the_row", "swizzle(BROADCAST,16,5)"),
        ("lanes-rdna.ll", "gfx1100", "next_quad", "row_xmask:4 "),
        ("lanes-rdna.ll", "gfx1100", "sixth_of_the_row", "row_share:5 "),
    ];
    let mut assemblies = BTreeMap::new();
    for (file, cpu, name, control) in wanted {
        let compile = || assembly(&std::fs::read_to_string(folder().join(file)).unwrap(), cpu, &["-p", RULES]);
        let body = functions(assemblies.entry(file).or_insert_with(compile))[name];
        assert!(body.contains(control), "{name} lacks {control}:{body}");
    }
}

/// LLVM leaves the figures of a caller of an unknown function to the assembler, which is the oracle here.
#[test]
fn stats_agree_with_the_assembler() {
    let cases = [("gfx700", "v70"), ("gfx803", "s95"), ("gfx908", "a90"), ("gfx942", "a90"), ("gfx1100", "v150")];
    for (cpu, register) in cases {
        let ir = format!(
            r#"target triple = "amdgcn-amd-amdhsa"
            @shared = addrspace(3) global [100 x i32] poison
            declare void @unknown()
            define void @"odd \22 name"() {{
              call void asm sideeffect "", "~{{{register}}}"()
              call void @unknown()
              ret void
            }}
            define amdgpu_kernel void @kernel() "amdgpu-flat-work-group-size"="1,64" {{
              store volatile i32 1, ptr addrspace(3) @shared
              call void @"odd \22 name"()
              ret void
            }}"#
        );
        let (assembly, table) = opt(&ir, cpu, &["--emit", "asm", "--stats"]);
        let kernel = functions(&assembly)["kernel"];
        let note = |key: &str| kernel.lines().find_map(|line| line.strip_prefix(&format!("; {key}: ")));
        let registers = note("TotalNumVgprs").or(note("NumVgprs"));
        let figures = [note("ScratchSize"), Some("400"), registers, note("TotalNumSgprs"), note("Occupancy")];
        assert!(figures[4].unwrap().starts_with("occupancy("), "the test needs a figure that is left symbolic");

        let symbols = assembly.lines().filter(|line| line.starts_with("\t.set ")).map(|line| format!("{line}\n"));
        let questions = figures.map(|figure| format!(".long {}\n", figure.unwrap()));
        let source: String = symbols.chain(questions).collect();
        let answers = run(&llvm_tool("llvm-mc"), &["-triple=amdgcn-amd-amdhsa", &format!("-mcpu={cpu}")], &source).0;
        let answers = answers.lines().filter_map(|line| line.strip_prefix("\t.long\t")).map(str::to_owned);
        let wanted = answers.chain([count(kernel, &["v_"]).to_string()]).map(|figure| format!(" {figure} -> {figure}"));

        let row = table.lines().find(|line| line.starts_with("kernel ")).unwrap();
        let row = row.split_whitespace().collect::<Vec<&str>>().join(" ");
        assert_eq!(row, format!("kernel{}", wanted.collect::<String>()), "{cpu}");
        assert!(table.contains("odd "), "{table}");
    }
}

/// No solver checks these float rules either, so they run here, over a sample of every exponent and over the ties.
#[test]
fn floats_stay_within_their_error() {
    let mut ir = std::fs::read_to_string(folder().join("floats.ll")).unwrap().replace("@round(", "@rounded(");
    ir = opt(&ir, "gfx942", &["-p", RULES, "--disable", "divide_by_mantissa"])
        .0
        .replace("llvm.amdgcn.rcp.f32", "reciprocal");
    let for_the_host = ir.lines().filter(|line| !line.starts_with("target ")).collect::<Vec<&str>>().join("\n");
    let driver = r#"
        #include <math.h>
        #include <stdio.h>
        #include <string.h>
        float rounded(float), divide(float), divide_by_a_negative(float), divide_by_a_count(float, int);
        double round_double(double);
        typedef float float4 __attribute__((vector_size(16)));
        float4 divide_three_of_four(float4);
        int converted_minimum(float, int), converted_maximum(float, int), converted_unordered(float, int);
        float reciprocal(float y) { return 1 / y; }
        static int is_near(float got, double exact) {
            if (!isfinite((float)exact)) return isnan(exact) ? isnan(got) : got == (float)exact;
            return fabs(got - exact) <= 1.5 * fmax(ldexp(1, ilogb(exact) - 23), 0x1p-149);
        }
        static void check(float x, int n) {
            float ours = rounded(x), wanted = roundf(x);
            double below = nextafter(x, 0);
            if (isnan(x) ? !isnan(ours) : memcmp(&ours, &wanted, 4) || round_double(below) != round(below))
                printf("round %a\n", x);
            if (!is_near(divide(x), x / 6.0) || !is_near(divide_by_a_negative(x), x / -1000.0)) printf("%a / c\n", x);
            float4 three = divide_three_of_four((float4){x, x, x, x});
            if (!is_near(three[0], x / 3.0) || !is_near(three[1], x / 7.0) || !is_near(three[2], x / 9.0)) puts("x / 3");
            if (!is_near(divide_by_a_count(x, n), x / (double)(float)n)) printf("%a / %d\n", x, n);
            float a = x * x, b = n, least = a < b ? a : b, most = a < b ? b : a;
            if (fabs(least) < 0x1p31 && converted_minimum(x, n) != (int)least) printf("min %a %d\n", a, n);
            if (fabs(most) < 0x1p31 && converted_maximum(x, n) != (int)most) printf("max %a %d\n", a, n);
            if (most < 0x1p31 && converted_unordered(x, n) != (int)most) printf("uge %a %d\n", a, n);
        }
        int main(void) {
            for (unsigned long bits = 0; bits < 1ul << 32; bits += 4099) {
                float x;
                memcpy(&x, &bits, 4);
                check(x, (int)(bits * 2654435761u) >> bits % 32);
            }
            for (float tie = -1000.5f; tie < 1000; tie++) check(tie, 0), check(nextafterf(tie, 0), 1);
            check(INFINITY, 3), check(-0.0f, -3), check(0x1p23f + 1, 7);
            puts("done");
        }"#;
    let scratch = tempfile::tempdir().unwrap();
    let [rewritten, program] = ["floats.ll", "floats"].map(|name| scratch.path().join(name).display().to_string());
    std::fs::write(&rewritten, for_the_host).unwrap();
    run(&llvm_tool("clang"), &["-w", &rewritten, "-x", "c", "-", "-lm", "-o", &program], driver);
    assert_eq!(run(&program, &[], "").0.lines().take(10).collect::<Vec<&str>>(), ["done"]);
}
