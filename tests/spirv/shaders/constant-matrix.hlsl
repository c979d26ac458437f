// Each column of a matrix in a constant buffer starts a row of 16 bytes.
// RUNS: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 => 4 10 12
cbuffer C : register(b2) { matrix<int, 3, 3> m; vector<int, 4> after; }
[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = m[0][1];
  Out[1] = m[2][2];
  Out[2] = after.x;
}
