// The example of the guide.
// RUNS: 1 2 3 4 10 20 30 40 => 11 22 33 44 11 22 33 44
typedef unsigned int uint;
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;
groupshared int tile[2][4];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  tile[i / 4][i % 4] = In[i];
  __builtin_hlsl_group_memory_barrier_with_group_sync();
  Out[i] = tile[0][i % 4] + tile[1][i % 4];
}
