/* The functions of <math.h> whose last digit depends on the library. The engine computes them, and
 * this file adds errno. Their `long double` forms have the precision of `double`, and say so. */
#include "libc.h"

#define IS_FINITE(x) (__builtin_fabs(x) < __builtin_inf())

/* The result outside a function's domain. Its sign shows when it is printed, so it follows glibc:
 * a few functions give the constant, and the rest give what the processor makes of 0/0. */
#define CONSTANT_NAN __builtin_nan("")
#if defined __x86_64__ || defined __i386__
#define COMPUTED_NAN (-CONSTANT_NAN)
#else
#define COMPUTED_NAN CONSTANT_NAN
#endif

/* `never_zero` says that the true result is not zero, so that a zero is an underflow. */
static double checked(double x, double y, double result, int never_zero, double nan) {
    /* The engine has fixed the arguments, so the result is concrete and this cannot fork. */
    if (IS_FINITE(result) && result != 0)
        return result;
    int outside_domain = (result != result) & (x == x) & (y == y);
    int outside_range = (__builtin_fabs(result) == __builtin_inf()) | (never_zero & (result == 0));
    fail_if(outside_domain, EDOM);
    fail_if(outside_range & IS_FINITE(x) & IS_FINITE(y), ERANGE);
    return __everypath_select_double(outside_domain, nan, result);
}

static double narrow(long double x) {
    double near = x;
    if ((IS_FINITE(near) != (__builtin_fabsl(x) < __builtin_infl())) | ((near == 0) != (x == 0)))
        __everypath_unsupported("a long double function of a number beyond the range of double");
    return near;
}

static long double widen(double result, int earlier_error) {
    if (errno == ERANGE)
        __everypath_unsupported("a long double function whose result is beyond the range of double");
    __everypath_assumes("long double functions such as sinl and powl need only the precision of double");
    fail_if(errno == 0, earlier_error);
    return result;
}

#define UNARY_FOR(type, name, ...)                                     \
    type name(type x) {                                                \
        return checked(x, 0, __everypath_libm_##name(x), __VA_ARGS__); \
    }
#define BINARY_FOR(type, name, ...)                                       \
    type name(type x, type y) {                                           \
        return checked(x, y, __everypath_libm_##name(x, y), __VA_ARGS__); \
    }
#define UNARY(name, ...)                                                                    \
    UNARY_FOR(double, name, __VA_ARGS__)                                                    \
    UNARY_FOR(float, name##f, __VA_ARGS__)                                                  \
    long double name##l(long double wide) {                                                 \
        int earlier_error = errno;                                                          \
        double x = narrow(wide);                                                            \
        errno = 0;                                                                          \
        return widen(checked(x, 0, __everypath_libm_##name(x), __VA_ARGS__), earlier_error); \
    }
#define BINARY(name, ...)                                                                      \
    BINARY_FOR(double, name, __VA_ARGS__)                                                      \
    BINARY_FOR(float, name##f, __VA_ARGS__)                                                    \
    long double name##l(long double wide_x, long double wide_y) {                               \
        int earlier_error = errno;                                                              \
        double x = narrow(wide_x), y = narrow(wide_y);                                          \
        errno = 0;                                                                              \
        return widen(checked(x, y, __everypath_libm_##name(x, y), __VA_ARGS__), earlier_error); \
    }

UNARY(sin, 0, COMPUTED_NAN)
UNARY(cos, 0, COMPUTED_NAN)
UNARY(tan, 0, COMPUTED_NAN)
UNARY(asin, 0, CONSTANT_NAN)
UNARY(acos, 0, CONSTANT_NAN)
UNARY(atan, 0, COMPUTED_NAN)
UNARY(sinh, 0, COMPUTED_NAN)
UNARY(cosh, 0, COMPUTED_NAN)
UNARY(tanh, 0, COMPUTED_NAN)
UNARY(asinh, 0, COMPUTED_NAN)
UNARY(acosh, 0, COMPUTED_NAN)
UNARY(atanh, 0, COMPUTED_NAN)
UNARY(exp, 1, COMPUTED_NAN)
UNARY(exp2, 1, COMPUTED_NAN)
UNARY(exp10, 1, COMPUTED_NAN)
UNARY(expm1, 0, COMPUTED_NAN)
UNARY(log, 0, COMPUTED_NAN)
UNARY(log2, 0, COMPUTED_NAN)
UNARY(log10, 0, CONSTANT_NAN)
UNARY(log1p, 0, COMPUTED_NAN)
UNARY(cbrt, 0, COMPUTED_NAN)
UNARY(erf, 0, COMPUTED_NAN)
UNARY(erfc, 1, COMPUTED_NAN)
UNARY(tgamma, 1, CONSTANT_NAN)
UNARY(lgamma, 0, COMPUTED_NAN)
BINARY(atan2, x != 0, COMPUTED_NAN)
BINARY(pow, x != 0, COMPUTED_NAN)
BINARY_FOR(double, hypot, 0, COMPUTED_NAN)
BINARY_FOR(float, hypotf, 0, COMPUTED_NAN)
BINARY_FOR(double, remainder, 0, COMPUTED_NAN)
BINARY_FOR(float, remainderf, 0, COMPUTED_NAN)

void sincos(double x, double *sine, double *cosine) {
    *sine = checked(x, 0, __everypath_libm_sin(x), 0, COMPUTED_NAN);
    *cosine = checked(x, 0, __everypath_libm_cos(x), 0, COMPUTED_NAN);
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = checked(x, 0, __everypath_libm_sinf(x), 0, COMPUTED_NAN);
    *cosine = checked(x, 0, __everypath_libm_cosf(x), 0, COMPUTED_NAN);
}

/* The engine rounds to nearest, which is mode 0 on every target. */
int fegetround(void) {
    return 0;
}

int fesetround(int mode) {
    if (mode != 0)
        __everypath_unsupported("a rounding mode other than to nearest");
    return 0;
}
