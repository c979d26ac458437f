//! Nothing that LLVM's `print<uniformity>` calls divergent is called uniform, with no exceptions.
//!
//! Each value in question is the operand of a `freeze` named `%probeN`, which a rule removes if it is uniform there.

mod support;

use fastrand::Rng;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::signature::{Class, Element, Lanes, Shape};
use patc_engine::rewrite::Options;
use patc_targets::llvm_tool;
use std::collections::BTreeSet;
use std::process::Command;
use support::{attempt, cases, rewrite, rules};

const HEAD: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";
const PROBE: &str = "rule probe { freeze(x) if uniform(x) => poison }";

fn probes<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    lines.filter_map(|line| Some(line.split_once(" = freeze")?.0.rsplit_once("%probe")?.1.to_owned())).collect()
}

/// The probes that are uniform for patc, and those that are for LLVM. The first must be among the second.
fn uniform_probes(ir: &str) -> (usize, usize) {
    let all = probes(ir.lines());
    let ours = &all - &probes(rewrite(ir, &rules(PROBE), &Options::default()).unwrap().0.lines());
    let done = attempt(
        Command::new(llvm_tool("opt")).args(["-mcpu=gfx942", "-passes=print<uniformity>", "-disable-output"]),
        ir,
    );
    let report = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{report}");
    let divergent = probes(report.lines().filter(|line| line.contains("DIVERGENT:") || line.starts_with("Used by")));
    assert_eq!(&ours & &divergent, BTreeSet::new(), "these probes are wrongly uniform");
    (ours.len(), all.len() - divergent.len())
}

/// The blocks that every path from the entry to each block passes through; `None` for an unreachable one.
fn dominators(successors: &[Vec<usize>]) -> Vec<Option<Vec<usize>>> {
    let reaches = |target: usize, avoided: usize| {
        let (mut seen, mut pending) = (BTreeSet::from([avoided]), vec![0]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                pending.extend(&successors[block]);
            }
        }
        seen.contains(&target)
    };
    let of =
        |block| reaches(block, usize::MAX).then(|| (0..successors.len()).filter(|&it| !reaches(block, it)).collect());
    (0..successors.len()).map(of).collect()
}

/// A kernel with any control flow. Block `n` defines `%pn` by a phi, and `%vn`; it may use those of its dominators.
fn kernel(rng: &mut Rng, name: usize) -> String {
    let count = rng.usize(3..11);
    let mut successors: Vec<Vec<usize>> = vec![vec![1]];
    for block in 1..count {
        let target = |rng: &mut Rng| {
            if rng.u8(..4) == 0 { rng.usize(1..=block) } else { rng.usize(block + 1..=count.min(block + 3)) }
        };
        successors.push(
            [block + 1].into_iter().chain((0..rng.choice([0, 1, 1, 1, 2]).unwrap()).map(|_| target(rng))).collect(),
        );
        rng.shuffle(&mut successors[block]);
    }
    successors.push(Vec::new());
    let dominators = dominators(&successors);
    let value = |rng: &mut Rng, block: usize, own: bool| {
        let above = dominators[block]
            .iter()
            .flatten()
            .copied()
            .chain(own.then_some(block))
            .filter(|&it| it > 0 && (own || it != block));
        let names: Vec<String> = above.flat_map(|it| [format!("%p{it}"), format!("%v{it}")]).collect();
        rng.choice(names).filter(|_| rng.u8(..4) > 0).unwrap_or_else(|| rng.choice(["%u", "1", "2"]).unwrap().into())
    };
    let mut ir = format!("define amdgpu_kernel void @k{name}(i32 %u, ptr addrspace(1) %g) {{\nb0:\n");
    ir += "%tid = call i32 @llvm.amdgcn.workitem.id.x()\nbr label %b1\n";
    for block in 1..=count {
        let mut edges = Vec::new();
        for (from, targets) in successors.iter().enumerate() {
            let incoming = format!("[{}, %b{from}]", value(rng, from, true));
            edges.extend(targets.iter().filter(|&&to| to == block).map(|_| incoming.clone()));
        }
        ir += &format!("b{block}:\n%p{block} = phi i32 {}\n%v{block} = ", edges.join(", "));
        ir += &match rng.u8(..6) {
            0 => "load i32, ptr addrspace(1) %g\n".to_owned(),
            1 => format!("call i32 @llvm.amdgcn.readfirstlane(i32 %p{block})\n"),
            _ => format!("add i32 %p{block}, {}\n", value(rng, block, false)),
        };
        // In a cycle with two entries LLVM calls even a probe of a constant divergent, so only instructions are probed.
        for probe in 0..3 {
            let probed = Some(value(rng, block, true)).filter(|name| name.len() > 2);
            ir.extend(probed.map(|probed| format!("%probe{name}.{block}.{probe} = freeze i32 {probed}\n")));
        }
        let tested = if rng.u8(..4) == 0 { "%tid".to_owned() } else { value(rng, block, true) };
        ir += &match successors[block][..] {
            [] => "ret void\n".to_owned(),
            [to] => format!("br label %b{to}\n"),
            [a, b] => format!("%c{block} = icmp ult i32 {tested}, %u\nbr i1 %c{block}, label %b{a}, label %b{b}\n"),
            [a, b, c, ..] => format!("switch i32 {tested}, label %b{a} [i32 1, label %b{b} i32 2, label %b{c}]\n"),
        };
    }
    ir + "}\n"
}

