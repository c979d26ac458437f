//! Random functions on a private array give the same answers on this machine before and after promotion.

mod support;

use fastrand::Rng;
use patc_targets::llvm_tool;
use support::{PATC, cases, run};

const BATCH: usize = 100;
const PRIVATE: &str = "ptr addrspace(5)";
/// Each with its size in bytes.
const ELEMENTS: [(&str, u32); 10] = [
    ("i8", 1),
    ("i16", 2),
    ("i32", 4),
    ("i32", 4),
    ("float", 4),
    ("i64", 8),
    ("ptr addrspace(1)", 8),
    ("<2 x i32>", 8),
    ("{ i32, float }", 8),
    ("{ i16, [3 x i16] }", 8),
];
const ACCESSES: [(&str, u32); 12] = [
    ("i8", 1),
    ("i16", 2),
    ("i24", 3),
    ("i32", 4),
    ("i32", 4),
    ("float", 4),
    ("i64", 8),
    ("<2 x i16>", 4),
    ("<3 x i8>", 3),
    ("<2 x i32>", 8),
    ("<3 x i16>", 6),
    ("<4 x i32>", 16),
];

/// Writes one function. Every access is in bounds and every byte is set first, so it is always defined.
struct Writer<'a> {
    rng: &'a mut Rng,
    text: String,
    count: usize,
    block: String,
    /// The bytes in `%t`.
    size: u32,
    /// A hash of all that was read so far.
    hash: String,
}

