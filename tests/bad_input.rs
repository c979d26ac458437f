//! Files as people save them, input past a limit, and failures around the program.

mod support;

use patc_targets::llvm_tool;
use support::Folder;

const RULES: &str = "/// Déjà vu.\nrule add_zero {\n\tadd(x, 0) // naïve\n\t=> x\n}";
const IR: &str = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}\n";

fn folder() -> Folder {
    Folder::with(&[("r.pat", RULES), ("f.ll", IR)])
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let (folder, line) = (folder(), "patc opt f.ll -p r.pat");
    let clean = folder.expect(0, line);
    assert!(clean.contains("ret i32 %x"));
    for (name, text) in [("r.pat", RULES), ("f.ll", IR)] {
        let latin1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        for saved in [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}").into(),
            utf16(text),
            latin1,
        ] {
            folder.write(name, saved);
            assert_eq!(folder.expect(0, line), clean);
        }
    }
}

#[test]
fn every_syntax_error_is_found_whatever_ends_a_line() {
    for end in ["\n", "\r\n", "\r"] {
        let folder =
            Folder::with(&[("r.pat", &["// Two.", "rule a { add(x => x }", "rule b { add(x, 0) x }"].join(end))]);
        assert_eq!(folder.expect(1, "patc check r.pat").matches("error: expected").count(), 2, "with {end:?}");
    }
}

#[test]
fn random_modules_still_verify() {
    let function = |seed: usize| {
        let types = ["-enable-scalable-vectors", "-enable-scalable-vectors=0"][seed % 2];
        support::run(&llvm_tool("llvm-stress"), &[&format!("-seed={seed}"), "-size=300", types], "")
    };
    let text = numbered(support::cases(12), function).replace("source_filename", "; ");
    // AMDGPU has its stack in another address space.
    let private = |line: &str| match line.split_once(" = alloca ") {
        Some((name, held)) => {
            format!("{name}.p = alloca {held}, addrspace(5)\n{name} = addrspacecast ptr addrspace(5) {name}.p to ptr\n")
        }
        None => format!("{line}\n"),
    };
    let folder = Folder::with(&[("host.ll", &text), ("gpu.ll", &text.lines().map(private).collect::<String>())]);
    for input in ["host.ll --triple x86_64-linux-gnu", "gpu.ll --triple amdgcn-amd-amdhsa --cpu gfx942"] {
        let fired =
            folder.expect(0, &format!("patc opt {input} --stats -o out.bc && opt-$LLVM -disable-output out.bc"));
        assert!(fired.lines().count() > 10, "{fired}");
    }
}

#[test]
fn paths_may_have_spaces_other_scripts_or_any_bytes() {
    let folder = Folder::with(&[
        ("my rules/правила.pat", "use \"形 式.pat\" rule r { zero(x) => x }"),
        ("my rules/形 式.pat", "pattern zero(x) = add(x, 0)"),
        ("a b.ll", IR),
    ]);
    let said =
        folder.expect(0, "cp 'a b.ll' $'\\xff.ll' && patc opt $'\\xff.ll' -p 'my rules' -o 'é è.ll' && cat 'é è.ll'");
    assert!(said.contains("ret i32 %x"));
}

