//! Constant folding agrees with LLVM's. The prover shares its definitions, so a mistake here would prove itself.

mod support;

use fastrand::Rng;
use patc_dsl::modifiers::Family;
use patc_engine::rewrite::Options;
use patc_targets::llvm_tool;
use support::{cases, rewrite, rules, run};

/// A rule for each shape of operation, which builds the operation again from its constants.
const RULES: &str = "
    rule binary {
        {op: add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, and, or, xor, fadd, fsub, fmul, fdiv, frem,
         llvm.{umin, umax, smin, smax, uadd.sat, sadd.sat, usub.sat, ssub.sat, ushl.sat, sshl.sat, ucmp, scmp, abs, ctlz,
         cttz, copysign}, extractelement}(a, b) => op(a, b)
    }
    rule unary {
        {op: trunc, zext, sext, fptrunc, fpext, fptoui, fptosi, uitofp, sitofp, bitcast, fneg, freeze,
         llvm.{ctpop, bswap, bitreverse, fabs}}(a) => op(a)
    }
    rule ternary { {op: select, insertelement, shufflevector, llvm.{fshl, fshr, fma}}(a, b, c) => op(a, b, c) }
    rule integers { icmp[p](a, b) => icmp[p](a, b) }
    rule floats { fcmp[p](a, b) => fcmp[p](a, b) }";

const FLOATS: [(&str, u32); 4] = [("half", 16), ("bfloat", 16), ("float", 32), ("double", 64)];

fn int(rng: &mut Rng, width: u32) -> String {
    let bits = [
        0,
        1,
        2,
        u128::MAX,
        1 << (width - 1),
        (1 << (width - 1)) - 1,
        rng.u128(..=u128::from(width)),
        rng.u128(..),
        rng.u128(..),
    ];
    (((rng.choice(bits).unwrap() << (128 - width)) as i128) >> (128 - width)).to_string()
}

/// Zeros, infinities, small whole numbers and random bits.
fn float(rng: &mut Rng, (name, width): (&str, u32)) -> String {
    match rng.u8(..4) {
        0 => rng
            .choice([
                "0.0",
                "-0.0",
                "1.0",
                "-1.5",
                "0.5",
                "128.0",
                "-128.0",
                "0x7FF0000000000000",
                "0x7FF8000000000000",
            ])
            .unwrap()
            .into(),
        1 => format!("{}.0", rng.i8(..)),
        _ => format!("bitcast (i{width} {} to {name})", rng.i64(..) >> (64 - width)),
    }
}

