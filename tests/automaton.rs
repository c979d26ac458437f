//! The automaton, and facts kept across edits, change nothing but the time taken.

mod support;

use fastrand::Rng;
use patc_engine::rewrite::Options;
use support::{cases, rewrite, rules};

const OPS: [&str; 6] = ["add", "sub", "mul", "and", "shl", "llvm.umin"];
const PREDICATES: [&str; 4] = ["eq", "ult", "ugt", "sle"];
const NUMBERS: [i32; 6] = [0, 1, -1, 3, 255, -128];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A pattern for an integer. Alternatives have no names, since both sides must bind the same.
fn pattern(rng: &mut Rng, depth: u32, named: bool) -> String {
    let operand = |rng: &mut Rng, named| {
        if depth > 1 && rng.u8(..5) < 3 { pattern(rng, depth - 1, named) } else { leaf(rng, named) }
    };
    let (a, b) = (operand(rng, named), operand(rng, named));
    match rng.u8(..10) {
        0 => format!("{{{}, {}}}({a}, {b})", pick(rng, &OPS), pick(rng, &OPS)),
        1 => format!(
            "(sub({}, _) | {}({}, {}))",
            operand(rng, false),
            pick(rng, &OPS),
            operand(rng, false),
            leaf(rng, false)
        ),
        2 => format!("select(icmp[{}]({a}, {b}), ..)", pick(rng, &["eq", "ult", "ugt", "sge", "_", "ult | eq"])),
        3 => format!("add[nuw]({a}, {b})"),
        _ => format!("{}({a}, {b})", pick(rng, &OPS)),
    }
}

fn leaf(rng: &mut Rng, named: bool) -> String {
    match rng.u8(..12) {
        8 if named => pick(rng, &["(x | x @ 0)", "(x @ sub(_, _))", "const y"]).to_owned(),
        9 => pick(rng, &["(_: i32)", "poison", "(_: int(32))", "(mul(_, _): i32)", "(3 | _)"]).to_owned(),
        0 | 1 | 10 if named => pick(rng, &["x", "y"]).to_owned(),
        2 => "const _".to_owned(),
        3 | 4 => pick(rng, &NUMBERS).to_string(),
        _ => "_".to_owned(),
    }
}

/// Functions of one loop, in which every value is stored, and so stays to be matched.
fn module(rng: &mut Rng, functions: usize) -> String {
    let mut ir = String::new();
    for function in 0..functions {
        let ty = pick(rng, &["i8", "i8", "i32", "i64", "<2 x i16>"]);
        let (bit, splat) = if ty.starts_with('<') { ("<2 x i1>", "splat (i16 #)") } else { ("i1", "#") };
        ir += &format!(
            "define void @f{function}({ty} %v0, {ty} %v1, ptr %out, i1 %again) {{\nentry:\nbr label %loop\nloop:\n"
        );
        ir += &format!("%last = phi {ty} [%v0, %entry], [%v29, %loop]\n%asked = freeze {ty} %last\n");
        for index in 2..30_usize {
            let operand = |rng: &mut Rng| match rng.u8(..3) {
                0 if rng.u8(..10) == 0 => "poison".to_owned(),
                0 => splat.replace('#', &pick(rng, &NUMBERS).to_string()),
                _ => format!("%v{}", rng.usize(index.saturating_sub(4)..index)),
            };
            let (a, b) = (operand(rng), operand(rng));
            ir += &match pick(rng, &[&OPS[..], &["add nuw", "shl nuw", "select"]].concat()) {
                "select" => format!(
                    "%c{index} = icmp {} {ty} {a}, {b}\n%v{index} = select {bit} %c{index}, {ty} {b}, {ty} {a}\n",
                    pick(rng, &PREDICATES)
                ),
                "llvm.umin" => format!("%v{index} = call {ty} @llvm.umin({ty} {a}, {ty} {b})\n"),
                op => format!("%v{index} = {op} {ty} {a}, {b}\n"),
            };
            ir += &format!("store {ty} %v{index}, ptr %out\n");
        }
        ir += "br i1 %again, label %loop, label %done\ndone:\nret void\n}\n";
    }
    ir
}

#[test]
fn the_automaton_finds_what_the_plain_matcher_finds() {
    let (mut rng, mut fired) = (Rng::with_seed(3), 0);
    for case in 0..cases(25) {
        // Each rule marks the store of what it matched with its own number, so every instruction is tried intact.
        let rule = |index: usize| {
            let depth = rng.u32(2..6);
            format!(
                "rule r{index} {{ s @ store(v @ {}, p @ argument()) => s with {{ p: getelementptr[i8](p, {index}) }} }}\n",
                pattern(&mut rng, depth, true)
            )
        };
        let mut text: Vec<String> = (0..60).map(rule).collect();
        text.sort_by_key(|rule| std::cmp::Reverse(rule.len()));
        text.extend(
            (0..5).map(|index| format!("rule root{index} {{ {} => {} }}\n", pattern(&mut rng, 3, true), 40 + index)),
        );
        let (rules, ir) = (rules(&text.concat()), module(&mut rng, 12));
        let with = rewrite(&ir, &rules, &Options::default()).unwrap();
        let without = rewrite(&ir, &rules, &Options { plain_matcher: true, ..Options::default() }).unwrap();
        assert!(with == without, "case {case} differs: {:?} and {:?}\n{}", with.1, without.1, text.concat());
        fired += with.1.iter().filter(|&&fires| fires > 0).count();
    }
    assert!(fired > 10 * cases(25), "only {fired} rules fired");
}

#[test]
fn facts_kept_across_edits_agree_with_fresh_ones() {
    // `ask` has the facts of a whole loop worked out, `drop` takes away flags that they rest on, and `record` writes
    // down what is then believed.
    let rules = rules(
        "rule ask { freeze(x) if min_unsigned(x) > max_unsigned(x) => x }
         rule drop { {op: add, shl}[nuw](a, b) => op(a, b) }
         rule record { s @ store(x, p @ argument()) => s with { p: getelementptr[i8](p, min_unsigned(x) % 1000) } }",
    );
    let ir = module(&mut Rng::with_seed(4), cases(100));
    let kept = rewrite(&ir, &rules, &Options::default()).unwrap();
    assert!(kept == rewrite(&ir, &rules, &Options { recompute: true, ..Options::default() }).unwrap());
    assert!(kept.1[1] > cases(100) as u64, "flags were dropped only {} times", kept.1[1]);
}
