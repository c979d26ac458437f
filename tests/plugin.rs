//! The pass plugin, in the stock `opt` and `clang`.

use patc_targets::llvm_tool;
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const OPENCL: &str = "-O3 -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -S -o -";
const HIP: &str = "-O3 --cuda-device-only --offload-arch=gfx942 -nogpulib -nogpuinc -S -o -";
const C: &str = "-O2 -S -emit-llvm -o -";

/// Cargo builds it beside this test, as a dependency.
fn plugin() -> String {
    std::env::current_exe().unwrap().with_file_name("libpatc_plugin.so").display().to_string()
}

fn tests() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

struct Run {
    status: Option<i32>,
    out: String,
    messages: String,
}

impl Run {
    fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { status: output.status.code(), out, messages }
    }

    #[track_caller]
    fn succeeds(self) -> Run {
        assert_eq!(self.status, Some(0), "{}", self.messages);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Run {
        assert!(self.messages.contains(words), "no `{words}` in\n{}", self.messages);
        self
    }

    /// One ordinary error: no crash, and no second telling.
    #[track_caller]
    fn fails_with(self, words: &str) {
        assert_eq!((self.status, self.messages.matches("error: ").count()), (Some(1), 1), "{}", self.messages);
        self.says("error: patc: ").says(words);
    }
}

fn stock_clang(language: &str, arguments: &str) -> Command {
    let mut command = Command::new(llvm_tool("clang"));
    command.current_dir(tests().join("plugin")).args(language.split(' ')).args(arguments.split(' '));
    command
}

fn clang(language: &str, arguments: &str) -> Run {
    Run::of(stock_clang(language, arguments).arg(format!("-fpass-plugin={}", plugin())))
}

fn opt_in(folder: &Path, pipeline: &str) -> Command {
    let mut command = Command::new(llvm_tool("opt"));
    command.current_dir(folder).args([format!("-load-pass-plugin={}", plugin()), format!("-passes={pipeline}")]);
    command.arg("-S");
    command
}

fn opt(pipeline: &str, arguments: &str) -> Run {
    Run::of(opt_in(&tests().join("plugin"), pipeline).args(arguments.split(' ')))
}

/// The bytes of scratch and LDS in all the kernels of some assembly.
fn memory(assembly: &str) -> u32 {
    let sizes: Vec<&str> =
        assembly.lines().filter_map(|line| Some(line.split_once("segment_fixed_size: ")?.1)).collect();
    assert!(sizes.len() >= 2, "no kernel in\n{assembly}");
    sizes.iter().map(|size| size.parse::<u32>().unwrap()).sum()
}

#[test]
fn an_array_with_two_variable_indices_is_in_neither_scratch_nor_lds() {
    for (language, file) in [(OPENCL, "array.cl"), (HIP, "array.hip")] {
        assert!(memory(&Run::of(&mut stock_clang(language, file)).succeeds().out) > 0, "LLVM alone manages {file}");
        let run = clang(language, file).succeeds();
        assert_eq!((memory(&run.out), run.messages.as_str()), (0, ""), "{file}");
    }
    assert!(memory(&clang(OPENCL, "array.cl -mllvm -patc-disable=alloca_to_vector").succeeds().out) > 0);
}

#[test]
fn hip_links_its_device_code_when_options_go_to_the_compiler_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = stock_clang(HIP.trim_end_matches(" -S -o -"), "array.hip -c -Rpass=patc");
    command.args(["-Xclang", "-mllvm", "-Xclang", "-patc-rules=std.amdgpu.promote"]);
    command.arg(format!("-fpass-plugin={}", plugin())).arg("-o").arg(folder.path().join("array.o"));
    Run::of(&mut command).succeeds().says("array.hip:4:5: remark: applied rule alloca_to_vector");
}

