//! Confirms the exact form that LLVM's code generator needs. Given anything else it may crash, or report success
//! with a shader that is invalid or wrong.

use super::calls::{check_sizes, has_entry_point, has_work_groups};
use super::copies::is_copy;
use super::pointers::{
    GET_POINTER, access, contents, declared_type, is_reference, is_unsized, is_update, reached_type, sources,
};
use super::shared::Misfit;
use super::vectors::is_legal_vector;
use super::widths::is_legal_width;
use super::{intrinsics, space};
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use crate::llvm::function::Site;
use Opcode::*;

/// Nothing, or why an instruction cannot be compiled.
pub type Verdict = Result<(), &'static str>;

pub fn require(holds: bool, otherwise: &'static str) -> Verdict {
    holds.then_some(()).ok_or(otherwise)
}

fn is_missing_type(shape: Shape) -> bool {
    match shape {
        Shape::Int(width) => !is_legal_width(width),
        Shape::Vector(lanes, lane) => !is_legal_vector(lanes, lane),
        _ => shape == Shape::Other,
    }
}

/// What logical SPIR-V cannot express at all. Other faults tend to follow from these.
fn expressible(instruction: Value, is_shader: bool) -> Verdict {
    let is_reference = |ty: Type| ty.contains(&is_reference);
    match instruction.opcode() {
        Some(LLVMPtrToInt | LLVMPtrToAddr) => {
            Err("an address is used as data, but a logical pointer has no numeric value")
        }
        Some(LLVMIntToPtr) => Err("a number is used as an address, but a logical pointer must come from a variable"),
        Some(LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg) if is_reference(instruction.ty()) => {
            Err("a pointer or a resource is read from memory, so the variable that it names is unknown")
        }
        Some(LLVMStore) if is_reference(instruction.operand(0).ty()) => {
            Err("a pointer or a resource is stored in memory, but it has no value that could be stored")
        }
        Some(LLVMAlloca) => {
            let is_fixed = instruction.operand(0).number() == Some(1);
            require(
                is_fixed && instruction.block() == instruction.block().function().entry(),
                "a local variable must have a fixed size, and exist once in its function",
            )
        }
        Some(LLVMCall) => {
            let callee = instruction.callee().ok_or("a call must name its function; there are no function pointers")?;
            let name = callee.name();
            let is_built_in = ["llvm.", "__hlsl_"].iter().any(|it| name.starts_with(it)) || name.contains("__spirv_");
            let is_lost = |handle: Value| handle.is_undefined() && matches!(handle.ty().shape(), Shape::Target(..));
            require(
                !instruction.arguments().into_iter().any(is_lost),
                "this resource has no binding; clang 22 loses those of a global array that is passed to a function",
            )?;
            require(!callee.has_body(), "this call is recursive or cannot be inlined, and a shader has no stack")?;
            require(is_built_in || !is_shader, "this function has no body, and Vulkan cannot link a shader")
        }
        Some(LLVMIndirectBr | LLVMInvoke | LLVMCallBr | LLVMVAArg) => Err("SPIR-V has no such instruction"),
        _ => instruction.operands().into_iter().try_for_each(plain_constant),
    }
}

fn plain_constant(operand: Value) -> Verdict {
    if !operand.is_constant() || operand.is_global() || operand.ty().space().is_some() && operand.opcode().is_none() {
        return Ok(());
    }
    let converts = matches!(operand.opcode(), Some(LLVMPtrToInt | LLVMPtrToAddr | LLVMIntToPtr));
    require(
        !converts,
        "a constant converts between an address and a number, but a logical pointer has no numeric value",
    )?;
    operand.operands().into_iter().try_for_each(plain_constant)
}

fn variable(module: Module, base: Value, is_shader: bool) -> Verdict {
    require(module.size(base.held()) < 1 << 31, "the variable is too large")?;
    require(!base.held().contains(&is_missing_type), "the variable holds a type that SPIR-V lacks")?;
    match base.ty().space().filter(|_| base.is_global()) {
        Some(space::WORKGROUP) => require(
            base.initial().is_none_or(|initial| initial.is_undefined() || initial.is_zero()),
            "a Workgroup variable can start only as zero or undefined",
        ),
        Some(space::PRIVATE) => {
            require(base.has_body() || !is_shader, "the variable has no definition, and Vulkan cannot link a shader")?;
            base.initial().map_or(Ok(()), plain_constant)
        }
        Some(space::FUNCTION | space::CROSS_WORKGROUP | space::UNIFORM_CONSTANT | space::GENERIC) => {
            Err("Vulkan has no such global variable; define it in address space 10 (Private) or 3 (Workgroup)")
        }
        _ => Ok(()),
    }
}

