//! Counts the instructions of AMDGPU assembly, and reads the figures in LLVM's comments.

use super::symbols::{self, Symbols};
use super::{Cost, Counts, Function, TRIPS};
use rustc_hash::{FxHashMap, FxHashSet};

/// clang emits the body of each OpenCL kernel a second time under this prefix, for other kernels to call.
const KERNEL_COPY: &str = "__clang_ocl_kern_imp_";

/// A function as far as it has been read.
#[derive(Default)]
struct Reading<'a> {
    function: Function,
    has_ended: bool,
    loop_depth: u32,
    /// The `; KEY: VALUE` comments that follow its body.
    notes: FxHashMap<&'a str, &'a str>,
}

impl<'a> Reading<'a> {
    fn take_line(&mut self, line: &'a str) {
        self.has_ended |= line.starts_with(".Lfunc_end");
        if self.has_ended {
            self.notes
                .extend(line.strip_prefix("; ").and_then(|note| note.split_once(": ").or(note.split_once(" = "))));
            return;
        }
        let (code, comment) = line.split_once(';').unwrap_or((line, ""));
        let is_label = line.starts_with(".LBB");
        if is_label || line.starts_with("; %bb.") {
            self.loop_depth = 0;
        }
        self.loop_depth = loop_depth(comment).unwrap_or(self.loop_depth);
        let Some(mnemonic) = code.split_whitespace().next().filter(|word| is_label || !word.starts_with('.')) else {
            return;
        };
        self.function.assembly.extend([code.trim_end(), "\n"]);
        self.function.references.extend(relocated_symbol(code).map(str::to_owned));
        add(&mut self.function.cost.instructions, mnemonic, 1);
        add(&mut self.function.cost.weighted, mnemonic, TRIPS.saturating_pow(self.loop_depth));
    }

    fn finish(self, symbols: &Symbols) -> Function {
        let figure = |key: &str| symbols.evaluate(self.notes.get(key)?);
        let symbolic_occupancy = || {
            let registers = [figure("NumSGPRsForWavesPerEU")?, figure("NumVGPRsForWavesPerEU")?];
            symbols::occupancy(self.notes.get("Occupancy")?, registers)
        };
        let cost = Cost {
            code_bytes: figure("codeLenInByte"),
            vgprs: figure("TotalNumVgprs").or_else(|| figure("NumVgprs")),
            sgprs: figure("TotalNumSgprs"),
            scratch: figure("ScratchSize"),
            lds: figure("LDSByteSize"),
            occupancy: figure("Occupancy").or_else(symbolic_occupancy),
            ..self.function.cost
        };
        Function { cost, ..self.function }
    }
}

/// The depth that a block's comment gives it. The comments on a header also list the loops around it and in it.
fn loop_depth(comment: &str) -> Option<u32> {
    let is_own = comment.contains("in Loop: Header=") || comment.contains("Loop Header: Depth=");
    comment.rsplit_once("Depth=").filter(|_| is_own)?.1.parse().ok()
}

fn add(counts: &mut Counts, mnemonic: &str, weight: u64) {
    let count = match mnemonic.split_once('_') {
        Some((_, rest)) if ["nop", "wait", "delay"].iter().any(|idle| rest.starts_with(idle)) => return,
        Some(("v", _)) => &mut counts.vector,
        Some(("s", _)) => &mut counts.scalar,
        Some(("global" | "flat" | "scratch" | "buffer" | "tbuffer" | "image" | "ds", _)) => &mut counts.memory,
        _ => return,
    };
    *count = count.saturating_add(weight);
}

/// The IR name on a line `SYMBOL: ; @NAME`, which begins a function.
fn name_on_label(line: &str, symbol: &str) -> Option<String> {
    let name = line.strip_prefix(symbol)?.strip_prefix(':')?.trim_start().strip_prefix("; @")?;
    let Some(quoted) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Some(name.to_owned());
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.starts_with('\\') {
            true => (b'\\', 1),
            false => (u8::from_str_radix(escape.get(..2)?, 16).ok()?, 2),
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Each function, in the assembly's order. A copy of an OpenCL kernel that nothing calls is left out.
pub fn read(assembly: &str) -> Vec<Function> {
    let (mut readings, mut symbol) = (Vec::<Reading>::new(), None);
    for line in assembly.lines() {
        if let Some(typed) = line.strip_prefix("\t.type\t") {
            symbol = typed.strip_suffix(",@function");
        } else if let Some(name) = symbol.and_then(|symbol| name_on_label(line, symbol)) {
            readings.push(Reading { function: Function { name, ..Function::default() }, ..Reading::default() });
        } else if let Some(reading) = readings.last_mut() {
            reading.take_line(line);
        }
    }
    let called: FxHashSet<String> = readings.iter().flat_map(|it| it.function.references.clone()).collect();
    readings
        .retain(|Reading { function, .. }| !function.name.starts_with(KERNEL_COPY) || called.contains(&*function.name));
    let symbols = Symbols::new(assembly);
    readings.into_iter().map(|reading| reading.finish(&symbols)).collect()
}

/// The `f` of `s_add_u32 s0, s0, f@rel32@lo+4`.
fn relocated_symbol(line: &str) -> Option<&str> {
    let symbol = line.strip_prefix("\ts_")?.split_once('@')?.0.rsplit(' ').next()?;
    Some(symbol.strip_prefix(".L").unwrap_or(symbol))
}
