// Records are copied between buffers and local arrays, through `inout` parameters and with unbounded indices.
// RUNS: 1 0 10 20 2 0 30 40 => 2 0 30 41 1 0 10 20
// RUNS: 0 0 10 20 2 0 30 40 => 0 0 11 20 2 0 30 40
#include "types.h"

struct Record { int key; float weight; int counts[2]; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<Record> Out;
static int calls;

void bump(inout Record record, int at) { record.counts[at] += ++calls; }

[numthreads(1, 1, 1)]
void main() {
  Record local[40];
  int key = In[0].key;
  for (int i = 0; i < 2; i++)
    local[i + key] = In[i];
  Record copy[40] = local;
  Record first = copy[2 * key];
  bump(first, key);
  Out[0] = first;
  Out[1] = copy[1];
}
