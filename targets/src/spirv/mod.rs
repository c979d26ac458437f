//! The back end for Vulkan's logical SPIR-V: the steps around the rules in `patterns/spirv`.
//!
//! The rules make each pointer an access chain. What needs new blocks, crosses functions or changes a variable is a
//! step here. [`prepare`] runs before the rules, [`advance`] after each round of them, [`legalise`] before those of
//! the phase `legalised`, and [`finish`] last. From the last round on nothing may run that simplifies a GEP, since an all-zero one would fold away.

mod addresses;
mod aggregates;
mod atomics;
pub mod binary;
mod buffers;
mod calls;
mod check;
mod choices;
mod copies;
mod direct3d;
mod floats;
mod flow;
mod handles;
mod intrinsics;
mod layout;
mod lengths;
mod pointers;
mod resources;
mod shared;
mod variables;
mod vectors;
mod widths;

use crate::llvm::edit::Module;
use rustc_hash::FxHashSet;

/// LLVM's numbers for SPIR-V's storage classes.
mod space {
    pub const FUNCTION: u32 = 0;
    pub const CROSS_WORKGROUP: u32 = 1;
    pub const UNIFORM_CONSTANT: u32 = 2;
    pub const WORKGROUP: u32 = 3;
    pub const GENERIC: u32 = 4;
    pub const PRIVATE: u32 = 10;
    pub const STORAGE_BUFFER: u32 = 11;
    pub const PUSH_CONSTANT: u32 = 13;
}

/// Each round of the rules settles a level of nested structs. What is left after these, the check reports.
pub const MOST_ROUNDS: usize = 64;

/// Runs a pipeline of LLVM's passes.
pub type Passes<'a> = &'a dyn Fn(&str) -> anyhow::Result<()>;

/// What the steps know of a module, beyond its IR.
pub struct Shader {
    moves: direct3d::Moves,
    non_uniform: FxHashSet<resources::Slot>,
}

/// Leaves the rules whole functions, in which each pointer is into one variable or is a `select` among such.
pub fn prepare(module: Module, passes: Passes) -> anyhow::Result<Shader> {
    calls::inline_all(module, passes)?;
    calls::erase_markers(module);
    lengths::mend_strides(module);
    calls::rename_lane_counts(module);
    calls::use_intrinsics(module);
    flow::raise_tokens(module);
    resources::bind_constant_buffers(module);
    variables::promote_pointers(module, passes)?;
    aggregates::take_apart(module);
    vectors::scalarise_odd(module, passes)?;
    let non_uniform = resources::take_non_uniform(module);
    handles::number(module);
    passes("function(scalarize-masked-mem-intrin,adce),globaldce")?;
    resources::check_slots(module)?;
    resources::share_handles(module);
    let mut moves = direct3d::Moves::default();
    moves.plan_push_constants(module)?;
    variables::declare_legally(module, &moves);
    atomics::drop_volatility(module);
    copies::make_loops(module);
    choices::separate_variables(module);
    choices::branch_on_handles(module);
    passes("function(adce)")?;
    moves.plan_buffers(module)?;
    buffers::declare_legally(module, &moves);
    Ok(Shader { moves, non_uniform })
}

/// Runs `rules` with 32-bit offsets. No variable has 2³¹ bytes, and a 64-bit offset would need a device feature.
/// A pointer keeps its room of 8 bytes.
pub fn with_narrow_offsets<T>(module: Module, rules: impl FnOnce() -> T) -> T {
    let layout = module.layout();
    module.set_layout(&format!("{layout}-p:32:64"));
    let result = rules();
    module.set_layout(&layout);
    result
}

/// Takes a step that a round of rules could not. If there was one, the rules have more to do.
pub fn advance(module: Module, shader: &mut Shader) -> anyhow::Result<bool> {
    if choices::branch(module)
        || shader.moves.fit_to_stores(module)
        || std::mem::take(&mut shader.moves).carry_out(module)?
    {
        resources::share_handles(module);
        return Ok(true);
    }
    Ok(shared::fit_to_accesses(module))
}

/// Takes apart the types that SPIR-V lacks.
pub fn legalise(module: Module, passes: Passes) -> anyhow::Result<()> {
    aggregates::take_apart(module);
    vectors::scalarise_odd(module, passes)?;
    passes("function(lower-switch,adce)")?;
    widths::legalise(module);
    passes("function(adce)")
}

/// Puts a legalised module in the form that LLVM's code generator needs, or says why that cannot be done. It still
/// means what it did.
pub fn finish(module: Module, shader: Shader, passes: Passes) -> anyhow::Result<()> {
    anyhow::ensure!(!shader.moves.carry_out(module)?, "no access chains reach the members of clang's structs");
    atomics::use_updates(module);
    flow::keep_wave_operations_in_loops(module);
    pointers::move_to_uses(module);
    passes("function(adce),globaldce")?;
    check::form(module)?;
    vectors::load_by_lanes(module);
    resources::name_bindings(module);
    flow::structure(module, passes)?;
    aggregates::take_apart(module);
    resources::restore_non_uniform(module, &shader.non_uniform);
    passes("function(adce),globaldce,verify")
}

/// Keeps from the code generator what it would get wrong. Only the mended binary then means what the module did.
pub fn disguise(module: Module, passes: Passes) -> anyhow::Result<binary::Omitted> {
    let non_uniform = resources::names_in(module, &resources::take_non_uniform(module));
    atomics::disguise_swaps(module);
    aggregates::take_apart(module);
    lengths::disguise(module);
    passes("function(adce),verify")?;
    resources::bind_counters(module);
    let (maximal_reconvergence, strictness) = (calls::take_reconvergence(module), floats::strictness(module));
    Ok(binary::Omitted { non_uniform, maximal_reconvergence, strictness })
}
