// A vertex and a fragment shader: an interpolated colour, a constant buffer and a whole power.
// The triangle covers all four pixels, and its red runs from 0 at their left to 2 at their right.
// STAGE: pixel
// RUNS: -1.0 -1.0 0.0 1.0 0 7 0 0  3.0 -1.0 0.0 1.0 4 7 0 0  -1.0 3.0 0.0 1.0 0 7 0 0 => 0.5 7.0 -1.0 0.5  1.5 7.0 -1.0 1.5  0.5 7.0 -1.0 0.5  1.5 7.0 -1.0 1.5
#include "types.h"

struct Corner { float4 position : SV_Position; float red : RED; };
cbuffer C : register(b2) { float3 first; float w; }

Corner vertex(float4 position : POSITION, int4 numbers : NUMBERS) {
  Corner corner;
  corner.position = position;
  corner.red = numbers.x;
  return corner;
}

float4 main(Corner corner) : SV_Target {
  return float4(corner.red, 7 * w, __builtin_elementwise_pow(first.x, 5.0f), corner.position.x);
}
