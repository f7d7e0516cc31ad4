/* `%f`, `%e`, `%g` and `%a`, exact to the last digit. */
#include "format.h"

/* A number without its sign: `prefix`, the digits with a point among them, then `suffix`. */
struct layout {
    const char *prefix;
    char *block;
    const char *digits;
    int digit_count;
    /* How many of the digits follow the point. */
    int fraction_count;
    /* Zeros after the digits, which are too many to be worth computing. */
    int trailing_zeros;
    char suffix[8];
};

/* Consumes `number`. Gives at least one digit before the point. */
static void set_digits(struct layout *layout, struct natural *number, uint32_t base, int upper) {
    const char *names = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    uint32_t chunk = base == 10 ? 1000000000 : 1 << 28;
    int size = 10 * number->count + layout->fraction_count + 10;
    layout->block = resize_block(layout->block, size);
    memset(layout->block, '0', size);
    char *end = layout->block + size, *first = end;
    for (char *chunk_end = end; number->count; chunk_end -= base == 10 ? 9 : 7) {
        first = chunk_end;
        for (uint32_t rest = natural_divide(number, chunk); rest; rest /= base)
            *--first = names[rest % base];
    }
    free(number->limbs);
    layout->digit_count = end - first;
    if (layout->digit_count <= layout->fraction_count)
        layout->digit_count = layout->fraction_count + 1;
    layout->digits = end - layout->digit_count;
}

/* Lays out value / 10^power, with `precision` digits after the point. */
static void lay_out_decimal(struct layout *layout, const struct float_parts *parts, int power,
                            int precision) {
    int nonzero = power + (parts->exponent < 0 ? -parts->exponent : 0);
    if (nonzero < 0 || !parts->significand.count)
        nonzero = 0;
    layout->fraction_count = precision < nonzero ? precision : nonzero;
    layout->trailing_zeros = precision - layout->fraction_count;
    struct natural number = natural_copy(&parts->significand);
    natural_scale_rounded(&number, parts->exponent, layout->fraction_count - power, 0);
    set_digits(layout, &number, 10, 0);
}

/* Lays out the value with one digit before the point, and returns its power of ten. */
static int lay_out_scientific(struct layout *layout, const struct float_parts *parts, int precision) {
    int64_t top_bit = parts->exponent + natural_bit_length(&parts->significand) - 1;
    /* The factor is log10(2) * 2^32. The estimate is right, or one too small. */
    int power = parts->significand.count ? top_bit * 1292913986 >> 32 : 0;
    for (;; power++) {
        lay_out_decimal(layout, parts, power, precision);
        if (layout->digit_count == layout->fraction_count + 1)
            return power;
    }
}

static void set_suffix(struct layout *layout, int letter, int exponent, int least_digits) {
    unsigned rest = exponent < 0 ? -exponent : exponent;
    int count = 1 + (rest > 9) + (rest > 99) + (rest > 999) + (rest > 9999);
    if (count < least_digits)
        count = least_digits;
    layout->suffix[0] = letter;
    layout->suffix[1] = exponent < 0 ? '-' : '+';
    for (; count > 0; count--, rest /= 10)
        layout->suffix[1 + count] = '0' + rest % 10;
}

static void drop_trailing_zeros(struct layout *layout) {
    layout->trailing_zeros = 0;
    while (layout->fraction_count > 0 && layout->digits[layout->digit_count - 1] == '0') {
        layout->fraction_count--;
        layout->digit_count--;
    }
}

static void lay_out_general(struct layout *layout, const struct float_parts *parts, int precision,
                            int upper) {
    int significant = precision ? precision : 1;
    int power = lay_out_scientific(layout, parts, significant - 1);
    if (power < -4 || power >= significant)
        set_suffix(layout, upper ? 'E' : 'e', power, 2);
    else
        lay_out_decimal(layout, parts, 0, significant - 1 - power);
}

