/* The body of math_exact.c, which includes it once for each floating-point type, having defined:
 *
 *   REAL          the type
 *   NAME(name)    `name` with the type's suffix
 *   LIMIT(name)   the compiler's macro for one of the type's limits
 *   SELECT        the type's fork-free select
 *   TOP_HALFWORD  which 16 bits of the value hold its sign and exponent
 *   FIELD_SHIFT   how many bits of the significand share those 16 */

#define MAGNITUDE NAME(__builtin_fabs)
#define WITH_SIGN NAME(__builtin_copysign)
#define INFINITY NAME(__builtin_inf)()
#define BIAS (LIMIT(MAX_EXP) - 1)
#define IS_FINITE(x) (MAGNITUDE(x) < INFINITY)
#define IS_REGULAR(x) (IS_FINITE(x) & ((x) != 0))

union NAME(halfwords) {
    REAL value;
    uint16_t halfwords[TOP_HALFWORD + 1];
};

static int NAME(top_halfword)(REAL x) {
    union NAME(halfwords) parts;
    parts.value = x;
    return parts.halfwords[TOP_HALFWORD];
}

/* `x`, which is normal, moved to between 2^exponent and twice that. */
static REAL NAME(with_exponent)(REAL x, int exponent) {
    union NAME(halfwords) parts;
    parts.value = x;
    parts.halfwords[TOP_HALFWORD] &= 0x8000 | ((1 << FIELD_SHIFT) - 1);
    parts.halfwords[TOP_HALFWORD] |= (exponent + BIAS) << FIELD_SHIFT & 0x7fff;
    return parts.value;
}

/* Splits a finite `x` other than zero into a value between 1 and 2, and a power of two. */
static REAL NAME(normalize)(REAL x, int *exponent) {
    int subnormal = MAGNITUDE(x) < LIMIT(MIN);
    x = SELECT(subnormal, x / LIMIT(EPSILON), x);
    *exponent = ((NAME(top_halfword)(x) & 0x7fff) >> FIELD_SHIFT) - BIAS -
                select_int(subnormal, LIMIT(MANT_DIG) - 1, 0);
    return NAME(with_exponent)(x, 0);
}

/* x * 2^power. A result outside the normal range is made by one multiplication, which rounds once. */
static REAL NAME(scale)(REAL x, int64_t power) {
    enum { MARGIN = LIMIT(MANT_DIG) + 2 };
    int exponent;
    REAL fraction = NAME(normalize)(x, &exponent);
    exponent = clamp(exponent + clamp(power, 4 * BIAS), BIAS + MARGIN - 1);
    int shift = select_int(exponent > BIAS, MARGIN, select_int(exponent <= -BIAS, -MARGIN, 0));
    REAL result = NAME(with_exponent)(fraction, exponent - shift) * NAME(with_exponent)(1, shift);
    return SELECT(IS_REGULAR(x), result, x);
}

static REAL NAME(scale_checked)(REAL x, int64_t power) {
    REAL result = NAME(scale)(x, power);
    fail_if(IS_REGULAR(x) & !IS_REGULAR(result), ERANGE);
    return result;
}

REAL NAME(fabs)(REAL x) {
    return MAGNITUDE(x);
}

REAL NAME(copysign)(REAL x, REAL sign) {
    return WITH_SIGN(x, sign);
}

REAL NAME(sqrt)(REAL x) {
    fail_if(x < 0, EDOM);
    return __builtin_elementwise_sqrt(x);
}

REAL NAME(fma)(REAL x, REAL y, REAL z) {
    return __builtin_elementwise_fma(x, y, z);
}

REAL NAME(fmin)(REAL x, REAL y) {
    return NAME(__builtin_fmin)(x, y);
}

REAL NAME(fmax)(REAL x, REAL y) {
    return NAME(__builtin_fmax)(x, y);
}

REAL NAME(fdim)(REAL x, REAL y) {
    REAL result = SELECT(x <= y, 0, x - y);
    fail_if(IS_FINITE(x) & IS_FINITE(y) & !IS_FINITE(result), ERANGE);
    return result;
}

REAL NAME(floor)(REAL x) {
    return NAME(__builtin_floor)(x);
}

REAL NAME(ceil)(REAL x) {
    return NAME(__builtin_ceil)(x);
}

REAL NAME(trunc)(REAL x) {
    return NAME(__builtin_trunc)(x);
}

REAL NAME(round)(REAL x) {
    return NAME(__builtin_round)(x);
}

/* `fesetround` is not modelled, so rounding is always to nearest. */
REAL NAME(rint)(REAL x) {
    return NAME(__builtin_rint)(x);
}

REAL NAME(nearbyint)(REAL x) {
    return NAME(__builtin_rint)(x);
}

/* x86 gives the least value to whatever does not fit, and Arm the nearest. */
static int64_t NAME(to_integer)(REAL whole, int64_t least) {
    int fits = (whole >= (REAL)least) & (whole < -(REAL)least);
#ifdef __aarch64__
    least = select_u64(whole != whole, 0, select_u64(whole > 0, ~least, least));
#endif
    return select_u64(fits, (int64_t)SELECT(fits, whole, 0), least);
}

