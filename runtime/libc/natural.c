#include "natural.h"

static void reserve(struct natural *number, int count) {
    if (count <= number->capacity)
        return;
    number->capacity = 2 * count + 4;
    number->limbs = resize_block(number->limbs, number->capacity * sizeof(uint32_t));
}

static void trim(struct natural *number) {
    while (number->count > 0 && number->limbs[number->count - 1] == 0)
        number->count--;
}

void natural_multiply_add(struct natural *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    uint32_t *limbs = number->limbs;
    for (int index = 0, count = number->count; index < count; index++) {
        carry += (uint64_t)limbs[index] * factor;
        limbs[index] = carry;
        carry >>= 32;
    }
    if (carry) {
        reserve(number, number->count + 1);
        number->limbs[number->count++] = carry;
    }
}

uint32_t natural_divide(struct natural *number, uint32_t divisor) {
    uint64_t rest = 0;
    uint32_t *limbs = number->limbs;
    for (int index = number->count - 1; index >= 0; index--) {
        rest = rest << 32 | limbs[index];
        limbs[index] = rest / divisor;
        rest %= divisor;
    }
    trim(number);
    return rest;
}

static void shift_left(struct natural *number, int bits) {
    int whole = bits / 32;
    natural_multiply_add(number, 1u << bits % 32, 0);
    if (whole == 0 || number->count == 0)
        return;
    reserve(number, number->count + whole);
    memmove(number->limbs + whole, number->limbs, number->count * sizeof(uint32_t));
    memset(number->limbs, 0, whole * sizeof(uint32_t));
    number->count += whole;
}

static int shift_right(struct natural *number, int bits) {
    int whole = bits / 32 < number->count ? bits / 32 : number->count;
    uint32_t dropped = 0;
    for (int index = 0; index < whole; index++)
        dropped |= number->limbs[index];
    number->count -= whole;
    if (whole && number->count)
        memmove(number->limbs, number->limbs + whole, number->count * sizeof(uint32_t));
    return (dropped | natural_divide(number, 1u << bits % 32)) != 0;
}

/* Takes as many fives from `fives` as fit one limb, and returns their product. */
static uint32_t take_fives(int *fives) {
    static const uint32_t powers[] = {1,     5,      25,      125,     625,      3125,      15625,
                                      78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    int taken = *fives < (int)COUNT_OF(powers) ? *fives : (int)COUNT_OF(powers) - 1;
    *fives -= taken;
    return powers[taken];
}

int natural_scale(struct natural *number, int twos, int tens) {
    int inexact = 0;
    twos += tens;
    /* Multiplying comes first. After it, rounding down at each division equals rounding down once. */
    for (int fives = tens; fives > 0;)
        natural_multiply_add(number, take_fives(&fives), 0);
    if (twos > 0)
        shift_left(number, twos);
    else if (twos < 0)
        inexact = shift_right(number, -twos);
    for (int fives = -tens; fives > 0;)
        inexact |= natural_divide(number, take_fives(&fives)) != 0;
    return inexact;
}

int natural_scale_rounded(struct natural *number, int twos, int tens, int above) {
    above |= natural_scale(number, twos + 1, tens);
    int half = natural_divide(number, 2);
    if (half && (above || (number->count && number->limbs[0] & 1)))
        natural_multiply_add(number, 1, 1);
    return half | above;
}

int natural_bit_length(const struct natural *number) {
    return number->count ? 32 * number->count - __builtin_clz(number->limbs[number->count - 1]) : 0;
}

struct natural natural_copy(const struct natural *number) {
    struct natural copy = {0};
    if (number->count) {
        reserve(&copy, number->count);
        memcpy(copy.limbs, number->limbs, number->count * sizeof(uint32_t));
        copy.count = number->count;
    }
    return copy;
}
