// An array of resources with no bound is a run-time array.
// RUNS: 2 5 => 205
// HAS: OpCapability RuntimeDescriptorArray
// LACKS: 4294967295
#include "types.h"

RWStructuredBuffer<int> Many[] : register(u4);
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Many[In[0]][1];
}
