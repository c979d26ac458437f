// Keeps the compiler from warning of a loop hint that a rule gave and LLVM could not honour. The user never wrote
// that hint, and with -Werror the warning would end the build.
//
// A rule's hint is told from the user's by being a distinct node, which LLVM reads like any other.

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

namespace patc {

using namespace llvm;

/// Visits each hint that LLVM would warn of, with its latch, its loop's node and its place there.
template <typename Visit> void for_each_request(Function &function, Visit visit) {
  for (BasicBlock &block : function)
    if (MDNode *loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
      for (unsigned place = 1; place < loop->getNumOperands(); ++place) {
        auto *hint = dyn_cast_or_null<MDNode>(loop->getOperand(place));
        auto *name = hint && hint->getNumOperands() == 1 ? dyn_cast_or_null<MDString>(hint->getOperand(0)) : nullptr;
        if (name && (name->getString().ends_with(".enable") || name->getString().ends_with(".full")))
          visit(block.getTerminator(), loop, place, name);
      }
}

/// The hints that functions had before any rule ran.
class UsersHints {
  DenseSet<std::pair<Instruction *, MDString *>> hints;

public:
  template <typename Functions> explicit UsersHints(Functions &&functions) {
    for (Function &function : functions)
      for_each_request(function, [&](Instruction *latch, MDNode *, unsigned, MDString *name) {
        hints.insert({latch, name});
      });
  }

  void mark_the_rest(Function &function) const {
    for_each_request(function, [&](Instruction *latch, MDNode *loop, unsigned place, MDString *name) {
      if (!hints.contains({latch, name}))
        loop->replaceOperandWith(place, MDNode::getDistinct(function.getContext(), name));
    });
  }
};

/// Removes the marked hints that are still there.
inline void withdraw_hints(Function &function) {
  DenseMap<MDNode *, SmallVector<StringRef, 1>> unused;
  for_each_request(function, [&](Instruction *, MDNode *loop, unsigned place, MDString *name) {
    if (cast<MDNode>(loop->getOperand(place))->isDistinct())
      unused[loop].push_back(name->getString());
  });
  DenseMap<MDNode *, MDNode *> replacements;
  for (auto &[loop, names] : unused)
    replacements[loop] = makePostTransformationMetadata(function.getContext(), loop, names, {});
  for (BasicBlock &block : function)
    if (MDNode *loop = replacements.lookup(block.getTerminator()->getMetadata(LLVMContext::MD_loop)))
      block.getTerminator()->setMetadata(LLVMContext::MD_loop, loop);
}

} // namespace patc
