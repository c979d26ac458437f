//! Moves the members of clang's structs and constant buffers to Direct3D's offsets.
//!
//! Such memory is first declared as clang wrote it, so that the rules make each access a path to a member. Each path
//! then becomes the member's true offset, and the rules find a path through the type that the host has.

mod packing;

pub use packing::{ROW_BYTES, is_padding};

use super::pointers::{GET_POINTER, access, contents, is_update, objects, reached_type};
use super::resources::{bindings, name_of};
use super::shared::Misfit;
use super::{buffers, space, variables};
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use anyhow::{bail, ensure};
use packing::{Packed, Packing, Place};
use rustc_hash::FxHashMap;

/// What becomes of memory that is declared as written.
struct Move {
    name: String,
    /// Of a buffer's element, or of all that other memory holds.
    place: Place,
    moved: Type,
}

/// By the type that the memory is declared with, which nothing else has.
#[derive(Default)]
pub struct Moves(FxHashMap<Type, Move>);

/// Whether clang may have written a type for HLSL. It names each struct, and pads none.
fn is_hlsl(module: Module, ty: Type) -> bool {
    let parts = ty.parts();
    let is_named = || ["struct.", "class."].iter().any(|prefix| ty.name().starts_with(prefix));
    let is_unpadded = || parts.iter().map(|&part| module.size(part)).sum::<u64>() == module.size(ty);
    let is_struct = matches!(ty.shape(), Shape::Struct(_));
    (!is_struct || is_named() && is_unpadded()) && parts.iter().all(|&part| is_hlsl(module, part))
}

/// How a struct of a buffer or of the push constants moves, unless it stays.
fn repacked(module: Module, ty: Type, name: &str) -> anyhow::Result<Option<Packed>> {
    if !matches!(ty.shape(), Shape::Struct(_)) || !is_hlsl(module, ty) {
        return Ok(None);
    }
    // HLSL has no such integers. They are what is left of bit-fields and empty structs, or else the IR is no compiler's.
    if ty.contains(&|shape| matches!(shape, Shape::Int(width) if !matches!(width, 16 | 32 | 64))) {
        ensure!(
            !module.has_metadata("llvm.ident"),
            "`{name}` holds bit-fields or an empty struct, and the IR does not say where Direct3D puts those; \
             declare whole integers"
        );
        return Ok(None);
    }
    Ok(Some(Packing::Natural.pack(module, ty)).filter(|packed| packed.written != packed.moved))
}

/// The bytes from one element of a buffer to the next, for the host.
pub fn stride(module: Module, element: Type) -> u64 {
    module.size(repacked(module, element, "").ok().flatten().map_or(element, |packed| packed.moved))
}

impl Moves {
    /// Declares as written the push constants, if they are to move.
    pub fn plan_push_constants(&mut self, module: Module) -> anyhow::Result<()> {
        for global in module.globals().into_iter().filter(|global| global.ty().space() == Some(space::PUSH_CONSTANT)) {
            if let Some(packed) = repacked(module, global.held(), &global.name())? {
                let written = module.unique_struct(c"Written", &[packed.written]);
                self.add(written, global.name(), 0, packed.place, packed.moved);
                module.replace_global(global, written, space::PUSH_CONSTANT);
            }
        }
        Ok(())
    }

    /// Likewise for buffers. No `select` may choose among their handles.
    pub fn plan_buffers(&mut self, module: Module) -> anyhow::Result<()> {
        let mut declared = FxHashMap::default();
        for handle in bindings(module) {
            let Some(held) = contents(handle.ty()) else { continue };
            if buffers::is_constant(handle) && held.name().contains("__cblayout_") {
                self.separate_constants(module, handle, held);
            } else if let Shape::Array(0, element) = held.shape()
                && let Some(packed) = repacked(module, element, &name_of(handle))?
            {
                let written = *declared.entry((element, name_of(handle))).or_insert_with(|| {
                    let written = module.unique_struct(c"Written", &[packed.written]).array(0);
                    self.add(written, name_of(handle), 0, packed.place, packed.moved.array(0))
                });
                buffers::retype(handle, written);
            }
        }
        Ok(())
    }

    /// Declares one buffer as written again, in scalars that a store covers whole. Says whether there was one.
    pub fn fit_to_stores(&mut self, module: Module) -> bool {
        let misfits = module.instructions().into_iter().filter_map(|it| Misfit::new(module, it));
        for misfit in misfits.filter(Misfit::is_partial_store) {
            let (Some(old), &[element]) = (self.0.get(&misfit.declared), misfit.declared.parts().as_slice()) else {
                continue;
            };
            let (pieces, place) = packing::in_pieces(module, element, &old.place, misfit.grain());
            let written = module.unique_struct(c"Written", &pieces.parts()).array(0);
            self.0.insert(written, Move { name: old.name.clone(), place, moved: old.moved });
            for handle in bindings(module).filter(|handle| contents(handle.ty()) == Some(misfit.declared)) {
                buffers::retype(handle, written);
            }
            return true;
        }
        false
    }