#[test]
fn rules_past_a_limit_are_refused_under_a_cap_on_memory() {
    let nested = |open: &str, close: &str| {
        format!("rule r {{ add(x, y) if {}true{} => x }}", open.repeat(200_000), close.repeat(200_000))
    };
    let doubling: String = (1..60).map(|n| format!("pattern p{n}(x) = add(p{0}(x), p{0}(x))\n", n - 1)).collect();
    let cases = [
        (nested("(", ")"), "nested more than 200 deep"),
        (nested("!", ""), "nested more than 200 deep"),
        (nested("true && ", ""), "nested more than 200 deep"),
        (nested("if ", " then true else false"), "nested more than 200 deep"),
        (nested("f(", ""), "nested more than 200 deep"),
        (format!("pattern p0(x) = x\n{doubling}"), "more than 4096 terms"),
        (format!("rule r {{ llvm{}(x) => x }}", ".{a, b}".repeat(60)), "more than 1024 operations"),
        (format!("rule r {{ add(x, {}) => x }}", "9".repeat(100_000)), "more than 4096 bits"),
        (format!("// {}", "x".repeat(17 << 20)), "larger than 16 MiB"),
        (format!("def f({}) = 0", numbered(100_000, |n| format!("a{n}, ")) + "a"), "more than 4096 terms"),
        (
            format!("rule r {{ add(x, 0) {} => x }}", numbered(70_000, |n| format!("let x{n} = x\n"))),
            "more than 4096 terms",
        ),
        (numbered(300, |n| format!("pattern p{n}(x) = p{}(x)\n", n + 1)), "patterns are nested more than 200 deep"),
        (format!("def {0}b() = {0}()", "a".repeat(300_000)), "there is no operation, pattern or function"),
        ("rule r { add(x, 0) => y }\n".repeat(50_000), "stopped after 1000 errors"),
    ];
    let folder = folder();
    for (text, message) in cases {
        folder.write("big.pat", text);
        assert!(folder.expect(1, "ulimit -v 2000000; patc check big.pat").contains(message), "no `{message}`");
    }
    (0..100).for_each(|n| folder.write(&format!("{n}.pat"), format!("use \"{}.pat\"", n + 1)));
    assert!(folder.expect(1, "patc check 0.pat").contains("more than 64 deep"));
    assert!(folder.expect(1, "patc check /dev/zero").contains("larger than 16 MiB"));
}

#[test]
fn rules_just_within_the_limits_work() {
    let folder = folder();
    let (open, close) = ("xor(".repeat(190), ", 0)".repeat(190));
    let deep = format!(
        "def down(n, x) = if n == 0 then x else down(n - 1, x)\nrule r {{ add(x, 0) => down(500, {open}x{close}) }}"
    );
    folder.write("deep.pat", deep);
    assert_eq!(folder.expect(0, "patc opt f.ll -p deep.pat").matches("= xor").count(), 190);
}

#[test]
fn a_failure_leaves_the_old_output_and_nothing_else() {
    let folder = folder();
    folder.write("out.ll", "old");
    folder.write("junk.bc", b"BC\xc0\xde\x35\x14\0\0junkjunk");
    let cases = [
        ("patc opt f.ll --llvm-passes trigger-crash-module", "error: LLVM crashed while running LLVM's passes"),
        ("patc opt junk.bc", "error: junk.bc: "),
        ("patc opt missing.ll", "error: cannot read missing.ll: No such file"),
        ("patc opt f.ll --emit asm", "error: the module has no target triple"),
        ("patc opt f.ll -p f.ll", "error: expected `rule`, `def`, `pattern`, `param` or `use`, found `define`"),
        ("trap '' XFSZ; ulimit -f 0; patc opt f.ll", "error: cannot write out.ll: File too large"),
    ];
    for (line, message) in cases {
        let said = folder.expect(1, &format!("{line} -o out.ll"));
        assert!(said.starts_with(message) && !said.contains("Stack dump"), "{said}");
        assert_eq!(folder.expect(0, "cat out.ll; echo; LC_ALL=C ls -A"), "old\nf.ll\njunk.bc\nout.ll\nr.pat\n");
    }
}

#[test]
fn a_full_disk_or_a_closed_pipe_is_a_message() {
    let folder = folder();
    assert!(folder.expect(1, "patc opt f.ll -o /dev/full").starts_with("error: cannot write /dev/full: No space left"));
    for line in ["patc opt f.ll", "patc opt f.ll --diff", "patc list"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = folder.command(line).stdout(writer).output().unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(
            String::from_utf8_lossy(&done.stderr).starts_with("error: cannot write to standard output: Broken pipe")
        );
    }
}

