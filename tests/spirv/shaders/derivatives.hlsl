// The derivatives of a position, and a pixel that is discarded.
// STAGE: pixel
// RUNS: -1.0 -1.0 0.0 1.0 0 0 0 0  3.0 -1.0 0.0 1.0 0 0 0 0  -1.0 3.0 0.0 1.0 0 0 0 0 => 2.0 3.0 0.0 1.0  2.0 3.0 0.0 1.0  2.0 3.0 0.0 1.0  0 0 0 0
#include "types.h"

float4 vertex(float4 position : POSITION) : SV_Position { return position; }

float4 main(float4 position : SV_Position) : SV_Target {
  float across = __builtin_hlsl_elementwise_ddx_coarse(2 * position.x);
  float down = __builtin_hlsl_elementwise_ddy_fine(3 * position.y);
  __builtin_hlsl_elementwise_clip(2.5f - position.x - position.y);
  return float4(across, down, 0, 1);
}
