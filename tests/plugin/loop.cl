// A loop that LLVM unrolls only when it is asked to.
kernel void sum(global int *out, global const int *in, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total = total * 3 + in[i];
    *out = total;
}
