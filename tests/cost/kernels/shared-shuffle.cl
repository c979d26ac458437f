// saves 2
// Eight shuffles share one address, and nothing can take in a DPP move for each.
kernel void k(volatile global int *p) {
  int lane = __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0));
  p += __builtin_amdgcn_workitem_id_x();
  #pragma unroll
  for (int i = 0; i < 8; i++) *p = __builtin_amdgcn_ds_bpermute((lane ^ 1) * 4, *p);
}
