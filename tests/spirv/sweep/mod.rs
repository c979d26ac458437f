//! Puts every operation, at every type, through the back end on edge values, and compares the device with `lli`.

mod program;
mod table;
mod values;

use crate::tools::{PATC, pipe, setting};
use crate::trial::{Answer, Number, Run, Tolerance, Trial, all_pass};
use crate::trusted::{self, compile_noting};
use anyhow::{Context, ensure};
use fastrand::Rng;
use patc_targets::llvm_tool;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use table::{Operation, Type};
use values::{CASES, GROUP};

/// The operations in one shader. A driver's time grows faster than their number.
const BATCH: usize = 48;

/// Each element as a scalar, and some as vectors. `PATC_SWEEP=all` has each with 1 to 5 lanes.
fn types() -> Vec<Type> {
    let some = [(3, "i1"), (4, "i8"), (2, "i64"), (3, "i32"), (5, "i16"), (1, "i32"), (2, "i24")];
    let floats = [(2, "half"), (3, "float"), (2, "double"), (5, "float"), (1, "half")];
    let is_all = std::env::var("PATC_SWEEP").is_ok_and(|wanted| wanted == "all");
    let is_wanted =
        |ty: &Type| ty.lanes.is_none_or(|it| is_all || some.iter().chain(&floats).any(|&one| one == (it, ty.element)));
    let shapes = [None, Some(1), Some(2), Some(3), Some(4), Some(5)];
    Type::elements().flat_map(|element| shapes.map(|lanes| Type { lanes, element })).filter(is_wanted).collect()
}

/// With `PATC_ONLY=TEXT`, only those with that in their code.
fn operations(ty: Type) -> Vec<Operation> {
    let only = std::env::var("PATC_ONLY").unwrap_or_default();
    table::operations(ty).into_iter().filter(|operation| operation.code.contains(&only)).collect()
}

/// The same with an edge for `%b`, since rules and LLVM's code generator treat constants apart.
fn with_constant(operation: &Operation, ty: Type, rng: &mut Rng) -> Option<Operation> {
    let is_free = matches!(&*operation.domain, "any" | "unsigned" | "divisor" | "shift");
    let mut edges = values::edges(ty);
    edges.retain(|&bits| match &*operation.domain {
        "shift" => bits < ty.width().into(),
        "any" => true,
        _ => bits != 0 && bits != u64::MAX >> (64 - ty.width()),
    });
    let bits = rng.choice(edges).filter(|_| is_free && operation.code.contains("%b"))?;
    let constant = ty.splat(&format!("bitcast (i{} u0x{bits:x} to {})", ty.width(), ty.element));
    let [code, definition] = [&operation.code, &operation.definition].map(|code| code.replace("%b", &constant));
    Some(Operation { code, definition, ..operation.clone() })
}

/// The input, and where each operation's operands are in it.
fn input(ty: Type, operations: &[Operation], rng: &mut Rng) -> Vec<u32> {
    let (mut input, mut starts) = (vec![0; operations.len()], BTreeMap::new());
    for (at, operation) in operations.iter().enumerate() {
        input[at] = *starts.entry(&operation.domain).or_insert_with(|| {
            let start = input.len() as u32;
            let lanes = values::operands(ty, &operation.domain, rng).concat();
            input.extend(lanes.into_iter().flat_map(|bits| [bits as u32, (bits >> 32) as u32]));
            start
        });
    }
    input
}

