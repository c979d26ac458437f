// clang forgets the padding when it counts the members, and would read `after` from `lanes`.
// REFUSED: `record` holds a struct with padding
#include "types.h"

struct Record { int key; int4 lanes; int after; };
cbuffer C : register(b2) { Record record; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = record.after;
}
