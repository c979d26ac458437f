// An index with no bound might store to half of the double.
// RUNS: 2 => 0 0 0 0 0 0 0 0 7 0 5 1
#include "types.h"

struct Record { int list[3]; long wide; };
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<Record> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[1].wide = 0x100000005;
  Out[1].list[In[0]] = 7;
}
