/* The `strtol` family. The syntax is followed by flags and not by branches, so it never forks. */
#include "parse.h"

struct number {
    uint64_t magnitude;
    int negative, overflowed;
    /* Zero when there is no number. */
    size_t length;
};

int digit_value(int character) {
    int letter = (character | 0x20) - 'a';
    return select_int(IS_DIGIT(character), character - '0',
                      select_int((unsigned)letter < 26, letter + 10, 36));
}

/* Takes one more digit where `taken` holds. `bound` is a concrete limit on the magnitude so far,
 * which spares short numbers the test for overflow. */
static void append_digit(struct number *number, int taken, int digit, uint64_t base, uint64_t *bound) {
    if (*bound <= UINT64_MAX / 36 - 1) {
        *bound = (*bound + 1) * (is_symbolic_u64(base) ? 36 : base);
    } else {
        uint64_t most = UINT64_MAX / base;
        number->overflowed |= taken & ((number->magnitude > most) |
                                       ((number->magnitude == most) & ((uint64_t)digit > UINT64_MAX % base)));
    }
    number->magnitude = select_u64(taken, number->magnitude * base + digit, number->magnitude);
}

/* The common case, by a plain loop: a short concrete decimal number with at most a minus before it. */
static int scan_plain_decimal(const char *text, struct number *number) {
    enum { MOST_SAFE_LENGTH = 19 };
    uint64_t magnitude = 0;
    int negative = 0;
    for (size_t index = 0; index <= MOST_SAFE_LENGTH; index++) {
        int character = text[index];
        if (is_symbolic_int(character))
            return 0;
        if (IS_DIGIT(character)) {
            magnitude = magnitude * 10 + (character - '0');
        } else if (index == 0 && character == '-') {
            negative = 1;
        } else {
            *number = (struct number){.magnitude = magnitude, .negative = negative, .length = index};
            return index > (size_t)negative;
        }
    }
    return 0;
}

static struct number scan(const char *text, int asked_base, enum dialect dialect) {
    struct number number = {0};
    /* The states. For each input at most one of them holds. */
    int at_start = 1, after_sign = 0, after_zero = 0, in_digits = 0;
    int base = select_int(asked_base == 0, 10, asked_base);
    int may_be_hexadecimal = (asked_base == 0) | (asked_base == 16);
    int may_be_binary = (dialect == C23) & ((asked_base == 0) | (asked_base == 2));
    uint64_t bound = 0;
    int alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int character = load_if(alive, text + index);
        int digit = digit_value(character);
        int before_digits = at_start | after_sign;
        int first_zero = before_digits & (character == '0');
        int hexadecimal = after_zero & may_be_hexadecimal & ((character | 0x20) == 'x');
        int binary = after_zero & may_be_binary & ((character | 0x20) == 'b');
        int taken = (before_digits | after_zero | in_digits) & (digit < base);

        append_digit(&number, taken, digit, base, &bound);
        number.length = select_size(taken, index + 1, number.length);
        number.negative |= at_start & (character == '-');
        if (asked_base == 0)
            base = select_int(hexadecimal, 16, select_int(binary, 2, select_int(first_zero, 8, base)));

        after_sign = at_start & ((character == '-') | (character == '+'));
        at_start &= IS_SPACE(character);
        after_zero = first_zero;
        in_digits = (taken & !first_zero) | hexadecimal | binary;
        alive = at_start | after_sign | after_zero | in_digits;
    }
    return number;
}

/* Returns 0, as glibc does without setting `end`, when the base is not valid. */
static int read_number(const char *text, char **end, int base, enum dialect dialect,
                       struct number *number) {
    if ((base < 0) | (base == 1) | (base > 36)) {
        errno = EINVAL;
        return 0;
    }
    if (is_symbolic_int(base) || base != 10 || !scan_plain_decimal(text, number))
        *number = scan(text, base, dialect);
    if (end)
        *end = (char *)text + number->length;
    return 1;
}

int64_t parse_signed(const char *text, char **end, int base, enum dialect dialect, int64_t largest) {
    struct number number;
    if (!read_number(text, end, base, dialect, &number))
        return 0;
    uint64_t limit = (uint64_t)largest + number.negative;
    int overflowed = number.overflowed | (number.magnitude > limit);
    uint64_t magnitude = select_u64(overflowed, limit, number.magnitude);
    fail_if(overflowed, ERANGE);
    return select_u64(number.negative, -magnitude, magnitude);
}

uint64_t parse_unsigned(const char *text, char **end, int base, enum dialect dialect,
                        uint64_t largest) {
    struct number number;
    if (!read_number(text, end, base, dialect, &number))
        return 0;
    int overflowed = number.overflowed | (number.magnitude > largest);
    fail_if(overflowed, ERANGE);
    return select_u64(overflowed, largest,
                      select_u64(number.negative, -number.magnitude, number.magnitude));
}

#define STRTO(name, type, parse, largest)                          \
    type name(const char *text, char **end, int base) {            \
        return parse(text, end, base, BEFORE_C23, largest);        \
    }                                                              \
    type __isoc23_##name(const char *text, char **end, int base) { \
        return parse(text, end, base, C23, largest);               \
    }

STRTO(strtol, long, parse_signed, LONG_MAX)
STRTO(strtoll, long long, parse_signed, INT64_MAX)
STRTO(strtoimax, intmax_t, parse_signed, INTMAX_MAX)
STRTO(strtoul, unsigned long, parse_unsigned, ~0UL)
STRTO(strtoull, unsigned long long, parse_unsigned, UINT64_MAX)
STRTO(strtoumax, uintmax_t, parse_unsigned, UINTMAX_MAX)

int atoi(const char *text) {
    return parse_signed(text, NULL, 10, BEFORE_C23, LONG_MAX);
}

long atol(const char *text) {
    return parse_signed(text, NULL, 10, BEFORE_C23, LONG_MAX);
}

long long atoll(const char *text) {
    return parse_signed(text, NULL, 10, BEFORE_C23, INT64_MAX);
}
