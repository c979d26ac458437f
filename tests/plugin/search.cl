// A loop over LDS that LLVM cannot unroll, since nothing says how long it runs.
kernel void follow(global int *out, local int *next, int at) {
#ifdef UNROLL
#pragma unroll
#endif
    while (next[at] != 0)
        at = next[at];
    *out = at;
}
