// saves 0
// The sum is stored too, so moving its addend would only part the shift from the addition.
kernel void k(global uint *data, uint first) {
  __amdgpu_buffer_rsrc_t buffer = __builtin_amdgcn_make_buffer_rsrc(data, 0, 1 << 20, 0x27000);
  uint t = __builtin_amdgcn_workitem_id_x() & 255;
  #pragma unroll
  for (int i = 0; i < 4; i++) {
    uint offset = (t << (i + 2)) + (first >> 8 * i & 0xfc);
    __builtin_amdgcn_raw_buffer_store_b32(offset, buffer, offset, 0, 0);
  }
}
