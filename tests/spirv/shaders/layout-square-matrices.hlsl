// Each column of a matrix starts a row, and a scalar fills the last one.
// RUNS: 0..40 => 6 11 25 28
#include "types.h"

cbuffer C : register(b2) { matrix<int, 3, 3> small; int a; matrix<int, 4, 4> large; int b; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = small[2][1];
  Out[1] = a;
  Out[2] = large[1][3];
  Out[3] = b;
}
