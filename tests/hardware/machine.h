// The instructions that the rules use, as AMD's manuals bound them.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t state = 1;
static uint64_t random_bits(void) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

// A reciprocal errs by this share of its bound, from -1 to 1.
static double error;
static const double ERRORS[] = {-1, 1, 0, 0.37};

// 2^29 units in the last place.
double rcp_f64(double y) { return 1 / y + error * ldexp(1, ilogb(1 / y) - 52 + 29); }

// The furthest float within one unit in the last place. It takes and gives no subnormal, and is exact for a power
// of two, as in the manuals' example.
float rcp_f32(float y) {
  double exact = 1.0 / (fabsf(y) < 0x1p-126f ? copysignf(0, y) : y);
  if (!isfinite(exact) || fabs(exact) < 0x1p-126) return isfinite(exact) ? copysign(0, exact) : exact;
  if (fabs(frexp(exact, &(int){0})) == 0.5) return exact;
  double unit = ldexp(1, ilogb(exact) - 23);
  float near = exact + error * unit;
  return fabs(near - exact) > unit ? nextafterf(near, exact) : near;
}

float frexp_mant(float x) { return isfinite(x) ? frexpf(x, &(int){0}) : x; }
int frexp_exp(float x) { return isfinite(x) && x != 0 ? ilogbf(x) + 1 : 0; }

// Out of range, a conversion is poison.
uint32_t fptoui(double x) {
  if (!(-1 < x && x < 0x1p32)) printf("fptoui %a\n", x);
  return x;
}
int32_t fptosi(double x) {
  if (!(-0x1p31 - 1 < x && x < 0x1p31)) printf("fptosi %a\n", x);
  return x;
}

static uint32_t lane;
uint32_t work_item(void) { return lane; }

static uintptr_t stored_at;
void note(void *pointer) { stored_at = (uintptr_t)pointer; }
