// Six elements may be two columns or three.
// REFUSED: `oblong` is a matrix
#include "types.h"

cbuffer C : register(b2) { matrix<int, 2, 3> oblong; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = oblong[1][1];
}
