// Blurs four rows of an image down a column, through a buffer descriptor.
kernel void blur(global float *image, global float *out, unsigned pitch, unsigned first_row) {
    __amdgpu_buffer_rsrc_t rows = __builtin_amdgcn_make_buffer_rsrc(image, 0, 1 << 26, 0x27000);
    unsigned x = __builtin_amdgcn_workitem_id_x();
    float sum = 0;
    for (unsigned y = 0; y < 4; y++) {
        unsigned row = ((first_row + y) & 1023) * (pitch & 0x7ffc);
        sum += as_float(__builtin_amdgcn_raw_buffer_load_b32(rows, row + 4 * x, 0, 0));
    }
    out[x] = sum / 4;
}
