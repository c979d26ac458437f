// clang need not mark these structs as packed. They have 6 words and 7.
// RUNS: 0..32 => 10 12 11 14
#include "types.h"

struct Pair { int3 a; int3 b; };
struct Mixed { int3 a; int4 b; };
[[vk::binding(0)]] StructuredBuffer<Pair> Pairs;
[[vk::binding(4)]] StructuredBuffer<Mixed> Mixeds;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Pairs[1].b.y;
  Out[1] = Pairs[2].a.x;
  Out[2] = Mixeds[1].b.y;
  Out[3] = Mixeds[2].a.x;
}
