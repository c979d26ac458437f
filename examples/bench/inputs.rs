//! Large inputs of several shapes, and large rule sets.

const LDS: &str = "ptr addrspace(3)";
const PRIVATE: &str = "ptr addrspace(5)";

pub struct Shape {
    pub name: &'static str,
    /// The size that gives about a million instructions; for `loops`, the deepest nest.
    pub largest: usize,
    text: fn(usize) -> String,
}

pub const SHAPES: [Shape; 15] = [
    Shape { name: "chain", largest: 1_000_000, text: |n| kernel(0, n, chain(n)) },
    Shape { name: "geps", largest: 330_000, text: |n| kernel(0, n, geps(n, LDS, "@lds")) },
    Shape { name: "private-geps", largest: 330_000, text: |n| kernel(0, n, slot(0) + &geps(n, PRIVATE, "%s0")) },
    Shape { name: "allocas", largest: 160_000, text: |n| kernel(0, n, allocas(n, n)) },
    Shape { name: "alloca-uses", largest: 250_000, text: |n| kernel(0, n, allocas(n, 1)) },
    Shape { name: "diamonds", largest: 140_000, text: |n| kernel(0, n, diamonds(n)) },
    Shape { name: "loops", largest: 3_000, text: |n| kernel(0, n, loops(n)) },
    Shape { name: "continues", largest: 250_000, text: |n| kernel(0, n, continues(n)) },
    Shape { name: "breaks", largest: 200_000, text: |n| kernel(0, n, breaks(n)) },
    Shape { name: "conditions", largest: 100_000, text: |n| kernel(0, n, conditions(n)) },
    Shape { name: "users", largest: 500_000, text: |n| kernel(0, n, users(n)) },
    Shape { name: "phi", largest: 500_000, text: |n| kernel(0, n, phi(n)) },
    Shape { name: "functions", largest: 110_000, text: |n| each(n, |name| kernel(name, 6, chain(6))) },
    DEBUG_FUNCTIONS,
    Shape { name: "debug-chain", largest: 500_000, text: |n| debug_unit(1) + &debug_function(0, n) },
];

pub const DEBUG_FUNCTIONS: Shape =
    Shape { name: "debug-functions", largest: 110_000, text: |n| debug_unit(n) + &each(n, |i| debug_function(i, 4)) };

