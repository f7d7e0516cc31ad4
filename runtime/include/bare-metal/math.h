/* <math.h> for targets that have no C library of their own. */
#ifndef EVERYPATH_BARE_METAL_MATH_H
#define EVERYPATH_BARE_METAL_MATH_H

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#define INFINITY __builtin_inff()
#undef NAN
#define NAN __builtin_nanf("")

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.318309886183790671538
#define M_2_PI (M_1_PI * 2)
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#ifdef __cplusplus
extern "C" {
#endif

#define __UNARY(name) float name##f(float); double name(double); long double name##l(long double);
#define __BINARY(name) \
    float name##f(float, float); double name(double, double); long double name##l(long double, long double);
#define __OTHERS(real, suffix)           \
    real fma##suffix(real, real, real);  \
    real frexp##suffix(real, int *);     \
    real ldexp##suffix(real, int);       \
    real scalbn##suffix(real, int);      \
    real modf##suffix(real, real *);     \
    real nan##suffix(const char *);      \
    int ilogb##suffix(real);             \
    long lrint##suffix(real);            \
    long lround##suffix(real);           \
    long long llrint##suffix(real);      \
    long long llround##suffix(real);

__UNARY(acos) __UNARY(acosh) __UNARY(asin) __UNARY(asinh) __UNARY(atan) __UNARY(atanh) __UNARY(cbrt)
__UNARY(ceil) __UNARY(cos) __UNARY(cosh) __UNARY(erf) __UNARY(erfc) __UNARY(exp) __UNARY(exp2)
__UNARY(expm1) __UNARY(fabs) __UNARY(floor) __UNARY(lgamma) __UNARY(log) __UNARY(log10) __UNARY(log1p)
__UNARY(log2) __UNARY(logb) __UNARY(nearbyint) __UNARY(rint) __UNARY(round) __UNARY(sin) __UNARY(sinh)
__UNARY(sqrt) __UNARY(tan) __UNARY(tanh) __UNARY(tgamma) __UNARY(trunc)
__BINARY(atan2) __BINARY(copysign) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin) __BINARY(fmod)
__BINARY(hypot) __BINARY(nextafter) __BINARY(pow) __BINARY(remainder)
__OTHERS(float, f) __OTHERS(double, ) __OTHERS(long double, l)

#undef __UNARY
#undef __BINARY
#undef __OTHERS

#ifdef __cplusplus
}
#endif

#endif
