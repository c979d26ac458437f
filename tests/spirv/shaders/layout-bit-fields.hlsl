// clang gives these one byte, and Direct3D as many as their type has.
// REFUSED: `In` holds bit-fields
#include "types.h"

struct Flags { uint a : 4; uint b : 4; };
[[vk::binding(0)]] StructuredBuffer<Flags> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[1].b;
}