impl Shape {
    pub fn module(&self, size: usize) -> String {
        let head = "target triple = \"amdgcn-amd-amdhsa\"\n@lds = internal addrspace(3) global [4096 x i32] poison\n";
        format!("{head}declare i32 @llvm.amdgcn.workitem.id.x()\n{}", (self.text)(size))
    }
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A body reads the uniform `%u` and the divergent `%v0`, and defines `%v{last}`.
fn kernel(name: usize, last: usize, body: String) -> String {
    format!(
        "define amdgpu_kernel void @k{name}(ptr addrspace(1) %out, i32 %u) {{\nentry:\n\
         %v0 = call i32 @llvm.amdgcn.workitem.id.x()\n{body}store volatile i32 %v{last}, ptr addrspace(1) %out\nret void\n}}\n"
    )
}

/// One dependent chain, a third of which can be rewritten.
fn chain(n: usize) -> String {
    let steps = [("mul", "4"), ("xor", "%u"), ("lshr", "1"), ("add", "0"), ("add", "%v0"), ("and", "65535")];
    each(n, |i| format!("%v{} = {} i32 %v{i}, {}\n", i + 1, steps[i % 6].0, steps[i % 6].1))
}

/// A chain of GEPs with a load at every link: quadratic if each load walks it.
fn geps(n: usize, pointer: &str, base: &str) -> String {
    let link = |i: usize| {
        let (next, step) = (i + 1, ["1", "%u"][i % 2]);
        format!(
            "%p{next} = getelementptr i32, {pointer} %p{i}, i32 {step}\n%x{i} = load i32, {pointer} %p{next}\n\
             %v{next} = add i32 %v{i}, %x{i}\n"
        )
    };
    format!("%p0 = getelementptr i32, {pointer} {base}, i32 %v0\n{}", each(n, link))
}

fn slot(i: usize) -> String {
    format!("%s{i} = alloca [4 x i32], addrspace(5)\nstore <4 x i32> zeroinitializer, {PRIVATE} %s{i}, align 4\n")
}

fn allocas(n: usize, slots: usize) -> String {
    let access = |i: usize| {
        let (next, slot) = (i + 1, i % slots);
        format!(
            "%k{i} = and i32 %v{i}, 3\n%p{i} = getelementptr [4 x i32], {PRIVATE} %s{slot}, i32 0, i32 %k{i}\n\
             store i32 %v{i}, {PRIVATE} %p{i}\n%v{next} = load i32, {PRIVATE} %s{slot}\n"
        )
    };
    each(slots, slot) + &each(n, access)
}

/// Nested conditions on one value, with a question about it under each: quadratic if each question walks them.
fn conditions(n: usize) -> String {
    let level = |i: usize| {
        format!(
            "%c{i} = icmp ult i32 %u, {}\nbr i1 %c{i}, label %in{i}, label %left\n\
             in{i}:\n%q{i} = sdiv i32 %u, %v{i}\n%r{i} = srem i32 %u, 7\n%v{} = xor i32 %q{i}, %r{i}\n",
            2 * n - i,
            i + 1
        )
    };
    each(n, level) + "br label %last\nleft:\nret void\nlast:\n"
}

/// Divergent diamonds in a row, whose phis merge uniform values.
fn diamonds(n: usize) -> String {
    each(n, |i| {
        format!(
            "%c{i} = icmp ult i32 %v{i}, %u\nbr i1 %c{i}, label %then{i}, label %else{i}\n\
             then{i}:\n%a{i} = mul i32 %u, 8\nbr label %join{i}\nelse{i}:\n%b{i} = add i32 %u, {i}\nbr label %join{i}\n\
             join{i}:\n%v{} = phi i32 [%a{i}, %then{i}], [%b{i}, %else{i}]\n",
            i + 1
        )
    })
}

/// A nest of loops with divergent exits, and an LDS load in each header.
fn loops(n: usize) -> String {
    let outer =
        |i: usize, block: &str, last: &str| i.checked_sub(1).map_or(last.to_owned(), |outer| format!("{block}{outer}"));
    let head = |i: usize| {
        format!(
            "br label %head{i}\nhead{i}:\n%i{i} = phi i32 [0, %{}], [%next{i}, %latch{i}]\n\
             %p{i} = getelementptr i32, {LDS} @lds, i32 %i{i}\n%x{i} = load i32, {LDS} %p{i}\n%v{} = add i32 %v{i}, %x{i}\n",
            outer(i, "head", "entry"),
            i + 1
        )
    };
    let latch = |i: usize| {
        format!(
            "latch{i}:\n%next{i} = add i32 %i{i}, 1\n%c{i} = icmp ult i32 %next{i}, %v0\nbr i1 %c{i}, label %head{i}, label %{}\n",
            outer(i, "latch", "exit")
        )
    };
    format!("{}br label %latch{}\n{}exit:\n", each(n, head), n - 1, each(n, |i| latch(n - 1 - i)))
}

/// One loop with many back edges, and an LDS load before each: quadratic if each load looks at every latch.
fn continues(n: usize) -> String {
    let incoming = each(n, |i| format!(", [%v{}, %step{i}]", i + 1));
    let step = |i: usize| {
        let (next, index) = (i + 1, if i == 0 { "%i".to_owned() } else { format!("%v{i}") });
        format!(
            "%p{i} = getelementptr i32, {LDS} @lds, i32 {index}\n%v{next} = load i32, {LDS} %p{i}\n\
             %c{i} = icmp ult i32 %v{next}, %u\nbr i1 %c{i}, label %step0, label %step{next}\nstep{next}:\n"
        )
    };
    format!("br label %step0\nstep0:\n%i = phi i32 [%v0, %entry]{incoming}\n{}", each(n, step))
}

/// One loop with many exits that test its counter, and as many back edges: quadratic if each exit reads the phi.
fn breaks(n: usize) -> String {
    let incoming = each(n, |i| format!("[%next, %latch{i}], "));
    let step = |i: usize| {
        format!(
            "%c{i} = icmp eq i32 %i, {i}\nbr i1 %c{i}, label %exit, label %latch{i}\nlatch{i}:\n\
             %d{i} = icmp eq i32 %u, {i}\nbr i1 %d{i}, label %step0, label %step{0}\nstep{0}:\n",
            i + 1
        )
    };
    format!(
        "br label %step0\nstep0:\n%i = phi i32 {incoming}[%v0, %entry]\n%next = add i32 %i, 1\n\
         %p = getelementptr i32, {LDS} @lds, i32 %i\n%v{n} = load i32, {LDS} %p\n{}br label %exit\nexit:\n",
        each(n, step)
    )
}

/// A compile unit that lists many global variables: quadratic if verifying each function walks it.
fn debug_unit(globals: usize) -> String {
    let global = |i: usize| {
        let variable = format!("!DIGlobalVariable(name: \"g{i}\", scope: !0, type: !2, isDefinition: true)");
        format!("{}!DIGlobalVariableExpression(var: {variable}, expr: !DIExpression())", if i > 0 { ", " } else { "" })
    };
    format!(
        "!llvm.dbg.cu = !{{!0}}\n!llvm.module.flags = !{{!1}}\n!1 = !{{i32 2, !\"Debug Info Version\", i32 3}}\n\
         !2 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)\n\
         !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !DIFile(filename: \"a.c\", directory: \"/\"), \
         emissionKind: FullDebug, globals: !{{{}}})\n",
        each(globals, global)
    )
}

/// A chain that folds away, with a debug record at each link: quadratic if each erasure moves the records so far.
fn debug_function(name: usize, links: usize) -> String {
    let [scope, variable, line] = [3, 4, 5].map(|first| first + 3 * name);
    let link = |i: usize| {
        let value = format!("%v{}", i + 1);
        format!(
            "{value} = add i32 %v{i}, 3, !dbg !{line}\n#dbg_value(i32 {value}, !{variable}, !DIExpression(), !{line})\n"
        )
    };
    format!(
        "define i32 @f{name}(i32 %v0) !dbg !{scope} {{\n{}ret i32 %v{links}\n}}\n\
         !{scope} = distinct !DISubprogram(name: \"f{name}\", spFlags: DISPFlagDefinition, unit: !0)\n\
         !{variable} = !DILocalVariable(name: \"v\", scope: !{scope}, type: !2)\n\
         !{line} = !DILocation(line: 1, scope: !{scope})\n",
        each(links, link)
    )
}

/// One value with many users, each of which a rule takes off its use list.
fn users(n: usize) -> String {
    each(n, |i| format!("%x{i} = mul i32 %v0, {}\n%v{} = xor i32 %v{i}, %x{i}\n", 2 << (i % 8), i + 1))
}

/// A switch that meets in one phi, with every incoming value rewritable.
fn phi(n: usize) -> String {
    let cases = each(n - 1, |i| format!("i32 {0}, label %case{0} ", i + 1));
    let blocks = each(n, |i| format!("case{i}:\n%x{i} = mul i32 %u, {}\nbr label %join\n", 2 << (i % 8)));
    let incoming = each(n, |i| format!("{}[%x{i}, %case{i}]", if i > 0 { ", " } else { "" }));
    format!("switch i32 %v0, label %case0 [{cases}]\n{blocks}join:\n%v{n} = phi i32 {incoming}\n")
}

/// A sound rule that folds `fold(fold(second(first(_, k), _), a), b)` into one `fold`.
pub struct Fold {
    k: usize,
    first: &'static str,
    second: &'static str,
    fold: &'static str,
}

/// That many distinct rules. Each makes two operations one, so together they stop.
pub fn folds(count: usize) -> impl Iterator<Item = Fold> {
    const BINARY: [&str; 10] = ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "llvm.umin"];
    const FOLDS: [&str; 7] = ["add", "mul", "and", "or", "xor", "llvm.umin", "llvm.umax"];
    (0..count).map(|i| Fold {
        k: 1 + i / 700,
        first: BINARY[i / 70 % 10],
        second: BINARY[i / 7 % 10],
        fold: FOLDS[i % 7],
    })
}

