// clang-23 -target x86_64-linux-gnu -O2 -g -ffast-math -fdebug-compilation-dir=. -S -emit-llvm
struct Base {
  virtual ~Base();
  int count;
};

void may_throw();
long double ratio = 1.1L;

float scaled(int n) {
  static int calls;
  struct Local { int value; } local{n * 8};
  Base base;
  try {
    may_throw();
  } catch (int) {
    return -0.3f;
  }
  return (calls += local.value) * 0.1f;
}

void sine(double **p) { **p = __builtin_sin(**p); }