    fn add(&mut self, written: Type, name: String, offset: u64, place: Place, moved: Type) -> Type {
        self.0.insert(written, Move { name, place: Place::Members(vec![(offset, place)]), moved });
        written
    }

    /// Gives each member of a constant buffer a handle of its own, so that no index into it can reach another.
    fn separate_constants(&mut self, module: Module, handle: Value, layout: Type) {
        let constants = packing::constants(module, layout);
        let end = constants.iter().map(|it| it.offset + it.packed.size.unwrap_or(0)).fold(1, u64::max);
        let rows = module.int(32).vector(4).array(end.div_ceil(ROW_BYTES));
        let pointers = Vec::from_iter(handle.users().into_iter().filter(|user| user.calls(GET_POINTER)));
        for constant in constants {
            let is_to_it = |pointer: &&Value| pointer.operand(1).number() == Some(constant.field as u128);
            let own = Vec::from_iter(pointers.iter().filter(is_to_it).map(|&pointer| (pointer, pointer.name())));
            let Some((_, name)) = own.first() else { continue };
            let name = name.split('.').next().filter(|name| !name.is_empty()).map_or(name_of(handle), str::to_owned);
            let written = module.unique_struct(c"Written", &[constant.packed.written]);
            self.add(written, name, constant.offset, constant.packed.place, rows);
            let Some(twin) = buffers::twin(handle, written) else { continue };
            for (pointer, _) in own {
                pointer.replace_uses(pointer.build(GET_POINTER, pointer.ty(), &[twin, module.int(32).zero()]));
            }
        }
    }

    pub fn has(&self, declared: Type) -> bool {
        self.0.contains_key(&declared)
    }

    /// Moves every member, and says whether there was one.
    pub fn carry_out(self, module: Module) -> anyhow::Result<bool> {
        let mut chains = Vec::new();
        for instruction in module.instructions() {
            let Some((at, ty)) = access(instruction) else { continue };
            let declared = |object: Value| if object.is_global() { Some(object.held()) } else { contents(object.ty()) };
            let Some(planned) =
                objects(instruction.operand(at)).into_iter().find_map(|object| self.0.get(&declared(object)?))
            else {
                continue;
            };
            if reached_type(instruction.operand(at)) != Some(ty) {
                bail!(
                    "no access chain reaches this member of `{}` with this type\n  {}",
                    planned.name,
                    instruction.site()
                );
            }
            chains.push((instruction, at, planned));
        }
        chains.into_iter().try_for_each(|(instruction, at, planned)| planned.redirect(module, instruction, at))?;
        for handle in bindings(module) {
            if let Some(planned) = contents(handle.ty()).and_then(|written| self.0.get(&written)) {
                buffers::retype(handle, buffers::legal_contents(module, handle, planned.moved));
            }
        }
        for global in module.globals() {
            if let Some(planned) = self.0.get(&global.held()) {
                variables::declare_push_constants(module, global, planned.moved);
            }
        }
        Ok(!self.0.is_empty())
    }
}

impl Move {
    /// Points an access at the bytes that its member has for the host.
    fn redirect(&self, module: Module, instruction: Value, at: u32) -> anyhow::Result<()> {
        let (chain, word) = (instruction.operand(at), module.int(32));
        let is_gep = chain.is(Opcode::LLVMGetElementPtr);
        let (mut pointer, mut path) =
            if is_gep { (chain.operand(0), chain.operands().split_off(2)) } else { (chain, vec![]) };
        // A constant's `getpointer` takes the first step of its path.
        if pointer.calls(GET_POINTER) && buffers::is_constant(pointer.operand(0)) {
            path.insert(0, word.zero());
        }
        let mut place = &self.place;
        for index in path {
            let (bytes, count, inner) = match place {
                Place::Elements(stride, element) => (*stride, index, &**element),
                Place::Members(members)
                    if let Some((offset, member)) = index.number().and_then(|at| members.get(at as usize)) =>
                {
                    (1, word.number(*offset), member)
                }
                _ => break,
            };
            (pointer, place) = (instruction.step(module.int(8).array(bytes), pointer, count), inner);
        }
        match place {
            Place::Unknown(why) => bail!("`{}` {why}\n  {}", self.name, instruction.site()),
            Place::Gap if instruction.is(Opcode::LLVMStore) => instruction.erase(),
            Place::Gap => instruction.replace_with(instruction.ty().zero()),
            _ => {
                instruction.set_operand(at, pointer);
                if !is_update(instruction) && !instruction.is_atomic() {
                    instruction.set_alignment(1);
                }
            }
        }
        Ok(())
    }
}
