//! Compiles a module for this machine and calls its functions.
//!
//! Each value travels in a slot of 32 bytes: a scalar as an `i128`, a vector as up to four `i64`s.

use crate::generate::MOST_PARAMETERS;
use crate::interpret::{Function, Ty, Value};
use patc_targets::llvm_tool;
use std::fmt::Write;
use std::fs::File;
use std::path::Path;
use std::process::Command;

const SLOT: usize = 32;

fn carrier(ty: Ty) -> Ty {
    Ty { width: if ty.lanes.is_some() { 64 } else { 128 }, ..ty }
}

/// A function of one signature that takes the arguments from slots, and writes the result to the first.
fn wrapper(function: &Function) -> String {
    let cast = |widens: bool, ty: Ty| match widens {
        _ if ty == carrier(ty) => "bitcast",
        true => "zext",
        false => "trunc",
    };
    let (name, mut arguments) = (&function.name, Vec::new());
    let mut text = format!("define void {name}.slots(ptr %slots) {{\n");
    for (n, ty) in function.parameters().enumerate() {
        writeln!(text, "%p{n} = getelementptr i8, ptr %slots, i64 {}", (n + 1) * SLOT).unwrap();
        writeln!(text, "%w{n} = load {}, ptr %p{n}, align 8", carrier(ty)).unwrap();
        writeln!(text, "%a{n} = {} {} %w{n} to {ty}", cast(false, ty), carrier(ty)).unwrap();
        arguments.push(format!("{ty} %a{n}"));
    }
    let ty = function.result_type();
    writeln!(text, "%r = call {ty} {name}({})", arguments.join(", ")).unwrap();
    // A poison lane must not spoil the others.
    writeln!(text, "%f = freeze {ty} %r\n%w = {} {ty} %f to {}", cast(true, ty), carrier(ty)).unwrap();
    text + &format!("store {} %w, ptr %slots, align 8\nret void\n}}\n", carrier(ty))
}

/// The result of each call, which is the index of one of `functions` and its arguments.
pub fn run(module: &str, functions: &[Function], calls: &[(usize, Vec<Value>)], folder: &Path) -> Vec<Value> {
    let table = Vec::from_iter(functions.iter().map(|function| format!("ptr {}.slots", function.name))).join(", ");
    let wrappers: String = functions.iter().map(wrapper).collect();
    let program = format!("{module}{wrappers}@functions = constant [{} x ptr] [{table}]\n", functions.len());
    std::fs::write(folder.join("program.ll"), program).unwrap();
    std::fs::write(folder.join("driver.c"), include_str!("driver.c")).unwrap();
    let mut clang = Command::new(llvm_tool("clang"));
    clang.args(["-w", "-O0", &format!("-DSLOTS={}", MOST_PARAMETERS + 1), "driver.c", "program.ll", "-o", "program"]);
    assert!(clang.current_dir(folder).status().expect("clang is installed").success());

    let mut records = Vec::new();
    for (index, arguments) in calls {
        let mut record = [[0; SLOT]; MOST_PARAMETERS + 1];
        record[0][..8].copy_from_slice(&(*index as u64).to_le_bytes());
        for ((slot, ty), value) in record[1..].iter_mut().zip(functions[*index].parameters()).zip(arguments) {
            for (bytes, lane) in slot.chunks_mut(carrier(ty).width as usize / 8).zip(value) {
                bytes.copy_from_slice(&lane.unwrap_or(0).to_le_bytes()[..bytes.len()]);
            }
        }
        records.extend(record.as_flattened());
    }
    std::fs::write(folder.join("calls"), records).unwrap();
    let done = Command::new(folder.join("program")).stdin(File::open(folder.join("calls")).unwrap()).output().unwrap();
    assert!(done.status.success(), "the program ended with {}", done.status);
    let result = |((index, _), slot): (&(usize, _), &[u8])| {
        let ty = functions[*index].result_type();
        let lane = |bytes: &[u8]| Some(bytes.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte)));
        slot.chunks(carrier(ty).width as usize / 8).take(ty.count()).map(lane).collect()
    };
    calls.iter().zip(done.stdout.chunks(SLOT)).map(result).collect()
}
