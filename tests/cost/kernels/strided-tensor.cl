// saves 4
// Strides of 64 bits, as in llama.cpp.
kernel void k(global char *in, global char *out, ulong in_row, ulong in_step, ulong out_row, ulong out_step) {
  int row = __builtin_amdgcn_workgroup_id_x(), i = __builtin_amdgcn_workitem_id_x() * 3 - row;
  *(global float *)(out + row * out_row + i * out_step) = *(global float *)(in + row * in_row + i * in_step);
}
