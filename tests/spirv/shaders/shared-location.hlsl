// clang 22 numbers outputs by itself, ignoring vk::location, and here gives two of them location 0.
// STAGE: vertex
// REFUSED: both have the location 0
typedef vector<float, 4> float4;
struct Result { [[vk::location(0)]] float4 a : POSITION0; [[vk::location(1)]] float4 b : NORMAL0; };
struct Source { [[vk::location(0)]] float4 p : POSITION0; };
Result main(Source s) { Result r; r.a = s.p; r.b = -s.p; return r; }