fn host_output(ty: Type, operations: &[Operation], input: &[u32]) -> anyhow::Result<Vec<u32>> {
    let mut file = tempfile::NamedTempFile::new()?;
    // The host's code generator lacks some operations on vectors.
    file.write_all(&pipe(&llvm_tool("opt"), "-passes=scalarizer", program::host(ty, operations, input.len()))?)?;
    let bytes = Vec::from_iter(input.iter().flat_map(|word| word.to_le_bytes()));
    let output = pipe(&llvm_tool("lli"), &format!("-O0 {}", file.path().display()), bytes)?;
    Ok(output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// Halves a batch that does not compile, until the operations at fault are found.
fn check(
    name: &str,
    ty: Type,
    operations: &[Operation],
    rng: &mut Rng,
    fired: &mut BTreeSet<String>,
) -> Vec<anyhow::Result<()>> {
    match (compile_noting(program::shader(ty, operations), fired), operations) {
        (Ok(shader), _) => vec![run(name, ty, operations, shader, rng)],
        (Err(error), [only]) => vec![Err(error.context(only.code.clone()))],
        (Err(error), _) => {
            let halves = operations.chunks(operations.len().div_ceil(2));
            let outcomes = Vec::from_iter(halves.flat_map(|half| check(name, ty, half, rng, fired)));
            if outcomes.iter().all(Result::is_ok) { vec![Err(error.context(name.to_owned()))] } else { outcomes }
        }
    }
}

fn run(name: &str, ty: Type, operations: &[Operation], shader: Vec<u8>, rng: &mut Rng) -> anyhow::Result<()> {
    let (input, size) = (input(ty, operations, rng), program::words(ty));
    let right = host_output(ty, operations, &input).context(name.to_owned())?;
    let answer = |(at, operation): (usize, &Operation)| {
        let kind = ty.number(Some(Tolerance::Exact));
        let kinds = [("%a", kind), ("%b", kind), ("%c", kind), ("%n", Number::Long)].into_iter().enumerate();
        let used = kinds.filter(|(_, (name, _))| operation.code.contains(name));
        Answer {
            what: operation.code.clone(),
            start: at * size,
            number: operation.result.number(operation.tolerance),
            words: right[at * size..][..size].to_vec(),
            operands: used.map(|(index, (_, kind))| (input[at] as usize + index * size, kind)).collect(),
        }
    };
    let answers = operations.iter().enumerate().map(answer).collect();
    let groups = (operations.len() * CASES / GROUP) as u32;
    Trial { name: name.into(), shaders: vec![shader], groups, runs: vec![Run { input, answers }] }.check()
}

/// `PATC_SEED` picks other random operands, and other constants.
#[test]
fn every_operation_agrees_with_the_host() {
    let (mut rng, mut outcomes) = (Rng::with_seed(setting("PATC_SEED").unwrap_or(0)), Vec::new());
    let (mut count, mut fired) = (0, BTreeSet::new());
    for ty in types() {
        let mut accepted = Vec::from_iter(operations(ty).into_iter().filter(|operation| !operation.is_refused));
        if ty.lanes.is_none() {
            accepted.extend(accepted.clone().iter().filter_map(|operation| with_constant(operation, ty, &mut rng)));
        }
        count += accepted.len();
        for (number, batch) in accepted.chunks(BATCH).enumerate() {
            outcomes.extend(check(&format!("sweep of {ty}, part {number}"), ty, batch, &mut rng, &mut fired));
        }
    }
    println!("{count} operations, each on {CASES} sets of operands");
    all_pass(outcomes);
    let mut idle = trusted::rules();
    idle.retain(|(rule, test)| test.as_deref() == Some(trusted::SWEEP) && !fired.contains(rule));
    assert!(idle.is_empty() || std::env::var_os("PATC_ONLY").is_some(), "these did not fire: {idle:?}");
}

#[test]
fn what_vulkan_cannot_compute_is_refused() {
    let refuse = |ty: Type, operation: Operation| {
        let outcome = pipe(PATC, "opt - --emit obj", program::shader(ty, std::slice::from_ref(&operation)));
        let message = outcome.err().with_context(|| format!("`{}` was compiled", operation.code))?.to_string();
        ensure!(message.contains("\n  in function `main`"), "`{}` is not pointed at: {message}", operation.code);
        Ok(())
    };
    let all = types().into_iter().flat_map(|ty| operations(ty).into_iter().map(move |operation| (ty, operation)));
    all_pass(all.filter(|(_, operation)| operation.is_refused).map(|(ty, operation)| refuse(ty, operation)));
}
