//! Takes apart the vectors that Vulkan lacks, which has those of two to four lanes, and the loads that a driver gets wrong.

use super::Passes;
use super::pointers::{accesses, member, objects};
use super::widths::is_legal_width;
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use rustc_hash::FxHashSet;

pub fn is_legal_vector(lanes: u32, lane: Type) -> bool {
    (2..=4).contains(&lanes) && (lane.shape() == Shape::Float || lane.width().is_some_and(is_legal_width))
}

fn is_odd(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Vector(lanes, lane) if !is_legal_vector(lanes, lane))
}

/// The lanes of a scalar or a vector, and the bits in each.
fn lanes(module: Module, ty: Type) -> (u32, u32) {
    let (count, lane) = if let Shape::Vector(count, lane) = ty.shape() { (count, lane) } else { (1, ty) };
    (count, lane.width().unwrap_or_else(|| 8 * module.size(lane) as u32))
}

/// Rewrites a `bitcast` as shifts of one integer, which `widths` makes legal in turn.
fn cast_by_shifts(module: Module, cast: Value) {
    let (source, word) = (cast.operand(0), module.int(32));
    let reinterpret =
        |value: Value, ty: Type| if value.ty() == ty { value } else { cast.build("bitcast", ty, &[value]) };
    let (count, width) = lanes(module, source.ty());
    let whole = module.int(count * width);
    let bits = match source.ty().parts().pop() {
        None => reinterpret(source, whole),
        Some(lane) => (0..count).fold(whole.zero(), |bits, at| {
            let lane =
                reinterpret(cast.build("extractelement", lane, &[source, word.number(at.into())]), module.int(width));
            let shifted = cast.compute("shl", &[cast.resize("zext", lane, whole), whole.number((at * width).into())]);
            cast.compute("or", &[bits, shifted])
        }),
    };
    let (count, width) = lanes(module, cast.ty());
    cast.replace_with(match cast.ty().parts().pop() {
        None => reinterpret(bits, cast.ty()),
        Some(lane) => (0..count).fold(cast.ty().poison(), |vector, at| {
            let shifted = cast.compute("lshr", &[bits, whole.number((at * width).into())]);
            let lane = reinterpret(cast.resize("zext", shifted, module.int(width)), lane);
            cast.build("insertelement", cast.ty(), &[vector, lane, word.number(at.into())])
        }),
    });
}

/// If any vector is one that SPIR-V lacks, does all vector arithmetic lane by lane.
pub fn scalarise_odd(module: Module, passes: Passes) -> anyhow::Result<()> {
    passes("function(expand-reductions)")?;
    let (mut any_odd, has_no_bits) =
        (false, |ty: Type| matches!(ty.shape(), Shape::Vector(_, lane) if lane.width() == Some(1)));
    for instruction in module.instructions() {
        let types: Vec<Type> = instruction.operands().into_iter().chain([instruction]).map(Value::ty).collect();
        any_odd |= types.iter().copied().any(is_odd);
        let is_awkward =
            |&ty: &Type| is_odd(ty) || has_no_bits(ty) || ty.width().is_some_and(|bits| !is_legal_width(bits));
        let has_pointers = types[0].contains(&|shape| matches!(shape, Shape::Pointer(_)));
        if instruction.is(Opcode::LLVMBitCast) && types.iter().any(is_awkward) && !has_pointers {
            cast_by_shifts(module, instruction);
        }
    }
    if any_odd { passes("function(scalarizer)") } else { Ok(()) }
}

/// Whether a chain ends at one lane of a vector.
fn is_lane(pointer: Value) -> bool {
    let operands = if pointer.is(Opcode::LLVMGetElementPtr) { pointer.operands() } else { Vec::new() };
    let [_, _, path @ .., _] = operands.as_slice() else { return false };
    let outer = path.iter().copied().try_fold(pointer.held(), member);
    outer.is_some_and(|outer| matches!(outer.shape(), Shape::Vector(..)))
}

/// Loads each vector lane by lane from an object in which any lane is accessed alone.
///
/// Mesa 22.3 narrows a load to the lanes that are used, and then forwards the wrong one to a load of a single lane.
pub fn load_by_lanes(module: Module) {
    let mixed: FxHashSet<Value> = accesses(module).filter(|it| is_lane(it.1)).flat_map(|it| objects(it.1)).collect();
    let is_plain_load = |it: Value| it.is(Opcode::LLVMLoad) && !it.is_volatile();
    for (load, pointer, ty) in accesses(module).filter(|it| is_plain_load(it.0)) {
        let Shape::Vector(count, lane) = ty.shape() else { continue };
        if objects(pointer).iter().any(|object| mixed.contains(object)) {
            let (word, is_chain) = (module.int(32), pointer.is(Opcode::LLVMGetElementPtr));
            let (held, path) =
                if is_chain { (pointer.held(), pointer.operands()) } else { (ty, vec![pointer, word.zero()]) };
            load.replace_with((0..count.into()).map(|at| word.number(at)).fold(ty.poison(), |vector, at| {
                let chain = load.chain(held, &[path.as_slice(), &[at]].concat());
                load.build("insertelement", ty, &[vector, load.build("load", lane, &[chain]), at])
            }));
        }
    }
}