static void lay_out_hexadecimal(struct layout *layout, const struct float_parts *parts,
                                const struct float_layout *format, int precision, int upper) {
    /* The first digit takes the bits that are left over: one, or four for x87. */
    int exact = (format->precision - 1) / 4;
    int exponent = parts->significand.count ? parts->exponent + 4 * exact : 0;
    layout->prefix = upper ? "0X" : "0x";
    layout->fraction_count = precision >= 0 && precision < exact ? precision : exact;
    layout->trailing_zeros = precision > exact ? precision - exact : 0;
    struct natural number = natural_copy(&parts->significand);
    natural_scale_rounded(&number, 4 * (layout->fraction_count - exact), 0, 0);
    if (natural_bit_length(&number) > 4 * layout->fraction_count + 4) {
        natural_divide(&number, 16);
        exponent += 4;
    }
    set_digits(layout, &number, 16, upper);
    set_suffix(layout, upper ? 'P' : 'p', exponent, 1);
    if (precision < 0)
        drop_trailing_zeros(layout);
}

static void lay_out_finite(struct layout *layout, const struct directive *directive,
                           const struct float_parts *parts, const struct float_layout *format) {
    int upper = IS_UPPER(directive->conversion);
    int asked = __everypath_fix(directive->precision, "the precision of a printed number");
    int precision = asked < 0 ? 6 : asked;
    switch (TO_LOWER(directive->conversion)) {
    case 'f':
        lay_out_decimal(layout, parts, 0, precision);
        break;
    case 'e':
        set_suffix(layout, upper ? 'E' : 'e', lay_out_scientific(layout, parts, precision), 2);
        break;
    case 'g':
        lay_out_general(layout, parts, precision, upper);
        if (!directive->alternate)
            drop_trailing_zeros(layout);
        break;
    default:
        lay_out_hexadecimal(layout, parts, format, asked, upper);
    }
}

void format_float(struct sink *sink, const struct directive *directive, const void *value,
                  const struct float_layout *format) {
    struct float_parts parts = float_split(value, format, "a printed floating-point number");
    struct layout layout = {.prefix = ""};
    int finite = parts.kind == FINITE;
    if (finite) {
        lay_out_finite(&layout, directive, &parts, format);
    } else {
        layout.digits = IS_UPPER(directive->conversion) ? "INFNAN" : "infnan";
        layout.digits += parts.kind == INFINITE ? 0 : 3;
        layout.digit_count = 3;
    }

    int sign = parts.negative ? '-' : directive->positive_sign;
    int has_point = finite && (layout.fraction_count || layout.trailing_zeros || directive->alternate);
    int zero_padded = finite && directive->zero_padded && !directive->left_justified;
    int whole_count = layout.digit_count - layout.fraction_count;
    size_t prefix_length = layout.prefix[0] ? 2 : 0, suffix_length = 0;
    while (layout.suffix[suffix_length])
        suffix_length++;
    size_t length = (sign != 0) + prefix_length + layout.digit_count + has_point +
                    layout.trailing_zeros + suffix_length;

    if (!directive->left_justified && !zero_padded)
        sink_pad(sink, ' ', length, directive->width);
    if (sign)
        sink_put_if(sink, 1, sign);
    if (prefix_length)
        sink_write(sink, layout.prefix, prefix_length);
    if (zero_padded)
        sink_pad(sink, '0', length, directive->width);
    sink_write(sink, layout.digits, whole_count);
    if (has_point) {
        sink_put_if(sink, 1, '.');
        sink_write(sink, layout.digits + whole_count, layout.fraction_count);
        sink_pad(sink, '0', 0, layout.trailing_zeros);
    }
    if (suffix_length)
        sink_write(sink, layout.suffix, suffix_length);
    if (directive->left_justified)
        sink_pad(sink, ' ', length, directive->width);
    free(layout.block);
    free(parts.significand.limbs);
}
