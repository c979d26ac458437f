// What LLVM's C API lacks. shim.rs declares these functions and gives their contracts.

#include "hidden_metadata.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace {

struct Text {
  const char *data;
  size_t size;
  operator StringRef() const { return {data, size}; }
};

char *message(const Twine &text) { return LLVMCreateMessage(text.str().c_str()); }

void split(const APInt &bits, uint64_t *words) {
  words[0] = bits.getRawData()[0];
  words[1] = bits.getBitWidth() > 64 ? bits.getRawData()[1] : 0;
}

Function *declare(Module *module, Intrinsic::ID id, Type *result, ArrayRef<Value *> operands) {
  SmallVector<Type *> parameters, overloads;
  for (Value *operand : operands)
    parameters.push_back(operand->getType());
  if (!Intrinsic::getIntrinsicSignature(id, FunctionType::get(result, parameters, false), overloads))
    return nullptr;
  return Intrinsic::getOrInsertDeclaration(module, id, overloads);
}

SmallVector<unsigned> indices(ArrayRef<Value *> constants) {
  SmallVector<unsigned> numbers;
  for (Value *constant : constants)
    numbers.push_back(cast<ConstantInt>(constant)->getZExtValue());
  return numbers;
}

bool is_laid_out_alike(Type *type, const DataLayout &a, const DataLayout &b) {
  if (type->isSized() && !type->isTargetExtTy() && a.getTypeAllocSize(type) != b.getTypeAllocSize(type))
    return false;
  if (auto *record = dyn_cast<StructType>(type); record && record->isSized())
    if (a.getStructLayout(record)->getMemberOffsets() != b.getStructLayout(record)->getMemberOffsets())
      return false;
  return all_of(type->subtypes(), [&](Type *part) { return is_laid_out_alike(part, a, b); });
}

/// Gives a module the data layout of its triple, which is all that a code generator knows; or says why it cannot.
std::string adopt_own_layout(Module &module) {
  const Triple &triple = module.getTargetTriple();
  if (triple.getArch() == Triple::UnknownArch)
    return "";
  DataLayout written = module.getDataLayout(), own(triple.computeDataLayout());
  if (written == own)
    return "";
  SetVector<Type *> in_memory;
  for (GlobalVariable &global : module.globals())
    in_memory.insert(global.getValueType());
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *slot = dyn_cast<AllocaInst>(&instruction))
        in_memory.insert(slot->getAllocatedType());
      else if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction))
        in_memory.insert(gep->getSourceElementType());
      else if (instruction.getType()->isTargetExtTy())
        in_memory.insert(instruction.getType());
  std::string text;
  raw_string_ostream out(text);
  auto moved = find_if(in_memory, [&](Type *type) { return !is_laid_out_alike(type, written, own); });
  if (written.isBigEndian() != own.isBigEndian())
    out << "the module's `target datalayout` has another byte order than " << triple.str();
  else if (moved != in_memory.end())
    out << "the module's `target datalayout` lays out `" << **moved << "` otherwise than " << triple.str() << " does";
  else
    module.setDataLayout(own);
  return text;
}

/// Leaves an instruction with no uses and no operands.
void disconnect(Instruction *instruction) {
  salvageDebugInfo(*instruction);
  if (!instruction->use_empty())
    instruction->replaceAllUsesWith(PoisonValue::get(instruction->getType()));
  instruction->dropAllReferences();
}

void drop_debug_info_if_unfit(Module &module, bool is_broken) {
  if (is_broken || getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION)
    StripDebugInfo(module);
}

} // namespace

