/* The `strtod` family, correctly rounded. Symbolic text forks on its syntax. A short whole number
 * stays symbolic, and the digits of any other are fixed. */
#include "parse.h"

/* Past these, every format has overflowed or reached zero. */
enum { DECIMAL_RANGE = 5000, BINARY_RANGE = 17000, EXPONENT_CAP = 100000000 };

/* A value halfway between two long doubles has fewer significant digits than this. */
enum { MOST_DIGITS = 11600 };

static int fixed_digit(int character) {
    return __everypath_fix(digit_value(character), "a digit of a floating-point number in text");
}

/* The length of `word` if `text` starts with it in either case, and otherwise 0. */
static size_t match_word(const char *text, const char *word) {
    size_t length = 0;
    int matches = 1;
    for (; word[length]; length++)
        matches &= (load_if(matches, text + length) | 0x20) == word[length];
    if (matches)
        return length;
    return 0;
}

static const char *read_nan_payload(const char *cursor, struct float_parts *parts,
                                    const struct float_layout *layout) {
    if (*cursor != '(')
        return cursor;
    const char *close = cursor + 1;
    while ((digit_value(*close) < 36) | (*close == '_'))
        close++;
    if (*close != ')')
        return cursor;
    char *end;
    uint64_t payload = parse_unsigned(cursor + 1, &end, 0, BEFORE_C23, UINT64_MAX);
    if (end == close) {
        payload = __everypath_fix(payload, "the payload of a NaN in text");
        if (layout->precision - 2 < 64)
            payload &= ((uint64_t)1 << (layout->precision - 2)) - 1;
        for (int shift = 48; shift >= 0; shift -= 16)
            natural_multiply_add(&parts->significand, 1 << 16, payload >> shift & 0xffff);
    }
    return close + 1;
}

static int starts_significand(const char *cursor, int base) {
    int point = *cursor == '.';
    return (digit_value(*cursor) < base) | (point & (digit_value(load_if(point, cursor + 1)) < base));
}

/* The value read is significand * base^scale, and the significand has `count` digits. */
static const char *read_significand(const char *cursor, int base, struct float_parts *parts,
                                    int *scale, int *count) {
    for (int after_point = 0;; cursor++) {
        if (digit_value(*cursor) >= base) {
            if (after_point || *cursor != '.')
                return cursor;
            after_point = 1;
        } else if (*count < MOST_DIGITS) {
            natural_multiply_add(&parts->significand, base, fixed_digit(*cursor));
            *count += parts->significand.count != 0;
            *scale -= after_point;
        } else {
            parts->above |= fixed_digit(*cursor) != 0;
            *scale += !after_point;
        }
    }
}

static const char *read_exponent(const char *start, int letter, int *exponent) {
    if ((*start | 0x20) != letter)
        return start;
    const char *cursor = start + 1;
    int negative = 0;
    if (*cursor == '-') {
        negative = 1;
        cursor++;
    } else if (*cursor == '+') {
        cursor++;
    }
    if (!IS_DIGIT(*cursor))
        return start;
    for (; IS_DIGIT(*cursor); cursor++)
        if (*exponent < EXPONENT_CAP)
            *exponent = *exponent * 10 + fixed_digit(*cursor);
    if (negative)
        *exponent = -*exponent;
    return cursor;
}

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static const char *read_finite(const char *cursor, int base, struct float_parts *parts,
                               const struct float_layout *layout) {
    int scale = 0, count = 0, exponent = 0;
    cursor = read_significand(cursor, base, parts, &scale, &count);
    cursor = read_exponent(cursor, base == 16 ? 'p' : 'e', &exponent);
    if (base == 16) {
        parts->exponent = clamp(4 * scale + exponent, -BINARY_RANGE - 4 * count, BINARY_RANGE);
    } else if (count > 0) {
        int range = layout->exponent_bits < 15 ? 330 : DECIMAL_RANGE;
        int tens = clamp(scale + exponent, -range - count, range);
        /* Enough bits that the quotient has two to spare for rounding. 10/3 is above log2(10). */
        int wanted = layout->precision + 3 + (tens < 0 ? -tens * 10 / 3 + 1 : 0);
        int twos = clamp(wanted - natural_bit_length(&parts->significand), 0, INT_MAX);
        parts->above |= natural_scale(&parts->significand, twos, tens);
        parts->exponent = -twos;
    }
    return cursor;
}

/* Returns null when there is no number. */
static const char *read_unsigned(const char *cursor, struct float_parts *parts,
                                 const struct float_layout *layout) {
    if (starts_significand(cursor, 10)) {
        int zero = *cursor == '0';
        if (zero & ((load_if(zero, cursor + 1) | 0x20) == 'x') && starts_significand(cursor + 2, 16))
            return read_finite(cursor + 2, 16, parts, layout);
        return read_finite(cursor, 10, parts, layout);
    }
    if (match_word(cursor, "inf")) {
        parts->kind = INFINITE;
        return cursor + 3 + match_word(cursor + 3, "inity");
    }
    if (match_word(cursor, "nan")) {
        parts->kind = NOT_A_NUMBER;
        return read_nan_payload(cursor + 3, parts, layout);
    }
    return NULL;
}

/* Returns the end of a whole number that has a symbolic digit, and null for anything else. */
static const char *read_symbolic_whole(const char *cursor, uint32_t *whole) {
    enum { MOST_WHOLE_DIGITS = 9 };
    const char *start = cursor;
    for (*whole = 0; cursor - start < MOST_WHOLE_DIGITS && IS_DIGIT(*cursor); cursor++)
        *whole = *whole * 10 + (*cursor & 0xf);
    if (!is_symbolic_int(*whole))
        return NULL;
    int letter = *cursor | 0x20, hexadecimal = (letter == 'x') & (*start == '0') & (cursor == start + 1);
    return IS_DIGIT(*cursor) | (*cursor == '.') | (letter == 'e') | hexadecimal ? NULL : cursor;
}

static void store_whole(void *value, const struct float_layout *layout, uint32_t whole, int negative) {
    if (layout == &float_layout)
        *(float *)value = negative ? -(float)whole : (float)whole;
    else if (layout == &double_layout)
        *(double *)value = negative ? -(double)whole : (double)whole;
    else
        *(long double *)value = negative ? -(long double)whole : (long double)whole;
}

void parse_float(const char *text, char **end, void *value, const struct float_layout *layout) {
    struct float_parts parts = {0};
    const char *cursor = text;
    while (IS_SPACE(*cursor))
        cursor++;
    if (*cursor == '-') {
        parts.negative = 1;
        cursor++;
    } else if (*cursor == '+') {
        cursor++;
    }
    uint32_t whole;
    const char *after = read_symbolic_whole(cursor, &whole);
    if (after) {
        store_whole(value, layout, whole, parts.negative);
    } else {
        after = read_unsigned(cursor, &parts, layout);
        parts.negative &= after != NULL;
        float_join(value, layout, &parts);
    }
    if (end)
        *end = (char *)(after ? after : text);
}

#define STRTO(name, type, layout)                               \
    type name(const char *text, char **end) {                   \
        type value;                                             \
        parse_float(text, end, &value, &layout);                \
        return value;                                           \
    }                                                           \
    type name##_l(const char *text, char **end, void *locale) { \
        type value;                                             \
        parse_float(text, end, &value, &layout);                \
        return value;                                           \
    }

STRTO(strtof, float, float_layout)
STRTO(strtod, double, double_layout)
STRTO(strtold, long double, long_double_layout)

double atof(const char *text) {
    double value;
    parse_float(text, NULL, &value, &double_layout);
    return value;
}
