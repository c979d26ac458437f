// HLSL packs its structs, so a vector or a double may lie where Vulkan allows none.
// RUNS: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 => 9 10 11 12 13 14 15 16 3 2 3 4 5 6 7 8
#include "types.h"

struct Record { int key; int4 lanes; double wide; int last; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<Record> Out;
[[vk::push_constant]] Record pushed;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = In[1 - i];
  if (i == 1)
    Out[i].key = pushed.lanes[pushed.key];
}