extern "C" {

void patc_initialise() {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
}

Module *patc_parse(LLVMContext *context, Text bytes, Text name, Text triple, Text fallback, bool own_layout,
                   bool keeps_debug_info, char **error) {
  // Otherwise the parser verifies a module with debug info itself, and aborts if it is invalid.
  static bool configured = !cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(0, "", "true");
  (void)configured;
  auto chosen = [&](StringRef written) {
    return Triple(triple.size ? Triple::normalize(triple) : written.empty() ? StringRef(fallback).str() : written.str());
  };
  auto layout = [&](StringRef written_triple, StringRef written_layout) -> std::optional<std::string> {
    Triple target = chosen(written_triple);
    bool retargeted = target.getArch() != Triple(written_triple).getArch();
    if (target.getArch() == Triple::UnknownArch || !(written_layout.empty() || retargeted))
      return std::nullopt;
    return target.computeDataLayout();
  };
  SMDiagnostic fault;
  std::string text;
  raw_string_ostream out(text);
  std::unique_ptr<Module> module = parseIR(MemoryBufferRef(bytes, name), fault, *context, ParserCallbacks(layout));
  bool bad_debug_info = false;
  // What is valid depends on the triple, so it is set first.
  if (module)
    module->setTargetTriple(chosen(module->getTargetTriple().str()));
  if (!module) {
    fault.print(nullptr, out, false, false);
  } else if (out << StringRef(name) << " is not valid IR: "; !verifyModule(*module, &out, &bad_debug_info)) {
    if (!keeps_debug_info)
      drop_debug_info_if_unfit(*module, bad_debug_info);
    module->removeDebugIntrinsicDeclarations();
    text = own_layout || module->getTargetTriple().isSPIRV() ? adopt_own_layout(*module) : "";
    if (text.empty())
      return module.release();
  }
  *error = message(text);
  return nullptr;
}

void patc_drop_broken_debug_info(Module *module) {
  bool is_broken = false;
  verifyModule(*module, nullptr, &is_broken);
  drop_debug_info_if_unfit(*module, is_broken);
}

char *patc_bitcode_producer(Text bytes) {
  StringRef all = bytes;
  if (all.size() < 4 || !isBitcode(all.bytes_begin(), all.bytes_end()))
    return nullptr;
  return message(expectedToOptional(getBitcodeProducerString(MemoryBufferRef(all, ""))).value_or(""));
}

bool patc_is_keyword(Text word) {
  std::string text = StringRef(word).str();
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  SMDiagnostic fault;
  LLVMContext context;
  LLLexer lexer(text, sources, fault, context);
  return lexer.Lex() != lltok::Error && lexer.Lex() == lltok::Eof;
}

bool patc_keeps_intrinsic(Text declaration, Text name) {
  SMDiagnostic fault;
  LLVMContext context;
  std::unique_ptr<Module> module = parseAssemblyString(StringRef(declaration).str(), fault, context);
  Function *function = module ? module->getFunction(name) : nullptr;
  SmallVector<Type *> overloads;
  return function && Intrinsic::getIntrinsicSignature(function, overloads);
}

bool patc_float_bits(Text type, Text number, uint64_t *words, bool *is_exact) {
  APFloat value(*StringSwitch<const fltSemantics *>(type)
                     .Case("half", &APFloat::IEEEhalf())
                     .Case("bfloat", &APFloat::BFloat())
                     .Case("float", &APFloat::IEEEsingle())
                     .Case("double", &APFloat::IEEEdouble())
                     .Case("x86_fp80", &APFloat::x87DoubleExtended())
                     .Case("fp128", &APFloat::IEEEquad())
                     .Default(&APFloat::PPCDoubleDouble()));
  auto status = expectedToOptional(value.convertFromString(number, APFloat::rmNearestTiesToEven));
  if (!status || *status & APFloat::opOverflow || (*status & APFloat::opUnderflow && value.isZero()))
    return false;
  split(value.bitcastToAPInt(), words);
  *is_exact = *status == APFloat::opOK;
  return true;
}

char *patc_verify_function(Function *function) {
  std::string text;
  raw_string_ostream out(text);
  patc::HiddenMetadata hidden(*function);
  return verifyFunction(*function, &out) ? message(text) : nullptr;
}

char *patc_cpu_table(Text triple_text, Text cpu, Text features) {
  std::string text;
  Triple triple{StringRef(triple_text)};
  const Target *target = TargetRegistry::lookupTarget(triple, text);
  std::unique_ptr<MCSubtargetInfo> info(target ? target->createMCSubtargetInfo(triple, cpu, features) : nullptr);
  if (!info)
    return nullptr;
  raw_string_ostream out(text);
  for (const SubtargetSubTypeKV &known : info->getAllProcessorDescriptions())
    out << '=' << known.Key << ' ';
  for (const SubtargetFeatureKV &feature : info->getAllProcessorFeatures())
    out << (info->hasFeature(feature.Value) ? '+' : '-') << feature.Key << ' ';
  return message(text);
}

Text patc_canonical_gpu(Text cpu) {
  StringRef name = AMDGPU::getArchNameAMDGCN(AMDGPU::parseArchAMDGCN(cpu));
  return {name.data(), name.size()};
}

bool patc_sizes(const Module *module, Type *type, uint64_t *sizes) {
  if (!type->isSized() || type->isScalableTy())
    return false;
  const DataLayout &layout = module->getDataLayout();
  sizes[0] = layout.getTypeAllocSize(type);
  sizes[1] = layout.getTypeStoreSize(type);
  sizes[2] = type->isPointerTy() ? layout.getPointerTypeSizeInBits(type) : 0;
  sizes[3] = type->isPointerTy() ? layout.getIndexTypeSizeInBits(type) : 0;
  return true;
}

void patc_constant_bits(const Constant *constant, uint64_t *words) {
  if (auto *integer = dyn_cast<ConstantInt>(constant))
    split(integer->getValue(), words);
  else
    split(cast<ConstantFP>(constant)->getValueAPF().bitcastToAPInt(), words);
}

Constant *patc_constant(Type *type, const uint64_t *words) {
  APInt bits(type->getScalarSizeInBits(), ArrayRef(words, 2));
  if (type->isFPOrFPVectorTy())
    return ConstantFP::get(type, APFloat(type->getScalarType()->getFltSemantics(), bits));
  return ConstantInt::get(type, bits);
}

bool patc_range(const Value *value, uint64_t *words) {
  std::optional<ConstantRange> range;
  if (auto *argument = dyn_cast<Argument>(value))
    range = argument->getRange();
  else if (auto *call = dyn_cast<CallBase>(value))
    range = call->getRange();
  if (auto *instruction = dyn_cast<Instruction>(value))
    if (MDNode *listed = instruction->getMetadata(LLVMContext::MD_range))
      range = range ? range->intersectWith(getConstantRangeFromMetadata(*listed)) : getConstantRangeFromMetadata(*listed);
  if (!range || range->isFullSet() || range->isEmptySet() || range->getBitWidth() > 128)
    return false;
  split(range->getLower(), words);
  split(range->getUpper() - 1, words + 2);
  return true;
}

unsigned patc_call(const CallBase *call, uint8_t *effects) {
  *effects = call->mayReadFromMemory() | call->mayHaveSideEffects() << 1 | call->isConvergent() << 2;
  return call->hasOperandBundles() || call->isMustTailCall() ? 0 : call->getIntrinsicID();
}

Text patc_intrinsic_name(unsigned id) {
  StringRef name = Intrinsic::getBaseName(id);
  return {name.data(), name.size()};
}

bool patc_is_plain_alloca(const AllocaInst *slot) {
  return slot->isStaticAlloca() && !slot->isArrayAllocation() && !slot->isSwiftError();
}

uint8_t patc_update_operation(const AtomicRMWInst *update) { return update->getOperation(); }

Constant *patc_shuffle_mask(const ShuffleVectorInst *shuffle) { return shuffle->getShuffleMaskForBitcode(); }

bool patc_has_loop_hint(const Instruction *latch, Text prefix) {
  MDNode *loop = latch->getMetadata(LLVMContext::MD_loop);
  return loop && any_of(drop_begin(loop->operands()), [&](const MDOperand &entry) {
    auto *hint = dyn_cast_or_null<MDNode>(entry.get());
    auto *name = hint && hint->getNumOperands() ? dyn_cast_or_null<MDString>(hint->getOperand(0).get()) : nullptr;
    return name && name->getString().starts_with(prefix);
  });
}

void patc_add_loop_hint(Instruction *const *latches, size_t count, Text name) {
  LLVMContext &context = latches[0]->getContext();
  SetVector<Metadata *> entries;
  entries.insert(nullptr);
  DenseSet<MDNode *> seen;
  for (Instruction *latch : ArrayRef(latches, count))
    if (MDNode *loop = latch->getMetadata(LLVMContext::MD_loop); loop && seen.insert(loop).second)
      entries.insert_range(drop_begin(loop->operands()));
  entries.insert(MDNode::get(context, MDString::get(context, name)));
  MDNode *loop = MDNode::getDistinct(context, entries.getArrayRef());
  loop->replaceOperandWith(0, loop);
  for (Instruction *latch : ArrayRef(latches, count))
    latch->setMetadata(LLVMContext::MD_loop, loop);
}

Instruction *patc_create(Module *module, Text name, Type *type, Type *held, unsigned predicate, Value *const *first,
                         size_t count) {
  ArrayRef<Value *> in(first, count);
  if (StringRef(name).starts_with("llvm.")) {
    Function *callee = declare(module, Intrinsic::lookupIntrinsicID(name), type, in);
    return callee ? CallInst::Create(callee, in) : nullptr;
  }
  static const StringMap<unsigned> opcodes = [] {
    StringMap<unsigned> all;
    for (unsigned opcode = Instruction::TermOpsEnd; opcode < Instruction::OtherOpsEnd; ++opcode)
      all[Instruction::getOpcodeName(opcode)] = opcode;
    return all;
  }();
  unsigned opcode = opcodes.lookup(name);
  if (Instruction::isBinaryOp(opcode))
    return BinaryOperator::Create(Instruction::BinaryOps(opcode), in[0], in[1]);
  if (Instruction::isCast(opcode))
    return CastInst::Create(Instruction::CastOps(opcode), in[0], type);
  switch (opcode) {
  case Instruction::FNeg: return UnaryOperator::CreateFNeg(in[0]);
  case Instruction::ICmp:
  case Instruction::FCmp: return CmpInst::Create(Instruction::OtherOps(opcode), CmpInst::Predicate(predicate), in[0], in[1]);
  case Instruction::Select: return SelectInst::Create(in[0], in[1], in[2]);
  case Instruction::Freeze: return new FreezeInst(in[0]);
  case Instruction::ExtractElement: return ExtractElementInst::Create(in[0], in[1]);
  case Instruction::InsertElement: return InsertElementInst::Create(in[0], in[1], in[2]);
  case Instruction::ShuffleVector: return new ShuffleVectorInst(in[0], in[1], in[2]);
  case Instruction::ExtractValue: return ExtractValueInst::Create(in[0], indices(in.drop_front()));
  case Instruction::InsertValue: return InsertValueInst::Create(in[0], in[1], indices(in.drop_front(2)));
  case Instruction::GetElementPtr: return GetElementPtrInst::Create(held, in[0], in.drop_front());
  case Instruction::Load: return new LoadInst(type, in[0], "", false, Align(1));
  case Instruction::Store: return new StoreInst(in[0], in[1], false, Align(1));
  case Instruction::PHI: return PHINode::Create(type, 0);
  default: return nullptr;
  }
}

Instruction *patc_copy(Instruction *original, Value *const *first, size_t count, const bool *changed) {
  ArrayRef<Value *> in(first, count);
  if (isa<ShuffleVectorInst, ExtractValueInst, InsertValueInst>(original)) {
    StringRef name = original->getOpcodeName();
    Instruction *copy = patc_create(nullptr, {name.data(), name.size()}, nullptr, nullptr, 0, first, count);
    copy->copyMetadata(*original);
    return copy;
  }
  auto *call = dyn_cast<CallInst>(original);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (call && any_of(seq(count), [&](size_t i) { return in[i]->getType() != call->getArgOperand(i)->getType(); }))
    if (!(callee = declare(call->getModule(), call->getIntrinsicID(), call->getType(), in)))
      return nullptr;
  Instruction *copy = original->clone();
  for (size_t i = 0; i < count; ++i) {
    copy->setOperand(i, in[i]);
    if (call && changed[i])
      cast<CallInst>(copy)->setAttributes(cast<CallInst>(copy)->getAttributes().removeParamAttributes(call->getContext(), i));
  }
  if (call)
    cast<CallInst>(copy)->setCalledFunction(callee);
  return copy;
}

void patc_insert(Instruction *instruction, Instruction *anchor, Instruction *namesake) {
  BasicBlock *block = anchor->getParent();
  instruction->insertBefore(*block, isa<PHINode>(instruction) ? block->getFirstNonPHIIt() : anchor->getIterator());
  instruction->setDebugLoc((namesake ? namesake : anchor)->getDebugLoc());
  if (namesake && !instruction->getType()->isVoidTy())
    instruction->takeName(namesake);
}

void patc_erase(Instruction *instruction) {
  disconnect(instruction);
  instruction->eraseFromParent();
}

void patc_erase_all(Instruction **first, size_t count) {
  MutableArrayRef<Instruction *> all(first, count);
  for_each(all, disconnect);
  // An erased instruction hands its debug records to the next. Going forwards, each would hand on all those so far.
  sort(all, [](Instruction *a, Instruction *b) {
    return a->getParent() == b->getParent() ? b->comesBefore(a) : std::less()(a->getParent(), b->getParent());
  });
  for (Instruction *instruction : all)
    instruction->eraseFromParent();
}

unsigned patc_allowed_ulps(const Value *value) {
  auto *operation = dyn_cast<FPMathOperator>(value);
  return operation && isa<Instruction>(value) ? std::min(operation->getFPAccuracy(), 1e6f) : 0;
}

bool patc_has_accuracy(const Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  return instruction && instruction->hasMetadata(LLVMContext::MD_fpmath);
}

uint16_t patc_excluded_classes(const Value *value) {
  if (auto *argument = dyn_cast<Argument>(value))
    return argument->getNoFPClass();
  auto *call = dyn_cast<CallBase>(value);
  return call ? call->getRetNoFPClass() : fcNone;
}

bool patc_is_defined(const Value *value) {
  if (auto *argument = dyn_cast<Argument>(value))
    return argument->hasAttribute(Attribute::NoUndef);
  if (auto *call = dyn_cast<CallBase>(value))
    return call->hasRetAttr(Attribute::NoUndef);
  auto *load = dyn_cast<LoadInst>(value);
  return load && load->hasMetadata(LLVMContext::MD_noundef);
}

bool patc_keeps_subnormals(const Function *function, bool of_float) {
  return function->getDenormalMode(of_float ? APFloat::IEEEsingle() : APFloat::IEEEdouble()) == DenormalMode::getIEEE();
}

BasicBlock *patc_split_block(Instruction *first) { return first->getParent()->splitBasicBlock(first); }

void patc_move(Instruction *instruction, Instruction *anchor) {
  if (instruction != anchor)
    instruction->moveBefore(anchor->getIterator());
}

void patc_erase_named_metadata(Module *module, Text name) {
  if (NamedMDNode *list = module->getNamedMetadata(name))
    list->eraseFromParent();
}

void patc_expand_constant_users(Constant *constant) { convertUsersOfConstantsToInstructions(constant); }

Constant *patc_constant_at(const Module *module, Constant *whole, Type *type, uint64_t offset) {
  return ConstantFoldLoadFromConst(whole, type, APInt(64, offset), module->getDataLayout());
}

unsigned patc_trailing_zeros(const Module *module, const Value *integer) {
  return computeKnownBits(integer, module->getDataLayout()).countMinTrailingZeros();
}
}
