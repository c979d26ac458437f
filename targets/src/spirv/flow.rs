//! Makes branches nest as `if` and `while` do. LLVM's code generator arranges that only for simple cases.

use super::Passes;
use crate::llvm::edit::{Block, Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

const LOOP_TOKEN: &str = "llvm.experimental.convergence.loop";

/// A loop's header, and the terminators that jump back to it.
struct Loop {
    header: Block,
    latches: Vec<Value>,
}

impl Loop {
    fn blocks(&self) -> FxHashSet<Block> {
        let mut blocks = FxHashSet::from_iter([self.header]);
        let mut pending: Vec<Block> = self.latches.iter().map(|latch| latch.block()).collect();
        while let Some(block) = pending.pop() {
            if blocks.insert(block) {
                pending.extend(block.predecessors());
            }
        }
        blocks
    }
}

/// Inner loops come before those around them.
fn loops(function: Value) -> Vec<Loop> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    // The blocks on the path from the entry, each with the latches that have been found for it.
    let mut open: FxHashMap<Block, Vec<Value>> = FxHashMap::default();
    let (mut path, mut next) = (Vec::<(Block, Vec<Block>)>::new(), Some(function.entry()));
    loop {
        match (next, path.last()) {
            (Some(block), _) if seen.insert(block) => {
                open.insert(block, Vec::new());
                path.push((block, block.successors()));
            }
            (Some(block), Some((from, _))) => {
                open.get_mut(&block).into_iter().for_each(|it| it.push(from.terminator()))
            }
            (None, Some(&(header, _))) => {
                path.pop();
                found.extend(open.remove(&header).filter(|it| !it.is_empty()).map(|latches| Loop { header, latches }));
            }
            (_, None) => return found,
        }
        next = path.last_mut().and_then(|(_, unvisited)| unvisited.pop());
    }
}

fn all_loops(module: Module) -> impl Iterator<Item = Loop> {
    module.functions().into_iter().filter(|function| function.has_body()).flat_map(loops)
}

fn phis(block: Block) -> impl Iterator<Item = Value> {
    block.instructions().into_iter().take_while(|it| it.is(Opcode::LLVMPHI))
}

/// Moves each convergence token to the start of its block, where it stays when the block is split.
pub fn raise_tokens(module: Module) {
    for token in module.instructions().into_iter().rev().filter(|call| call.calls("llvm.experimental.convergence.")) {
        let start = token.block().instructions().into_iter().find(|it| !it.is(Opcode::LLVMPHI));
        token.move_before(start.unwrap_or(token));
    }
}

/// A wave operation on the way to a `break` joins only the lanes that leave in the same iteration. Structuring would
/// move it to after the loop, so it is given a jump back to the header, which is never taken.
pub fn keep_wave_operations_in_loops(module: Module) {
    for mut it in all_loops(module) {
        let tokens = it.header.instructions().into_iter().filter(|call| call.calls(LOOP_TOKEN));
        let mut inside = it.blocks();
        for operation in tokens.flat_map(Value::users) {
            let block = operation.block();
            if !inside.contains(&block) {
                let rest = operation.next().split_block();
                block.branch(module.int(1).zero(), it.header, rest);
                phis(it.header).for_each(|phi| phi.add_incoming(phi, block));
                it.latches.push(block.terminator());
                inside = it.blocks();
            }
        }
    }
}

/// Whether a value rests on more than arithmetic on the phis of the loop's header and on values from outside it.
fn rests_on_body(values: &[Value], header: Block, inside: &FxHashSet<Block>) -> bool {
    let (mut pending, mut seen) = (values.to_vec(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let is_carried = || value.is(Opcode::LLVMPHI) && value.block() == header;
        if value.is_instruction() && inside.contains(&value.block()) && !is_carried() && seen.insert(value) {
            use Opcode::*;
            if matches!(value.opcode(), Some(LLVMPHI | LLVMLoad | LLVMAtomicRMW | LLVMCall)) {
                return true;
            }
            pending.extend(value.operands());
        }
    }
    false
}

/// Makes a structured loop go round once more and leave from its header, so that its results are the header's phis.
///
/// Mesa 22.3's lavapipe keeps only phis for a lane that has left a loop. While other lanes go on, it computes that
/// lane's other values again, with zero for whatever they load.
fn leave_from_header(module: Module, it: &Loop, others: &mut [Loop]) -> Option<()> {
    let (&[back], header, inside) = (it.latches.as_slice(), it.header, it.blocks()) else { return None };
    let exits: Vec<Block> =
        inside.iter().flat_map(|block| block.successors()).filter(|to| !inside.contains(to)).collect();
    let targets = back.block().successors();
    let exit = *exits.first().filter(|exit| exits.len() == 1 && targets.contains(exit))?;
    let users_outside =
        |value: Value| Vec::from_iter(value.users().into_iter().filter(|it| !inside.contains(&it.block())));
    let code =
        header.function().blocks().into_iter().filter(|block| inside.contains(block)).flat_map(Block::instructions);
    let results: Vec<Value> = code.filter(|&value| !users_outside(value).is_empty()).collect();
    if !rests_on_body(&results, header, &inside) {
        return None;
    }
    let users: Vec<Vec<Value>> = results.iter().map(|&result| users_outside(result)).collect();
    let start = header.instructions().into_iter().find(|it| !it.is(Opcode::LLVMPHI) && !it.calls(LOOP_TOKEN))?;
    let (body, latch) = (start.split_block(), back.block());
    let carry = |first: Value, next: Value| {
        let phi = header.terminator().build("phi", next.ty(), &[]);
        header
            .predecessors()
            .into_iter()
            .for_each(|from| phi.add_incoming(if from == latch { next } else { first }, from));
        phi
    };
    for (result, users) in results.into_iter().zip(users) {
        // A driver would simplify a phi that starts as `undef` away.
        let is_carrier = |phi: &Value| {
            phi.incoming().contains(&(result, latch)) && !phi.operands().iter().any(|it| it.is_undefined())
        };
        let kept = phis(header).find(is_carrier).unwrap_or_else(|| carry(result.ty().zero(), result));
        users.into_iter().for_each(|user| user.replace_operand(result, kept));
    }
    for old in phis(exit) {
        let new = old.build("phi", old.ty(), &[]);
        for (value, from) in old.incoming() {
            new.add_incoming(value, if from == latch { header } else { from });
        }
        old.replace_with(new);
    }
    let condition = carry(module.int(1).number((targets[0] == header).into()), back.operand(0));
    let [yes, no] = [0, 1].map(|side| if targets[side] == header { body } else { exit });
    header.branch(condition, yes, no);
    // The way out of this loop may be the way back in one around it.
    others.iter_mut().flat_map(|it| &mut it.latches).filter(|it| **it == back).for_each(|it| *it = header.terminator());
    latch.jump(header);
    Some(())
}

pub fn structure(module: Module, passes: Passes) -> anyhow::Result<()> {
    let ends = module.instructions().into_iter().filter(|end| end.is(Opcode::LLVMUnreachable));
    ends.map(Value::block).for_each(|block| block.return_poison());
    passes("function(adce,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg)")?;
    let mut pending: VecDeque<Loop> = all_loops(module).collect();
    while let Some(it) = pending.pop_front() {
        leave_from_header(module, &it, pending.make_contiguous());
    }
    Ok(())
}