/// That an access is to a whole member of its own type, through at most one GEP over its variable's type.
fn chain(module: Module, instruction: Value, is_shader: bool) -> Verdict {
    const NO_CHAIN: &str = "no access chain reaches this address with this type";
    let Some((index, ty)) = access(instruction) else { return Ok(()) };
    require(
        !Misfit::new(module, instruction).is_some_and(|misfit| misfit.is_partial_store()),
        "this may store to part of a scalar in shared memory, which atomics keep from being declared in pieces",
    )?;
    let pointer = instruction.operand(index);
    let is_gep = pointer.is(LLVMGetElementPtr) && pointer.is_instruction();
    let base = if is_gep { pointer.operand(0) } else { pointer };
    if base.calls(GET_POINTER) && contents(base.operand(0).ty()).is_none() {
        let is_whole =
            instruction.is(LLVMLoad) || base.dereferenceable_bytes().is_none_or(|all| module.size(ty) >= all);
        require(!is_update(instruction) && !instruction.is_atomic(), "LLVM's code generator has no atomics on texels")?;
        return require(!is_gep && is_whole, "a texel can be accessed only whole; copy it to a local variable first");
    } else if pointer.is_argument() && !is_shader {
        let is_alike = |user: Value| access(user).is_some_and(|(_, other)| other == ty && !ty.is_aggregate());
        return require(pointer.users().into_iter().all(is_alike), "an argument is accessed as more than one type");
    }
    let declared = declared_type(base).ok_or(match sources(base).is_empty() {
        true => "this pointer is not into a variable or a buffer, so the type behind it is unknown",
        false => NO_CHAIN,
    })?;
    require(!is_unsized(declared), "an array of no fixed length must be the whole of its buffer")?;
    let is_shared = base.ty().space() == Some(space::WORKGROUP);
    require(!is_shared || has_work_groups(instruction), "only a compute shader has Workgroup memory")?;
    if !base.calls(GET_POINTER) {
        variable(module, base, is_shader)?;
    }
    let (reached, is_update) = (reached_type(pointer), is_update(instruction));
    if is_update || instruction.is_atomic() {
        require(reached == Some(ty), "an atomic access must be to the whole of a scalar of its own type")?;
        require(is_update, "an atomic load or store must be of an integer")?;
        require(module.size(ty) == 4, "LLVM's code generator has only atomics of 32 bits for Vulkan")?;
        require(
            !base.is(LLVMAlloca) && base.ty().space() != Some(space::PRIVATE),
            "an atomic access must be to shared memory",
        )?;
    }
    require(reached == Some(ty) && !ty.is_aggregate(), NO_CHAIN)
}

/// That a reference is used only to access memory or a resource.
fn use_of_references(instruction: Value) -> Verdict {
    let is_reference = |value: &Value| value.ty().contains(&is_reference);
    let operands = if instruction.is(LLVMCall) { instruction.arguments() } else { instruction.operands() };
    match instruction.opcode() {
        _ if !operands.iter().any(is_reference) || access(instruction).is_some() => Ok(()),
        Some(LLVMGetElementPtr) => Ok(()),
        Some(LLVMCall) if instruction.calls("llvm.spv.") => Ok(()),
        Some(LLVMCall) if is_copy(instruction) => Err("no access chains reach the bytes of this copy"),
        Some(LLVMICmp) => Err("these pointers are not into one variable, so they have no order"),
        Some(LLVMPHI | LLVMSelect) => Err("this choice of pointer or resource cannot be made an index or a branch"),
        _ => Err("a logical pointer can only be loaded from or stored to"),
    }
}

fn operation(module: Module, instruction: Value) -> Verdict {
    intrinsics::check(module, instruction)?;
    if let Shape::Target(name, types, _) = instruction.ty().shape()
        && let Some(texel) = types.first().filter(|_| name.ends_with("Image"))
    {
        let lane = texel.parts().pop().unwrap_or(*texel);
        let is_known = module.size(lane) == 4 || lane.width() == Some(64);
        require(is_known, "a texel's lanes must have 32 bits, or be 64-bit integers; use a structured buffer")?;
    }
    let is_known = !instruction.is(LLVMAtomicRMW) || instruction.is_integer_update();
    require(is_known, "Vulkan has this atomic operation only through an extension, or not at all")?;
    let mut all = instruction.operands().into_iter().chain([instruction]).map(Value::ty);
    require(!all.any(|ty| ty.contains(&is_missing_type)), "SPIR-V lacks this type, and the operation cannot be split")?;
    let is_cast = |value: Value| [LLVMTrunc, LLVMZExt, LLVMSExt].into_iter().any(|opcode| value.is(opcode));
    require(
        !is_cast(instruction) || !is_cast(instruction.operand(0)),
        "LLVM's code generator mistypes a cast of a cast",
    )?;
    let merges = instruction.is(LLVMPHI) || instruction.is(LLVMSelect);
    require(!merges || !instruction.ty().is_aggregate(), "a struct or an array cannot be chosen as a whole")
}

/// Fails with the faults of the first kind that has any.
pub fn form(module: Module) -> anyhow::Result<()> {
    check_sizes(module)?;
    let (instructions, is_shader) = (module.instructions(), has_entry_point(module));
    let kinds: [&dyn Fn(Value) -> Verdict; 4] =
        [&|it| expressible(it, is_shader), &|it| chain(module, it, is_shader), &use_of_references, &|it| {
            operation(module, it)
        }];
    for judge in kinds {
        let faults = instructions.iter().filter_map(|&it| judge(it).err().map(|why| format!("{why}\n  {}", it.site())));
        let faults: Vec<String> = faults.take(Site::MOST).collect();
        anyhow::ensure!(faults.is_empty(), faults.join("\nerror: "));
    }
    Ok(())
}