impl Writer<'_> {
    fn fresh(&mut self, prefix: &str) -> String {
        self.count += 1;
        format!("{prefix}{}", self.count)
    }

    fn value(&mut self, instruction: String) -> String {
        let name = self.fresh("%v");
        self.text += &format!("{name} = {instruction}\n");
        name
    }

    fn enter(&mut self, terminator: String, block: &str) {
        self.text += &format!("{terminator}\n{block}:\n");
        self.block = format!("%{block}");
    }

    fn input(&mut self) -> String {
        let source = self.rng.choice(["%a", "%b", &self.hash]).unwrap().to_owned();
        let by = self.rng.u8(..20);
        self.value(format!("lshr i32 {source}, {by}"))
    }

    fn condition(&mut self) -> String {
        let input = self.input();
        self.value(format!("trunc i32 {input} to i1"))
    }

    /// A pointer with `bytes` after it, at a multiple of `align`, by a chain of constant and variable steps.
    fn pointer(&mut self, bytes: u32, align: u32) -> String {
        let (mut pointer, mut room) = ("%t".to_owned(), (self.size - bytes) / align);
        for _ in 0..self.rng.u8(..4) {
            let steps = self.rng.u32(..=room);
            room -= steps;
            let (unit, scale) = self
                .rng
                .choice([1, 2, 4, 8])
                .filter(|&unit| unit <= align)
                .map_or((1, align), |unit| (unit, align / unit));
            let flag = self.rng.choice(["", "inbounds"]).unwrap();
            let gep = |pointer: &str, index: String| {
                format!("getelementptr {flag} i{}, {PRIVATE} {pointer}, {index}", 8 * unit)
            };
            if self.rng.u8(..3) == 0 {
                pointer = self.value(gep(&pointer, format!("i32 {}", steps * scale)));
                continue;
            }
            let input = self.input();
            let count = self.value(format!("urem i32 {input}, {}", steps + 1));
            let mut index = self.value(format!("mul i32 {count}, {scale}"));
            if self.rng.bool() {
                // Go all the way, then back by a negative index.
                pointer = self.value(gep(&pointer, format!("i32 {}", steps * scale)));
                index = self.value(format!("sub i32 0, {index}"));
            }
            let index = match self.rng.u8(..3) {
                0 => format!("i16 {}", self.value(format!("trunc i32 {index} to i16"))),
                1 => format!("i64 {}", self.value(format!("sext i32 {index} to i64"))),
                _ => format!("i32 {index}"),
            };
            pointer = self.value(gep(&pointer, index));
        }
        if self.rng.u8(..6) == 0 {
            let (condition, other) = (self.condition(), self.pointer(bytes, align));
            pointer = self.value(format!("select i1 {condition}, {PRIVATE} {pointer}, {PRIVATE} {other}"));
        }
        pointer
    }

    fn mix(&mut self, ty: &str, bytes: u32, value: &str) {
        let bits = self.value(format!("bitcast {ty} {value} to i{}", 8 * bytes));
        let wide = self.value(format!("zext i{} {bits} to i256", 8 * bytes));
        let words = self.value(format!("bitcast i256 {wide} to <8 x i32>"));
        for word in 0..bytes.div_ceil(4) {
            let word = self.value(format!("extractelement <8 x i32> {words}, i32 {word}"));
            let scaled = self.value(format!("mul i32 {}, 16777619", self.hash));
            self.hash = self.value(format!("xor i32 {scaled}, {word}"));
        }
    }

    /// A load or a store through `pointer`, sometimes by way of a flat pointer, rarely volatile.
    fn access(&mut self, pointer: &str, (ty, bytes): (&str, u32)) {
        let pointer = match self.rng.u8(..6) {
            0 => format!("ptr {}", self.value(format!("addrspacecast {PRIVATE} {pointer} to ptr"))),
            _ => format!("{PRIVATE} {pointer}"),
        };
        let volatile = if self.rng.u8(..80) == 0 { "volatile" } else { "" };
        if self.rng.bool() {
            let loaded = self.value(format!("load {volatile} {ty}, {pointer}, align 1"));
            return self.mix(ty, bytes, &loaded);
        }
        let input = self.input();
        let wide = self.value(format!("zext i32 {input} to i256"));
        let spread = self.value(format!("mul i256 {wide}, {}", self.rng.clone().u128(..)));
        let bits = self.value(format!("trunc i256 {spread} to i{}", 8 * bytes));
        let stored = self.value(format!("bitcast i{} {bits} to {ty}", 8 * bytes));
        self.text += &format!("store {volatile} {ty} {stored}, {pointer}, align 1\n");
    }

    fn statement(&mut self, depth: u32) {
        let mut access = self.rng.choice(ACCESSES).filter(|access| access.1 <= self.size).unwrap_or(("i8", 1));
        if access.0 == "i24" && self.rng.u8(..4) > 0 {
            access = ("i8", 1);
        }
        let align = if self.rng.u8(..16) == 0 { 1 } else { access.1.next_power_of_two().min(8) };
        let (length, unit) = (self.rng.u32(..=self.size), self.rng.choice([1, 4, 4, 8, 8]).unwrap());
        let length = if self.rng.bool() { length / 4 * 4 } else { length };
        match self.rng.u8(..16) {
            0 => {
                let (to, input) = (self.pointer(length, unit), self.input());
                let byte = self.value(format!("trunc i32 {input} to i8"));
                self.text +=
                    &format!("call void @llvm.memset.p5.i32({PRIVATE} {to}, i8 {byte}, i32 {length}, i1 false)\n");
            }
            1 | 2 => {
                let mut ends = [0, 1].map(|_| ("p5", format!("{PRIVATE} {}", self.pointer(length, unit))));
                if let Some(end) = ends.get_mut(self.rng.usize(..3)) {
                    *end = ("p1", "ptr addrspace(1) @shared".to_owned());
                }
                let [(to_space, to), (from_space, from)] = ends;
                self.text += &format!(
                    "call void @llvm.memmove.{to_space}.{from_space}.i32({to}, {from}, i32 {length}, i1 false)\n"
                );
            }
            3 if depth > 0 => self.diamond(access, align, depth),
            4 if depth > 0 => self.walk(access, align, depth),
            5 => {
                let ([a, b], predicate) =
                    ([0, 1].map(|_| self.pointer(1, align)), self.rng.choice(["eq", "ne", "ult", "uge"]).unwrap());
                let compared = self.value(format!("icmp {predicate} {PRIVATE} {a}, {b}"));
                let byte = self.value(format!("zext i1 {compared} to i8"));
                self.mix("i8", 1, &byte);
            }
            6 if self.rng.u8(..6) == 0 => {
                let pointer = self.pointer(1, 1);
                self.text += &format!("call void @bump({PRIVATE} {pointer})\n");
            }
            _ => {
                let pointer = self.pointer(access.1, align);
                self.access(&pointer, access);
            }
        }
    }

    /// A statement that may be skipped, then an access through a phi of pointers.
    fn diamond(&mut self, access: (&str, u32), align: u32, depth: u32) {
        let (condition, first, then, join) =
            (self.condition(), self.pointer(access.1, align), self.fresh("b"), self.fresh("b"));
        let (from, hash) = (self.block.clone(), self.hash.clone());
        self.enter(format!("br i1 {condition}, label %{then}, label %{join}"), &then);
        self.statement(depth - 1);
        let (second, last) = (self.pointer(access.1, align), self.block.clone());
        self.enter(format!("br label %{join}"), &join);
        self.hash = self.value(format!("phi i32 [{hash}, {from}], [{}, {last}]", self.hash));
        let pointer = self.value(format!("phi {PRIVATE} [{first}, {from}], [{second}, {last}]"));
        self.access(&pointer, access);
    }

    /// A loop whose pointer steps from the start of the array up to another pointer.
    fn walk(&mut self, access: (&str, u32), align: u32, depth: u32) {
        let (end, from, hash) = (self.pointer(access.1, align), self.block.clone(), self.hash.clone());
        let [head, latch, exit] = [(); 3].map(|()| self.fresh("b"));
        self.enter(format!("br label %{head}"), &head);
        let pointer = self.value(format!("phi {PRIVATE} [%t, {from}], [%next.{latch}, %{latch}]"));
        self.hash = self.value(format!("phi i32 [{hash}, {from}], [%hash.{latch}, %{latch}]"));
        self.access(&pointer, access);
        self.statement(depth - 1);
        self.enter(format!("br label %{latch}"), &latch);
        self.text += &format!(
            "%hash.{latch} = add i32 {}, 1\n%next.{latch} = getelementptr i8, {PRIVATE} {pointer}, i32 {align}\n",
            self.hash
        );
        let more = self.value(format!("icmp ne {PRIVATE} {pointer}, {end}"));
        self.enter(format!("br i1 {more}, label %{head}, label %{exit}"), &exit);
    }
}

