// LLVM's code generator would refuse the request, so it goes straight into the binary.
// CLANG: -O0 -fspv-enable-maximal-reconvergence
// HAS: MaximallyReconvergesKHR
// HAS: SPV_KHR_maximal_reconvergence
// UNKNOWN TO: spirv-val
#include "types.h"

[[vk::binding(1)]] RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = __builtin_hlsl_wave_get_lane_index();
}
