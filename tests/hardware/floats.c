// Divides floats of every exponent, with many quotients at both ends of the range.
#include "machine.h"

float quotient(float, float), by_a_count(float, int);
float within(float, float), too_small(float, float), too_great(float, float);

static double clamp(float y, double least, double greatest) { return isnan(y) ? y : fmin(fmax(fabs(y), least), greatest); }

static int is_near(float got, double exact) {
  if (isnan(exact) || isnan(got)) return isnan(exact) && isnan(got);
  if (!signbit(got) != !signbit(exact)) return 0;
  if (exact == 0 || isinf(exact)) return got == exact;
  // An infinity stands for all that lies past the greatest float.
  double size = fmin(fabs(got), 0x1p128), wanted = fmin(fabs(exact), 0x1p128);
  return fabs(size - wanted) <= 2.5 * fmax(ldexp(1, fmin(ilogb(wanted), 127) - 23), 0x1p-149);
}

static void check(float x, float y) {
  int n = (int)random_bits() >> random_bits() % 32;
  for (int i = 0; i < 4; i++) {
    error = ERRORS[i];
    if (!is_near(quotient(x, y), (double)x / y)) printf("%a / %a, %g\n", x, y, error);
    if (!is_near(by_a_count(x, n), (double)x / (float)n)) printf("%a / %d, %g\n", x, n, error);
    if (!is_near(within(x, y), x / clamp(y, 0x1p-126, 0x1p126))) printf("%a / %a, clamped\n", x, y);
    if (!is_near(too_small(x, y), x / clamp(y, 0x1p-127, 0x1p126))) printf("%a / %a, small\n", x, y);
    if (!is_near(too_great(x, y), x / clamp(y, 0x1p-126, 0x1p127))) printf("%a / %a, great\n", x, y);
  }
}

static float any_float(void) {
  float x;
  memcpy(&x, &(uint32_t){random_bits() >> 20}, 4);
  return x;
}

int main(void) {
  float edges[] = {0, 0x1p-149, 0x1.fffffcp-127, 0x1p-126, 0.5, 1, 0x1.fffffep0, 3, 0x1p127, 0x1.fffffep127, INFINITY, NAN};
  for (int i = 0; i < 24; i++)
    for (int j = 0; j < 24; j++) check(i % 2 ? -edges[i / 2] : edges[i / 2], j % 2 ? -edges[j / 2] : edges[j / 2]);
  for (int round = 0; round < ROUNDS; round++) {
    float y = any_float(), mantissa = frexp_mant(any_float());
    check(any_float(), y), check(y * ldexp(mantissa, round % 2 ? 129 - round % 3 : -123 - round % 7), y);
  }
  puts("done");
}
