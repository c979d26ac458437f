//! Declares a Workgroup variable or a buffer anew, where the rules have left an access that must be to a whole scalar.
//!
//! An index into an array of `i16` may run on into an `i32` beside it. As two halves, that is stored without a race.
//! Likewise a `float` is declared as an integer for the sake of a `cmpxchg`.

use super::layout::{Layout, scalar_sizes};
use super::pointers::{access, accesses, contents, is_update, objects, reached_type};
use super::{buffers, resources, space, variables};
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};

/// Whether the rules may neither split nor convert an access.
fn is_indivisible(access: Value) -> bool {
    is_update(access) || access.is_atomic() || access.is_volatile()
}

/// Whether two objects are the same variable, or handles of the same binding.
fn is_same(a: Value, b: Value) -> bool {
    a == b || resources::binding_of(a).is_some_and(|binding| resources::binding_of(b) == Some(binding))
}

/// An access to shared memory that is not to a member of its own type.
pub struct Misfit {
    module: Module,
    instruction: Value,
    ty: Type,
    object: Value,
    pub declared: Type,
}

impl Misfit {
    pub fn new(module: Module, instruction: Value) -> Option<Misfit> {
        let (at, ty) = access(instruction)?;
        let pointer = Some(instruction.operand(at)).filter(|&pointer| reached_type(pointer) != Some(ty))?;
        let &[object] = objects(pointer).as_slice() else { return None };
        let is_variable = object.is_global() && object.ty().space() == Some(space::WORKGROUP);
        let declared = if is_variable { object.held() } else { contents(object.ty())? };
        Some(Misfit { module, instruction, ty, object, declared })
    }

    /// The widest scalars of which the access could be made.
    pub fn grain(&self) -> u64 {
        1 << self.module.store_size(self.ty).trailing_zeros().min(3)
    }

    pub fn is_partial_store(&self) -> bool {
        let is_plain_store = self.instruction.is(Opcode::LLVMStore) && !is_indivisible(self.instruction);
        is_plain_store && scalar_sizes(self.module, self.declared).into_iter().any(|size| size > self.grain())
    }

    /// The type in which the access is to whole scalars, if there is one that the object's indivisible accesses allow.
    fn fitting_type(&self) -> Option<Type> {
        let (module, grain) = (self.module, self.grain());
        let is_here = |pointer: Value| objects(pointer).into_iter().any(|other| is_same(self.object, other));
        let mut fixed =
            accesses(module).filter(|&(it, pointer, _)| is_indivisible(it) && is_here(pointer)).map(|it| it.2);
        if self.is_partial_store() {
            let layout = if self.object.is_global() { Layout::VARIABLE } else { Layout::BUFFER };
            let narrower = layout.no_wider_than(grain).legal_type(module, self.declared);
            return fixed.all(|ty| module.size(ty) <= grain).then_some(narrower);
        }
        let is_word =
            is_indivisible(self.instruction) && self.ty.parts().is_empty() && matches!(module.size(self.ty), 4 | 8);
        (is_word && fixed.all(|ty| ty == self.ty)).then_some(())?;
        let words = |ty: Type| match module.size(ty) {
            size if size == grain => Some(self.ty),
            size => (size > 0 && size % grain == 0).then(|| self.ty.array(size / grain)),
        };
        match self.declared.shape() {
            Shape::Array(0, element) => Some(words(element)?.array(0)),
            _ => Some(self.ty.array(module.size(self.declared).div_ceil(grain))),
        }
    }

    fn redeclare(&self) -> Option<()> {
        let (module, ty) = (self.module, self.fitting_type().filter(|&ty| ty != self.declared)?);
        if self.object.is_global() {
            return variables::redeclare(module, self.object, ty, space::WORKGROUP);
        }
        let handles = Vec::from_iter(resources::bindings(module).filter(|&other| is_same(self.object, other)));
        (handles.into_iter().filter_map(|handle| buffers::redeclare(module, handle, ty)).count() > 0).then_some(())
    }
}

/// Declares one variable or buffer anew, and says whether there was one.
pub fn fit_to_accesses(module: Module) -> bool {
    module.instructions().into_iter().any(|it| Misfit::new(module, it).and_then(|misfit| misfit.redeclare()).is_some())
}
