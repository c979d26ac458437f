// Aims each kernel's store at both ends and the middle of a buffer of almost 4 GiB, which is never touched.
#include "machine.h"

typedef void Kernel(uintptr_t buffer, uint64_t start, uint64_t n, uint32_t salt);
extern const struct {
  Kernel *old, *new;
  // The pointer this many bytes before the store is in the buffer too.
  int64_t last_step;
} paths[];

int main(void) {
  const uintptr_t buffer = 0x7f12f0000000;
  const int64_t targets[] = {0, 1, 16, 0x7fffffff, 0x80000000, 0xffffffee, 0xfffffffe};
  for (int path = 0; path < ROUNDS; path++)
    for (int round = 0; round < 70; round++) {
      int64_t target = targets[round % 7], before_last = target - paths[path].last_step;
      if (before_last < 0 || before_last > 0xffffffff) continue;
      uint64_t n = (int64_t)random_bits() >> random_bits() % 64, salt = random_bits();
      lane = random_bits() % 1024;
      paths[path].old(buffer, 0, n, salt);
      paths[path].new(buffer, buffer + target - stored_at, n, salt);
      if (stored_at != buffer + target) printf("path %d: %lx, not %lx\n", path, stored_at - buffer, target);
    }
  puts("done");
}
