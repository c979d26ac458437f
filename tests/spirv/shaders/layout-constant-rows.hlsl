// In a constant buffer, a scalar fills the row of a vector, and each element of an array and each struct starts a row.
// RUNS: 1 1..64 => 3 5 8 14 18 19 23 30 31 32
#include "types.h"

struct Light { int3 position; int radius; };
cbuffer C : register(b2) { int3 a; int b; int3 c; int3 d; int3 list[2]; int e; Light one; Light more[2]; int2 f; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int k = a.x;
  Out[0] = b;
  Out[1] = c.y;
  Out[2] = d.x;
  Out[3] = list[0].z;
  Out[4] = list[k].z;
  Out[5] = e;
  Out[6] = one.radius;
  Out[7] = more[k].position.z;
  Out[8] = more[k].radius;
  Out[9] = f.x;
}
