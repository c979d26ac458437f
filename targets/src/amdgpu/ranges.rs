//! The ranges of `amdgcn` intrinsics.

use super::Amdgpu;
use patc_engine::analysis::Fact;
use patc_engine::semantics::mask;
use patc_engine::target::Target;

impl Amdgpu<'_> {
    /// What holds of the result of `llvm.amdgcn.NAME`.
    pub(super) fn range(&self, name: &str, width: u32, operand: &dyn Fn(usize) -> Option<Fact>) -> Option<Fact> {
        let any = Fact::unknown(width);
        let most = |index: usize| operand(index).map_or(any.umax, |fact| fact.umax);
        let up_to = |umax: u128| Some(Fact { umax: umax.min(any.umax), ..any });
        let signed = |bits: u128| Some(Fact { smin: -(1 << (bits - 1)), smax: (1 << (bits - 1)) - 1, ..any });
        let product_of_24_bits = || most(0).min(mask(24)) * most(1).min(mask(24));
        let wave = self.wave_size();
        match name {
            "workitem.id.x" => up_to(self.largest_id(0)?),
            "workitem.id.y" => up_to(self.largest_id(1)?),
            "workitem.id.z" => up_to(self.largest_id(2)?),
            "workgroup.id.x" => up_to(self.largest_group_id(0)?),
            "workgroup.id.y" => up_to(self.largest_group_id(1)?),
            "workgroup.id.z" => up_to(self.largest_group_id(2)?),
            "wavefrontsize" => Some(Fact { umin: 32, umax: 64, zero: any.umax & !96, single_bit: true, ..any }),
            // Each adds a count of the mask's lanes before this one: among the low 32, or among the high 32.
            "mbcnt.lo" | "mbcnt.hi" => {
                let before = if name == "mbcnt.hi" || wave == Some(32) { 31 } else { 32 };
                let in_mask = 32 - operand(0).map_or(0, |mask| mask.zero.count_ones());
                up_to(most(1) + u128::from(in_mask.min(before)))
            }
            "ballot" | "icmp" | "fcmp" => up_to(mask(wave?)),
            // Each gives what some active lane has.
            "readfirstlane" | "wave.reduce.umin" | "wave.reduce.umax" | "wave.reduce.min" | "wave.reduce.max" => {
                operand(0)
            }
            "wave.reduce.and" | "wave.reduce.or" => {
                operand(0).map(|fact| Fact { zero: fact.zero, one: fact.one, ..any })
            }
            // The field is at most this wide, as the instruction reads only the width's low bits.
            "ubfe" if most(2) < 32 => up_to(mask(most(2) as u32).min(most(0))),
            "sbfe" if most(2) < 32 => signed(most(2).max(1)),
            "mul.u24" => up_to(product_of_24_bits()),
            "mulhi.u24" => up_to(product_of_24_bits() >> 32),
            "mulhi.i24" => signed(16),
            "sffbh" if width == 32 => Some(Fact { smin: -1, smax: 31, ..any }),
            "frexp.exp" if width >= 16 => signed(12),
            "sad.u8" | "msad.u8" => up_to(4 * 255 + most(2)),
            "sad.u16" => up_to(2 * 65535 + most(2)),
            "udot4" => up_to(4 * 255 * 255 + most(2)),
            "udot8" => up_to(8 * 15 * 15 + most(2)),
            _ => None,
        }
    }

    fn largest_group_id(&self, dimension: usize) -> Option<u128> {
        let counts = self.definition.attribute("amdgpu-max-num-workgroups")?;
        counts.split(',').nth(dimension)?.trim().parse::<u128>().ok()?.checked_sub(1)
    }
}
