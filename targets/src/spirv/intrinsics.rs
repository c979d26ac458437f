//! The intrinsics that LLVM's code generator makes into valid instructions for Vulkan. Each name stands for its family.

use super::calls::{has_work_groups, stage_of};
use super::check::{Verdict, require};
use super::lengths::{GET_LENGTH, has_length};
use crate::llvm::edit::{Module, Value};

const IN_ANY_STAGE: &str = "abs bitreverse ceil ctpop experimental.convergence fabs floor fma fmuladd is.fpclass maxnum \
    minnum nearbyint rint roundeven smax smin sqrt trap trunc umax umin umul.with.overflow \
    spv.all spv.any spv.cross spv.degrees spv.distance spv.dot4add spv.faceforward spv.fdot spv.firstbitlow \
    spv.firstbitshigh spv.firstbituhigh spv.frac spv.isinf spv.isnan spv.length spv.lerp spv.normalize spv.radians \
    spv.reflect spv.refract spv.resource spv.rsqrt spv.saturate spv.sdot spv.sign spv.smoothstep spv.step \
    spv.subgroup.local.invocation.id spv.subgroup.size spv.udot spv.unpackhalf2x16 spv.wave";

/// Vulkan has these only for floats of 16 and 32 bits.
const TRANSCENDENTAL: &str = "acos asin atan atan2 cos cosh exp exp2 log log2 pow sin sinh tan tanh";

/// Each takes the number of a dimension.
const COORDINATES: &str = "spv.group.id spv.num.workgroups spv.thread.id";
const IN_WORK_GROUPS: &str =
    "spv.flattened.thread.id.in.group spv.group.memory.barrier spv.num.subgroups spv.subgroup.id";
const IN_FRAGMENTS: &str = "spv.ddx spv.ddy spv.discard spv.fwidth";

pub fn check(module: Module, call: Value) -> Verdict {
    let Some(name) = call.callee().map(|callee| callee.name() + ".").filter(|name| name.starts_with("llvm.")) else {
        return Ok(());
    };
    let is_among = |names: &str| names.split(' ').any(|known| name.starts_with(&format!("llvm.{known}.")));
    let lane = call.ty().parts().pop().unwrap_or(call.ty());
    if is_among(TRANSCENDENTAL) {
        require(module.size(lane) < 8, "Vulkan does not have this function for doubles")
    } else if is_among(IN_FRAGMENTS) {
        require(stage_of(call).is_none_or(|stage| stage == "pixel"), "only a fragment shader has this intrinsic")
    } else if is_among(IN_WORK_GROUPS) || is_among(COORDINATES) {
        require(has_work_groups(call), "only a compute shader has this intrinsic")?;
        let is_plain = || lane.width() == Some(32) && call.operand(0).number().is_some_and(|dimension| dimension < 3);
        require(!is_among(COORDINATES) || is_plain(), "a coordinate has 32 bits, and its dimension is 0, 1 or 2")
    } else {
        require(is_among(IN_ANY_STAGE), "LLVM's code generator does not have this intrinsic for Vulkan")?;
        require(!is_among("spv.wave.reduce") || lane.width() != Some(1), "Vulkan does no arithmetic on booleans")?;
        require(!call.calls(GET_LENGTH) || has_length(call.operand(0)), "this buffer is no array")
    }
}
