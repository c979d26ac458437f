//! Mends atomics and barriers.

use super::{Binary, code};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, MemorySemantics as Semantics, Op, Scope, StorageClass, Word};
use rustc_hash::FxHashMap;

/// The memory semantics that Vulkan allows for what LLVM wrote. It has no sequential consistency, and an ordering
/// must name the kinds of memory that it orders.
fn vulkan_semantics(opcode: Op, written: Semantics, is_failure: bool) -> Semantics {
    let orders =
        Semantics::ACQUIRE | Semantics::RELEASE | Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    let all_memory = Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY | Semantics::IMAGE_MEMORY;
    match opcode {
        Op::ControlBarrier => Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP_MEMORY,
        _ if !written.intersects(orders) => Semantics::empty(),
        _ if is_failure || opcode == Op::AtomicLoad => Semantics::ACQUIRE | all_memory,
        _ => Semantics::ACQUIRE_RELEASE | all_memory,
    }
}

impl Binary {
    pub(super) fn mend_synchronisation(&mut self) -> Option<()> {
        let (numbers, module, mut added) = (self.numbers(), &mut self.0, Vec::new());
        let (mut bound, mut ids) = (module.header.as_ref()?.bound, FxHashMap::default());
        let mut constant = |ty: Word, number: u32| {
            *ids.entry((ty, number)).or_insert_with(|| {
                added.push(Instruction::new(Op::Constant, Some(ty), Some(bound), vec![Operand::LiteralBit32(number)]));
                bound += 1;
                bound - 1
            })
        };
        for instruction in code(module) {
            // The second semantics of a compare-and-swap are for its failure.
            let (opcode, mut is_failure) = (instruction.class.opcode, false);
            for operand in &mut instruction.operands {
                match operand {
                    Operand::IdMemorySemantics(id) => {
                        let (ty, written) = *numbers.get(id)?;
                        *id = constant(
                            ty,
                            vulkan_semantics(opcode, Semantics::from_bits_truncate(written), is_failure).bits(),
                        );
                        is_failure = true;
                    }
                    Operand::IdScope(id)
                        if let Some(&(ty, scope)) = numbers.get(id)
                            && matches!(Scope::from_u32(scope), Some(Scope::CrossDevice | Scope::Invocation)) =>
                    {
                        *id = constant(ty, Scope::Device as u32);
                    }
                    _ => {}
                }
            }
        }
        module.types_global_values.extend(added);
        module.header.as_mut()?.bound = bound;
        Some(())
    }

    /// Makes a compare-and-swap of each exchange that stands for one. See [`crate::spirv::atomics::disguise_swaps`].
    pub(super) fn restore_swaps(&mut self) -> Option<()> {
        let numbers = self.numbers();
        let differences = code(&mut self.0).filter(|it| it.class.opcode == Op::ISub);
        let differences: FxHashMap<Option<Word>, Vec<Operand>> =
            differences.map(|it| (it.result_id, it.operands.clone())).collect();
        for exchange in code(&mut self.0).filter(|it| it.class.opcode == Op::AtomicExchange) {
            let [pointer, scope, semantics, value] = exchange.operands.as_slice() else { return None };
            if numbers.get(&scope.id_ref_any()?)?.1 == Scope::Invocation as u32 {
                let first = [pointer, scope, semantics, semantics].map(Operand::clone);
                let operands = [first.as_slice(), differences.get(&value.id_ref_any())?].concat();
                *exchange =
                    Instruction::new(Op::AtomicCompareExchange, exchange.result_type, exchange.result_id, operands);
            }
        }
        Some(())
    }

    /// A buffer that is marked as read-only takes no `or` with zero, which stands for an atomic load.
    pub(super) fn restore_loads(&mut self) {
        let (numbers, variables) = (self.numbers(), self.variables_of_pointers());
        let read_only = Vec::from_iter(self.variables().filter(|&variable| self.is_read_only(variable)));
        for update in code(&mut self.0).filter(|it| it.class.opcode == Op::AtomicOr) {
            if let [Operand::IdRef(pointer), _, _, Operand::IdRef(value)] = update.operands.as_slice()
                && variables.get(pointer).is_some_and(|variable| read_only.contains(variable))
                && numbers.get(value).is_some_and(|&(_, bits)| bits == 0)
            {
                let operands = update.operands[..3].to_vec();
                *update = Instruction::new(Op::AtomicLoad, update.result_type, update.result_id, operands);
            }
        }
    }

    fn is_read_only(&self, variable: Word) -> bool {
        let types = self.types_within(variable);
        let is_about_it = |note: &Instruction| {
            note.operands[0]
                .id_ref_any()
                .is_some_and(|id| id == variable || types.iter().any(|ty| ty.result_id == Some(id)))
        };
        self.0
            .annotations
            .iter()
            .any(|note| note.operands.contains(&Decoration::NonWritable.into()) && is_about_it(note))
    }

    /// In the `GLSL450` memory model a fence orders only atomics and the accesses to `Coherent` variables. Any other may
    /// stay in a cache that a second work-group does not see.
    pub(super) fn mark_coherent(&mut self) {
        let numbers = self.numbers();
        let orders_buffers = |operand: &Operand| match operand {
            Operand::IdMemorySemantics(id) => {
                numbers.get(id).is_some_and(|(_, bits)| bits & Semantics::UNIFORM_MEMORY.bits() != 0)
            }
            _ => false,
        };
        if !self.0.all_inst_iter().flat_map(|it| &it.operands).any(orders_buffers) {
            return;
        }
        let is_written = |&variable: &Word| match self.class_of(variable) {
            Some(StorageClass::StorageBuffer) => !self.is_read_only(variable),
            _ => self.image_in(variable).is_some_and(super::is_storage_image),
        };
        for variable in Vec::from_iter(self.variables().filter(is_written)) {
            self.decorate(variable, Decoration::Coherent);
        }
    }
}
