// Stands in for a compiler: it loads each library that is named, as LLVM loads a plugin.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef VERSION
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) { *major = VERSION, *minor = 1, *patch = 3; }
#endif

#ifdef STATIC_LLVM
// A compiler that exports its LLVM takes the calls of the plugin's libLLVM too, and crashes in the first. This is
// `operator new`, which that library's constructors call.
void *_Znwm(size_t size) { abort(); }
#endif

// `llvm::sys::RunInterruptHandlers`.
void _ZN4llvm3sys20RunInterruptHandlersEv(void) { fputs("removed the unfinished output\n", stderr); }

int main(int count, char **libraries) {
  for (int i = 1; i < count; ++i)
    if (!dlopen(libraries[i], RTLD_LAZY)) {
      fputs(dlerror(), stderr);
      return 2;
    }
}
