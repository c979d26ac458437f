//! Runs the trusted AMDGPU rules on this machine, against its own arithmetic. Each hardware instruction is a C
//! function here, which errs as far as AMD's manuals allow.

#[path = "../support/mod.rs"]
mod support;

use fastrand::Rng;
use patc_targets::llvm_tool;
use support::{Folder, PATC, cases, run};

/// Each intrinsic, and the C function that stands in for it.
const STAND_INS: [(&str, &str); 5] = [
    ("llvm.amdgcn.rcp.f64", "rcp_f64"),
    ("llvm.amdgcn.rcp.f32", "rcp_f32"),
    ("llvm.amdgcn.frexp.mant.f32", "frexp_mant"),
    ("llvm.amdgcn.frexp.exp.i32.f32", "frexp_exp"),
    ("llvm.amdgcn.workitem.id.x", "work_item"),
];

fn rewritten(ir: &str, flags: &[&str]) -> String {
    run(PATC, &[&["opt", "-", "--cpu", "gfx942"], flags].concat(), ir)
}

/// The same code for this machine. A conversion to an integer and a store become calls, for the driver to check.
fn for_the_host(ir: &str) -> String {
    let mut host = "declare i32 @fptoui(double)\ndeclare i32 @fptosi(double)\ndeclare void @note(ptr)\n".to_owned();
    for line in
        ir.lines().filter(|line| !["target ", "source_filename", "declare"].iter().any(|it| line.starts_with(it)))
    {
        let line = line.replace(" addrspace(1)", "").replace("amdgpu_kernel ", "");
        host += &match *line.split_whitespace().collect::<Vec<&str>>() {
            [name, "=", convert @ ("fptoui" | "fptosi"), "double", x, "to", "i32"] => {
                format!("{name} = call i32 @{convert}(double {x})")
            }
            ["store", "i8", _, "ptr", pointer, ..] => format!("call void @note(ptr {})", pointer.trim_end_matches(',')),
            _ => line,
        };
        host.push('\n');
    }
    host += "declare double @rcp_f64(double)\ndeclare float @rcp_f32(float)\ndeclare float @frexp_mant(float)\n";
    host += "declare i32 @frexp_exp(float)\ndeclare i32 @work_item()\n";
    STAND_INS.iter().fold(host, |host, (intrinsic, function)| host.replace(intrinsic, function))
}

/// A driver prints what is wrong, and then `done`.
fn drive(driver: &str, ir: &str, rounds: usize) {
    let folder = Folder::with(&[("code.ll", &for_the_host(ir))]);
    let drivers = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hardware");
    let build =
        format!("clang-$LLVM -w -c code.ll && clang-$LLVM -w -O1 -DROUNDS={rounds} '{drivers}/{driver}' code.o -lm");
    assert_eq!(folder.expect(0, &format!("{build} && ./a.out | sed -n 1,10p")), "done\n");
}

/// With the reciprocal at both of its bounds, and between them.
#[test]
fn integer_division_is_exact() {
    let mut ir = String::new();
    for op in ["udiv", "urem", "sdiv", "srem"] {
        let extend = if op.starts_with('u') { "zext" } else { "sext" };
        ir += &format!(
            "define i32 @{op}_32(i32 %x, i32 %y) {{ %r = {op} i32 %x, %y  ret i32 %r }}
             define i64 @{op}_64(i64 %x, i64 %y) {{ %r = {op} i64 %x, %y  ret i64 %r }}
             define i64 @{op}_32_by_64(i32 %a, i64 %y) {{ %x = {extend} i32 %a to i64  %r = {op} i64 %x, %y  ret i64 %r }}
             define i64 @{op}_16_by_64(i16 %a, i64 %y) {{ %x = {extend} i16 %a to i64  %r = {op} i64 %x, %y  ret i64 %r }}
             define i64 @{op}_64_by_32(i64 %x, i32 %b) {{ %y = {extend} i32 %b to i64  %r = {op} i64 %x, %y  ret i64 %r }}\n"
        );
    }
    let ir = rewritten(&ir, &[]);
    assert!(!ir.contains("div i") && !ir.contains("rem i"), "{ir}");
    drive("integers.c", &ir, cases(60_000));
}

/// Likewise.
#[test]
fn float_division_is_near() {
    let ir = "
        define float @quotient(float %x, float %y) { %r = fdiv float %x, %y, !fpmath !0  ret float %r }
        define float @by_a_count(float %x, i32 %n) {
          %y = sitofp i32 %n to float
          %r = fdiv float %x, %y, !fpmath !0
          ret float %r
        }
        !0 = !{float 2.5}";
    // The first clamps its divisor to 2^-126 and 2^126, and the others to the next power of two outside one bound.
    let bounds = [("within", "381", "47D"), ("too_small", "380", "47D"), ("too_great", "381", "47E")];
    let clamped = bounds.map(|(name, least, greatest)| {
        format!(
            "define float @{name}(float %x, float %z) {{
               %size = call float @llvm.fabs.f32(float %z)
               %raised = call float @llvm.maximum.f32(float %size, float 0x{least}0000000000000)
               %y = call float @llvm.minimum.f32(float %raised, float 0x{greatest}0000000000000)
               %r = fdiv float %x, %y, !fpmath !0
               ret float %r
             }}\n"
        )
    });
    let ir = rewritten(&(clamped.concat() + ir), &[]);
    assert!(!ir.contains("fdiv") && ir.matches("= call float @llvm.ldexp").count() == 3, "{ir}");
    drive("floats.c", &ir, cases(500_000));
}