impl Fold {
    fn name(&self) -> String {
        format!("{}_twice_of_{}_{}_{}", self.fold, self.second, self.first, self.k).replace("llvm.", "")
    }

    pub fn pat(&self) -> String {
        let (name, Fold { k, first, second, fold }) = (self.name(), self);
        format!(
            "/// Two constant `{fold}` steps are one.\nrule {name} {{\n    \
             {fold}(inner @ {fold}(x @ {second}({first}(_, {k}), _), const a), const b)\n    \
             if one_use(inner)\n    => {fold}(x, {fold}(a, b))\n}}\n\n"
        )
    }

    /// The same rule for MLIR, which does less: one order of operands, one width for `k`, and no `one_use`.
    pub fn pdll(&self) -> String {
        let op = |name: &str| format!("op<llvm.{}>", name.replace("llvm.", "intr."));
        let ([first, second, fold], k) = ([self.first, self.second, self.fold].map(op), self.k);
        format!(
            "Pattern {} {{
               let k = op<llvm.mlir.constant> {{value = attr<\"{k} : i32\">}};
               let x = {second}({first}(_: Value, k.0).0, _: Value);
               let a = op<llvm.mlir.constant>;
               let b = op<llvm.mlir.constant>;
               let root = {fold}({fold}(x.0, a.0).0, b.0) -> (t: Type);
               rewrite root with {{ replace root with {fold}(x.0, ({fold}(a.0, b.0) -> (t)).0) -> (t); }};
             }}\n",
            self.name()
        )
    }
}