#[test]
fn rules_run_after_instcombine_and_are_reported_at_their_lines() {
    let run = clang(C, "double.c -mllvm -patc-rules=double.pat -Rpass=patc").succeeds();
    // InstCombine would turn the sum back into a shift.
    assert!(run.out.contains("add i32 %0, %0"), "{}", run.out);
    let run = run.says("double.c:2:14: remark: applied rule shift_to_sum [-Rpass=patc]");
    assert_eq!(run.messages.matches("remark:").count(), 1, "the `optnone` function was rewritten");
    assert_eq!(clang(C, "double.c -mllvm -patc-rules=double.pat -O0 -Rpass=patc").succeeds().messages, "");
}

#[test]
fn hints_come_before_the_unroller() {
    let loads = |run: Run| run.succeeds().out.matches("= load i32").count();
    let stock = loads(Run::of(&mut stock_clang(OPENCL, "loop.cl -emit-llvm")));
    assert!(loads(clang(OPENCL, "loop.cl -emit-llvm -mllvm -patc-rules=hint.pat")) >= 8 * stock);
    assert_eq!(loads(clang(OPENCL, "loop.cl -emit-llvm")), stock);
}

#[test]
fn only_the_users_own_hint_is_warned_of_when_it_cannot_be_honoured() {
    clang(OPENCL, "search.cl -Werror -Rpass=patc").succeeds().says("applied rule unroll_lds_loop");
    clang(OPENCL, "search.cl -DUNROLL").succeeds().says("warning: loop not unrolled");
}

#[test]
fn parameters_choose_rules_and_promises() {
    let fired = |pipeline: &str, more: &str| {
        let run = opt(pipeline, &format!("loop.ll -pass-remarks=patc{more}")).succeeds();
        let rules = run.messages.lines().filter_map(|line| Some(line.split_once("applied rule ")?.1));
        rules.collect::<Vec<&str>>().join(" ")
    };
    assert_eq!(fired("patc<rules=double.pat;rules=hint.pat>", ""), "unroll_every_loop shift_to_sum");
    assert_eq!(fired("patc<rules=double.pat;rules=hint.pat;hints>", ""), "unroll_every_loop");
    assert_eq!(fired("patc<rules=double.pat;rules=hint.pat;no-hints>", ""), "shift_to_sum");
    let among_function_passes = "instsimplify,patc<rules=hint.pat;hints>,patc<rules=double.pat>";
    assert_eq!(fired(among_function_passes, ""), "unroll_every_loop shift_to_sum");
    assert_eq!(fired("patc<rules=double.pat;disable=shift_to_sum>", ""), "");
    assert_eq!(fired("patc<rules=double.pat;assume=products>", ""), "shift_to_product");
    assert_eq!(fired("patc", " -patc-rules=double.pat -patc-assume=products"), "shift_to_product");
    opt("patc<rules=double.pat;assume=product>", "loop.ll")
        .succeeds()
        .says("warning: patc: no rule")
        .says("`products`");
}

#[test]
fn a_shader_gets_the_users_rules_but_not_those_of_the_back_end() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patc"));
    let legalised = Run::of(command.args(["opt", "-p", "std.spirv"]).arg(tests().join("plugin/shader.ll"))).succeeds();
    assert!(!legalised.out.contains("getelementptr i8"), "{}", legalised.out);
    let run = opt("patc<rules=std.spirv;rules=shader.pat>", "shader.ll").succeeds();
    assert!(run.out.contains("getelementptr i8") && run.out.contains("add i32 %word, %word"), "{}", run.out);
}

#[test]
fn a_printed_pipeline_can_be_read_back() {
    for pipeline in ["default<O2>", "lto<O2>"] {
        let printed = opt(pipeline, "loop.ll -print-pipeline-passes").succeeds().out;
        let places = ["patc<early>", "loop-unroll<", "patc<late>"].map(|pass| printed.find(pass).unwrap());
        assert!(places.is_sorted() && printed.rfind("instcombine").unwrap() < places[2], "{printed}");
    }
}