/// The type of a random instruction on constants, and its text.
fn instruction(rng: &mut Rng) -> (String, String) {
    let (width, format) = (rng.choice([1, 2, 7, 8, 16, 32, 33, 64, 127]).unwrap(), rng.choice(FLOATS).unwrap());
    let (i, f, wider) = (format!("i{width}"), format.0, rng.u32(width + 1..=128));
    let ([a, b, c], [x, y, z]) = ([(); 3].map(|()| int(rng, width)), [(); 3].map(|()| float(rng, format)));
    let (v, lanes) = (format!("<2 x {i}>"), format!("<2 x {i}> <{i} {a}, {i} {b}>"));
    let (kind, bit, long, even) = (rng.u8(..24), rng.bool(), int(rng, wider), int(rng, 48));
    let mut one = |words: &'static str| rng.choice(Vec::from_iter(words.split(' '))).unwrap();
    let (ty, text): (&str, String) = match kind {
        0..4 => (&i, format!("{} {i} {a}, {b}", one("add sub mul udiv sdiv urem srem shl lshr ashr and or xor"))),
        4 | 5 => (
            &i,
            format!(
                "call {i} @llvm.{}({i} {a}, {i} {b})",
                one("umin umax smin smax uadd.sat sadd.sat usub.sat ssub.sat")
            ),
        ),
        6 => (&i, format!("call {i} @llvm.{}({i} {a}, i1 {bit})", one("abs ctlz cttz"))),
        7 => (&i, format!("call {i} @llvm.{}({i} {a})", one("ctpop bitreverse"))),
        8 => (&i, format!("call {i} @llvm.{}({i} {a}, {i} {b}, {i} {c})", one("fshl fshr"))),
        9 => ("i2", format!("call i2 @llvm.{}({i} {a}, {i} {b})", one("ucmp scmp"))),
        10 => ("i1", format!("icmp {} {i} {a}, {b}", rng.choice(Family::Integer.words()).unwrap())),
        11 if bit => (&i, format!("trunc i{wider} {long} to {i}")),
        11 => (&format!("i{wider}"), format!("{} {i} {a} to i{wider}", one("zext sext"))),
        12 | 13 => (f, format!("{} {f} {x}, {y}", one("fadd fsub fmul fdiv frem"))),
        14 => ("i1", format!("fcmp {} {f} {x}, {y}", rng.choice(Family::Float.words()).unwrap())),
        15 => (&i, format!("{} {f} {x} to {i}", one("fptoui fptosi"))),
        16 => (f, format!("{} {i} {a} to {f}", one("uitofp sitofp"))),
        17 if f == "double" && bit => ("half", format!("fptrunc double {x} to half")),
        17 if f == "double" => ("float", format!("fptrunc double {x} to float")),
        17 => ("double", format!("fpext {f} {x} to double")),
        18 if bit => (f, format!("call {f} @llvm.fma({f} {x}, {f} {y}, {f} {z})")),
        18 => (f, format!("call {f} @llvm.copysign({f} {x}, {f} {y})")),
        19 if bit => (f, format!("fneg {f} {x}")),
        19 => ("i48", format!("call i48 @llvm.bswap(i48 {even})")),
        20 => (&v, format!("{} {lanes}, splat ({i} {c})", one("add mul xor"))),
        21 if bit => (&v, format!("insertelement {lanes}, {i} {c}, i32 {}", one("0 1 2"))),
        21 => (&i, format!("extractelement {lanes}, i32 {}", one("0 1 2"))),
        22 if bit => (&v, format!("shufflevector {lanes}, {v} splat ({i} {c}), <2 x i32> <i32 1, i32 {}>", one("0 2"))),
        22 => (&i, format!("select i1 {}, {i} {a}, {i} {b}", one("true false"))),
        _ if bit => ("<3 x i16>", format!("bitcast i48 {even} to <3 x i16>")),
        _ if width > 64 => (&i, format!("freeze {i} {a}")),
        _ => (&format!("i{}", 2 * width), format!("bitcast {lanes} to i{}", 2 * width)),
    };
    (ty.to_owned(), text)
}

fn returned(ir: &str) -> Vec<&str> {
    ir.lines().filter_map(|line| line.strip_prefix("  ret ")).collect()
}

#[test]
fn folding_agrees_with_llvm() {
    let mut rng = Rng::with_seed(5);
    let all: Vec<(String, String)> = (0..cases(6000)).map(|_| instruction(&mut rng)).collect();
    let function = |(index, (ty, text)): (usize, &(String, String))| {
        format!("define {ty} @f{index}() {{\n%r = {text}\nret {ty} %r\n}}\n")
    };
    let functions: String = all.iter().enumerate().map(function).collect();
    for layout in ["e", "E"] {
        let ir = format!("target datalayout = \"{layout}\"\n{functions}");
        let ours = rewrite(&ir, &rules(RULES), &Options::default()).unwrap().0;
        let llvm = run(&llvm_tool("opt"), &["-S", "-passes=instsimplify"], &ir);
        let (ours, llvm, mut folded) = (returned(&ours), returned(&llvm), 0);
        assert_eq!((ours.len(), llvm.len()), (all.len(), all.len()));
        for (((_, text), ours), llvm) in all.iter().zip(ours).zip(llvm) {
            // patc leaves poison to LLVM, and NaNs and subnormals to the machine.
            let may_stay = llvm.ends_with(" poison")
                || FLOATS.iter().any(|(name, _)| text.contains(name))
                || text.contains("div")
                || text.contains("rem");
            assert!(ours == llvm || ours.ends_with("%r") && may_stay, "`{text}` is `{ours}` here and `{llvm}` in LLVM");
            folded += usize::from(ours == llvm);
        }
        assert!(folded * 100 > all.len() * 85, "only {folded} of {} folded", all.len());
    }
}
