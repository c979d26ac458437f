// `lanes` is at byte 4, or with `packoffset(c1)` at byte 16. clang writes the same IR for both.
// REFUSED: `lanes` is, or follows, a vector that Direct3D packs tighter
#include "types.h"

cbuffer C : register(b2) { int key; int3 lanes; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = lanes.y;
}
