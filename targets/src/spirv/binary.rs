//! Mends what LLVM 22's code generator gets wrong for Vulkan, and refuses what it should never have written.

use anyhow::{Context, bail};
use rspirv::binary::{Assemble, Disassemble};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{
    Capability, Decoration, MemorySemantics as Semantics, Op, PackedVectorFormat, Scope, StorageClass, Word,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub struct Binary(Module);

fn code(module: &mut Module) -> impl Iterator<Item = &mut Instruction> {
    module.functions.iter_mut().flat_map(|function| function.all_inst_iter_mut())
}

/// The memory semantics that Vulkan allows for what LLVM wrote. It has no sequential consistency, and an ordering
/// must name the kinds of memory that it orders.
fn vulkan_semantics(opcode: Op, written: Semantics, is_failure: bool) -> Semantics {
    let orders =
        Semantics::ACQUIRE | Semantics::RELEASE | Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    let all_memory = Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY | Semantics::IMAGE_MEMORY;
    match opcode {
        Op::ControlBarrier => Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP_MEMORY,
        _ if !written.intersects(orders) => Semantics::empty(),
        _ if is_failure => Semantics::ACQUIRE | all_memory,
        _ => Semantics::ACQUIRE_RELEASE | all_memory,
    }
}

impl Binary {
    pub fn new(bytes: &[u8]) -> anyhow::Result<Binary> {
        let mut binary = Binary(rspirv::dr::load_bytes(bytes).context("LLVM wrote SPIR-V that cannot be read")?);
        binary
            .restore_swaps()
            .and_then(|()| binary.mend_synchronisation())
            .context("LLVM wrote an atomic or a barrier that cannot be read")?;
        binary.check_pointers()?;
        binary.spell_out_zeros();
        binary.name_packed_formats();
        binary.mark_aliases();
        binary.remove_unused();
        let imports = binary.0.ext_inst_imports.iter().flat_map(|import| &import.operands);
        if imports.into_iter().any(|name| *name == Operand::from("OpenCL.std")) {
            bail!("LLVM compiled an operation to one of OpenCL's, which Vulkan lacks");
        } else if binary.has(Capability::Linkage) && !binary.0.entry_points.is_empty() {
            bail!("the shader imports or exports something, and Vulkan cannot link a shader");
        }
        Ok(binary)
    }

    fn has(&self, capability: Capability) -> bool {
        self.0.capabilities.iter().any(|declared| declared.operands == [Operand::Capability(capability)])
    }

    /// The type and the bits of each 32-bit constant.
    fn numbers(&self) -> FxHashMap<Word, (Word, u32)> {
        let number = |constant: &Instruction| {
            let bits = match (constant.class.opcode, constant.operands.as_slice()) {
                (Op::ConstantNull, _) => 0,
                (Op::Constant, &[Operand::LiteralBit32(bits)]) => bits,
                _ => return None,
            };
            Some((constant.result_id?, (constant.result_type?, bits)))
        };
        self.0.types_global_values.iter().filter_map(number).collect()
    }

    fn mend_synchronisation(&mut self) -> Option<()> {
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

    /// Makes a compare-and-swap of each exchange that stands for one. See [`super::atomics::disguise_swaps`].
    fn restore_swaps(&mut self) -> Option<()> {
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

    /// Older validators do not take `OpConstantNull` as the index of a member.
    fn spell_out_zeros(&mut self) {
        let is_word = |ty: &&Instruction| ty.class.opcode == Op::TypeInt && ty.operands[0] == Operand::LiteralBit32(32);
        let words: Vec<Option<Word>> =
            self.0.types_global_values.iter().filter(is_word).map(|ty| ty.result_id).collect();
        for it in &mut self.0.types_global_values {
            if it.class.opcode == Op::ConstantNull && words.contains(&it.result_type) {
                *it = Instruction::new(Op::Constant, it.result_type, it.result_id, vec![Operand::LiteralBit32(0)]);
            }
        }
    }

    /// A dot product of two words must say that each holds four bytes.
    fn name_packed_formats(&mut self) {
        let types: FxHashMap<_, _> = self.0.all_inst_iter().map(|it| (it.result_id, it.result_type)).collect();
        for dot in code(&mut self.0).filter(|it| matches!(it.class.opcode, Op::SDot | Op::UDot)) {
            if let [first, _] = dot.operands.as_slice()
                && types.get(&first.id_ref_any()) == Some(&dot.result_type)
            {
                dot.operands.push(Operand::PackedVectorFormat(PackedVectorFormat::PackedVectorFormat4x8Bit));
            }
        }
    }

    /// A driver takes two variables to be different memory unless told, even when they have the same binding.
    fn mark_aliases(&mut self) {
        let mut places: BTreeMap<Word, [u32; 2]> = BTreeMap::new();
        for note in &self.0.annotations {
            if let [Operand::IdRef(variable), Operand::Decoration(kind), Operand::LiteralBit32(number)] = *note.operands
                && let Some(at) = [Decoration::DescriptorSet, Decoration::Binding].iter().position(|&it| it == kind)
            {
                places.entry(variable).or_default()[at] = number;
            }
        }
        for (&variable, place) in &places {
            if places.values().filter(|&other| other == place).count() > 1 {
                let operands = vec![Operand::IdRef(variable), Operand::Decoration(Decoration::Aliased)];
                self.0.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
            }
        }
    }

    /// Fails if LLVM made a pointer in any other way than as a variable or a chain.
    fn check_pointers(&self) -> anyhow::Result<()> {
        let pointer_types = self.0.types_global_values.iter().filter(|ty| ty.class.opcode == Op::TypePointer);
        let pointer_types: FxHashSet<Word> = pointer_types.filter_map(|ty| ty.result_id).collect();
        let allowed = [Op::Variable, Op::AccessChain, Op::InBoundsAccessChain, Op::CopyObject, Op::FunctionParameter];
        let code = self.0.functions.iter().flat_map(|function| function.all_inst_iter());
        let mut pointers = code.filter(|it| it.result_type.is_some_and(|ty| pointer_types.contains(&ty)));
        match pointers.find(|it| !allowed.contains(&it.class.opcode)) {
            Some(other) => bail!("LLVM made a pointer with `Op{}`, which Vulkan forbids", other.class.opname),
            None => Ok(()),
        }
    }

    /// LLVM declares a variable for the name of each resource, and with it a capability that a device may lack.
    fn remove_unused(&mut self) {
        let module = &mut self.0;
        let target = |note: &Instruction| note.operands.first().and_then(Operand::id_ref_any);
        let notes = [&mut module.debug_names, &mut module.annotations].map(std::mem::take);
        let decorated: FxHashSet<Word> = notes[1].iter().filter_map(target).collect();
        let mut removed = FxHashSet::default();
        loop {
            let in_notes =
                notes.iter().flatten().flat_map(|note| note.operands.iter().skip(1)).filter_map(Operand::id_ref_any);
            let in_code = module
                .all_inst_iter()
                .flat_map(|it| it.operands.iter().filter_map(Operand::id_ref_any).chain(it.result_type));
            let (used, before): (FxHashSet<Word>, _) = (in_code.chain(in_notes).collect(), removed.len());
            let mut keep = |it: &Instruction| {
                let Some(id) = it.result_id.filter(|id| !used.contains(id)) else { return true };
                let is_plain = match it.class.opcode {
                    Op::Variable => it.operands.first() == Some(&Operand::StorageClass(StorageClass::Function)),
                    Op::Constant | Op::ConstantNull | Op::ConstantComposite | Op::Undef => !decorated.contains(&id),
                    opcode => opcode == Op::ExtInstImport || it.class.opname.starts_with("Type"),
                };
                !(is_plain && removed.insert(id))
            };
            let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
            let lists = [&mut module.types_global_values, &mut module.ext_inst_imports];
            blocks.map(|block| &mut block.instructions).chain(lists).for_each(|list| list.retain(&mut keep));
            if removed.len() == before {
                break;
            }
        }
        let remains = |note: &Instruction| target(note).is_none_or(|id| !removed.contains(&id));
        [module.debug_names, module.annotations] = notes.map(|notes| notes.into_iter().filter(remains).collect());
        for (capability, width) in [(Capability::Int8, 8), (Capability::Int16, 16), (Capability::Int64, 64)] {
            let needs =
                |ty: &Instruction| ty.class.opcode == Op::TypeInt && ty.operands[0] == Operand::LiteralBit32(width);
            if !module.types_global_values.iter().any(needs) {
                module.capabilities.retain(|declared| declared.operands != [Operand::Capability(capability)]);
            }
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.assemble().into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// As `spirv-as` reads it.
    pub fn text(&self) -> String {
        let globals = &self.0.types_global_values;
        let floats = globals.iter().filter(|ty| ty.class.opcode == Op::TypeFloat);
        let floats: FxHashMap<Word, &Operand> = floats.filter_map(|ty| ty.result_id.zip(ty.operands.first())).collect();
        // rspirv has no exact spelling for a half or for what is not finite, so those are written as raw words.
        let raw_words = |constant: &Instruction| {
            let (id, ty) =
                constant.result_id.zip(constant.result_type).filter(|_| constant.class.opcode == Op::Constant)?;
            let words = match (floats.get(&ty)?, constant.operands.first()?) {
                (width, &Operand::LiteralBit32(bits))
                    if **width == Operand::LiteralBit32(16) || !f32::from_bits(bits).is_finite() =>
                {
                    format!("!{bits:#x}")
                }
                (_, &Operand::LiteralBit64(bits)) if !f64::from_bits(bits).is_finite() => {
                    format!("!{:#x} !{:#x}", bits as u32, bits >> 32)
                }
                _ => return None,
            };
            Some((format!("%{id}"), format!("%{id} = OpConstant %{ty} {words}")))
        };
        let raw: FxHashMap<String, String> = globals.iter().filter_map(raw_words).collect();
        let line = |line: &str| match line.split_once(' ').and_then(|(id, _)| raw.get(id)) {
            Some(exact) => format!("{exact}\n"),
            None if line.contains('"') => format!("{line}\n"),
            None => line.replace("  ", " ") + "\n",
        };
        self.0.disassemble().lines().map(line).collect()
    }
}

/// What `spirv-val --target-env` must be given for a module.
pub fn environment(bytes: &[u8]) -> anyhow::Result<String> {
    let binary = Binary(rspirv::dr::load_bytes(bytes).ok().context("the output is not a SPIR-V binary")?);
    let minor = binary.0.header.as_ref().map_or(0, |header| header.version().1);
    if !binary.has(Capability::Shader) || binary.0.entry_points.is_empty() {
        return Ok(format!("spv1.{minor}"));
    }
    Ok(format!("vulkan1.{}", ["0", "1", "1", "1", "1spv1.4", "2"].get(usize::from(minor)).unwrap_or(&"3")))
}
