/* The directives of `printf`, and the conversions of text. */
#include "format.h"

enum { MOST_NUMBERED_ARGUMENTS = 64 };

enum argument_type { ABSENT, INT, LONG_LONG, POINTER, DOUBLE, LONG_DOUBLE };

union argument {
    uint64_t integer;
    void *pointer;
    double real;
    long double long_real;
};

/* A directive as it is written. An argument's number is 0 where the next one is meant. */
struct parsed {
    struct directive directive;
    int number, width_number, precision_number;
    int takes_width, takes_precision;
    /* The size that the length modifier gives to an integer. */
    int bits;
    int long_count;
    enum argument_type type;
};

struct arguments {
    va_list list;
    /* Filled at the first directive of the form `%2$d`. */
    union argument *numbered;
};

static int parse_count(const char **cursor) {
    int count = 0;
    for (; IS_DIGIT(**cursor); ++*cursor) {
        if (count > (INT_MAX - 9) / 10)
            __everypath_unsupported("a printf width or precision near INT_MAX");
        count = count * 10 + (**cursor - '0');
    }
    return count;
}

static int parse_argument_number(const char **cursor) {
    const char *end = *cursor;
    int number = parse_count(&end);
    if (end == *cursor || *end != '$')
        return 0;
    if (number == 0 || number > MOST_NUMBERED_ARGUMENTS)
        __everypath_unsupported("a printf argument number that is not from 1 to 64");
    *cursor = end + 1;
    return number;
}

static const char *parse_flags(const char *cursor, struct directive *directive) {
    for (;; cursor++) {
        switch (*cursor) {
        case '-':
            directive->left_justified = 1;
            break;
        case '0':
            directive->zero_padded = 1;
            break;
        case '#':
            directive->alternate = 1;
            break;
        case '+':
            directive->positive_sign = '+';
            break;
        case ' ':
            if (!directive->positive_sign)
                directive->positive_sign = ' ';
            break;
        case '\'':
            directive->grouped = 1;
            break;
        case 'I':
            directive->local_digits = 1;
            break;
        default:
            return cursor;
        }
    }
}

static const char *parse_length(const char *cursor, struct parsed *parsed) {
    parsed->bits = 32;
    switch (*cursor) {
    case 'h':
        parsed->bits = cursor[1] == 'h' ? 8 : 16;
        return cursor + 1 + (parsed->bits == 8);
    case 'l':
        parsed->long_count = cursor[1] == 'l' ? 2 : 1;
        parsed->bits = parsed->long_count == 2 ? 64 : 8 * sizeof(long);
        return cursor + parsed->long_count;
    case 'L':
    case 'q':
        parsed->long_count = 2;
        parsed->bits = 64;
        return cursor + 1;
    case 'j':
        parsed->long_count = sizeof(long) == 8 ? 1 : 2;
        parsed->bits = 64;
        return cursor + 1;
    case 'z':
    case 'Z':
    case 't':
        parsed->long_count = sizeof(size_t) > sizeof(int);
        parsed->bits = 8 * sizeof(size_t);
        return cursor + 1;
    default:
        return cursor;
    }
}

static enum argument_type argument_type(const struct parsed *parsed) {
    switch (parsed->directive.conversion) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'B':
        return parsed->bits == 64 ? LONG_LONG : INT;
    case 'c': case 'C':
        return INT;
    case 's': case 'S': case 'p': case 'n':
        return POINTER;
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        return parsed->long_count == 2 ? LONG_DOUBLE : DOUBLE;
    default:
        return ABSENT;
    }
}

/* `cursor` is just past the `%`. Returns the position of the conversion's letter. */
static const char *parse_directive(const char *cursor, struct parsed *parsed) {
    *parsed = (struct parsed){.directive.precision = -1};
    /* Flags, widths and precisions all sort before the letters, and most directives have none. */
    if (*cursor <= 'I') {
        parsed->number = parse_argument_number(&cursor);
        cursor = parse_flags(cursor, &parsed->directive);
        if (*cursor == '*') {
            cursor++;
            parsed->takes_width = 1;
            parsed->width_number = parse_argument_number(&cursor);
        } else {
            parsed->directive.width = parse_count(&cursor);
        }
        if (*cursor == '.' && *++cursor == '*') {
            cursor++;
            parsed->takes_precision = 1;
            parsed->precision_number = parse_argument_number(&cursor);
        } else if (cursor[-1] == '.') {
            parsed->directive.precision = parse_count(&cursor);
        }
    }
    cursor = parse_length(cursor, parsed);
    parsed->directive.conversion = *cursor;
    parsed->type = argument_type(parsed);
    return cursor;
}

