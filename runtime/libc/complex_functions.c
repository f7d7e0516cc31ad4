/* The inexact functions of <complex.h>, by their textbook formulas. Like the real ones, they may
 * differ from glibc's in the last digit. Arguments that the formulas get wrong cut the path. */
#include "libc.h"

#pragma STDC FP_CONTRACT OFF

#define IS_FINITE(x) (__builtin_fabs(x) < __builtin_inf())

static void require_finite(double _Complex z) {
    if (!(IS_FINITE(__real__ z) & IS_FINITE(__imag__ z)))
        __everypath_unsupported("a complex function at or near infinity or NaN");
}

/* A square root with one correction step, which makes up for the rounding of the squares. */
static long double long_hypotenuse(long double x, long double y) {
    x = __builtin_fabsl(x), y = __builtin_fabsl(y);
    if ((x == __builtin_infl()) | (y == __builtin_infl()))
        return __builtin_infl();
    long double large = __builtin_fmaxl(x, y), small = __builtin_fminl(x, y);
    if ((x != x) | (y != y) | (small == 0))
        return x + y;
#if __LDBL_MANT_DIG__ == 53
    long double unit = large > 0x1p400L ? 0x1p600L : large < 0x1p-400L ? 0x1p-600L : 1;
#else
    long double unit = large > 0x1p8000L ? 0x1p9000L : large < 0x1p-8000L ? 0x1p-9000L : 1;
#endif
    large /= unit, small /= unit;
    long double root = __builtin_elementwise_sqrt(__builtin_elementwise_fma(large, large, small * small));
    long double root_squared = root * root, large_squared = large * large;
    long double excess = __builtin_elementwise_fma(-small, small, root_squared - large_squared) +
                         __builtin_elementwise_fma(root, root, -root_squared) -
                         __builtin_elementwise_fma(large, large, -large_squared);
    long double result = (root - excess / (2 * root)) * unit;
    fail_if(result == __builtin_infl(), ERANGE);
    return result;
}

static double _Complex exponential(double _Complex z) {
    double size = __everypath_libm_exp(__real__ z), angle = __imag__ z;
    require_finite(z);
    require_finite(size);
    return __builtin_complex(size * __everypath_libm_cos(angle), size * __everypath_libm_sin(angle));
}

static double _Complex logarithm(double _Complex z) {
    double x = __real__ z, y = __imag__ z, size = __everypath_libm_hypot(x, y), real;
    require_finite(size);
    if ((size > 0.5) & (size < 2)) {
        /* Near the unit circle, the rounding of `size` would be most of its logarithm. */
        long double large = __builtin_fmax(__builtin_fabs(x), __builtin_fabs(y));
        long double small = __builtin_fmin(__builtin_fabs(x), __builtin_fabs(y));
        long double square = small * small, lost = __builtin_elementwise_fma(small, small, -square);
        real = __everypath_libm_log1p(__builtin_elementwise_fma(large - 1, large + 1, square) + lost) / 2;
    } else {
        real = __everypath_libm_log(size);
    }
    return __builtin_complex(real, __everypath_libm_atan2(y, x));
}

static double _Complex power(double _Complex base, double _Complex exponent) {
    if ((base == 0) && (__imag__ exponent == 0) & (__real__ exponent > 0))
        return 0;
    return exponential(exponent * logarithm(base));
}

static double _Complex square_root(double _Complex z) {
    double x = __real__ z, y = __imag__ z, sum = __everypath_libm_hypot(x, y) + __builtin_fabs(x);
    require_finite(sum);
    if (sum == 0)
        return __builtin_complex(0.0, y);
    double large = __builtin_elementwise_sqrt(sum / 2), small = __builtin_fabs(y) / large / 2;
    if (x == 0)
        small = large;
    if (x < 0)
        return __builtin_complex(small, __builtin_copysign(large, y));
    return __builtin_complex(large, __builtin_copysign(small, y));
}

static double _Complex hyperbolic_sine(double _Complex z) {
    double x = __real__ z, y = __imag__ z;
    require_finite(__builtin_complex(__everypath_libm_cosh(x), y));
    return __builtin_complex(__everypath_libm_sinh(x) * __everypath_libm_cos(y),
                             __everypath_libm_cosh(x) * __everypath_libm_sin(y));
}

static double _Complex hyperbolic_cosine(double _Complex z) {
    double x = __real__ z, y = __imag__ z;
    require_finite(__builtin_complex(__everypath_libm_cosh(x), y));
    return __builtin_complex(__everypath_libm_cosh(x) * __everypath_libm_cos(y),
                             __everypath_libm_sinh(x) * __everypath_libm_sin(y));
}

static double _Complex times_i(double _Complex z) {
    return __builtin_complex(-__imag__ z, __real__ z);
}

static double _Complex sine(double _Complex z) {
    return -times_i(hyperbolic_sine(times_i(z)));
}

static double _Complex cosine(double _Complex z) {
    return hyperbolic_cosine(times_i(z));
}

#define UNARY(name, implementation)                \
    double _Complex name(double _Complex z) {      \
        return implementation(z);                  \
    }                                              \
    float _Complex name##f(float _Complex z) {     \
        return implementation(z);                  \
    }

UNARY(cexp, exponential)
UNARY(clog, logarithm)
UNARY(csqrt, square_root)
UNARY(csinh, hyperbolic_sine)
UNARY(ccosh, hyperbolic_cosine)
UNARY(csin, sine)
UNARY(ccos, cosine)

double _Complex cpow(double _Complex base, double _Complex exponent) {
    return power(base, exponent);
}

float _Complex cpowf(float _Complex base, float _Complex exponent) {
    return power(base, exponent);
}

double cabs(double _Complex z) {
    return __everypath_libm_hypot(__real__ z, __imag__ z);
}

float cabsf(float _Complex z) {
    return __everypath_libm_hypotf(__real__ z, __imag__ z);
}

long double cabsl(long double _Complex z) {
    return long_hypotenuse(__real__ z, __imag__ z);
}

long double hypotl(long double x, long double y) {
    return long_hypotenuse(x, y);
}

double carg(double _Complex z) {
    return __everypath_libm_atan2(__imag__ z, __real__ z);
}

float cargf(float _Complex z) {
    return __everypath_libm_atan2f(__imag__ z, __real__ z);
}
