//! The text of newer LLVMs. Its syntax is also in `tests/pairs/newer`, and `make test-triton` runs Triton itself.

mod support;

use patc_engine::rewrite::Options;
use patc_targets::llvm_tool;
use std::collections::BTreeSet;
use support::{Folder, cases, rewrite, rules, run};

const SAVED: [(&str, &str); 4] = [
    ("gfx942", include_str!("newer/triton-3.9-softmax.gfx942.ll")),
    ("gfx1100", include_str!("newer/triton-3.9-rms_norm.gfx1100.ll")),
    ("gfx942", include_str!("newer/triton-3.8-layer_norm.gfx942.ll")),
    ("gfx942", include_str!("newer/clang-23-classes.ll")),
];

/// It changes nearly every function, and renumbers its values.
const WIDEN: &str = "rule widen { shl(x: i32, const c) => mul(freeze(x), 1 << unsigned(c)) }";

fn outside_bodies(text: &str) -> Vec<&str> {
    let mut is_inside = false;
    let is_outside = |line: &&str| {
        let was_inside = is_inside;
        is_inside = line.starts_with("define") || is_inside && *line != "}";
        !was_inside
    };
    text.lines().filter(is_outside).collect()
}

#[test]
fn saved_modules_come_back_byte_for_byte() {
    let idle = rules("rule idle { add(x: i77, 0) => x }");
    for (_, text) in SAVED {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(rewrite(&text, &idle, &Options::default()).unwrap().0, text);
        }
    }
}

#[test]
fn a_change_touches_only_its_instructions() {
    // Attributes may change their order. LLVM 22's parser drops the fast-math flags of a phi that has metadata.
    let words = |line: &str| -> BTreeSet<String> {
        let words = line.split(';').next().unwrap().split([' ', ',', '(', ')']).filter(|word| *word != "nsz");
        words.filter(|word| !word.starts_with('%') && !word.ends_with(':')).map(str::to_owned).collect()
    };
    let is_rewritten = |line: &str| ["= shl ", "= mul ", "= freeze ", "= sitofp "].iter().any(|it| line.contains(it));
    let without_numbers = |text: &str| Vec::from_iter(text.lines().filter(|line| !is_rewritten(line)).map(words));
    for (_, text) in SAVED {
        let (after, fires) = rewrite(text, &rules(WIDEN), &Options::default()).unwrap();
        assert!(fires[0] > 0);
        assert_eq!(outside_bodies(&after), outside_bodies(text));
        assert_eq!(without_numbers(&after), without_numbers(text));
        let (crlf, _) = rewrite(&text.replace('\n', "\r\n"), &rules(WIDEN), &Options::default()).unwrap();
        assert_eq!(crlf, after.replace('\n', "\r\n"));
    }
}

#[test]
fn the_output_gives_the_code_that_the_module_would() {
    for (cpu, text) in &SAVED[..3] {
        let folder = Folder::with(&[("in.ll", text), ("widen.pat", WIDEN), ("none.pat", "")]);
        let direct = folder.expect(0, &format!("patc opt - -p widen.pat --cpu {cpu} --emit asm <in.ll"));
        let line = format!("patc opt in.ll -p widen.pat | patc opt - -p none.pat --cpu {cpu} --emit asm");
        assert!(direct.contains("s_endpgm"));
        assert_eq!(folder.expect(0, &line), direct);
    }
}

/// Triton 3.6 has a build of LLVM 22 from before that attribute.
#[test]
fn older_text_is_kept_on_request() {
    let text = include_str!("newer/triton-3.6-rotary.gfx942.ll");
    let folder = Folder::with(&[("in.ll", text), ("widen.pat", WIDEN)]);
    assert!(folder.expect(0, "patc opt in.ll -p widen.pat").contains("nocreateundeforpoison"));
    let kept = folder.expect(0, "patc opt in.ll -p widen.pat --keep-text");
    assert!(kept.contains("freeze"));
    assert_eq!(outside_bodies(&kept), outside_bodies(text));
}

