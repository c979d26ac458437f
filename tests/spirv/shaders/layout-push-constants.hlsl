// Push constants are packed as a buffer's element is.
// RUNS: 1 1..16 => 2 3 5 8
#include "types.h"

struct Pushed { int3 v; int w; int3 rest[2]; };
[[vk::push_constant]] Pushed pushed;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = pushed.v.z;
  Out[1] = pushed.w;
  Out[2] = pushed.rest[0].y;
  Out[3] = pushed.rest[pushed.v.x & 1].y;
}
