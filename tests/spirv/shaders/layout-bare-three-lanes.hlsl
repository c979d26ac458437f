// A buffer whose element is itself a vector of three lanes has a stride of 16 bytes.
// RUNS: 0..12 => 4 10
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int3> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[1].x;
  Out[1] = In[2].z;
}
