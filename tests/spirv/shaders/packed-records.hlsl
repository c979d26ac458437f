// In a record of ten words, a vector lies where Vulkan allows none, and the double after a word of padding.
// RUNS: 1..21 => 11 12 13 14 15 0 17 18 19 0 3 2 3 4 5 0 7 8 9 0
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
