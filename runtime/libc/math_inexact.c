/* The functions of <math.h> whose last digit depends on the library. The engine computes them, and
 * this file adds errno. Their `long double` forms are not modelled. */
#include "libc.h"

#define IS_FINITE(x) (__builtin_fabs(x) < __builtin_inf())

/* `never_zero` says that the true result is not zero, so that a zero is an underflow. */
static void check(double x, double y, double result, int never_zero) {
    int finite = IS_FINITE(x) & IS_FINITE(y);
    fail_if((result != result) & (x == x) & (y == y), EDOM);
    fail_if(finite & ((__builtin_fabs(result) == __builtin_inf()) | (never_zero & (result == 0))), ERANGE);
}

#define UNARY_FOR(type, name, never_zero)         \
    type name(type x) {                           \
        type result = __everypath_libm_##name(x); \
        check(x, 0, result, never_zero);          \
        return result;                            \
    }
#define BINARY_FOR(type, name, never_zero)           \
    type name(type x, type y) {                      \
        type result = __everypath_libm_##name(x, y); \
        check(x, y, result, never_zero);             \
        return result;                               \
    }
#define UNARY(name, never_zero) UNARY_FOR(double, name, never_zero) UNARY_FOR(float, name##f, never_zero)
#define BINARY(name, never_zero) \
    BINARY_FOR(double, name, never_zero) BINARY_FOR(float, name##f, never_zero)

UNARY(sin, 0)
UNARY(cos, 0)
UNARY(tan, 0)
UNARY(asin, 0)
UNARY(acos, 0)
UNARY(atan, 0)
UNARY(sinh, 0)
UNARY(cosh, 0)
UNARY(tanh, 0)
UNARY(asinh, 0)
UNARY(acosh, 0)
UNARY(atanh, 0)
UNARY(exp, 1)
UNARY(exp2, 1)
UNARY(exp10, 1)
UNARY(expm1, 0)
UNARY(log, 0)
UNARY(log2, 0)
UNARY(log10, 0)
UNARY(log1p, 0)
UNARY(cbrt, 0)
UNARY(erf, 0)
UNARY(erfc, 1)
UNARY(tgamma, 1)
UNARY(lgamma, 0)
BINARY(atan2, x != 0)
BINARY(pow, x != 0)
BINARY(hypot, 0)
BINARY(remainder, 0)

void sincos(double x, double *sine, double *cosine) {
    *sine = __everypath_libm_sin(x);
    *cosine = __everypath_libm_cos(x);
    check(x, 0, *sine, 0);
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = __everypath_libm_sinf(x);
    *cosine = __everypath_libm_cosf(x);
    check(x, 0, *sine, 0);
}
