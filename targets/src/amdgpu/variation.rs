//! Where the lanes of an AMDGPU wave can come to differ. Whatever is not listed here is taken to differ.

use crate::llvm::function::Definition;
use inkwell::llvm_sys::LLVMCallConv;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::ir::{Function, Types, Value};
use patc_engine::target::Variation;
use std::sync::LazyLock;

const PRIVATE: u32 = 5;
/// The address spaces where lanes that read one address get one value: global, region, local, constant, 32-bit
/// constant and buffer. A private address is each lane's own, and a flat one may be private.
const SHARED_SPACES: [u32; 6] = [1, 2, 3, 4, 6, 7];

/// These give their result in a scalar register.
const SCALAR: &str = "readfirstlane readlane ballot icmp fcmp workgroup.id.x workgroup.id.y workgroup.id.z \
    dispatch.ptr dispatch.id queue.ptr implicitarg.ptr kernarg.segment.ptr wavefrontsize groupstaticsize s.getpc";

/// These are functions of their operands alone.
const PURE: &str = "make.buffer.rsrc is.shared is.private ubfe sbfe sffbh perm alignbyte lerp \
    mul.i24 mul.u24 mulhi.i24 mulhi.u24 sad.u8 sad.u16 sad.hi.u8 msad.u8 udot2 sdot2 udot4 sdot4 udot8 sdot8 fdot2 \
    rcp rsq sqrt sin cos log exp2 fract frexp.mant frexp.exp class fmed3 fmul.legacy fma.legacy trig.preop \
    div.scale div.fmas div.fixup cubeid cubema cubesc cubetc cvt.pkrtz cvt.pk.i16 cvt.pk.u16 cvt.pk.u8.f32";

/// The variation of each `amdgcn` intrinsic above.
static LISTED: LazyLock<rustc_hash::FxHashMap<Op, Variation>> = LazyLock::new(|| {
    let names = [(SCALAR, Variation::Never), (PURE, Variation::WithOperands)];
    let named = names.into_iter().flat_map(|(names, variation)| names.split(' ').map(move |name| (name, variation)));
    named.filter_map(|(name, variation)| Some((Op::from_name(&format!("llvm.amdgcn.{name}"))?, variation))).collect()
});

pub fn is_kernel(function: Definition) -> bool {
    let kernels = [LLVMCallConv::LLVMAMDGPUKERNELCallConv, LLVMCallConv::LLVMSPIRKERNELCallConv];
    kernels.map(|kernel| kernel as u32).contains(&function.calling_convention())
}

fn is_scalar_argument(definition: Definition, position: u32) -> bool {
    is_kernel(definition) || definition.has_attribute(Some(position), "inreg")
}

pub fn is_per_lane(definition: Definition, function: &Function, value: Value) -> bool {
    let node = &function[value];
    if node.op == Op::ARGUMENT {
        return !is_scalar_argument(definition, node.index) && !definition.has_attribute(Some(node.index), "byval");
    }
    let name = node.op.name();
    name.starts_with("llvm.amdgcn.workitem.id.") || name.starts_with("llvm.amdgcn.mbcnt.")
}

pub fn of(definition: Definition, function: &Function, types: &Types, value: Value) -> Variation {
    let (node, operands) = (&function[value], function.operands(value));
    let space = || match types.lane(function[*operands.first()?].ty)? {
        Scalar::Pointer(space) => Some(space),
        _ => None,
    };
    let follows_operands = match node.op {
        Op::ARGUMENT if is_scalar_argument(definition, node.index) => return Variation::Never,
        Op::ARGUMENT | Op::OPAQUE => false,
        Op::LOAD => {
            !node.flags.intersects(Flags::ORDERED) && space().is_some_and(|space| SHARED_SPACES.contains(&space))
        }
        // From gfx1250 on, a flat address of private memory holds the lane's number.
        Op::ADDRSPACECAST => space() != Some(PRIVATE),
        op if !op.is_intrinsic() => node.effects.is_empty(),
        op if let Some(&variation) = LISTED.get(&op) => return variation,
        op => {
            let is_generic = !op.name().starts_with("llvm.amdgcn.") && !op.name().starts_with("llvm.spv.");
            // One with only `immarg` operands, such as `llvm.returnaddress`, reads the machine.
            is_generic && node.effects.is_empty() && op.signature().operands.iter().any(|operand| !operand.immediate)
        }
    };
    if follows_operands { Variation::WithOperands } else { Variation::Always }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_is_an_intrinsic() {
        assert_eq!(LISTED.len(), SCALAR.split(' ').chain(PURE.split(' ')).count());
    }
}
