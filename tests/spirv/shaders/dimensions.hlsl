// `GetDimensions` of records and of texels, in 1,024 words.
// AGAIN: the lengths are disguised only for the code generator
// RUNS: 0 => 256 1024 256
#include "types.h"

struct Record { int3 v; int w; };
[[vk::binding(0)]] StructuredBuffer<Record> Records;
[[vk::binding(4)]] RWBuffer<int> Words;
[[vk::binding(5)]] Buffer<float4> Colours;
[[vk::binding(1)]] RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
  uint count, stride, words, colours;
  Records.GetDimensions(count, stride);
  Words.GetDimensions(words);
  Colours.GetDimensions(colours);
  Out[0] = count;
  Out[1] = words;
  Out[2] = colours;
}