fn function(rng: &mut Rng, name: usize) -> String {
    let (element, bytes) = rng.choice(ELEMENTS).unwrap();
    let count = rng.u32(2..=(if rng.clone().u8(..10) == 0 { 140 } else { 40 }) / bytes);
    let mut writer =
        Writer { rng, text: String::new(), count: 0, block: "%entry".into(), size: count * bytes, hash: "%a".into() };
    (0..writer.rng.u8(1..6)).for_each(|_| writer.statement(2));
    let size = writer.size;
    format!(
        "define i32 @f{name}(i32 %a, i32 %b) {{\nentry:\n%t = alloca [{count} x {element}], addrspace(5)
         call void @llvm.memcpy.p5.p1.i32({PRIVATE} %t, ptr addrspace(1) @shared, i32 {size}, i1 false)\n{}\
         call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) @result, {PRIVATE} %t, i32 {size}, i1 false)\nret i32 {}\n}}\n",
        writer.text, writer.hash
    )
}

/// A line for each function: a hash of what it returns and leaves in memory, over 40 inputs.
fn answers(ir: &str, functions: usize) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [driver, program] = ["driver.c", "program"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let names = Vec::from_iter((0..functions).map(|name| format!("f{name}"))).join(", ");
    let source = format!(
        "typedef unsigned F(unsigned, unsigned); F {names}; F *all[] = {{{names}}};
         unsigned char shared[160], result[160]; int printf(const char *, ...);
         void bump(unsigned char *byte) {{ ++*byte; }}
         int main(void) {{
           for (int f = 0; f < {functions}; f++) {{
             unsigned hash = 1, seed = 7;
             for (int run = 0; run < 40; run++) {{
               for (int i = 0; i < 160; i++) result[i] = shared[i] = (seed = seed * 1664525 + 1013904223) >> 24;
               hash = hash * 31 + all[f](seed, seed * 2654435761u >> 3);
               for (int i = 0; i < 160; i++) hash = (hash * 31 + shared[i]) * 31 + result[i];
             }}
             printf(\"f%d %x\\n\", f, hash);
           }}
         }}"
    );
    std::fs::write(&driver, source).unwrap();
    // This machine has one address space.
    let lines = ir.lines().filter(|line| !line.starts_with("target ") && !line.starts_with("declare void @llvm.mem"));
    let mut host = Vec::from_iter(lines).join("\n").replace("addrspacecast", "bitcast").replace(", addrspace(5)", "");
    for (from, to) in [(" addrspace(5)", ""), (" addrspace(1)", ""), (".p5", ".p0"), (".p1", ".p0")] {
        host = host.replace(from, to);
    }
    run(&llvm_tool("clang"), &["-w", "-O0", &driver, "-x", "ir", "-", "-o", &program], host);
    run(&program, &[], "")
}

#[test]
fn promotion_changes_no_answer() {
    let (total, mut promoted) = (cases(300), 0);
    for batch in 0..total.div_ceil(BATCH) {
        let mut rng = Rng::with_seed(batch as u64);
        let mut ir = "target triple = \"amdgcn-amd-amdhsa\"\ndeclare void @bump(ptr addrspace(5))\n".to_owned();
        ["shared", "result"]
            .iter()
            .for_each(|name| ir += &format!("@{name} = external addrspace(1) global [160 x i8]\n"));
        ir.extend((0..BATCH).map(|name| function(&mut rng, name)));
        // Every other batch has all the bundled rules, which tidy up after promotion.
        let rules = if batch % 2 == 0 { "std.amdgpu.promote" } else { "std" };
        let after = run(PATC, &["opt", "-", "--cpu", "gfx942", "-p", rules], &ir);
        promoted += BATCH - after.matches(" = alloca ").count();
        let (before, after) = (answers(&ir, BATCH), answers(&after, BATCH));
        assert_eq!(before.lines().count(), BATCH);
        before.lines().zip(after.lines()).for_each(|(before, after)| assert_eq!(before, after, "in batch {batch}"));
    }
    println!("{promoted} of {total} arrays were promoted");
    assert!(total / 3 < promoted && promoted < total * 19 / 20, "{promoted} of {total} arrays were promoted");
}
