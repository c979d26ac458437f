// Ends a compiler that has another LLVM with a message, before the two can meet and crash it.
//
// Loading the plugin loads its libLLVM too, whose constructors would call into a compiler that exports an LLVM of its
// own. So the plugin is linked with `-z initfirst`, and this runs before them. It may therefore use only libc.

#include "llvm/Config/llvm-config.h"
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

namespace patc {

/// Whether libLLVM was loaded for the plugin's sake, so that the compiler does not run on it.
inline bool brought_its_own_llvm() {
  Dl_info unused;
  link_map *plugin = nullptr;
  if (!dladdr1(reinterpret_cast<void *>(brought_its_own_llvm), &unused, reinterpret_cast<void **>(&plugin),
               RTLD_DL_LINKMAP))
    return false;
  for (link_map *later = plugin->l_next; later; later = later->l_next)
    if (strstr(later->l_name, "libLLVM"))
      return true;
  return false;
}

/// A function that the compiler itself exports, or null.
template <typename Function> Function *compilers_own(const char *name) {
  return reinterpret_cast<Function *>(dlsym(dlopen(nullptr, RTLD_LAZY), name));
}

[[gnu::constructor(101)]] static void refuse_another_llvm() {
  // It stays 0 before LLVM 16, and in a compiler that hides its LLVM.
  unsigned major = 0, minor = 0, patch = 0;
  if (auto *get_version = compilers_own<void(unsigned *, unsigned *, unsigned *)>("LLVMGetVersion"))
    get_version(&major, &minor, &patch);
  if ((major == 0 || major == LLVM_VERSION_MAJOR) && !brought_its_own_llvm())
    return;
  char found[64] = "another LLVM";
  if (major)
    snprintf(found, sizeof found, "its own LLVM %u.%u.%u", major, minor, patch);
  fprintf(stderr,
          "error: patc: the plugin needs the shared library of LLVM %d.%d, but this compiler has %s\n"
          "help: use clang-%d or opt-%d\n",
          LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, found, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
  // `llvm::sys::RunInterruptHandlers` removes the output that the compiler has begun.
  if (auto *remove_output = compilers_own<void()>("_ZN4llvm3sys20RunInterruptHandlersEv"))
    remove_output();
  _exit(1);
}

} // namespace patc