#[test]
fn control_flow_makes_divergent_all_that_it_does_for_llvm() {
    let mut rng = Rng::with_seed(6);
    let kernels: String = (0..cases(1500)).map(|name| kernel(&mut rng, name)).collect();
    let (ours, llvm) = uniform_probes(&format!("{HEAD}{kernels}"));
    assert!(ours * 100 > llvm * 75, "only {ours} of LLVM's {llvm} uniform values are found");
}

/// One instance of a type in a signature.
fn instance(shape: &Shape) -> Option<String> {
    let (lanes, element) = match shape {
        Shape::Of(lanes, element) => (lanes, element),
        Shape::Struct(fields) => {
            return Some(format!("{{{}}}", fields.iter().map(instance).collect::<Option<Vec<_>>>()?.join(",")));
        }
        _ => return None,
    };
    let element = match *element {
        Element::Exactly(Scalar::Pointer(space)) => format!("ptr addrspace({space})"),
        Element::Exactly(scalar) => scalar.to_string(),
        Element::Variable { class, .. } if class.contains(Class::INT) => "i32".to_owned(),
        Element::Variable { class, .. } => {
            (if class == Class::FLOAT { "float" } else { "ptr addrspace(1)" }).to_owned()
        }
    };
    Some(match *lanes {
        Lanes::Exactly(count) => format!("<{count} x {element}>"),
        Lanes::Variable { vector_only: true, .. } => format!("<2 x {element}>"),
        _ => element,
    })
}

#[test]
fn no_intrinsic_or_access_is_uniform_unless_llvm_agrees() {
    let mut kernels = Vec::new();
    for op in Op::all().filter(|op| op.name().starts_with("llvm.amdgcn.")) {
        let signature = op.signature();
        let types: Option<Vec<String>> = signature.operands.iter().map(|operand| instance(&operand.shape)).collect();
        let (Some(types), Some(result)) = (types, instance(&signature.result)) else { continue };
        let parameters: Vec<String> = types.iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}")).collect();
        let argument = |index: usize| {
            if signature.operands[index].immediate { format!("{} 0", types[index]) } else { parameters[index].clone() }
        };
        let call =
            format!("call {result} @{}({})", op.name(), Vec::from_iter((0..types.len()).map(argument)).join(", "));
        kernels.push((parameters.join(", "), call, result));
    }
    for space in 0..8 {
        let pointer = format!("ptr addrspace({space}) %p");
        kernels.push((pointer.clone(), format!("load i32, {pointer}"), "i32".into()));
        kernels.push((pointer.clone(), format!("atomicrmw add {pointer}, i32 1 monotonic"), "i32".into()));
    }
    let mut ir = HEAD.to_owned();
    for (index, (parameters, instruction, ty)) in kernels.iter().enumerate() {
        let kernel = format!(
            "define amdgpu_kernel void @k{index}({parameters}) {{\n%v = {instruction}\n%probe{index} = freeze {ty} %v\nret void\n}}\n"
        );
        // The verifier refuses some of these guesses at types and immediates.
        if rewrite(&format!("{HEAD}{kernel}"), &rules(""), &Options::default()).is_ok() {
            ir += &kernel;
        }
    }
    let (ours, _) = uniform_probes(&ir);
    assert!(ours > 55 && probes(ir.lines()).len() > 800, "{ours} uniform");
}
