// Sixty-four invocations fill a tile of vectors lane by lane, and after a barrier each reads another's.
// RUNS: 1000 => 1063 1055 1047 1039 1031 1023 1015 1007 1062 1054
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;
groupshared float3 tile[8][8];

[numthreads(8, 8, 1)]
void main(uint3 id : SV_GroupThreadID, uint flat : SV_GroupIndex) {
  tile[id.y][id.x] = float3(In[0], 0, 0);
  tile[id.y][id.x][1 + (id.x & 1)] = 8 * id.y + id.x;
  GroupMemoryBarrierWithGroupSync();
  float3 other = tile[7 - id.x][7 - id.y];
  Out[flat] = other.x + other.y + other.z;
}
