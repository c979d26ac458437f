// A descriptor set with a very large number, beside a resource with no binding.
// REFUSED: `In` has the descriptor set 4000000000

StructuredBuffer<int> In : register(t0, space4000000000);
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0];
}
