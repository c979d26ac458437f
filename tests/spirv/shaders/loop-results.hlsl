// Lanes leave a loop in different iterations, by two ways, with values that they loaded in it.
// RUNS: 1 11 2 -3 4 12 => 11 11 -103 -103 12
// RUNS: 0 0 0 0 0 0 0 20 => 20 20 20 20 20
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

int search(uint at) {
  int found;
  do {
    found = In[at++];
    if (found < 0)
      return found - 100;
  } while (found < 10);
  return found;
}

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = search(i); }
