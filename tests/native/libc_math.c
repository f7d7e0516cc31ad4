/* <math.h> and <complex.h>: exact functions to the last bit, and the others to a few digits less. */
#define _GNU_SOURCE
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "generate.h"

/* Printing bits is far quicker than printing digits. */
static void show(long double value) {
    unsigned long long words[2] = {0};
    int error = errno;
    if (value == value)
        memcpy(words, &value, __LDBL_MANT_DIG__ == 64 ? 10 : 16);
    printf(" %llx:%llx/%d", words[1], words[0], error);
    errno = 0;
}

/* Calls go through volatile pointers, or the compiler would use instructions in their place. */
#define EXACT(name, type, suffix)                                                                   \
    static void name(type x, type y, int power) {                                                   \
        static type (*const volatile unary[])(type) = {                                             \
            fabs##suffix,  sqrt##suffix, floor##suffix,     ceil##suffix, trunc##suffix,            \
            round##suffix, rint##suffix, nearbyint##suffix, logb##suffix};                          \
        static type (*const volatile binary[])(type, type) = {copysign##suffix, fdim##suffix,       \
                                                              fmod##suffix, nextafter##suffix};     \
        static type (*const volatile scale)(type, int) = ldexp##suffix;                             \
        type whole;                                                                                 \
        errno = 0;                                                                                  \
        for (size_t index = 0; index < COUNT_OF(unary); index++)                                    \
            show(unary[index](x));                                                                  \
        for (size_t index = 0; index < COUNT_OF(binary); index++)                                   \
            show(binary[index](x, y));                                                              \
        show(scale(x, power));                                                                      \
        show(frexp##suffix(x, &power));                                                             \
        show(modf##suffix(x, &whole));                                                              \
        show(whole);                                                                                \
        if (x != y) {                                                                               \
            show(fmin##suffix(x, y));                                                               \
            show(fmax##suffix(x, y));                                                               \
        }                                                                                           \
        show(fma##suffix(x, y, -x * y));                                                            \
        if (fabs##suffix(x) < 1e9)                                                                  \
            printf(" %ld %lld", lround##suffix(x), llrint##suffix(x));                              \
        printf(" %d %d %d %d\n", power, ilogb##suffix(x), fpclassify(x), !!signbit(x));             \
    }

EXACT(exact_float, float, f)
EXACT(exact_double, double, )
EXACT(exact_long_double, long double, l)

/* The sign of a NaN is compared only where the function made it. */
static void show_roughly(double value, int digits) {
    int error = errno;
    printf(" %.*g/%d", digits, value == value || error == EDOM ? value : NAN, error);
    errno = 0;
}

static void inexact(double x, double y) {
    static double (*const volatile unary[])(double) = {sin,  cos,   tan,   asin,  acos, atan, sinh,  cosh,
                                                       tanh, asinh, acosh, atanh, exp,  exp2, expm1, log,
                                                       log2, log10, log1p, cbrt,  erf,  erfc, tgamma, lgamma};
    static double (*const volatile binary[])(double, double) = {atan2, pow, hypot, remainder};
    static float (*const volatile narrow[])(float) = {sinf, cosf, expf, logf, atanf, asinf, log10f};
    errno = 0;
    for (size_t index = 0; index < COUNT_OF(unary); index++)
        show_roughly(unary[index](x), 9);
    for (size_t index = 0; index < COUNT_OF(binary); index++)
        show_roughly(binary[index](x, y), 9);
    for (size_t index = 0; index < COUNT_OF(narrow); index++)
        show_roughly(narrow[index](x), 3);
    putchar('\n');
}

static void complex_numbers(double a, double b, double c, double d) {
    double complex z = __builtin_complex(a, b), w = __builtin_complex(c, d);
    double complex results[] = {z * w,   z / w,   (float complex)z / (float complex)w,
                                (long double complex)z * w,
                                cexp(z), clog(z), csqrt(z), cpow(z, w), csin(z), ccos(z), conj(z)};
    for (size_t index = 0; index < COUNT_OF(results); index++)
        printf("%.6g%+.6gi ", creal(results[index]), cimag(results[index]));
    printf("%.12g %.12g %.16Lg\n", cabs(z), carg(z), cabsl(z));
}

int main(void) {
    static const double edges[] = {0, 1, -1, 2, 1000, -1000, INFINITY, -INFINITY, NAN};
    for (int round = 0; round < 40 * SCALE; round++) {
        double x = any_double(), y = any_double();
        int power = (int)below(4400) - 2200;
        exact_float(x, y, power / 10);
        exact_double(x, y, power);
        exact_long_double(x / 3.0L, y, power * 10);
    }
    for (size_t index = 0; index < COUNT_OF(edges); index++) {
        exact_double(edges[index], edges[(index + 1) % COUNT_OF(edges)], 3);
        inexact(edges[index], 0.5 - index);
    }
    for (int round = 0; round < 15 * SCALE; round++) {
        double parts[4];
        for (int index = 0; index < 4; index++)
            parts[index] = (below(8000) - 3999.5) / 997;
        inexact(parts[0], parts[1]);
        complex_numbers(parts[0], parts[1], parts[2], parts[3]);
    }
    inexact(1, 0);
    volatile double complex infinite = __builtin_complex((double)INFINITY, (double)NAN), one = 1 + I, zero = 0;
    printf("%g %g %g\n", creal(infinite * one), creal(one / zero), fabs(creal(one / (infinite * one))));
    return 0;
}
