// A private array that is indexed by two variables.
kernel void pick(global int *out, global const int *in) {
    int id = __builtin_amdgcn_workitem_id_x();
    int t[2][4];
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 4; j++)
            t[i][j] = in[id + 64 * (4 * i + j)];
    t[in[id] & 1][id & 3] += 7;
    out[id] = t[in[id + 1] & 1][in[id + 2] & 3];
}
