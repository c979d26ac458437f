// The pass, its options and its places in LLVM's pipelines. host.rs is the other side, and gives the contracts.

#include "hints.h"
#include "version.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Scalar/WarnMissedTransforms.h"

using namespace llvm;

namespace patc {

struct Text {
  const char *data;
  size_t size;
  operator StringRef() const { return {data, size}; }
};

/// One run of the pass.
struct Host {
  Module &module;
  /// The rules that fired in each function.
  MapVector<Function *, SmallSetVector<StringRef, 4>> fired;
  /// The misses that this pipeline has remarked on. A rule among the peepholes is tried many times at one line.
  StringSet<> &remarked;
};

struct Lent {
  Module *module;
  Function *function;
};

/// The phases whose rules a pass runs, and whether anyone listens for remarks on misses.
struct Task {
  bool early = false, peephole = false, late = false, misses = false;
};

struct Plugin;

/// An alloca has no line of its own, and its first use is the nearest thing to one.
static DebugLoc location_of(Instruction *at) {
  DebugLoc location = at->getDebugLoc();
  if (!location)
    for (User *user : at->users()) {
      DebugLoc used = cast<Instruction>(user)->getDebugLoc();
      if (used && used.getLine() && (!location || used.getLine() < location.getLine()))
        location = used;
    }
  return location;
}

} // namespace patc

using namespace patc;

extern "C" {
Plugin *patc_plugin_load(const Text *parameters, size_t count, Host *host);
bool patc_plugin_run(const Plugin *plugin, const Task *task, const Lent *lent, Host *host);
bool patc_plugin_has_rules(const Plugin *plugin, const Task *task);
void patc_plugin_free(Plugin *plugin);
// From the shim of `patc-targets`.
char *patc_verify_function(Function *function);

void patc_host_report(Host *host, bool is_error, Text message) {
  host->module.getContext().diagnose(
      DiagnosticInfoGeneric("patc: " + StringRef(message), is_error ? DS_Error : DS_Warning));
}

void patc_host_fired(Host *host, Text rule, Instruction *at) {
  host->fired[at->getFunction()].insert(rule);
  LLVMContext &context = host->module.getContext();
  if (!context.getLLVMRemarkStreamer() && !context.getDiagHandlerPtr()->isPassedOptRemarkEnabled("patc"))
    return;
  context.diagnose(OptimizationRemark("patc", rule, location_of(at), at->getParent())
                   << "applied rule " << DiagnosticInfoOptimizationBase::Argument("Rule", rule));
}

void patc_host_missed(Host *host, Text rule, Text why, Instruction *at) {
  OptimizationRemarkMissed remark("patc", rule, location_of(at), at->getParent());
  std::string where = remark.isLocationAvailable() ? remark.getLocationStr() : StringRef(why).str();
  if (host->remarked.insert((at->getFunction()->getName() + " " + StringRef(rule) + " " + where).str()).second)
    host->module.getContext().diagnose(remark << StringRef(why));
}

void patc_host_say(Text text) { errs() << StringRef(text); }
}

namespace {

cl::OptionCategory category("patc options");
cl::list<std::string> rules_option("patc-rules", cl::value_desc("rules"), cl::cat(category),
                                   cl::desc("A rule file, a folder, a compiled .patb file or a bundled name"));
cl::list<std::string> assume_option("patc-assume", cl::value_desc("name"), cl::cat(category),
                                    cl::desc("Promise something that rules ask about with `assumed`"));
cl::list<std::string> disable_option("patc-disable", cl::value_desc("rule"), cl::cat(category),
                                     cl::desc("Skip a rule"));
cl::list<std::string> set_option("patc-set", cl::value_desc("name=value"), cl::cat(category),
                                 cl::desc("Give a `param` of the rules another value"));
cl::list<std::string> explain_option("patc-explain", cl::value_desc("rule"), cl::cat(category),
                                     cl::desc("Show where a rule fired, and why it did not where it came nearest"));

/// Rules that are loaded when first needed. The passes of one pipeline share them, so a fault is reported once.
class Rules {
  std::vector<std::string> parameters;
  std::optional<std::unique_ptr<Plugin, decltype(&patc_plugin_free)>> loaded;

public:
  StringSet<> remarked;

  explicit Rules(ArrayRef<StringRef> own) : parameters(own.begin(), own.end()) {}

  ArrayRef<std::string> own_parameters() const { return parameters; }

  /// Null after any error.
  const Plugin *get(Host &host) {
    if (!loaded) {
      std::vector<std::string> all;
      for (auto option : {std::cref(rules_option), std::cref(set_option), std::cref(assume_option),
                          std::cref(disable_option), std::cref(explain_option)})
        for (const std::string &value : option.get())
          all.push_back((option.get().ArgStr.split('-').second + "=" + value).str());
      append_range(all, parameters);
      auto texts = map_to_vector(all, [](const std::string &text) { return Text{text.data(), text.size()}; });
      loaded.emplace(patc_plugin_load(texts.data(), texts.size(), &host), patc_plugin_free);
    }
    return loaded->get();
  }

