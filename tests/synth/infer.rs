use crate::support::Folder;
use crate::{assert_has, run};
use std::path::Path;

/// A module of `@src` and perhaps `@tgt`, from their signature and their bodies with `;` between the lines.
fn pair(signature: &str, bodies: &[&str]) -> String {
    let function = |(name, body): (&str, &&str)| {
        format!("define {} {{\n{}\n}}\n", signature.replace('@', &format!("@{name}")), body.replace(';', "\n"))
    };
    ["src", "tgt"].into_iter().zip(bodies).map(function).collect()
}

fn infer(status: i32, module: &str, options: &str) -> String {
    run(&Folder::with(&[("pair.ll", module)]), status, &format!("patc infer pair.ll {options}"))
}

/// Each case's rule changes every `@yes` of its probes, and is formatted.
#[test]
fn the_rule_of_each_case_covers_its_probes() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/synth/cases");
    let paths = std::fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().unwrap() != "probes").collect();
    assert!(cases.len() >= 15);
    for case in cases {
        let (folder, probes) = (Folder::with(&[]), case.with_extension("probes"));
        run(
            &folder,
            0,
            &format!("patc infer '{}' -o made.pat --budget 900 && patc fmt --check made.pat", case.display()),
        );
        let opt = |options: &str| run(&folder, 0, &format!("patc opt '{}' -p made.pat {options}", probes.display()));
        let (before, after) = (opt("--limit 0"), opt(""));
        let body = |function: &str| function.split("\n}").next().unwrap().to_owned();
        for (old, new) in before.split("\ndefine ").zip(after.split("\ndefine ")).filter(|it| it.0.contains("@yes")) {
            assert_ne!(body(old), body(new), "{}", String::from_utf8_lossy(&folder.read("made.pat")));
        }
    }
}

#[test]
fn rules_are_written_as_a_person_would() {
    let cases: &[(&str, &[&str], &str)] = &[
        (
            "i32 @(i32 %x)",
            &["%a = lshr i32 %x, 31; %b = sub i32 0, %a; ret i32 %b", "%a = ashr i32 %x, 31; ret i32 %a"],
            "sub(0, lshr(x, const c)) if unsigned(c) == width(x) - 1 => ashr(x, c)",
        ),
        (
            "i1 @(i8 %x, i8 %y)",
            &["%a = and i8 %x, %y; %b = icmp ugt i8 %a, %x; ret i1 %b", "ret i1 false"],
            "icmp[p @ (ugt | ule)](and(x, _), x) => if p is ugt then false else true",
        ),
        // What does not matter goes, and a constant that is only passed on becomes a variable.
        (
            "i8 @(i8 %x, i8 %y)",
            &["%m = mul i8 %x, %y; %a = xor i8 %m, 77; %b = xor i8 %a, 77; ret i8 %b", "%m = mul i8 %x, %y; ret i8 %m"],
            "{ xor(xor(x, y), y) => x }",
        ),
        (
            "i8 @(i8 %x, i8 %y)",
            &[
                "%a = xor i8 %x, -1; %b = xor i8 %y, -1; %c = and i8 %a, %b; ret i8 %c",
                "%a = or i8 %x, %y; %b = xor i8 %a, -1; ret i8 %b",
            ],
            "if one_use(flipped) || one_use(flipped2) => xor(or(x, y), -1)",
        ),
        (
            "i32 @(i8 %x)",
            &[
                "%c = icmp sgt i8 %x, -1; call void @llvm.assume(i1 %c); %a = sext i8 %x to i32; ret i32 %a",
                "%a = zext nneg i8 %x to i32; ret i32 %a",
            ],
            "sext(x) if non_negative(x) => zext[nneg](x)",
        ),
        (
            "i16 @(i16 range(i16 0, 90) %x)",
            &["%a = urem i16 %x, 100; ret i16 %a", "ret i16 %x"],
            "urem(x, const c) if max_unsigned(x) < unsigned(c) => x",
        ),
        (
            "i8 @(i8 %x, i8 %y)",
            &["%n = sub nsw i8 0, %y; %a = add nsw i8 %x, %n; ret i8 %a", "%a = sub nsw i8 %x, %y; ret i8 %a"],
            "=> sub[nsw from whole & difference](x, y)",
        ),
        (
            "i8 @(<4 x i8> %v, i8 %x)",
            &[
                "%w = insertelement <4 x i8> %v, i8 %x, i32 2; %a = extractelement <4 x i8> %w, i32 2; ret i8 %a",
                "ret i8 %x",
            ],
            "{ extractelement(insertelement(_, x, y), y) => x }",
        ),
        (
            "i8 @(i8 %x, i8 %y)",
            &["%a = or i8 %x, %y; %b = and i8 %x, %y; %c = sub i8 %a, %b; ret i8 %c"],
            "=> xor(x, y) }",
        ),
    ];
    for (signature, bodies, wanted) in cases {
        assert_has(&infer(0, &pair(signature, bodies), "--budget 900"), wanted);
    }
}

#[test]
fn operations_are_opened_on_request() {
    let module = pair("i8 @(i8 %x)", &["%a = udiv i8 %x, 1; ret i8 %a", "ret i8 %x"]);
    assert_has(&infer(0, &module, "--operations --name by_one"), "rule by_one { {udiv, sdiv}(x, 1) => x }");
}

#[test]
fn a_wrong_pair_gets_a_counterexample() {
    let said = infer(1, &pair("i8 @(i8 %x)", &["%a = sdiv i8 %x, 4; ret i8 %a", "%a = ashr i8 %x, 2; ret i8 %a"]), "");
    assert_has(&said, "the pair is refuted");
    assert_has(&said, "x = i8 -");
}

#[test]
fn with_no_time_the_example_itself_is_the_rule() {
    let module = pair("i8 @(i8 %x)", &["%a = mul i8 %x, 4; ret i8 %a", "%a = shl i8 %x, 2; ret i8 %a"]);
    let said = infer(0, &module, "--budget 0.000001");
    assert_has(&said, "{ mul(x: int(8), 4) => shl(x, 2) }");
    assert_has(&said, "the budget ran out");
}

#[test]
fn what_is_no_pair_is_refused_with_its_cause() {
    let doubling: String = (0..40).map(|at| format!("%v{} = add i8 %v{at}, %v{at};", at + 1)).collect();
    for (module, cause) in [
        (String::new(), "there is no function `@src`"),
        (pair("i8 @(i8 %x)", &["ret i8 %x", "ret i8 %x"]), "nothing to rewrite"),
        (pair("i8 @(ptr %p)", &["%a = load i8, ptr %p; ret i8 %a"]), "accesses memory"),
        (pair("i8 @(i8 %x)", &["br label %b; b:; ret i8 %x"]), "it has 2 blocks"),
        (pair("i8 @(i8 %x)", &["%a = add i8 %x, undef; ret i8 %a"]), "`undef`"),
        (pair("i8 @(i8 %x, i8 %y)", &["%a = add i8 %x, 0; ret i8 %a", "ret i8 %y"]), "an argument that the other"),
        (pair("i8 @(i8 %v0)", &[&format!("{doubling} ret i8 %v40")]), "more than 256 terms"),
        (pair("i8 @(i8 %x, i8 %y)", &["%a = add i8 %x, %y; ret i8 %a"]), "nothing cheaper"),
    ] {
        assert_has(&infer(1, &module, ""), cause);
    }
}