static void fetch(struct arguments *arguments, enum argument_type type, union argument *value) {
    if (type == INT)
        value->integer = va_arg(arguments->list, unsigned);
    else if (type == POINTER)
        value->pointer = va_arg(arguments->list, void *);
    else if (type == LONG_LONG)
        value->integer = va_arg(arguments->list, unsigned long long);
    else if (type == DOUBLE)
        value->real = va_arg(arguments->list, double);
    else if (type == LONG_DOUBLE)
        value->long_real = va_arg(arguments->list, long double);
}

/* An argument can be reached only through those before it, whose types the whole format gives. */
static void fetch_numbered(struct arguments *arguments, const char *cursor) {
    enum argument_type types[MOST_NUMBERED_ARGUMENTS + 1] = {ABSENT};
    while (*cursor) {
        if (*cursor++ != '%')
            continue;
        struct parsed parsed;
        cursor = parse_directive(cursor, &parsed);
        cursor += *cursor != 0;
        types[parsed.width_number] = types[parsed.precision_number] = INT;
        types[parsed.number] = parsed.type;
    }
    int last = MOST_NUMBERED_ARGUMENTS;
    while (last > 0 && types[last] == ABSENT)
        last--;
    arguments->numbered = resize_block(NULL, COUNT_OF(types) * sizeof(union argument));
    for (int number = 1; number <= last; number++)
        fetch(arguments, types[number] == ABSENT ? INT : types[number], arguments->numbered + number);
}

static void take(struct arguments *arguments, int number, enum argument_type type,
                 union argument *value) {
    if (type != ABSENT && (number != 0) != (arguments->numbered != NULL))
        __everypath_unsupported("a printf format with both numbered and unnumbered arguments");
    if (number)
        *value = arguments->numbered[number];
    else
        fetch(arguments, type, value);
}

static void take_sizes(struct arguments *arguments, struct parsed *parsed) {
    union argument value;
    if (parsed->takes_width) {
        take(arguments, parsed->width_number, INT, &value);
        parsed->directive.width = value.integer;
        if (parsed->directive.width < 0) {
            parsed->directive.left_justified = 1;
            parsed->directive.width = -parsed->directive.width & INT_MAX;
        }
    }
    if (parsed->takes_precision) {
        take(arguments, parsed->precision_number, INT, &value);
        parsed->directive.precision = value.integer;
    }
}

static void pad_before(struct sink *sink, const struct directive *directive, size_t length) {
    if (!directive->left_justified)
        sink_pad(sink, ' ', length, directive->width);
}

static void pad_after(struct sink *sink, const struct directive *directive, size_t length) {
    if (directive->left_justified)
        sink_pad(sink, ' ', length, directive->width);
}

static size_t text_limit(const struct directive *directive) {
    return select_size(directive->precision < 0, SIZE_MAX, directive->precision);
}

static void format_string(struct sink *sink, const struct directive *directive, const char *text) {
    size_t limit = text_limit(directive);
    size_t length = string_length(text, limit);
    if (sink->text) {
        sink->sources = resize_block(sink->sources, ++sink->source_count * sizeof(struct source));
        sink->sources[sink->source_count - 1] = (struct source){text, length + (length < limit)};
    }
    pad_before(sink, directive, length);
    if (is_symbolic_size(length)) {
        int alive = 1;
        for (size_t index = 0; goes_on(alive, index); index++) {
            unsigned char byte = load_if(alive & (index < limit), text + index);
            alive &= byte != 0;
            sink_put_if(sink, alive, byte);
        }
    } else {
        sink_write(sink, text, length);
    }
    pad_after(sink, directive, length);
}

static void format_characters(struct sink *sink, const struct directive *directive,
                              const unsigned *characters, size_t length) {
    for (size_t index = 0; index < length; index++) {
        /* The C locale encodes only ASCII. */
        if (characters[index] > 0x7f) {
            sink->failed = 1;
            errno = EILSEQ;
            return;
        }
    }
    pad_before(sink, directive, length);
    for (size_t index = 0; index < length; index++)
        sink_put_if(sink, 1, characters[index]);
    pad_after(sink, directive, length);
}