  void give_up() { loaded->reset(); }
};

/// clang goes on compiling after an error, and would crash on an invalid function.
void empty(Function &function) {
  function.dropAllReferences();
  new UnreachableInst(function.getContext(), BasicBlock::Create(function.getContext(), "", &function));
}

/// What LLVM's verifier finds wrong with a function; empty if nothing.
std::string fault_of(Function *function) {
  std::unique_ptr<char, decltype(&LLVMDisposeMessage)> fault(patc_verify_function(function), LLVMDisposeMessage);
  return StringRef(fault.get()).trim().str();
}

/// A rule can build what its types allow and LLVM's verifier does not, such as an `immarg` out of range.
bool verify_changes(Host &host) {
  for (auto &[function, rules] : host.fired)
    if (std::string fault = fault_of(function); !fault.empty()) {
      std::string message = "the rules made function `" + function->getName().str() + "` invalid: " + fault +
                            "\nthese fired in it: " + join(rules, ", ");
      patc_host_report(&host, true, {message.data(), message.size()});
      return false;
    }
  return true;
}

struct PatcPass : PassInfoMixin<PatcPass> {
  std::shared_ptr<Rules> rules;
  Task task;

  PatcPass(std::shared_ptr<Rules> rules, Task task) : rules(rules), task(task) {}

  static StringRef name() { return "patc"; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) { return rewrite({&module, nullptr}); }
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    return rewrite({function.getParent(), &function});
  }

  PreservedAnalyses rewrite(Lent lent) {
    Host host{*lent.module, {}, rules->remarked};
    const Plugin *plugin = rules->get(host);
    if (!plugin || !patc_plugin_has_rules(plugin, &task))
      return PreservedAnalyses::all();
    LLVMContext &context = lent.module->getContext();
    task.misses = context.getLLVMRemarkStreamer() || context.getDiagHandlerPtr()->isMissedOptRemarkEnabled("patc");
    std::optional<UsersHints> users_hints;
    if (!task.late && lent.function)
      users_hints.emplace(MutableArrayRef(*lent.function));
    else if (!task.late)
      users_hints.emplace(*lent.module);
    bool is_well = patc_plugin_run(plugin, &task, &lent, &host) && verify_changes(host);
    for (Function *function : make_first_range(host.fired))
      if (!is_well && !fault_of(function).empty())
        empty(*function);
      else if (users_hints)
        users_hints->mark_the_rest(*function);
    if (!is_well)
      rules->give_up();
    return host.fired.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
  }

  void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)>) {
    SmallVector<StringRef> words(rules->own_parameters());
    for (auto [word, runs] : {std::pair{"early", task.early}, {"peephole", task.peephole}, {"late", task.late}})
      if (runs && !(task.early && task.peephole && task.late))
        words.push_back(word);
    out << "patc<" << join(words, ";") << ">";
  }
};

template <typename PassManager>
bool parse_pass(StringRef name, PassManager &passes, ArrayRef<PassBuilder::PipelineElement> inner) {
  if (!inner.empty() || !PassBuilder::checkParametrizedPassName(name, "patc"))
    return false;
  SmallVector<StringRef> words;
  name.drop_back().split('<').second.split(words, ';', -1, false);
  auto take = [&](StringRef word) {
    bool found = is_contained(words, word);
    erase(words, word);
    return found;
  };
  bool early = take("early"), peephole = take("peephole"), late = take("late");
  early |= take("hints");
  late |= take("no-hints");
  bool all = !early && !peephole && !late;
  passes.addPass(PatcPass(std::make_shared<Rules>(words), Task{all || early, all || peephole, all || late}));
  return true;
}

} // namespace

extern "C" void patc_host_register(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(parse_pass<ModulePassManager>);
  // After `instcombine,` a pipeline takes only function passes.
  builder.registerPipelineParsingCallback(parse_pass<FunctionPassManager>);
  if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks()) {
    callbacks->addClassToPassName(PatcPass::name(), "patc");
    // No extension point lies between the unroller and the pass that warns.
    callbacks->registerBeforeNonSkippedPassCallback([](StringRef pass, Any unit) {
      if (auto *function = any_cast<const Function *>(&unit); function && pass == WarnMissedTransformationsPass::name())
        withdraw_hints(const_cast<Function &>(**function));
    });
  }
  // Hints must come before the unroller. Most rules come last, since InstCombine undoes several of them.
  auto rules = std::make_shared<Rules>(ArrayRef<StringRef>());
  auto early = [rules](ModulePassManager &passes, auto...) { passes.addPass(PatcPass(rules, Task{true, false, false})); };
  auto last = [rules](ModulePassManager &passes, auto...) { passes.addPass(PatcPass(rules, Task{false, false, true})); };
  builder.registerPeepholeEPCallback(
      [rules](FunctionPassManager &passes, auto...) { passes.addPass(PatcPass(rules, Task{false, true, false})); });
  builder.registerOptimizerEarlyEPCallback(early);
  builder.registerOptimizerLastEPCallback(last);
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(early);
  builder.registerFullLinkTimeOptimizationLastEPCallback(last);
}
