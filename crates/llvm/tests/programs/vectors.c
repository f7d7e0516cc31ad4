#include "common.h"

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef u64 words __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef _Bool flags __attribute__((ext_vector_type(4)));

ints table = {5, -6, 7, -8};
short series[67];

KEEP ints mix(ints a, ints b) { return __builtin_shufflevector(a * b, a >> 1, 7, 0, 5, 2) + (a < b); }

KEEP int summarise(int n) {
  int sum = 0, largest = 0, any = 0;
  for (int i = 0; i < n; i++) series[i] = (short)(i * i - 40 * i);
  for (int i = 0; i < n; i++) sum += series[i] < 0 ? -series[i] : series[i];
  for (int i = 0; i < n; i++) largest = series[i] > largest ? series[i] : largest;
  for (int i = 0; i < n; i++) any = series[i] == 41 ? 1 : any;
  return sum + largest + any;
}

int main(void) {
  ints v = mix(table, (ints){OPAQUE(1), 2, 3, 4});
  for (int i = 0; i < 4; i++) {
    v[OPAQUE(3 - i)] += i;
    report(v[OPAQUE(i)]);
  }
  report(((words)v)[1]), report(((bytes)v)[13]), report(((ints)((bytes)v + 200))[2]);
  report_double((__builtin_convertvector(v, floats) / 4)[1]);
  report(__builtin_reduce_add(v)), report(__builtin_reduce_mul(v)), report(__builtin_reduce_xor(v));
  report(__builtin_reduce_and(v)), report(__builtin_reduce_or(v));
  report(__builtin_reduce_min(v)), report(__builtin_reduce_max((bytes)v));
  flags negative = __builtin_convertvector(v < 0, flags);
  report(__builtin_convertvector(negative, ints)[OPAQUE(1)] != 0);
  report(summarise(OPAQUE(COUNT(series))));
  return 0;
}
