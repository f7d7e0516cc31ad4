/* Natural numbers of any size, for exact conversions between decimal and binary. They are concrete. */
#ifndef RUNTIME_NATURAL_H
#define RUNTIME_NATURAL_H

#include "libc.h"

/* All zeros is the number 0. Whoever makes one frees its `limbs`. */
struct natural {
    /* The least significant is first, and the last is not zero. */
    uint32_t *limbs;
    int count, capacity;
};

/* number = number * factor + addend */
void natural_multiply_add(struct natural *number, uint32_t factor, uint32_t addend)
    PRIVATE(natural_multiply_add);

/* Divides in place, and returns the remainder. */
uint32_t natural_divide(struct natural *number, uint32_t divisor) PRIVATE(natural_divide);

/* number = floor(number * 2^twos * 10^tens). Returns whether that dropped a fraction. */
int natural_scale(struct natural *number, int twos, int tens) PRIVATE(natural_scale);

/* As `natural_scale`, but to the nearest, and ties to even. `above` says that the true value is a
 * little more than `number`. Returns whether the result is inexact. */
int natural_scale_rounded(struct natural *number, int twos, int tens, int above)
    PRIVATE(natural_scale_rounded);

int natural_bit_length(const struct natural *number) PRIVATE(natural_bit_length);
struct natural natural_copy(const struct natural *number) PRIVATE(natural_copy);

#endif
