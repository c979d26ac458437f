// LLVM's verifier walks all the metadata that a function can reach, which with debug info is that of the whole module.
// Verifying functions one by one would take quadratic time, so their metadata is put aside meanwhile.
//
// That loses no check of a rewrite. Rules only copy metadata between instructions of one kind and type, apart from
// their loop hints, which stay in view.

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Metadata.h"

namespace patc {

using namespace llvm;

/// While it lives, a function has no attachments, source locations or debug records, and must not be edited.
class HiddenMetadata {
  using Attachments = SmallVector<std::pair<unsigned, MDNode *>, 2>;

  struct Hidden {
    Instruction *instruction;
    /// With the source location.
    Attachments attachments;
    DbgMarker *records;
  };

  Function &function;
  Attachments functions_own;
  std::vector<Hidden> hidden;

  /// The entries of a loop that are just a name, as those from rules are.
  static MDNode *bare_hints(MDNode *loop) {
    SmallVector<Metadata *> hints;
    for (const MDOperand &entry : loop->operands())
      if (auto *hint = dyn_cast_or_null<MDTuple>(entry); hint && hint->getNumOperands() == 1)
        if (isa_and_present<MDString>(hint->getOperand(0)))
          hints.push_back(hint);
    return MDNode::get(loop->getContext(), hints);
  }

public:
  explicit HiddenMetadata(Function &function) : function(function) {
    function.getAllMetadata(functions_own);
    function.clearMetadata();
    DenseSet<MDNode *> loops;
    for (Instruction &instruction : instructions(function)) {
      if (!instruction.hasMetadata() && !instruction.DebugMarker)
        continue;
      Hidden &own = hidden.emplace_back(Hidden{&instruction, {}, std::exchange(instruction.DebugMarker, nullptr)});
      instruction.getAllMetadata(own.attachments);
      // An assignment's ID leads nowhere, and LLVM keeps its instructions in the order that they got it.
      erase_if(own.attachments, [](auto attachment) { return attachment.first == LLVMContext::MD_DIAssignID; });
      for (auto [kind, node] : own.attachments) {
        bool is_new_loop = kind == LLVMContext::MD_loop && loops.insert(node).second;
        instruction.setMetadata(kind, is_new_loop ? bare_hints(node) : nullptr);
      }
    }
  }

  HiddenMetadata(const HiddenMetadata &) = delete;

  ~HiddenMetadata() {
    for (auto [kind, node] : functions_own)
      function.addMetadata(kind, *node);
    for (Hidden &own : hidden) {
      own.instruction->DebugMarker = own.records;
      for (auto [kind, node] : own.attachments)
        own.instruction->setMetadata(kind, node);
    }
  }
};

} // namespace patc
