// Eight invocations scan their input, swapping between two Workgroup arrays at each barrier.
// RUNS: 1 2 3 4 5 6 7 8 => 1 3 6 10 15 21 28 36
// RUNS: 5 -5 0 9 -1 0 0 100 => 5 0 0 9 8 8 8 108
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;
groupshared int ping[8];
groupshared int pong[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  ping[i] = In[i];
  bool flipped = false;
  for (uint step = 1; step < 8; step *= 2) {
    GroupMemoryBarrierWithGroupSync();
    int sum = flipped ? pong[i] : ping[i];
    if (i >= step)
      sum += flipped ? pong[i - step] : ping[i - step];
    if (flipped)
      ping[i] = sum;
    else
      pong[i] = sum;
    flipped = !flipped;
  }
  Out[i] = flipped ? pong[i] : ping[i];
}
