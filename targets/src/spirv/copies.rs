//! Makes a loop of each copy or fill that is too long for the rules to write out, or whose length varies.

use super::layout::scalar_sizes;
use super::pointers::{ancestry, declared_type, objects};
use crate::llvm::edit::{Comparison, Module, Shape, Type, Value};

/// The most bytes that the rules take at once.
const LONGEST: u64 = 256;

pub fn is_copy(instruction: Value) -> bool {
    ["llvm.memcpy.", "llvm.memmove.", "llvm.memset."].iter().any(|name| instruction.calls(name))
}

/// The bytes to take in each iteration. Less than a scalar would race in shared memory.
fn unit(module: Module, destination: Value, length: Value) -> u64 {
    let declared: Vec<Type> = ancestry(destination).into_iter().filter_map(declared_type).collect();
    // Whole elements keep each offset in one member of a struct.
    let inner = |ty: &Type| if let Shape::Array(_, element) = ty.shape() { Some(element) } else { None };
    let element = std::iter::successors(declared.first().copied(), inner).last().map(|ty| module.size(ty));
    match (element, length.number()) {
        (Some(size @ 4..=LONGEST), Some(length)) if length % u128::from(size) == 0 => size,
        _ => {
            let widest = declared.iter().flat_map(|&ty| scalar_sizes(module, ty)).fold(4, u64::max).next_power_of_two();
            widest.min(1 << module.trailing_zeros(length).min(LONGEST.ilog2()))
        }
    }
}

fn make_loop(module: Module, copy: Value) {
    let (destination, source, length) = (copy.operand(0), copy.operand(1), copy.operand(2));
    let (word, unit) = (module.int(32), unit(module, destination, length));
    let count = match length.number() {
        Some(length) => word.number((length as u32 / unit as u32).into()),
        None => copy.compute("lshr", &[copy.resize("zext", length, word), word.number(unit.ilog2().into())]),
    };
    let may_overlap = || objects(destination).iter().any(|object| objects(source).contains(object));
    let backwards = (copy.calls("llvm.memmove") && may_overlap()).then(|| {
        let is_alike = source.ty() == destination.ty();
        let source = if is_alike { source } else { copy.build("addrspacecast", destination.ty(), &[source]) };
        copy.compare(Comparison::LLVMIntUGT, destination, source)
    });
    let (before, after) = (copy.block(), copy.next().split_block());
    let body = copy.split_block();
    let header = body.new_predecessor();
    before.jump(header);
    let done = header.terminator().build("phi", word, &[]);
    header.branch(header.terminator().compare(Comparison::LLVMIntULT, done, count), body, after);
    let next = copy.compute("add", &[done, word.number(1)]);
    done.add_incoming(word.zero(), before);
    done.add_incoming(next, body);
    let index = backwards.map_or(done, |it| copy.compute("select", &[it, copy.compute("sub", &[count, next]), done]));
    for (at, pointer) in [(0, destination), (1, source)].into_iter().filter(|end| end.1.ty().space().is_some()) {
        copy.set_operand(at, copy.step(module.int(8).array(unit), pointer, index));
    }
    copy.set_operand(2, length.ty().number(unit));
    body.jump(header);
}

pub fn make_loops(module: Module) {
    for copy in module.instructions().into_iter().filter(|&it| is_copy(it) && it.operand(3).ty().width() == Some(1)) {
        // A volatile one promises nothing of the accesses that it is made of.
        copy.set_operand(3, module.int(1).zero());
        if copy.operand(2).number().is_none_or(|length| length > LONGEST.into()) {
            make_loop(module, copy);
        }
    }
}