/// An index of 64 bits, computed from the lane's number and the argument `%n`.
fn random_index(random: &mut Rng, depth: u32, body: &mut String) -> String {
    let operation = match random.u8(..if depth == 0 { 2 } else { 8 }) {
        0 => format!("{} i32 %lane to i64", random.choice(["sext", "zext"]).unwrap()),
        1 => "sext i32 %mixed to i64".to_owned(),
        2 => format!("shl i64 {}, {}", random_index(random, depth - 1, body), random.choice([3, 31, 32, 40]).unwrap()),
        3 => format!("ashr i64 {}, {}", random_index(random, depth - 1, body), random.choice([4, 32]).unwrap()),
        4 | 5 => format!("mul i64 {}, %n", random_index(random, depth - 1, body)),
        _ => {
            let [left, right] = [(); 2].map(|()| random_index(random, depth - 1, body));
            format!("{} i64 {left}, {right}", random.choice(["add", "sub", "and", "or", "xor", "mul"]).unwrap())
        }
    };
    let name = format!("%v{}", body.len());
    *body += &format!("{name} = {operation}\n");
    name
}

/// The rest of a kernel that takes `%start` bytes, some random steps and `last` bytes into a buffer, and stores there.
fn random_path(random: &mut Rng, flag: &str, last: i32) -> String {
    let mut body = format!(
        "(ptr addrspace(1) %buffer, i64 %start, i64 %n, i32 %salt) {{
         %id = call i32 @llvm.amdgcn.workitem.id.x()
         %lane = xor i32 %id, %salt
         %mixed = mul i32 %lane, %salt
         %p0 = getelementptr {flag} i8, ptr addrspace(1) %buffer, i64 %start\n"
    );
    let steps = random.usize(1..4);
    for step in 0..steps {
        let (ty, index) = (random.choice(["i8", "float", "[9 x i16]"]).unwrap(), random_index(random, 2, &mut body));
        body += &format!("%p{} = getelementptr {flag} {ty}, ptr addrspace(1) %p{step}, i64 {index}\n", step + 1);
    }
    body + &format!(
        "%at = getelementptr {flag} i8, ptr addrspace(1) %p{steps}, i64 {last}\nstore i8 0, ptr addrspace(1) %at\nret void\n}}\n"
    )
}

#[test]
fn narrow_offsets_reach_the_same_byte() {
    let (mut random, count) = (Rng::with_seed(0), cases(150));
    let (mut old, mut new, mut table) = (String::new(), String::new(), Vec::new());
    for number in 0..count {
        let (flag, last) =
            (random.choice(["", "inbounds", "inbounds"]).unwrap(), random.choice([0, 0, 16, -16]).unwrap());
        let path = random_path(&mut random, flag, last);
        old += &format!("define void @old{number}{path}");
        new += &format!("define amdgpu_kernel void @new{number}{path}");
        // With `inbounds`, the pointer before the last step is in the buffer too.
        table.push(format!(
            "{{ptr, ptr, i64}} {{ptr @old{number}, ptr @new{number}, i64 {}}}",
            if flag.is_empty() { 0 } else { last }
        ));
    }
    let flags = ["-p", "std.amdgpu.peepholes.addresses", "--assume", "buffers-under-4gib"];
    let narrowed = rewritten(&new, &flags);
    let from_buffer =
        |ir: &str| ir.matches("addrspace(1) %buffer, i64 %").count() - ir.matches("%buffer, i64 %start").count();
    assert!(from_buffer(&narrowed) > count / 4, "{} of {count} were narrowed", from_buffer(&narrowed));
    assert_eq!(from_buffer(&rewritten(&new, &flags[..2])), 0);
    let table = format!("@paths = constant [{count} x {{ptr, ptr, i64}}] [{}]\n", table.join(", "));
    drive("offsets.c", &(narrowed + &old + &table), count);
}

/// LLVM's own lowering is the oracle. Both sides are then folded, for each offset in and past the array.
#[test]
fn array_sizes_are_llvms() {
    let mut ir = "target triple = \"amdgcn-amd-amdhsa\"\n".to_owned();
    for (number, offset) in ["0", "7", "24", "25", "-1", "%i"].into_iter().enumerate() {
        for [least, dynamic] in [[false, false], [false, true], [true, false], [true, true]] {
            let name = format!("f{number}_{least}_{dynamic}");
            ir += &format!(
                "define internal i64 @{name}(i32 %i) {{
                   %a = alloca [6 x i32], addrspace(5)
                   %p = getelementptr i8, ptr addrspace(5) %a, i32 {offset}
                   %r = call i64 @llvm.objectsize.i64.p5(ptr addrspace(5) %p, i1 {least}, i1 true, i1 {dynamic})
                   ret i64 %r
                 }}
                 define i64 @inside_{name}() {{ %r = call i64 @{name}(i32 5)  ret i64 %r }}
                 define i64 @past_{name}() {{ %r = call i64 @{name}(i32 40)  ret i64 %r }}\n"
            );
        }
    }
    let answers = |ir: &str| {
        let folded = run(&llvm_tool("opt"), &["-S", "-passes=function(lower-constant-intrinsics),default<O1>"], ir);
        Vec::from_iter(folded.lines().filter_map(|line| line.strip_prefix("  ret i64 ")?.parse::<i64>().ok()))
    };
    let ours = rewritten(&ir, &["-p", "std.amdgpu.promote"]);
    assert!(!ours.contains("call i64 @llvm.objectsize"), "{ours}");
    assert_eq!((answers(&ours).len(), answers(&ours)), (48, answers(&ir)));
}
