// `a` is at byte 0, `b` at 4, `c` at 8 and `d` at 14, of 16.
// RUNS: 0 0 0 0 0x00990001 2 0x00040003 0x00060005 => 1 2 3 5 6
#include "types.h"

struct Record { short a; int b; vector<short, 3> c; short d; };
[[vk::binding(0)]] StructuredBuffer<Record> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[1].a;
  Out[1] = In[1].b;
  Out[2] = In[1].c.x;
  Out[3] = In[1].c.z;
  Out[4] = In[1].d;
}
