// Divides numbers of every length, and those next to a multiple of the divisor, where a quotient goes wrong first.
#include "machine.h"

#define CHECK(name, R, X, Y, op, is_defined)                                                                 \
  {                                                                                                          \
    R name(X, Y);                                                                                            \
    R a = (X)x, b = (Y)y;                                                                                    \
    if (b != 0 && (is_defined) && name(a, b) != a op b) printf(#name " %lx %lx %g\n", (long)a, (long)b, error); \
  }

#define CHECK_ALL(name, op, int16, int32, int64, is_unsigned)                          \
  CHECK(name##_32, int32, int32, int32, op, is_unsigned || a != INT32_MIN || b != -1)  \
  CHECK(name##_64, int64, int64, int64, op, is_unsigned || a != INT64_MIN || b != -1)  \
  CHECK(name##_32_by_64, int64, int32, int64, op, 1)                                   \
  CHECK(name##_16_by_64, int64, int16, int64, op, 1)                                   \
  CHECK(name##_64_by_32, int64, int64, int32, op, is_unsigned || a != INT64_MIN || b != -1)

static void check(uint64_t x, uint64_t y) {
  for (int i = 0; i < 4; i++) {
    error = ERRORS[i];
    CHECK_ALL(udiv, /, uint16_t, uint32_t, uint64_t, 1)
    CHECK_ALL(urem, %, uint16_t, uint32_t, uint64_t, 1)
    CHECK_ALL(sdiv, /, int16_t, int32_t, int64_t, 0)
    CHECK_ALL(srem, %, int16_t, int32_t, int64_t, 0)
  }
}

static uint64_t near_a_power(int which) { return (1ul << which / 3) + which % 3 - 1; }
static uint64_t of_any_length(void) { return random_bits() >> random_bits() % 64; }

int main(void) {
  for (int i = 0; i < 3 * 64; i++)
    for (int j = 0; j < 3 * 64; j++) {
      uint64_t x = near_a_power(i), y = near_a_power(j);
      check(x, y), check(-x, y), check(x, -y), check(-x, -y);
    }
  check(0xe3170d, 0xc32);
  for (int round = 0; round < ROUNDS; round++) {
    uint64_t y = of_any_length() | (round & 1), x = round & 2 ? of_any_length() : random_bits() >> (round & 4 ? 32 : 0);
    uint64_t multiple = y ? x - x % y : x;
    check(x, y), check(multiple, y), check(multiple - 1, y), check(-multiple, y), check(1 - multiple, -y);
  }
  puts("done");
}
