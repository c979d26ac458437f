// The members move in each buffer that may be chosen.
// RUNS: 0 1..12 => 7 256
// RUNS: 1 1..12 => 107 256
#include "types.h"

struct Record { int3 v; int w; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
StructuredBuffer<Record> Many[2] : register(t4);
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  StructuredBuffer<Record> chosen = In;
  if (In[0].v.x != 0)
    chosen = Many[1];
  uint count, stride;
  chosen.GetDimensions(count, stride);
  Out[0] = chosen[1].w;
  Out[1] = count;
}
