// Scalars, padded arrays, structs and vectors of a constant buffer, and push constants, at run-time indices.
// RUNS: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 => 1 4 17 24 32 1
// RUNS: 1 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 => 1 8 21 29 32 2
// RUNS: 2 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 => 1 12 17 26 32 3
#include "types.h"

struct Pair { int first; int second; };
struct Pushed { int head; int tail[3]; };
[[vk::binding(2)]] cbuffer Settings { int k; int one; int padded[3]; Pair pairs[2]; int4 rows[2]; int last; }
[[vk::push_constant]] Pushed pushed;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = one;
  Out[1] = padded[k];
  Out[2] = pairs[k & 1].second;
  Out[3] = rows[k & 1][k];
  Out[4] = last;
  Out[5] = pushed.tail[k];
}
