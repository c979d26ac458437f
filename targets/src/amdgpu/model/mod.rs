//! What AMDGPU's intrinsics mean, for proofs.

mod arithmetic;
mod buffer;
mod dot;
mod wave;
mod words;

pub use words::certain_word;

use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::{Bits, Lane};
use patc_prover::term::Term;
use patc_prover::{Cpu, Execution, Machine, Summary, Value};

/// Every AMDGPU CPU at once.
pub struct Model;

fn short_name(op: Op) -> Option<&'static str> {
    op.name().strip_prefix("llvm.amdgcn.")
}

fn is_from(cpu: Cpu, generation: u128) -> Term {
    cpu.generation.like(generation).at_most(cpu.generation)
}

impl Machine for Model {
    fn pointer_bits(&self, space: u32) -> Option<u32> {
        match space {
            2 | 3 | 5 | 6 => Some(32),
            7 | 9 => None,
            buffer::DESCRIPTOR_SPACE => Some(128),
            _ => Some(64),
        }
    }

    fn stack_space(&self) -> u32 {
        5
    }

    fn cpu(&self) -> Cpu {
        let (generation, is_wide) = (Term::fresh(4), Term::fresh(1));
        let wave_size = is_wide.choose(&Term::literal(7, 64), &Term::literal(7, 32));
        let cpu = Cpu { generation, wave_size, has_long_counts: Term::fresh(1), exists: is_wide };
        let is_known = is_from(cpu, 6) & !is_from(cpu, 14);
        Cpu { exists: is_known & (is_wide | is_from(cpu, 10)) & cpu.has_long_counts.implies(is_from(cpu, 12)), ..cpu }
    }

    fn feature(&self, cpu: Cpu, name: &str) -> Option<Term> {
        (name == "45-bit-num-records-buffer-resource").then_some(cpu.has_long_counts)
    }

    fn has_intrinsic(&self, op: Op, result: Scalar) -> bool {
        let has_words = matches!(short_name(op), Some("ubfe" | "sbfe" | "mul.u24" | "mul.i24"));
        !has_words || matches!(result, Scalar::Int(32 | 64))
    }

    fn intrinsic(&self, run: &mut Execution, call: Value, thread: Term, index: usize) -> Option<Lane<Term>> {
        let instruction = run.instruction(call)?;
        let name = short_name(instruction.op)?;
        let operands: Vec<Lane<Term>> = instruction.operands.iter().map(|&it| run.lane(it, thread, index)).collect();
        match name {
            "make.buffer.rsrc" => buffer::descriptor(run, call, &operands),
            _ => arithmetic::apply(run, call, name, &operands)
                .or_else(|| dot::apply(run, call, name, thread))
                .or_else(|| wave::apply(run, call, name, &operands, thread, index)),
        }
    }

    fn observe(&self, run: &mut Execution, call: Value) -> Option<Vec<Lane<Term>>> {
        buffer::Access::of(run, call).map(|access| access.observe(run))
    }

    fn summarise(&self, run: &mut Execution, call: Value) -> Option<[Summary; 2]> {
        buffer::Access::of(run, call).map(|access| access.summarise(run))
    }

    fn are_alike(&self, a: Op, b: Op) -> bool {
        buffer::Layout::of(a).is_some_and(|layout| Some(layout) == buffer::Layout::of(b))
    }

    fn promise(&self, run: &mut Execution, name: &str, root: Value) -> Option<Term> {
        buffer::Access::of(run, root)?.promise(run, name)
    }
}
