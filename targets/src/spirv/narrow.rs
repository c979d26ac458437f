//! Declares shared memory with narrower scalars, where the rules have left a store to part of one.
//!
//! An index into an array of `i16` may run on into an `i32` beside it. As two halves, that is stored without a race.

use super::layout::{Layout, scalar_sizes};
use super::pointers::{access, accesses, contents, is_update, objects, reached_type};
use super::{buffers, resources, space, variables};
use crate::llvm::edit::{Module, Opcode, Type, Value};

/// A plain store that the rules have left, and that is narrower than a scalar of its Workgroup variable or buffer.
pub struct PartialStore {
    object: Value,
    declared: Type,
    /// The widest scalar that it would be made of.
    bytes: u64,
}

/// Whether two objects are the same variable, or handles of the same binding.
fn is_same(a: Value, b: Value) -> bool {
    a == b || resources::binding_of(a).is_some_and(|binding| resources::binding_of(b) == Some(binding))
}

impl PartialStore {
    pub fn new(module: Module, store: Value) -> Option<PartialStore> {
        let (at, ty) = access(store).filter(|_| store.is(Opcode::LLVMStore) && !store.is_atomic())?;
        let pointer = Some(store.operand(at)).filter(|&pointer| reached_type(pointer) != Some(ty))?;
        let &[object] = objects(pointer).as_slice() else { return None };
        let is_variable = object.is_global() && object.ty().space() == Some(space::WORKGROUP);
        let declared = if is_variable { object.held() } else { contents(object.ty())? };
        let bytes = 1 << module.store_size(ty).trailing_zeros().min(3);
        let is_partial = scalar_sizes(module, declared).into_iter().any(|size| size > bytes);
        is_partial.then_some(PartialStore { object, declared, bytes })
    }

    fn make_whole(self, module: Module) -> Option<()> {
        let PartialStore { object, declared, bytes } = self;
        let needs_wider = |(access, pointer, ty): (Value, Value, Type)| {
            let is_here = || objects(pointer).into_iter().any(|other| is_same(object, other));
            (is_update(access) || access.is_atomic()) && module.size(ty) > bytes && is_here()
        };
        if accesses(module).any(needs_wider) {
            None
        } else if object.is_global() {
            variables::redeclare(module, object, Layout::VARIABLE.no_wider_than(bytes), space::WORKGROUP)
        } else {
            let narrower = buffers::legal_contents(module, Layout::BUFFER.no_wider_than(bytes), declared)?;
            let handles = Vec::from_iter(resources::bindings(module).filter(|&other| is_same(object, other)));
            let redeclared = handles.into_iter().filter_map(|handle| buffers::redeclare(module, handle, narrower));
            (redeclared.count() > 0).then_some(())
        }
    }
}

/// Narrows one variable or buffer, and says whether there was one.
pub fn narrow(module: Module) -> bool {
    module
        .instructions()
        .into_iter()
        .any(|it| PartialStore::new(module, it).and_then(|it| it.make_whole(module)).is_some())
}
