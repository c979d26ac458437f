// A choice between two buffers is one between their counters too.
// RUNS: 0 => 0
// HAS: OpAtomicIAdd
#include "types.h"

[[vk::binding(3)]] RWStructuredBuffer<int> First;
[[vk::binding(4)]] RWStructuredBuffer<int> Second;
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<int> chosen = First;
  if (In[0] > 1)
    chosen = Second;
  uint before = chosen.IncrementCounter();
  Out[0] = chosen.IncrementCounter() - before - 1;
}
