/* Arithmetic, comparisons and conversions in each floating-point type. */
#include <stdio.h>

#include "generate.h"

#pragma STDC FP_CONTRACT OFF

static void show(long double value) {
    if (value == value)
        printf(" %La", value);
    else
        printf(" nan");
}

#define OPERATIONS(name, type)                                                                 \
    static void name(type a, type b, uint64_t whole) {                                         \
        type results[] = {a + b, a - b, a * b, a / b, -a, whole, (int64_t)whole, (short)whole, \
                          (float)a, (double)a, (__int128)(int64_t)whole * 3000000019};         \
        for (size_t index = 0; index < COUNT_OF(results); index++)                             \
            show(results[index]);                                                              \
        type odd = results[3];                                                                 \
        printf(" %d%d%d%d%d%d", a < b, a <= odd, a == b, odd != odd, !(a > odd),               \
               __builtin_islessgreater(a, odd));                                               \
        printf(" %d%d%d%d", __builtin_isnan(odd), __builtin_isinf_sign(a),                     \
               __builtin_isnormal(a), !!__builtin_signbit(b));                                 \
        if (a > -1e9 && a < 1e9)                                                               \
            printf(" %d %lld %llu", (int)a, (long long)(a * 1024), (unsigned long long)(a * a)); \
        putchar('\n');                                                                         \
    }

OPERATIONS(in_float, float)
OPERATIONS(in_double, double)
OPERATIONS(in_long_double, long double)

int main(void) {
    for (int round = 0; round < 40 * SCALE; round++) {
        double a = any_double(), b = any_double();
        uint64_t whole = any_size();
        in_float(a, b, whole);
        in_double(a, b, whole);
        in_long_double(a / 3.0L, b, whole);
    }
    in_double(0, 0, 0);
    return 0;
}
