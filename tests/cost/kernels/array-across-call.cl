// saves 0
// Few registers survive a call, so an array that lives across one stays in memory.
float sample(float);
kernel void k(global float *out, global const uint *in) {
  uint t = __builtin_amdgcn_workitem_id_x();
  float weights[2][12];
  for (int i = 0; i < 24; i++) weights[i / 12][i % 12] = out[t * 24 + i];
  float sum = 0;
  #pragma nounroll
  for (uint i = 0; i < in[0]; i++) sum += sample(sum) * weights[in[i] & 1][in[i + 1] % 12];
  out[t] = sum;
}
