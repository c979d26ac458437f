// A local array of resources, with a run-time index.
// RUNS: 0 5 => 5 205
// RUNS: 1 5 => 205 5
#include "types.h"

RWStructuredBuffer<int> Many[3] : register(u4);
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<int> local[2] = {Many[0], Many[2]};
  Out[0] = local[In[0] & 1][1];
  Out[1] = local[~In[0] & 1][1];
}
