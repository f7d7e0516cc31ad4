/* Taking floating-point values of any format apart, and putting them together. */
#ifndef RUNTIME_FLOAT_PARTS_H
#define RUNTIME_FLOAT_PARTS_H

#include "natural.h"

struct float_layout {
    /* Bits in the significand, with its leading one. */
    int precision;
    /* Bits below the exponent field. This equals `precision` for x87, which stores the leading one. */
    int stored_bits;
    int exponent_bits;
};

extern const struct float_layout float_layout PRIVATE(float_layout);
extern const struct float_layout double_layout PRIVATE(double_layout);
extern const struct float_layout long_double_layout PRIVATE(long_double_layout);

enum float_kind { FINITE, INFINITE, NOT_A_NUMBER };

/* A finite value is significand * 2^exponent. For a NaN, the significand is its payload. */
struct float_parts {
    enum float_kind kind;
    int negative;
    struct natural significand;
    int exponent;
    /* The true value is a little further from zero than the parts say. */
    int above;
};

/* Fixes the value if it is symbolic, giving `reason`. */
struct float_parts float_split(const void *value, const struct float_layout *layout,
                               const char *reason) PRIVATE(float_split);

/* Rounds to nearest, sets errno on overflow and underflow, and frees the significand. */
void float_join(void *value, const struct float_layout *layout, struct float_parts *parts)
    PRIVATE(float_join);

#endif
