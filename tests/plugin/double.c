unsigned twice(unsigned x) {
    return x << 1;
}

__attribute__((optnone, noinline)) unsigned twice_as_written(unsigned x) {
    return x << 1;
}
