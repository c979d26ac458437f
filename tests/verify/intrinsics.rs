//! The prover's AMDGPU intrinsics give what LLVM folds them to, where it does.

use crate::support::{Folder, cases, run};
use crate::verdicts;
use fastrand::Rng;
use patc_targets::llvm_tool;

/// An intrinsic, the type of its operands and result, and three operands that a rule and LLVM both read.
fn call(rng: &mut Rng) -> (&'static str, &'static str, [String; 3]) {
    let (word, other) = (rng.i32(..), rng.i32(..));
    match rng.choice(["ubfe", "sbfe", "perm", "fmed3"]).unwrap() {
        "perm" => {
            let selectors = i32::from_le_bytes([(); 4].map(|()| rng.u8(..16)));
            ("perm", "i32", [word, other, selectors].map(|it| it.to_string()))
        }
        "fmed3" => ("fmed3", "float", [(); 3].map(|()| format!("{}.5", rng.i8(-3..3)))),
        name => (name, "i32", [word, rng.i32(-2..70), rng.i32(-2..70)].map(|it| it.to_string())),
    }
}

#[test]
fn amdgpu_intrinsics_agree_with_llvm() {
    let mut rng = Rng::with_seed(7);
    let calls: Vec<_> = (0..cases(400)).map(|_| call(&mut rng)).collect();
    let function = |(index, (name, ty, [a, b, c])): (usize, &(&str, &str, [String; 3]))| {
        format!(
            "define {ty} @f{index}() {{\n%r = call {ty} @llvm.amdgcn.{name}({ty} {a}, {ty} {b}, {ty} {c})\nret {ty} %r\n}}\n"
        )
    };
    let module: String = calls.iter().enumerate().map(function).collect();
    let folded = run(&llvm_tool("opt"), &["-S", "-mtriple=amdgcn-amd-amdhsa", "-passes=instcombine"], module);
    let results = folded.lines().filter_map(|line| line.strip_prefix("  ret ")?.split(' ').nth(1));
    let mut rules = String::new();
    for (index, ((name, ty, [a, b, c]), result)) in calls.iter().zip(results).enumerate() {
        // The scalar unit reads a field that is past the word otherwise, so the word is a lane's own, of known value.
        let (word, guard) = match a.parse::<i32>().map(i32::cast_unsigned) {
            Ok(a) if name.ends_with("bfe") => {
                ("x", format!("if per_lane(call) && min_unsigned(x) == {a} && max_unsigned(x) == {a}"))
            }
            _ => (a.as_str(), String::new()),
        };
        rules +=
            &format!("rule r{index} {{ call @ llvm.amdgcn.{name}({word}, {b}, {c}): {ty} {guard} => {result} }}\n");
    }
    let all = verdicts(&Folder::with(&[("r.pat", &rules)]).expect(0, "patc verify r.pat"));
    assert_eq!(all.values().filter(|(verdict, _)| verdict == "proved").count(), calls.len());
}
