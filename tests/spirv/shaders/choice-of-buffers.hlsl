// A resource is chosen at run time, and a loop with a barrier has three ways out.
// RUNS: 0 => 0 1 2 3 10
// RUNS: 1 => 0 0 0 0 11
// RUNS: 2 => 0 1 0 0 0
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;
[[vk::binding(3)]] RWStructuredBuffer<int> Scratch;
static const int digits[3] = {10, 11, 12};

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<int> target = Out;
  if (In[0] == 1)
    target = Scratch;
  for (int i = 0; i < 9; i++) {
    target[i] = i;
    GroupMemoryBarrierWithGroupSync();
    if (In[0] == 2 && i == 1)
      return;
    if (i == 3)
      break;
  }
  Out[4] = digits[In[0]];
}