#[test]
fn compiled_rules_work_without_their_sources_and_beside_others() {
    let folder = folder();
    folder.write("uses.pat", "use \"zero.pat\" rule r { zero(x) => x }");
    folder.write("zero.pat", "pattern zero(x) = add(x, 0)");
    folder.expect(0, "patc compile uses.pat -o a.patb && patc compile uses.pat -o b.patb && cmp a.patb b.patb && rm uses.pat zero.pat");
    for rules in ["-p a.patb", "-p a.patb -p r.pat"] {
        assert!(folder.expect(0, &format!("patc opt f.ll --stats {rules}")).ends_with("ret i32 %x\n}\nr 1\n"));
    }
}

#[test]
fn a_file_of_the_first_format_still_opens() {
    let folder = folder();
    folder.write("old.patb", include_bytes!("stored/format-1.patb"));
    assert_eq!(
        folder.expect(0, "patc list old.patb"),
        "rules.pat\n  cancel\n      Two complements cancel.\n  double for amdgpu\n"
    );
    folder.write(
        "g.ll",
        "define i8 @g(i8 %x) {\n%a = xor i8 %x, -1\n%b = xor i8 %a, -1\n%r = add i8 %b, %b\nret i8 %r\n}",
    );
    assert!(folder.expect(0, "patc opt g.ll -p old.patb --cpu gfx942").contains("%r = shl i8 %x, 1"));
}

#[test]
fn a_truncated_or_altered_compiled_file_is_refused() {
    let folder = folder();
    folder.expect(0, "patc compile r.pat -o good.patb");
    let good = folder.read("good.patb");
    for at in (0..good.len()).step_by(good.len() / 20) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for bad in [&good[..at], &flipped, &[&good[..], &good[..=at]].concat()] {
            folder.write("bad.patb", bad);
            assert!(folder.expect(1, "patc opt f.ll -p bad.patb").starts_with("error: cannot load bad.patb: it is "));
        }
    }
}

/// `bytes` with the checksum put right.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[16..]);
    bytes[8..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_compiled_file_with_its_checksum_put_right_is_not_trusted() {
    let folder = folder();
    let rules = "def f(x) = xor(x, width(x)) rule r { {op: add, sub}(x: i32, 0) let y = f(x) => op(y, y) }";
    folder.write("r.pat", rules);
    folder.expect(0, "patc compile r.pat -o good.patb");
    let (good, path) = (folder.read("good.patb"), folder.0.path().join("bad.patb"));
    // The sources end with their one root, and up to ten bytes name the build.
    let compiled = good.windows(rules.len()).position(|text| text == rules.as_bytes()).unwrap() + rules.len() + 13;
    let mut ran = 0;
    for (at, change) in (compiled..good.len()).flat_map(|at| [1, 4, 64].map(|change| (at, change))) {
        let mut bad = good.clone();
        bad[at] ^= change;
        folder.write("bad.patb", sealed(bad));
        assert!(patc::Loaded::new(&[&path], false).is_err(), "a change at {at} got past `patc check`");
        let applied = patc::Rules::load([&path]).and_then(|rules| rules.apply(IR.as_bytes(), &Default::default()));
        ran += usize::from(applied.is_ok());
        assert!(!applied.is_err_and(|error| error.to_string().contains("a fault in patc")), "{change} at {at}");
    }
    assert!(ran > 0);
}

#[test]
fn a_compiled_file_cannot_overflow_the_stack() {
    let folder = folder();
    folder.write("r.pat", "def f() = !true");
    folder.expect(0, "patc compile r.pat -o good.patb");
    let (good, span) = (folder.read("good.patb"), [0, 10, 15]);
    let (before, after) = good.split_at(good.windows(3).rposition(|bytes| bytes == span).unwrap());
    // The span of the `!`, and its tag.
    let not = &after[..4];
    folder.write("deep.patb", sealed([before, &not.repeat(100), after].concat()));
    folder.expect(0, "patc opt f.ll -p deep.patb");
    folder.write("deep.patb", sealed([before, &not.repeat(5_000_000), after].concat()));
    assert!(folder.expect(1, "patc opt f.ll -p deep.patb").contains("truncated or altered"));
}
