/* `%d` and its relatives. A symbolic number is written without a fork: each digit that it could
 * have is written under the condition that the number is large enough to have it. */
#include "format.h"

enum { MOST_DIGITS = 64 };

/* The last digit is at the end of both arrays. */
struct digits {
    char text[MOST_DIGITS];
    /* Filled for a symbolic number only. */
    int present[MOST_DIGITS];
    int first;
    /* Zero has no digits, since the precision decides whether it is written. */
    size_t count;
};

static void concrete_digits(struct digits *digits, uint64_t value, unsigned base, int letter) {
    const char *names = letter == 'A' ? "0123456789ABCDEF" : "0123456789abcdef";
    int first = MOST_DIGITS;
    for (; value; value /= base)
        digits->text[--first] = names[value % base];
    digits->first = first;
    digits->count = MOST_DIGITS - first;
}

static void symbolic_digits(struct digits *digits, uint64_t value, uint64_t largest, unsigned base,
                            int letter) {
    uint64_t rest = value;
    digits->first = MOST_DIGITS;
    digits->count = 0;
    for (uint64_t power = 1;; power *= base) {
        /* A narrow division is far easier for a solver, should the program look at the text. */
        int narrow = largest / power <= UINT32_MAX;
        int digit = narrow ? (uint32_t)rest % base : rest % base;
        rest = narrow ? (uint32_t)rest / base : rest / base;
        int place = --digits->first;
        digits->text[place] = digit + (base > 10 ? select_int(digit < 10, '0', letter - 10) : '0');
        digits->present[place] = value >= power;
        digits->count = select_size(value >= power, MOST_DIGITS - place, digits->count);
        if (power > largest / base)
            return;
    }
}

static unsigned base_of(int conversion) {
    switch (conversion) {
    case 'o':
        return 8;
    case 'x': case 'X': case 'p':
        return 16;
    case 'b': case 'B':
        return 2;
    default:
        return 10;
    }
}

static int write_plain_decimal(struct sink *sink, const struct directive *directive, uint64_t value) {
    if (is_symbolic_u64(value) | is_symbolic_int(directive->width) | is_symbolic_int(directive->precision))
        return 0;
    if (directive->conversion != 'd' || directive->width || directive->precision >= 0 ||
        directive->positive_sign)
        return 0;
    char text[20];
    size_t first = sizeof text;
    uint64_t rest = (int64_t)value < 0 ? -value : value;
    do
        text[--first] = '0' + rest % 10;
    while (rest /= 10);
    if ((int64_t)value < 0)
        text[--first] = '-';
    sink_write(sink, text + first, sizeof text - first);
    return 1;
}

void format_integer(struct sink *sink, const struct directive *directive, uint64_t value, int bits) {
    if (write_plain_decimal(sink, directive, value))
        return;
    int conversion = directive->conversion;
    int is_signed = (conversion == 'd') | (conversion == 'i');
    int negative = is_signed & ((int64_t)value < 0);
    int positive_sign = is_signed || conversion == 'p' ? directive->positive_sign : 0;
    uint64_t largest = UINT64_MAX >> (64 - bits);
    uint64_t magnitude = select_u64(negative, -value, value) & largest;
    unsigned base = base_of(conversion);
    int letter = conversion == 'X' ? 'A' : 'a';
    int symbolic = is_symbolic_u64(magnitude);

    struct digits digits;
    if (symbolic)
        symbolic_digits(&digits, magnitude, largest, base, letter);
    else
        concrete_digits(&digits, magnitude, base, letter);

    size_t precision = select_int(directive->precision < 0, 1, directive->precision);
    int has_sign = negative | (positive_sign != 0);
    int has_prefix = directive->alternate & ((base == 16) | (base == 2)) & (magnitude != 0);
    int has_octal_zero = directive->alternate & (base == 8) & (precision <= digits.count);
    size_t length = has_sign + 2 * has_prefix + has_octal_zero +
                    select_size(digits.count < precision, precision, digits.count);
    int zero_padded = directive->zero_padded && !directive->left_justified && directive->precision < 0;

    if (!directive->left_justified && !zero_padded)
        sink_pad(sink, ' ', length, directive->width);
    if (is_signed | positive_sign)
        sink_put_if(sink, has_sign, select_int(negative, '-', positive_sign));
    if (directive->alternate) {
        sink_put_if(sink, has_prefix | has_octal_zero, '0');
        sink_put_if(sink, has_prefix, conversion == 'p' ? 'x' : conversion);
    }
    if (zero_padded)
        sink_pad(sink, '0', length, directive->width);
    sink_pad(sink, '0', digits.count, precision);
    if (symbolic) {
        for (int place = digits.first; place < MOST_DIGITS; place++)
            sink_put_if(sink, digits.present[place], digits.text[place]);
    } else {
        sink_write(sink, digits.text + digits.first, digits.count);
    }
    if (directive->left_justified)
        sink_pad(sink, ' ', length, directive->width);
}