#[test]
fn the_denormal_mode_reaches_llvm() {
    for (newer, ours) in [
        ("preservesign", r#"{ "denormal-fp-math"="preserve-sign,preserve-sign" }"#),
        ("float: ieee|positivezero", r#"{ "denormal-fp-math-f32"="ieee,positive-zero" }"#),
        (
            "dynamic|ieee, float: dynamic",
            r#"{ "denormal-fp-math"="dynamic,ieee" "denormal-fp-math-f32"="dynamic,dynamic" }"#,
        ),
    ] {
        let text = format!("define void @f() denormal_fpenv({newer}) {{ ret void }}");
        let folder = Folder::with(&[("in.ll", &text), ("none.pat", "")]);
        let read = folder.expect(0, "patc opt in.ll -p none.pat --emit bc | llvm-dis-$LLVM");
        assert!(read.contains(ours), "{read}");
    }
}

/// A type, its bits and those of its fraction.
const FORMATS: [(&str, u32, u32); 4] = [("half", 16, 10), ("bfloat", 16, 7), ("float", 32, 23), ("double", 64, 52)];

/// Each way in which LLVM 23 lets these bits be written.
fn spellings(bits: u64, width: u32, fraction_bits: u32) -> Vec<String> {
    let (sign, all_ones) = (if bits >> (width - 1) == 1 { '-' } else { '+' }, (1 << (width - 1 - fraction_bits)) - 1);
    let (exponent, fraction) = (bits >> fraction_bits & all_ones, bits & ((1 << fraction_bits) - 1));
    let quiet = 1 << (fraction_bits - 1);
    let mut all = vec![format!("f0x{bits:00$X}", width as usize / 4)];
    if exponent == all_ones {
        all.push(match fraction {
            0 => format!("{sign}inf"),
            _ if fraction == quiet => format!("{sign}qnan"),
            _ if fraction > quiet => format!("{sign}nan(0x{:X})", fraction - quiet),
            _ => format!("{sign}snan(0x{fraction:X})"),
        });
        return all;
    }
    let whole = fraction | u64::from(exponent != 0) << fraction_bits;
    let power = exponent.max(1) as i32 - (all_ones / 2) as i32 - fraction_bits as i32;
    all.push(format!("{sign}0x{whole:x}.p{power}"));
    // These digits are enough to tell it from its neighbours, and seldom exact.
    let value = if width == 64 { f64::from_bits(bits).abs() } else { whole as f64 * 2f64.powi(power) };
    all.push(format!("{sign}{value:.*e}", if width == 64 { 16 } else { 8 }));
    all
}

#[test]
fn every_float_keeps_its_bits() {
    let mut random = fastrand::Rng::with_seed(23);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for case in 0..cases(400) {
        let (ty, width, fraction_bits) = FORMATS[case % 4];
        let (exponent, fraction) = ((1 << (width - 1)) - (1 << fraction_bits), (1 << fraction_bits) - 1);
        let any = random.u64(..) >> (64 - width);
        let any = [any, any, any & !fraction, any & !(fraction >> 1), any & !fraction | 1][random.usize(..5)];
        let bits = [any, any | exponent, any & !exponent][random.usize(..3)];
        for (form, literal) in spellings(bits, width, fraction_bits).iter().enumerate() {
            text += &format!(
                "define i{width} @f{case}.{form}(i32 %i, ptr %p) {{\n  %s = shl i32 %i, 1\n  store i32 %s, ptr %p\n  \
                 %lane = extractelement <2 x {ty}> splat ({ty} {literal}), i32 1\n  \
                 %bits = bitcast {ty} %lane to i{width}\n  ret i{width} %bits\n}}\n"
            );
            expected.push(format!("  ret i{width} {}", (bits << (64 - width)) as i64 >> (64 - width)));
        }
    }
    let folder = Folder::with(&[("in.ll", &text), ("widen.pat", WIDEN)]);
    let fold = "patc opt - -p widen.pat --emit bc | opt-$LLVM -passes=instsimplify -S | grep '  ret '";
    for line in [format!("cat in.ll | {fold}"), format!("patc opt in.ll -p widen.pat | {fold}")] {
        assert_eq!(folder.expect(0, &line).lines().collect::<Vec<&str>>(), expected);
    }
}

/// The newer spellings are clang-23's own, for these older ones.
#[test]
fn wide_floats_keep_their_words_in_order() {
    for (newer, ours) in [
        ("ppc_fp128 f0x00000000000000023FF0000000000001", "ppc_fp128 0xM3FF00000000000010000000000000002"),
        ("fp128 f0x3FFF0000000000020000000000000001", "fp128 0xL00000000000000013FFF000000000002"),
        ("x86_fp80 f0x3FFF8000000000000001", "x86_fp80 0xK3FFF8000000000000001"),
        ("x86_fp80 1.000000e+00", "x86_fp80 0xK3FFF8000000000000000"),
        ("x86_fp80 -snan(0x3)", "x86_fp80 0xKFFFF8000000000000003"),
    ] {
        let folder = Folder::with(&[("in.ll", &format!("@g = global {newer}")), ("none.pat", "")]);
        assert!(folder.expect(0, "patc opt in.ll -p none.pat --emit bc | llvm-dis-$LLVM").contains(ours), "{newer}");
    }
}

#[test]
fn a_literal_that_does_not_fit_is_refused_with_its_line() {
    let long = format!("float 0.{}1", "1".repeat(30_000));
    for literal in
        ["float f0x3C00", "half 1.0e10", "half 1.0e-30", "half +nan(0x200)", "float -snan(0x0)", "i32 +inf", &long]
    {
        let text = format!("@a = global float +inf\n@b = global {literal}\n");
        let error = rewrite(&text, &rules(""), &Options::default()).unwrap_err().to_string();
        assert!(error.starts_with("test.ll:2"), "{error}");
    }
}

#[test]
fn newer_bitcode_is_asked_for_as_text() {
    let folder = Folder::with(&[]);
    folder.write("in.bc", include_bytes!("newer/clang-23-empty.bc"));
    let said = folder.expect(1, "patc opt in.bc");
    assert!(said.contains("in.bc is bitcode of LLVM 23") && said.contains("pass it as text"), "{said}");
}

#[test]
fn our_own_text_is_printed_by_our_llvm() {
    let text = "@s = constant [4 x i8] c\"-inf\"\n; f0x3C00\ndefine   float @noipa() {\nb8:\n  ret float 0.5\n}\n";
    let folder = Folder::with(&[("in.ll", text)]);
    assert_eq!(folder.expect(0, "patc opt - <in.ll"), run(&llvm_tool("opt"), &["-S"], text));
}

#[test]
fn damaged_text_never_panics() {
    let (mut random, widen) = (fastrand::Rng::with_seed(24), rules(WIDEN));
    let seeds = [include_str!("pairs/newer/attributes_and_metadata.ll"), include_str!("pairs/newer/floats.ll")];
    let mut accepted = 0;
    for case in 0..cases(300) {
        let seed = seeds[case % 2].replace("mul i32", "shl i32");
        let mut words: Vec<&str> = seed.split_inclusive([' ', '\n', '(', ')', '"']).collect();
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
        words[at] = ["", "é", other][random.usize(..3)];
        if let Ok((after, _)) = rewrite(&words.concat(), &widen, &Options::default()) {
            assert_eq!(rewrite(&after, &widen, &Options::default()).unwrap().0, after);
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}
