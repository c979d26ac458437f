// An integer input of a fragment shader must be decorated Flat.
// STAGE: pixel
// HAS: Flat
typedef vector<float, 4> float4;
float4 main(int id : ID) : SV_Target { return float4(id, 0, 0, 1); }
