// An `Inner` has 4 words, a `Wide` 4, and an `Outer` 20: `flag` at 0, `inner` at 1, `points` at 9, `wide` at 16.
// AGAIN: the members move once
// RUNS: 1 1..60 => 20 25 28 34 36 31 27
#include "types.h"

struct Inner { int3 v; int w; };
struct Wide { int key; long value; };
struct Outer { int flag; Inner inner[2]; int3 points[2]; Wide wide; };
[[vk::binding(0)]] StructuredBuffer<Outer> In;
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  int k = In[0].flag & 1;
  Outer copy = In[k];
  Out[0] = In[k].flag;
  Out[1] = In[k].inner[k].v.x;
  Out[2] = In[k].inner[k].w;
  Out[3] = In[k].points[k].z;
  Out[4] = In[k].wide.key;
  Out[5] = copy.points[1 - k].z;
  Out[6] = copy.inner[k].v.z;
}