long NAME(lround)(REAL x) {
    return NAME(to_integer)(NAME(__builtin_round)(x), -LONG_MAX - 1);
}

long long NAME(llround)(REAL x) {
    return NAME(to_integer)(NAME(__builtin_round)(x), INT64_MIN);
}

long NAME(lrint)(REAL x) {
    return NAME(to_integer)(NAME(__builtin_rint)(x), -LONG_MAX - 1);
}

long long NAME(llrint)(REAL x) {
    return NAME(to_integer)(NAME(__builtin_rint)(x), INT64_MIN);
}

REAL NAME(modf)(REAL x, REAL *whole) {
    *whole = NAME(__builtin_trunc)(x);
    return WITH_SIGN(SELECT(MAGNITUDE(x) == INFINITY, 0, x - *whole), x);
}

/* Long division in binary, where each subtraction is exact. It forks on the quotient's length. */
REAL NAME(fmod)(REAL x, REAL y) {
    REAL rest = MAGNITUDE(x), divisor = MAGNITUDE(y), multiple = divisor;
    if (!IS_FINITE(x) | !(divisor > 0)) {
        fail_if((x == x) & (y == y), EDOM);
        return (x * y) / (x * y);
    }
    if (rest < divisor)
        return x;
    int steps = 0;
    for (; multiple * 2 <= rest; steps++)
        multiple *= 2;
    for (; steps >= 0; steps--, multiple /= 2)
        rest = SELECT(rest >= multiple, rest - multiple, rest);
    return WITH_SIGN(rest, x);
}

REAL NAME(frexp)(REAL x, int *power) {
    int exponent;
    REAL fraction = NAME(with_exponent)(NAME(normalize)(x, &exponent), -1);
    *power = select_int(IS_REGULAR(x), exponent + 1, 0);
    return SELECT(IS_REGULAR(x), fraction, x);
}

REAL NAME(ldexp)(REAL x, int power) {
    return NAME(scale_checked)(x, power);
}

REAL NAME(scalbn)(REAL x, int power) {
    return NAME(scale_checked)(x, power);
}

REAL NAME(scalbln)(REAL x, long power) {
    return NAME(scale_checked)(x, power);
}

REAL NAME(logb)(REAL x) {
    int exponent;
    NAME(normalize)(x, &exponent);
    return SELECT(IS_REGULAR(x), exponent, SELECT(x == 0, -INFINITY, x * x));
}

int NAME(ilogb)(REAL x) {
    int exponent;
    NAME(normalize)(x, &exponent);
    fail_if(!IS_REGULAR(x), EDOM);
    int irregular = select_int(x == 0, ILOGB_OF_ZERO, select_int(x == x, INT_MAX, ILOGB_OF_NAN));
    return select_int(IS_REGULAR(x), exponent, irregular);
}

REAL NAME(nextafter)(REAL x, REAL toward) {
    int exponent, outward = (toward > x) == (x > 0);
    REAL fraction = NAME(normalize)(x, &exponent);
    /* Values lie twice as close just below a power of two. */
    exponent -= LIMIT(MANT_DIG) - 1 + ((MAGNITUDE(fraction) == 1) & !outward);
    REAL gap = NAME(__builtin_fmax)(NAME(scale)(1, exponent), LIMIT(DENORM_MIN));
    REAL size = SELECT(IS_FINITE(x), MAGNITUDE(x) + SELECT(outward, gap, -gap), LIMIT(MAX));
    REAL moved = SELECT(x == 0, WITH_SIGN(LIMIT(DENORM_MIN), toward), WITH_SIGN(size, x));
    int moves = (x < toward) | (x > toward);
    fail_if(moves & (x != 0) & (!IS_FINITE(moved) | (MAGNITUDE(moved) < LIMIT(MIN))), ERANGE);
    return SELECT(moves, moved, SELECT(x == toward, toward, x + toward));
}

REAL NAME(nan)(const char *payload) {
    if (*payload)
        __everypath_unsupported("nan with a payload");
    return NAME(__builtin_nan)("");
}

int NAME(__fpclassify)(REAL x) {
    enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };
    int finite = select_int(MAGNITUDE(x) >= LIMIT(MIN), FP_NORMAL, FP_ZERO + (x != 0));
    return select_int(IS_FINITE(x), finite, select_int(x == x, FP_INFINITE, FP_NAN));
}

int NAME(__signbit)(REAL x) {
    return NAME(top_halfword)(x) >> 15;
}

int NAME(__isnan)(REAL x) {
    return x != x;
}

int NAME(isnan)(REAL x) {
    return x != x;
}

int NAME(__isinf)(REAL x) {
    return (x == INFINITY) - (x == -INFINITY);
}

int NAME(isinf)(REAL x) {
    return (x == INFINITY) - (x == -INFINITY);
}

int NAME(__finite)(REAL x) {
    return IS_FINITE(x);
}

int NAME(finite)(REAL x) {
    return IS_FINITE(x);
}

#undef REAL
#undef NAME
#undef LIMIT
#undef SELECT
#undef TOP_HALFWORD
#undef FIELD_SHIFT
