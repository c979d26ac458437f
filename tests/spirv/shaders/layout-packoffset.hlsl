// A `packoffset` is kept.
// RUNS: 0..32 => 0 1 2 10 11 20
#include "types.h"

cbuffer C : register(b2) {
  int a : packoffset(c0);
  int2 b : packoffset(c0.y);
  int3 c : packoffset(c2);
  int d : packoffset(c2.w);
  int4 e : packoffset(c5);
}
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = a;
  Out[1] = b.x;
  Out[2] = b.y;
  Out[3] = c.z;
  Out[4] = d;
  Out[5] = e.x;
}
