// clang passes the array without binding its elements, and its optimiser leaves a handle that is poison.
// CLANG: -O3 -disable-lifetime-markers
// REFUSED: this resource has no binding
RWStructuredBuffer<int> Many[3] : register(u4);

void fill(RWStructuredBuffer<int> all[3], int k) { all[k][0] = k; }

[numthreads(1, 1, 1)]
void main(unsigned i : SV_GroupIndex) { fill(Many, i % 3); }
