// The vector begins at the second word, and the struct has 16 bytes. A store leaves its neighbours alone.
// RUNS: 0..16 => 0 5 6 7 3 9 10 11 8
#include "types.h"

struct Record { int key; int3 lanes; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<Record> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[2].key = In[2].key;
  Out[1].key = In[0].lanes[In[0].lanes.y];
  Out[1].lanes = In[2].lanes;
  Out[0].lanes = In[1].lanes;
}
