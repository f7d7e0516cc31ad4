/* The body of complex_arithmetic.c, which includes it once for each floating-point type, having
 * defined REAL, NAME(name) with the type's suffix, and the compiler's names MULTIPLY and DIVIDE. */

#define MAGNITUDE NAME(__builtin_fabs)
#define INFINITY NAME(__builtin_inf)()
#define IS_INFINITE(x) (MAGNITUDE(x) == INFINITY)
#define IS_FINITE(x) (MAGNITUDE(x) < INFINITY)
#define IS_NAN(x) ((x) != (x))
#define COMPLEX(real, imaginary) __builtin_complex((REAL)(real), (REAL)(imaginary))

/* Of a number with an infinite part only the direction counts, and a NaN beside it counts as zero. */
#define DIRECTION(x) NAME(__builtin_copysign)(IS_INFINITE(x), x)

static REAL NAME(zero_if_nan)(REAL x) {
    return IS_NAN(x) ? NAME(__builtin_copysign)(0, x) : x;
}

/* Annex G of the C standard: a product with an infinite factor is infinite, and not NaN. */
REAL _Complex MULTIPLY(REAL a, REAL b, REAL c, REAL d) {
    REAL ac = a * c, bd = b * d, ad = a * d, bc = b * c;
    int left_infinite = IS_INFINITE(a) | IS_INFINITE(b), right_infinite = IS_INFINITE(c) | IS_INFINITE(d);
    int overflowed = IS_INFINITE(ac) | IS_INFINITE(bd) | IS_INFINITE(ad) | IS_INFINITE(bc);
    if (!(IS_NAN(ac - bd) & IS_NAN(ad + bc) & (left_infinite | right_infinite | overflowed)))
        return COMPLEX(ac - bd, ad + bc);
    a = left_infinite ? DIRECTION(a) : NAME(zero_if_nan)(a);
    b = left_infinite ? DIRECTION(b) : NAME(zero_if_nan)(b);
    c = right_infinite ? DIRECTION(c) : NAME(zero_if_nan)(c);
    d = right_infinite ? DIRECTION(d) : NAME(zero_if_nan)(d);
    return COMPLEX(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

/* Smith's method, which divides by the larger part of the divisor so that no square overflows. */
static REAL _Complex NAME(plain_quotient)(REAL a, REAL b, REAL c, REAL d) {
    if (sizeof(REAL) == sizeof(float)) {
        double norm = (double)c * c + (double)d * d;
        return COMPLEX(((double)a * c + (double)b * d) / norm, ((double)b * c - (double)a * d) / norm);
    }
    if (MAGNITUDE(c) < MAGNITUDE(d)) {
        REAL ratio = c / d, divisor = c * ratio + d;
        return COMPLEX((a * ratio + b) / divisor, (b * ratio - a) / divisor);
    }
    REAL ratio = d / c, divisor = d * ratio + c;
    return COMPLEX((b * ratio + a) / divisor, (b - a * ratio) / divisor);
}

REAL _Complex DIVIDE(REAL a, REAL b, REAL c, REAL d) {
    REAL _Complex quotient = NAME(plain_quotient)(a, b, c, d);
    if (!(IS_NAN(__real__ quotient) & IS_NAN(__imag__ quotient)))
        return quotient;
    if ((c == 0) & (d == 0) & !(IS_NAN(a) & IS_NAN(b))) {
        REAL factor = NAME(__builtin_copysign)(INFINITY, c);
        return COMPLEX(factor * a, factor * b);
    }
    if ((IS_INFINITE(a) | IS_INFINITE(b)) & IS_FINITE(c) & IS_FINITE(d)) {
        a = DIRECTION(a), b = DIRECTION(b);
        return COMPLEX(INFINITY * (a * c + b * d), INFINITY * (b * c - a * d));
    }
    if ((IS_INFINITE(c) | IS_INFINITE(d)) & IS_FINITE(a) & IS_FINITE(b)) {
        c = DIRECTION(c), d = DIRECTION(d);
        return COMPLEX(0 * (a * c + b * d), 0 * (b * c - a * d));
    }
    return quotient;
}

REAL NAME(creal)(REAL _Complex z) {
    return __real__ z;
}

REAL NAME(cimag)(REAL _Complex z) {
    return __imag__ z;
}

REAL _Complex NAME(conj)(REAL _Complex z) {
    return COMPLEX(__real__ z, -__imag__ z);
}

#undef REAL
#undef NAME
#undef MULTIPLY
#undef DIVIDE