#[test]
fn a_rule_runs_in_its_phase_with_its_parameters() {
    let arguments = "phases.c -mllvm -patc-rules=phases.pat -Rpass=patc";
    let unset = clang(C, arguments).succeeds().says("applied rule among_peepholes");
    assert!(!unset.messages.contains("under_assume"), "{}", unset.messages);
    assert!(!unset.out.contains("mul i32"), "{}", unset.out);
    clang(C, &format!("{arguments} -mllvm -patc-set=factor=7")).succeeds().says("applied rule under_assume");
    clang(C, &format!("{arguments} -mllvm -patc-set=facter=7")).fails_with("did you mean `factor`?");
}

#[test]
fn a_miss_is_explained_in_the_compiler() {
    let arguments = "phases.c -mllvm -patc-rules=phases.pat";
    let remarks = clang(C, &format!("{arguments} -Rpass-missed=patc")).succeeds();
    remarks
        .says("phases.c:3:12: remark: rule under_assume missed")
        .says("it stopped at `5` (phases.pat:1); this is `7`");
    let explained = clang(C, &format!("{arguments} -mllvm -patc-explain=never")).succeeds();
    explained.says("`never` missed in `scaled`").says("unsigned(c) > 100");
    assert_eq!(clang(C, arguments).succeeds().messages, "");
}

#[test]
fn every_fault_is_a_compiler_error() {
    let folder = tempfile::tempdir().unwrap();
    let faults = [
        ("rule r { shll(x, 1) => x }", "did you mean `shl`?"),
        ("rule r { shl(x, 1) => mul(x, 2) }\nrule s { mul(x, 2) => shl(x, 1) }", "do not stop"),
        ("rule r { shl(x, 1) => error(\"no shifts here\") }", "no shifts here"),
        ("def f(n) = f(n + 1)\nrule r { shl(x, 1) if f(0) == 0 => x }", "recursed more than"),
        ("rule r { shl(x: i32, 1) => llvm.smul.fix(x, x, 99) }", "these fired in it: r"),
    ];
    for (text, words) in faults {
        let path = folder.path().join("fault.pat");
        fs::write(&path, text).unwrap();
        let [mut opt, mut clang] = [opt_in(&tests().join("plugin"), "patc"), stock_clang("-O2 -S -o -", "double.c")];
        let rules = format!("-patc-rules={}", path.display());
        Run::of(opt.args([&rules, "loop.ll"])).fails_with(words);
        Run::of(clang.args([&format!("-fpass-plugin={}", plugin()), "-mllvm", &rules])).fails_with(words);
    }
    clang(C, "double.c -mllvm -patc-rules=absent.pat").fails_with("cannot read absent.pat");
    opt("patc<rule=double.pat>", "loop.ll").fails_with("`rule=double.pat` is none of");
    opt("patc<rules=double.pat;disable=shift_to_sun>", "loop.ll").fails_with("did you mean `shift_to_sum`?");
}

#[test]
fn a_compiler_with_another_llvm_is_told_which_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let load = |defines: &str, libraries: &[&str]| {
        let host = folder.path().join("host");
        Run::of(stock_clang("other_host.c -rdynamic", defines).arg("-o").arg(&host)).succeeds();
        Run::of(Command::new(host).args(libraries).arg(plugin()))
    };
    let (version, next) = (patc_targets::LLVM_VERSION, patc_targets::LLVM_VERSION + 1);
    let library = format!("libLLVM-{version}.so");
    let ours = [library.as_str()];
    for (defines, loaded, found) in [
        (format!("-DVERSION={next}"), &[][..], format!("its own LLVM {next}.1.3")),
        (format!("-DVERSION={next}"), &ours, format!("its own LLVM {next}.1.3")),
        (format!("-DVERSION={version} -DSTATIC_LLVM"), &[], format!("its own LLVM {version}.1.3")),
        ("-DSTATIC_LLVM".into(), &[], "another LLVM".into()),
    ] {
        let run = load(&defines, loaded).says("removed the unfinished output");
        run.fails_with(&format!("needs the shared library of LLVM {version}.1, but this compiler has {found}\n"));
    }
    // A program may keep the right library to itself, as an interpreter does that loads it for a module.
    assert_eq!(load("-UVERSION", &ours).succeeds().messages, "");
}

