// LLVM's code generator would follow this index round the loop for ever.
// AGAIN: the index stays marked
// RUNS: 3 4 5 => 12 312 612 912
// HAS: OpCapability StorageBufferArrayNonUniformIndexing
// HAS: NonUniform
RWStructuredBuffer<int> Many[4] : register(u4);
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(4, 1, 1)]
void main(unsigned i : SV_GroupIndex) {
  int total = 0;
  for (int k = 0; k < In[0]; k++) total += Many[__builtin_hlsl_resource_nonuniformindex(i)][k];
  Out[i] = total;
}
