// A padded buffer keeps its counter, which takes the free binding, when it is declared anew.
// AGAIN: the counter keeps its binding
// RUNS: 7 8 9 => 0 8 7 0 1 9 7 0
#include "types.h"

[[vk::binding(0)]] StructuredBuffer<uint3> In;
[[vk::binding(2)]] cbuffer Settings { uint first; }
[[vk::binding(1)]] RWStructuredBuffer<uint3> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[Out.IncrementCounter()] = uint3(0, In[0].y, first);
  Out[Out.IncrementCounter()] = uint3(1, In[0].z, first);
}
