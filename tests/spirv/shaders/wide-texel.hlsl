// A typed buffer of 64-bit integers needs the capability Int64ImageEXT.
// HAS: OpCapability Int64ImageEXT
[[vk::binding(4)]] RWBuffer<long> Wide;
[[vk::binding(0)]] StructuredBuffer<int> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Wide[0] = In[0];
}
