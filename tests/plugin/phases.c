int seventh(int x) {
  __builtin_assume(x >= 0 && x < 1000);
  return x * 7;
}

unsigned scaled(unsigned x, unsigned y) { return (x ^ 12) * y; }
