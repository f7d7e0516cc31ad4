#include "float_parts.h"

const struct float_layout float_layout = {24, 23, 8};
const struct float_layout double_layout = {53, 52, 11};
#if __LDBL_MANT_DIG__ == 64
const struct float_layout long_double_layout = {64, 64, 15};
#elif __LDBL_MANT_DIG__ == 53
const struct float_layout long_double_layout = {53, 52, 11};
#else
const struct float_layout long_double_layout = {113, 112, 15};
#endif

/* In every format the sign and the exponent lie within one of these words. */
enum { WORDS = 4 };

static size_t byte_size(const struct float_layout *layout) {
    return (layout->stored_bits + layout->exponent_bits + 1) / 8;
}

/* The exponent of the least subnormal value. */
static int least_exponent(const struct float_layout *layout) {
    return 3 - (1 << (layout->exponent_bits - 1)) - layout->precision;
}

struct float_parts float_split(const void *value, const struct float_layout *layout,
                               const char *reason) {
    uint32_t words[WORDS] = {0};
    memcpy(words, value, byte_size(layout));
    for (int index = 0; index < WORDS; index += 2) {
        uint64_t pair = __everypath_fix((uint64_t)words[index + 1] << 32 | words[index], reason);
        words[index] = pair;
        words[index + 1] = pair >> 32;
    }

    int top = layout->stored_bits / 32, shift = layout->stored_bits % 32;
    int all_ones = (1 << layout->exponent_bits) - 1;
    int field = words[top] >> shift & all_ones;
    struct float_parts parts = {.negative = words[top] >> shift >> layout->exponent_bits & 1};
    words[top] &= (1u << shift) - 1;
    int lead = layout->precision - 1;
    /* The x87 format stores the leading bit, and a number that lacks it counts as a NaN. */
    if (layout->stored_bits > lead && field != 0 && !(words[lead / 32] >> lead % 32 & 1)) {
        field = all_ones;
        words[0] |= 1;
    }
    if (field == all_ones)
        words[lead / 32] &= ~(1u << lead % 32);
    else if (field != 0)
        words[lead / 32] |= 1u << lead % 32;

    struct natural borrowed = {words, top + 1, WORDS};
    while (borrowed.count > 0 && words[borrowed.count - 1] == 0)
        borrowed.count--;
    parts.significand = natural_copy(&borrowed);
    parts.exponent = least_exponent(layout) + (field ? field - 1 : 0);
    if (field == all_ones)
        parts.kind = borrowed.count ? NOT_A_NUMBER : INFINITE;
    return parts;
}

/* x86 calls a result tiny when it is below the normal range after rounding, and Arm before. */
static int is_tiny(const struct float_layout *layout, const struct float_parts *parts) {
    int length = natural_bit_length(&parts->significand);
    int missing = least_exponent(layout) + layout->precision - (parts->exponent + length);
#if defined __x86_64__ || defined __i386__
    if (missing == 1) {
        struct natural rounded = natural_copy(&parts->significand);
        natural_scale_rounded(&rounded, layout->precision - length, 0, parts->above);
        missing -= natural_bit_length(&rounded) > layout->precision;
        free(rounded.limbs);
    }
#endif
    return missing > 0;
}

/* Leaves the significand as it is stored, and returns the exponent field, which may be too large. */
static int round_finite(const struct float_layout *layout, struct float_parts *parts) {
    struct natural *significand = &parts->significand;
    int tiny = is_tiny(layout, parts);
    int exponent = parts->exponent + natural_bit_length(significand) - layout->precision;
    if (exponent < least_exponent(layout))
        exponent = least_exponent(layout);
    if (natural_scale_rounded(significand, parts->exponent - exponent, 0, parts->above) && tiny)
        errno = ERANGE;
    if (natural_bit_length(significand) > layout->precision) {
        natural_divide(significand, 2);
        exponent++;
    }
    if (natural_bit_length(significand) < layout->precision)
        return 0;
    return exponent - least_exponent(layout) + 1;
}

void float_join(void *value, const struct float_layout *layout, struct float_parts *parts) {
    uint32_t words[WORDS] = {0};
    int all_ones = (1 << layout->exponent_bits) - 1;
    int field = all_ones, lead = layout->precision - 1;
    if (parts->kind == FINITE) {
        field = parts->significand.count ? round_finite(layout, parts) : 0;
        if (field >= all_ones) {
            field = all_ones;
            parts->significand.count = 0;
            errno = ERANGE;
        }
    }
    for (int index = 0; index < parts->significand.count; index++)
        words[index] = parts->significand.limbs[index];
    free(parts->significand.limbs);

    if (field == all_ones)
        words[lead / 32] |= 1u << lead % 32;
    if (parts->kind == NOT_A_NUMBER)
        words[(lead - 1) / 32] |= 1u << (lead - 1) % 32;
    int top = layout->stored_bits / 32, shift = layout->stored_bits % 32;
    words[top] &= (1u << shift) - 1;
    words[top] |= (uint32_t)(parts->negative << layout->exponent_bits | field) << shift;
    memcpy(value, words, byte_size(layout));
}
