// A wave operation on the way to a `break` or a `return` joins only the lanes that leave in the same iteration.
// RUNS: 2 0 2 1 => 5 2 5 8 0 0 0 0
// RUNS: 1 5 5 1 => 9 0 0 9 0 2 2 0
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (int round = 0; round < In[100] + 8; round++) {
    if (In[i] == round && round < 3) {
      Out[i] = __builtin_hlsl_wave_active_sum(1 << i);
      break;
    }
    for (int step = 0; step < round; step++)
      if (In[i] == round + step) {
        Out[4 + i] = __builtin_hlsl_wave_active_count_bits(true);
        return;
      }
  }
}
