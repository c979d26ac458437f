//! The parts of a work-item's number that a whole wave shares. A group is dealt into waves in order, x first.

use super::{Amdgpu, variation};
use patc_dsl::ops::Op;
use patc_engine::ir::{Function, Value};
use patc_engine::target::Target;

impl Amdgpu<'_> {
    /// Whether `value` is a work-item's number, or its high bits, and the group's shape makes it uniform.
    pub(super) fn is_one_for_each_wave(&self, function: &Function, value: Value) -> Option<bool> {
        let (id, dropped) = match (function[value].op, function.operands(value)) {
            (Op::LSHR | Op::ASHR, &[id, by]) => (id, function.bits(by)?),
            (Op::AND | Op::UDIV, &[id, by]) => (id, function.bits(by)?.trailing_zeros().into()),
            (op, []) if op.is_intrinsic() => (value, 0),
            _ => return None,
        };
        let id = if matches!(function[id].op, Op::ZEXT | Op::SEXT) { function.operands(id)[0] } else { id };
        let dimension = function[id].op.name().strip_prefix("llvm.amdgcn.workitem.id.")?;
        let ([x, y, z], wave) = (self.required_size()?, u64::from(self.wave_size()?));
        let fills_waves = |items: u64| items.is_multiple_of(wave) && self.groups_are_whole();
        let is_shared = match dimension {
            "x" => x == 1 || dropped >= wave.ilog2().into() && (x <= wave || y == 1 && z == 1 || fills_waves(x)),
            "y" => y == 1 || fills_waves(x),
            _ => z == 1 || fills_waves(x.checked_mul(y)?),
        };
        Some(is_shared && variation::is_kernel(self.definition))
    }
}
