// clang stores its own stride, and in too many bytes. Its optimiser then drops it.
// CLANG: -O0
// RUNS: 0 => 256 16
#include "types.h"

struct Record { int3 v; int w; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  uint count, stride;
  In.GetDimensions(count, stride);
  Out[0] = count;
  Out[1] = stride;
}