static void format_wide_string(struct sink *sink, const struct directive *directive,
                               const unsigned *text) {
    size_t length = 0;
    while (length < text_limit(directive) && text[length])
        length++;
    format_characters(sink, directive, text, length);
}

static void format_pointer(struct sink *sink, struct directive *directive, const void *pointer) {
    if (pointer) {
        directive->alternate = 1;
        format_integer(sink, directive, (uintptr_t)pointer, 8 * sizeof pointer);
    } else {
        directive->precision = -1;
        format_string(sink, directive, "(nil)");
    }
}

/* glibc writes a directive that it does not know back, in a normal form. */
static void format_unknown(struct sink *sink, const struct directive *directive) {
    const struct directive decimal = {.precision = -1, .conversion = 'd'};
    sink_put_if(sink, 1, '%');
    sink_put_if(sink, directive->alternate, '#');
    sink_put_if(sink, directive->grouped, '\'');
    sink_put_if(sink, directive->positive_sign != 0, directive->positive_sign);
    sink_put_if(sink, directive->left_justified, '-');
    sink_put_if(sink, directive->zero_padded & !directive->left_justified, '0');
    sink_put_if(sink, directive->local_digits, 'I');
    if (directive->width)
        format_integer(sink, &decimal, directive->width, 32);
    if (directive->precision >= 0) {
        sink_put_if(sink, 1, '.');
        format_integer(sink, &decimal, directive->precision, 32);
    }
    sink_put_if(sink, 1, directive->conversion);
}

static void convert(struct sink *sink, struct parsed *parsed, const union argument *value) {
    struct directive *directive = &parsed->directive;
    int unused_bits = 64 - parsed->bits;
    switch (directive->conversion) {
    case 'd': case 'i':
        format_integer(sink, directive, (int64_t)(value->integer << unused_bits) >> unused_bits,
                       parsed->bits);
        break;
    case 'u': case 'o': case 'x': case 'X': case 'b': case 'B':
        format_integer(sink, directive, value->integer & UINT64_MAX >> unused_bits, parsed->bits);
        break;
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        format_float(sink, directive, value,
                     parsed->type == DOUBLE ? &double_layout : &long_double_layout);
        break;
    case 'c': case 'C':
        if (parsed->long_count || directive->conversion == 'C') {
            format_characters(sink, directive, &(unsigned){value->integer}, 1);
        } else {
            pad_before(sink, directive, 1);
            sink_put_if(sink, 1, value->integer);
            pad_after(sink, directive, 1);
        }
        break;
    case 's': case 'S':
        if (!value->pointer)
            format_string(sink, directive, text_limit(directive) < 6 ? "" : "(null)");
        else if (parsed->long_count || directive->conversion == 'S')
            format_wide_string(sink, directive, value->pointer);
        else
            format_string(sink, directive, value->pointer);
        break;
    case 'p':
        format_pointer(sink, directive, value->pointer);
        break;
    case 'n':
        memcpy(value->pointer, &(uint64_t){sink->count}, parsed->bits / 8);
        break;
    case 'm':
        if (directive->alternate)
            __everypath_unsupported("the name of an error in printf");
        format_string(sink, directive, error_text(errno));
        break;
    case '%':
        sink_put_if(sink, 1, '%');
        break;
    case 0:
        sink->failed = 1;
        errno = EINVAL;
        break;
    default:
        format_unknown(sink, directive);
    }
}

int format(struct sink *sink, const char *directives, va_list list) {
    struct arguments arguments;
    arguments.numbered = NULL;
    va_copy(arguments.list, list);
    const char *cursor = directives;
    while (!sink->failed) {
        const char *start = cursor;
        while ((*cursor != 0) & (*cursor != '%'))
            cursor++;
        if (cursor != start)
            sink_write(sink, start, cursor - start);
        if (!*cursor)
            break;
        struct parsed parsed;
        union argument value;
        cursor = parse_directive(cursor + 1, &parsed) + 1;
        if (parsed.number && !arguments.numbered)
            fetch_numbered(&arguments, directives);
        if (parsed.takes_width | parsed.takes_precision)
            take_sizes(&arguments, &parsed);
        take(&arguments, parsed.number, parsed.type, &value);
        convert(sink, &parsed, &value);
    }
    va_end(arguments.list);
    if (arguments.numbered)
        free(arguments.numbered);
    if (sink->failed)
        return -1;
    fail_if(sink->count > INT_MAX, EOVERFLOW);
    return select_int(sink->count > INT_MAX, -1, sink->count);
}
