//! Patterns whose results are right only at some types, layouts or modes, each with code that it matches.

/// In `body`, `$T` is an integer or a vector of them, `$B` and `$F` an `i1` and a float of that shape, `$V` a vector of
/// `$E`, `$H` a type that a GEP steps over and `$c` a constant. `$K` is one number in all of a rule, and `$k` any.
#[derive(Clone, Copy)]
pub struct Shape {
    pub pattern: &'static str,
    pub results: &'static [&'static str],
    pub body: &'static str,
    pub names: &'static [&'static str],
    pub subject: &'static str,
}

const fn shape(
    pattern: &'static str,
    results: &'static [&'static str],
    body: &'static str,
    subject: &'static str,
) -> Shape {
    Shape { pattern, results, body, names: &[], subject }
}

macro_rules! offset {
    ($steps:literal) => {
        concat!(
            "%q = getelementptr ",
            $steps,
            "\n%a = ptrtoint ptr %q to i32\n%b = ptrtoint ptr @g to i32\n%r = sub i32 %a, %b\nret i32 %r"
        )
    };
}

pub const SHAPES: [Shape; 20] = [
    Shape {
        names: &["x"],
        ..shape(
            "fptoui(uitofp(x): float): T",
            &["x", "if width(x) < $K then x else fptoui(uitofp(x): double): T"],
            "%a = uitofp $T %x to $S\n%r = fptoui $S %a to $T\nret $T %r",
            "x",
        )
    },
    Shape {
        names: &["x"],
        ..shape(
            "select(icmp[eq](x, 0), 0, kept @ llvm.ctpop(x))",
            &["kept", "llvm.ctpop(x)"],
            "%z = icmp eq $T %x, zeroinitializer\n%a = call $R $T @llvm.ctpop($T %x)\n%r = select $B %z, $T zeroinitializer, $T %a\nret $T %r",
            "x",
        )
    },
    Shape {
        names: &["x", "y"],
        ..shape(
            "select(icmp[ult](x, y), x, y)",
            &["llvm.umin(x, y)", "llvm.umin(freeze(x), y)", "llvm.smin(x, y)"],
            "%z = icmp ult $T %x, %y\n%r = select $B %z, $T %x, $T %y\nret $T %r",
            "x",
        )
    },
    Shape {
        names: &["x", "c"],
        ..shape(
            "urem(x, const c)",
            &["and(x, sub(c, 1))", "sub(x, mul(udiv(x, c), c))"],
            "%r = urem $T %x, $c\nret $T %r",
            "x",
        )
    },
    Shape {
        names: &["x"],
        ..shape(
            "icmp[eq](x, 0)",
            &["if x != 0 then false else true", "icmp[ult](x, 1)"],
            "%r = icmp eq $T %x, zeroinitializer\nret $B %r",
            "x",
        )
    },
    shape(
        "lshr(llvm.ctpop(x), 3)",
        &[
            "if width(x) < $K then 0 else lshr(llvm.ctpop(x), 2 + 1)",
            "if width(x) % 8 == 0 || width(x) < 8 then udiv(llvm.ctpop(x), 8) else 0",
        ],
        "%a = call $T @llvm.ctpop($T %x)\n%r = lshr $T %a, $3\nret $T %r",
        "x",
    ),
    shape(
        "trunc(bitcast(v: vector(2, i32)): i64): i32",
        &["extractelement(v, 0)", "extractelement(v, 1)", "extractelement(v, if little_endian() then 0 else 1)"],
        "%a = bitcast <2 x i32> %w to i64\n%r = trunc i64 %a to i32\nret i32 %r",
        "v",
    ),
    shape(
        "extractelement(v, i: i32)",
        &[
            "extractelement(v, and(i, $K))",
            "extractelement(v, llvm.umin(i, $K))",
            "extractelement(v, trunc(i): i8)",
            "extractelement(v, urem(i, lanes(v)))",
        ],
        "%r = extractelement $V %v, i32 %i\nret $E %r",
        "v",
    ),
    shape(
        "extractelement(insertelement(v, e, i: i32), j: i32)",
        &[
            "select(icmp[eq](i, j), e, extractelement(v, j))",
            "select(icmp[eq](and(xor(i, j), $K), 0), e, extractelement(v, j))",
        ],
        "%a = insertelement $V %v, $E %e, i32 %i\n%r = extractelement $V %a, i32 $k\nret $E %r",
        "v",
    ),
    shape(
        "fcmp[oeq](f: float, 0.0)",
        &[
            "icmp[eq](and(bitcast(f): i32, 0x7fffffff), 0)",
            "fcmp[oeq](llvm.fabs(f), 0.0)",
            "if keeps_subnormals(f) then icmp[eq](shl(bitcast(f): i32, 1), 0) else fcmp[oeq](fneg(f), 0.0)",
        ],
        "%r = fcmp oeq $S %s, zeroinitializer\nret $B %r",
        "f",
    ),
    shape("fmul(f, 1.0)", &["f", "fadd(f, -0.0)", "fneg(fneg(f))"], "%r = fmul $F %f, $1\nret $F %r", "f"),
    shape("fneg(fmul(f, 1.0))", &["fneg(f)", "fmul(f, -1.0)"], "%a = fmul $F %f, $1\n%r = fneg $F %a\nret $F %r", "f"),
    shape(
        "getelementptr[T](p, i: i32)",
        &[
            "getelementptr[i8](p, mul(sext(i): i64, store_size(T)))",
            "getelementptr[i8](p, mul(sext(i): i64, size_of(T)))",
        ],
        offset!("$H, ptr @g, i32 %i"),
        "T",
    ),
    shape(
        "getelementptr[T](p, 0, 0, ..)",
        &["p"],
        offset!("[2 x [2 x [4 x $H]]], ptr @g, i32 0, i32 0, i32 %i, i32 $k"),
        "T",
    ),
    shape("getelementptr[T](p, 0, ..)", &["p"], offset!("[4 x $H], ptr @g, i32 0, i32 %i"), "T"),
    shape(
        "ptrtoint(inttoptr(x: i64): ptr(0)): i64",
        &["x", "and(x, (1 << width(ptr(0))) - 1)"],
        "%a = inttoptr i64 %l to ptr\n%r = ptrtoint ptr %a to i64\nret i64 %r",
        "x",
    ),
    shape(
        "store(sub(a, b), p)",
        &[
            "if (load(p): type_of(a)) == a && (load(p): type_of(a)) == b then store(0: type_of(a), p) else store(add(a, sub(0, b)), p)",
        ],
        "%p = alloca $E\nstore $E %e, ptr %p\n%a = load $E, ptr %p\n%n = xor $E %e, -1\nstore $E %n, ptr %p\n%b = load $E, ptr %p\n%d = sub $E %a, %b\nstore $E %d, ptr %p\n%r = load $E, ptr %p\nret $E %r",
        "a",
    ),
    shape(
        "trunc(load(p): i32): i8",
        &["load(p): i8"],
        "%p = alloca i32\nstore i32 %i, ptr %p\n%a = load i32, ptr %p\n%r = trunc i32 %a to i8\nret i8 %r",
        "p",
    ),
    shape(
        "store(zext(b: i8): i16, p)",
        &[
            "store(b, p); store(0: i8, getelementptr[i8](p, 1))",
            "store(bitcast(insertelement(0: vector(2, i8), b, 0)): i16, p)",
        ],
        "%p = alloca i16\n%b = trunc i32 %i to i8\n%a = zext i8 %b to i16\nstore i16 %a, ptr %p\n%r = load i16, ptr %p\nret i16 %r",
        "b",
    ),
    shape(
        "slot @ alloca(array(2, i32))",
        &[
            "variable v: vector(2, i32) in each use of slot { load(address(slot, 4)): i32 => extractelement(v, 1), store(x: i32, address(slot, 4)) => v = insertelement(v, x, 1), llvm.memset(slot, 0, const m, false) if unsigned(m) >= 4 => v = insertelement(v, 0, 0) }",
            "variable v: vector(2, i32) in each use of slot { load(address(slot, 4)): i32 => extractelement(v, 1), store(x: i32, address(slot, 4)) => v = insertelement(v, x, 1), llvm.memset(slot, 0, const m, false) if unsigned(m) == 8 => v = 0 }",
        ],
        "%p = alloca [2 x i32]\n%q = getelementptr i8, ptr %p, i32 4\nstore i32 %i, ptr %q\ncall void @llvm.memset.p0.i64(ptr %p, i8 0, i64 $k, i1 false)\n%r = load i32, ptr %q\nret i32 %r",
        "slot",
    ),
];
