// Each lane's number, the size of the wave, and dot products of packed bytes.
// RUNS: 0x01020304 0xff010101 => 0 1 1 1 364 108
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<uint> In;
[[vk::binding(1)]] RWStructuredBuffer<uint> Out;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = __builtin_hlsl_wave_get_lane_index();
  Out[2 + i] = __builtin_hlsl_wave_get_lane_count() >= 4;
  if (i == 0) {
    Out[4] = __builtin_hlsl_dot4add_u8packed(In[0], In[1], 100u);
    Out[5] = __builtin_hlsl_dot4add_i8packed(In[0], In[1], 100);
  }
}
