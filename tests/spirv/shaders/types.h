// The types that clang's own HLSL header would declare.
typedef unsigned int uint;
typedef vector<int, 2> int2;
typedef vector<int, 3> int3;
typedef vector<int, 4> int4;
typedef vector<uint, 3> uint3;
typedef vector<float, 3> float3;
typedef vector<float, 4> float4;
#define GroupMemoryBarrierWithGroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
#define NonUniformResourceIndex __builtin_hlsl_resource_nonuniformindex
