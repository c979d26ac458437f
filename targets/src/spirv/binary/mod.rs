//! Mends what LLVM 22's code generator gets wrong for Vulkan, and refuses what it should never have written.

mod descriptors;
mod floats;
mod interface;
mod synchronisation;
mod text;

use super::floats::Strictness;
use anyhow::{Context, bail};
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, PackedVectorFormat, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Binary(Module);

/// What was kept from LLVM's code generator.
#[derive(Default)]
pub struct Omitted {
    /// The names of the arrays of resources that lanes may index differently.
    pub non_uniform: FxHashSet<String>,
    pub maximal_reconvergence: bool,
    pub strictness: Strictness,
}

fn is_storage_image(image: &Instruction) -> bool {
    image.operands[5] != Operand::LiteralBit32(1)
}

fn code(module: &mut Module) -> impl Iterator<Item = &mut Instruction> {
    module.functions.iter_mut().flat_map(|function| function.all_inst_iter_mut())
}

impl Binary {
    pub fn new(bytes: &[u8], omitted: &Omitted) -> anyhow::Result<Binary> {
        let mut binary = Binary(rspirv::dr::load_bytes(bytes).context("LLVM wrote SPIR-V that cannot be read")?);
        binary.restore_lengths();
        binary.restore_loads();
        binary
            .restore_swaps()
            .and_then(|()| binary.mend_synchronisation())
            .context("LLVM wrote an atomic or a barrier that cannot be read")?;
        binary.check_pointers()?;
        binary.check_locations()?;
        binary.spell_out_zeros();
        binary.null_initialisers().context("LLVM wrote a Workgroup variable that cannot be read")?;
        binary.name_packed_formats();
        binary.mark_aliases();
        binary.mark_coherent();
        binary.mark_flat_inputs();
        binary.mark_non_uniform(&omitted.non_uniform);
        binary.unbound_arrays();
        binary.allow_wide_texels();
        if omitted.maximal_reconvergence {
            binary.extend_with("SPV_KHR_maximal_reconvergence");
            binary.set_mode(&[ExecutionMode::MaximallyReconvergesKHR.into()]);
        }
        binary.keep_floats(&omitted.strictness);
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

    /// Declares a capability, and the extension that has it unless that is empty.
    fn require(&mut self, capability: Capability, extension: &str) {
        if !self.has(capability) {
            self.0.capabilities.push(Instruction::new(Op::Capability, None, None, vec![capability.into()]));
        }
        if !extension.is_empty() {
            self.extend_with(extension);
        }
    }

    fn extend_with(&mut self, extension: &str) {
        let declaration = Instruction::new(Op::Extension, None, None, vec![extension.into()]);
        if !self.0.extensions.contains(&declaration) {
            self.0.extensions.push(declaration);
        }
    }

    /// Gives each entry point an execution mode.
    fn set_mode(&mut self, mode: &[Operand]) {
        for entry in &self.0.entry_points {
            let operands = [&entry.operands[1..2], mode].concat();
            self.0.execution_modes.push(Instruction::new(Op::ExecutionMode, None, None, operands));
        }
    }

    fn decorate(&mut self, id: Word, decoration: Decoration) {
        let note = Instruction::new(Op::Decorate, None, None, vec![Operand::IdRef(id), decoration.into()]);
        if !self.0.annotations.contains(&note) {
            self.0.annotations.push(note);
        }
    }

    /// A type, a constant or a variable of the module.
    fn global(&self, id: Word) -> Option<&Instruction> {
        self.0.types_global_values.iter().find(|it| it.result_id == Some(id))
    }

    fn variables(&self) -> impl Iterator<Item = Word> {
        self.0.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable).filter_map(|it| it.result_id)
    }

    fn class_of(&self, variable: Word) -> Option<StorageClass> {
        if let Operand::StorageClass(class) = self.global(variable)?.operands.first()? { Some(*class) } else { None }
    }

    fn name(&self, id: Word) -> &str {
        let name = self.0.debug_names.iter().find_map(|note| match note.operands.as_slice() {
            [Operand::IdRef(named), Operand::LiteralString(name)] if *named == id => Some(name.as_str()),
            _ => None,
        });
        name.unwrap_or_default()
    }

    fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Word> {
        self.variables().filter(|&variable| is_wanted(self.name(variable))).collect()
    }

    /// The type of a variable, and all the types that it is made of, outermost first.
    fn types_within(&self, variable: Word) -> Vec<&Instruction> {
        let (mut types, mut next) =
            (Vec::from_iter(self.global(variable).and_then(|it| self.global(it.result_type?))), 0);
        while let Some(ty) = types.get(next) {
            for part in ty.operands.iter().filter_map(|part| self.global(part.id_ref_any()?)) {
                if part.result_type.is_none() && !types.contains(&part) {
                    types.push(part);
                }
            }
            next += 1;
        }
        types
    }

    fn image_in(&self, variable: Word) -> Option<&Instruction> {
        self.types_within(variable).into_iter().find(|ty| ty.class.opcode == Op::TypeImage)
    }

    /// For each pointer into a variable of the module, that variable.
    fn variables_of_pointers(&self) -> FxHashMap<Word, Word> {
        let mut variables = FxHashMap::from_iter(self.variables().map(|variable| (variable, variable)));
        for it in self.0.functions.iter().flat_map(|function| function.all_inst_iter()) {
            if matches!(it.class.opcode, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject)
                && let Some(&variable) = it.operands[0].id_ref_any().and_then(|base| variables.get(&base))
            {
                variables.extend(it.result_id.map(|pointer| (pointer, variable)));
            }
        }
        variables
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