/// The pair's flags that the plugin has too, as arguments of `patc opt`, of `opt` and of the pass.
fn shared_flags(path: &Path, text: &str) -> [Vec<String>; 3] {
    let lines = text.lines().filter_map(|line| line.strip_prefix("; patc:"));
    let words = lines.flat_map(|line| shlex::split(line).unwrap());
    let apart =
        |word: String| Vec::from_iter(word.splitn(1 + usize::from(word.starts_with('-')), '=').map(str::to_owned));
    let mut words: Vec<String> = words.flat_map(apart).collect();
    if let Some(rules) = Some(path.with_extension("pat")).filter(|rules| rules.is_file()) {
        words.splice(..0, ["-p".to_owned(), rules.file_name().unwrap().to_str().unwrap().to_owned()]);
    }
    let [mut ours, mut theirs, mut parameters] = [const { Vec::new() }; 3];
    for pair in words.windows(2) {
        match (pair[0].trim_start_matches('-'), &pair[1]) {
            ("p" | "rules", rules) => parameters.push(format!("rules={rules}")),
            (key @ ("assume" | "disable" | "set"), value) => parameters.push(format!("{key}={value}")),
            ("cpu" | "mcpu", cpu) => theirs.push(format!("-mcpu={cpu}")),
            ("triple" | "mtriple", triple) => theirs.push(format!("-mtriple={triple}")),
            _ => continue,
        }
        ours.extend_from_slice(pair);
    }
    let has = |prefix: &str| theirs.iter().any(|flag: &String| flag.starts_with(prefix));
    if has("-mcpu=gfx") && !has("-mtriple") && !text.contains("target triple") {
        theirs.push("-mtriple=amdgcn-amd-amdhsa".to_owned());
    }
    [ours, theirs, parameters]
}

/// Whether the pair is for AMDGPU, in this LLVM's own text, and `patc opt` accepts it. If so, the plugin must give the same IR.
fn compare(path: &Path) -> bool {
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let (folder, name) = (path.parent().unwrap(), path.file_name().unwrap());
    let [ours, theirs, parameters] = shared_flags(path, &text);
    if !text.contains("amdgcn") && !theirs.concat().contains("amdgcn") || folder.ends_with("newer") {
        return false;
    }
    let command = Run::of(Command::new(env!("CARGO_BIN_EXE_patc")).current_dir(folder).arg("opt").args(ours).arg(name));
    if command.status != Some(0) {
        let expected = fs::read_to_string(path.with_extension("expected")).unwrap_or_default();
        assert!(expected.contains("exit status"), "{}: {}", path.display(), command.messages);
        return false;
    }
    let pass = Run::of(opt_in(folder, &format!("patc<{}>", parameters.join(";"))).args(&theirs).arg(name)).succeeds();
    // `opt -mcpu` writes the CPU into every function's attributes, so both go through it once more.
    let [expected, actual] = [command.out, pass.out].map(|ir| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, ir).unwrap();
        Run::of(opt_in(folder, "verify").args(&theirs).stdin(file.reopen().unwrap())).succeeds().out
    });
    let difference = similar::TextDiff::from_lines(&expected, &actual);
    assert!(expected == actual, "{}\n{}", path.display(), difference.unified_diff().header("patc opt", "the plugin"));
    true
}

#[test]
fn the_plugin_and_patc_opt_give_the_same_ir_on_every_amdgpu_pair() {
    let files = walkdir::WalkDir::new(tests().join("pairs")).into_iter().map(|entry| entry.unwrap().into_path());
    let inputs: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect();
    let compared = inputs.par_iter().filter(|path| compare(path)).count();
    println!("{compared} pairs compared");
    assert!(compared > 0);
}
