#include "common.h"

static volatile double samples[] = {
    0.0, -0.0, 2.5, -3.5, 0.1, 4e-320, -1e-40, 1e300, __builtin_inf(), -__builtin_inf(), __builtin_nan(""),
};

#define CLASSIFY(x) \
  for (int once = 1; once; once = 0) { \
    report(__builtin_isfpclass(x, 0x001) | __builtin_isfpclass(x, 0x002) << 1 | __builtin_isfpclass(x, 0x004) << 2 | \
           __builtin_isfpclass(x, 0x008) << 3 | __builtin_isfpclass(x, 0x010) << 4 | __builtin_isfpclass(x, 0x020) << 5 | \
           __builtin_isfpclass(x, 0x040) << 6 | __builtin_isfpclass(x, 0x080) << 7 | __builtin_isfpclass(x, 0x100) << 8 | \
           __builtin_isfpclass(x, 0x200) << 9 | __builtin_isfpclass(x, 0x2a5) << 10); \
    report(__builtin_isnan(x) | __builtin_isfinite(x) << 1 | __builtin_isnormal(x) << 2); \
  }

int main(void) {
  for (int i = 0; i < COUNT(samples); i++) {
    double x = samples[i];
    float narrow = (float)x;
    long double extended = x;
    CLASSIFY(x);
    CLASSIFY(narrow);
    CLASSIFY(extended);
    report_double(-x), report_double(__builtin_fabsf(narrow)), report_double(-__builtin_fabsl(extended));
    report_double(__builtin_floor(x)), report_double(__builtin_ceil(x)), report_double(__builtin_trunc(x));
    report_double(__builtin_round(x)), report_double(__builtin_rint(x)), report_double(__builtin_sqrt(x));
    for (int j = 2; j < COUNT(samples) - 1; j++) {
      double y = samples[j];
      report((x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | !(x > y) << 4 | __builtin_isunordered(x, y) << 5);
      report_double(x * y + 0.3), report_double(x / y - y), report_double(__builtin_fma(x, y, -0.25));
      report_double(__builtin_fmod(x, y)), report_double(__builtin_copysign(x, y));
      report_double(__builtin_fmin(x, y)), report_double(__builtin_fmax(x, y));
    }
  }
  report((int)samples[3]), report((u64)OPAQUE(1e19)), report(__builtin_llround(samples[3])), report(__builtin_llrint(samples[2]));
  report_double(OPAQUE(-7)), report_double(OPAQUE(-1ULL)), report_double((double)(OPAQUE(1.0L) + 0x1p-60L - 1.0L));
  report_double(__builtin_pow(samples[2], OPAQUE(3.0)));
  return 0;
}
