//! Removes calls, so that every pointer can be followed to its variable.

use super::Passes;
use crate::llvm::edit::{Module, Value};

/// Intrinsics that tell an optimiser about pointers.
const MARKERS: [&str; 5] = [
    "llvm.experimental.noalias.scope.decl",
    "llvm.invariant.",
    "llvm.lifetime.",
    "llvm.stackrestore",
    "llvm.stacksave",
];

fn is_entry_point(function: Value) -> bool {
    function.has_body() && function.definition().attribute("hlsl.shader").is_some()
}

pub fn has_entry_point(module: Module) -> bool {
    module.functions().into_iter().any(is_entry_point)
}

/// clang's name for the stage of the entry point that an instruction is in.
pub fn stage_of(instruction: Value) -> Option<String> {
    instruction.block().function().definition().attribute("hlsl.shader")
}

/// Whether an instruction may run in a work-group.
pub fn has_work_groups(instruction: Value) -> bool {
    stage_of(instruction).is_none_or(|stage| stage == "compute")
}

pub fn check_sizes(module: Module) -> anyhow::Result<()> {
    for entry in module.functions().into_iter().filter(|&function| is_entry_point(function)) {
        anyhow::ensure!(
            has_work_groups(entry.entry().first()) == entry.definition().attribute("hlsl.numthreads").is_some(),
            "function `{}` must have the attribute \"hlsl.numthreads\" if it is a compute shader, and only then",
            entry.name()
        );
    }
    Ok(())
}

/// Inlines every call that is not recursive. Vulkan cannot link, so beside an entry point nothing is exported.
pub fn inline_all(module: Module, passes: Passes) -> anyhow::Result<()> {
    let is_shader = has_entry_point(module);
    for function in module.functions().into_iter().filter(|function| function.has_body()) {
        ["optnone", "noinline", "noalias"].iter().for_each(|name| function.remove_attribute(name));
        function.users().into_iter().filter(|user| user.callee() == Some(function)).for_each(Value::allow_inlining);
        if !is_entry_point(function) {
            function.add_attribute("alwaysinline");
            if is_shader {
                function.make_internal();
            }
        }
    }
    for global in module.globals() {
        if ["llvm.used", "llvm.compiler.used"].contains(&&*global.name()) {
            global.erase_global();
        } else if is_shader && global.has_body() && !global.name().starts_with("llvm.") {
            global.make_internal();
        }
    }
    passes("always-inline,globaldce,function(lower-expect,lower-constant-intrinsics,unreachableblockelim)")
}

/// They would keep variables from being declared anew. So would the operand bundles of an assumption, whose condition is true.
pub fn erase_markers(module: Module) {
    let has_bundles = |call: Value| call.operand_count() as usize > call.arguments().len() + 1;
    let is_marker =
        |&call: &Value| MARKERS.iter().any(|name| call.calls(name)) || call.calls("llvm.assume") && has_bundles(call);
    module.instructions().into_iter().filter(is_marker).for_each(Value::erase);
}

/// LLVM's code generator has the size of a wave only under its other name.
pub fn rename_lane_counts(module: Module) {
    for call in module.instructions().into_iter().filter(|call| call.calls("llvm.spv.wave.get.lane.count")) {
        call.replace_with(call.build("llvm.spv.subgroup.size", call.ty(), &[]));
    }
}

/// The functions of C's library that have an intrinsic of the same name. An optimiser makes calls of some.
const LIBRARY: &str = "acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp log log10 log2 \
    nearbyint pow rint round roundeven sin sinh sqrt tan tanh trunc";

/// A shader has no `errno`, so such a function is its intrinsic.
pub fn use_intrinsics(module: Module) {
    for call in module.instructions() {
        let Some(name) = call.callee().filter(|callee| !callee.has_body()).map(Value::name) else { continue };
        let is_named = |known: &&str| name.strip_prefix(known).is_some_and(|ending| ["", "f"].contains(&ending));
        if let Some(known) = LIBRARY.split(' ').find(is_named)
            && let Some(intrinsic) = call.as_intrinsic(&format!("llvm.{known}"))
        {
            call.replace_with(intrinsic);
        }
    }
}

/// Whether an entry point asks for maximal reconvergence. LLVM's code generator would refuse it, so it is taken away.
pub fn take_reconvergence(module: Module) -> bool {
    const ATTRIBUTE: &str = "enable-maximal-reconvergence";
    let asks = |function: &Value| {
        is_entry_point(*function) && function.definition().attribute(ATTRIBUTE).is_some_and(|it| it == "true")
    };
    let asking = Vec::from_iter(module.functions().into_iter().filter(asks));
    asking.iter().for_each(|function| function.remove_named_attribute(ATTRIBUTE));
    !asking.is_empty()
}
