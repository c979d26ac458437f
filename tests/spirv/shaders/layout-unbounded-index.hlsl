// Nothing bounds these indices, and the members still move.
// RUNS: 1 1..40 => 14 17 9
#include "types.h"

struct Record { int key; int3 points[2]; int tail[2]; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int k = In[0].key;
  Out[0] = In[k].points[k][k];
  Out[1] = In[k].tail[k];
  Out[2] = In[k].key;
}
