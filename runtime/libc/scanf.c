/* The `scanf` family. Symbolic input forks on where each field ends, and not on its characters. */
#include <stdarg.h>

#include "parse.h"
#include "stream.h"

struct scanner {
    /* The input is `stream` if there is one, and otherwise `text`. */
    FILE *stream;
    const char *text;
    enum dialect dialect;
    size_t consumed;
    /* How many more characters the current field may take. */
    size_t allowed;
    /* The next character, or EOF, once `looked` is set. */
    int next, looked, ended;
    char *field;
    size_t field_length, field_capacity;
};

struct conversion {
    int number, suppressed, allocates;
    size_t width;
    /* The size that the length modifier gives to an integer. */
    size_t size;
    int long_count;
    int letter;
    /* The inside of the brackets of `%[`. */
    const char *set, *set_end;
};

enum outcome { MATCHED, MISMATCHED, INPUT_ENDED };

/* Whether the input has another character, which it leaves in `next`. The answer is concrete. */
static int has_input(struct scanner *scanner) {
    if (!scanner->looked) {
        unsigned char byte = 0;
        scanner->looked = 1;
        if (scanner->stream)
            scanner->ended = !stream_read(scanner->stream, &byte, 1);
        else if ((byte = scanner->text[scanner->consumed]) == 0)
            scanner->ended = 1;
        scanner->next = byte;
    }
    return !scanner->ended;
}

static void skip(struct scanner *scanner) {
    scanner->looked = 0;
    scanner->consumed++;
}

static void skip_spaces(struct scanner *scanner) {
    while (has_input(scanner) && IS_SPACE(scanner->next))
        skip(scanner);
}

/* The next character of the current field, or EOF. */
static int peek(struct scanner *scanner) {
    return scanner->allowed && has_input(scanner) ? scanner->next : EOF;
}

static void take(struct scanner *scanner) {
    if (scanner->field_length + 2 > scanner->field_capacity) {
        scanner->field_capacity = 2 * scanner->field_capacity + 32;
        scanner->field = resize_block(scanner->field, scanner->field_capacity);
    }
    scanner->field[scanner->field_length++] = scanner->next;
    scanner->field[scanner->field_length] = 0;
    scanner->allowed--;
    skip(scanner);
}

static int take_if(struct scanner *scanner, int condition) {
    if (!condition)
        return 0;
    take(scanner);
    return 1;
}

static int take_letter(struct scanner *scanner, int lower_case) {
    return take_if(scanner, (peek(scanner) | 0x20) == lower_case);
}

static int take_word(struct scanner *scanner, const char *word) {
    for (; *word; word++) {
        if (!take_letter(scanner, *word)) {
            /* glibc does not give this character back. */
            if (peek(scanner) != EOF)
                skip(scanner);
            return 0;
        }
    }
    return 1;
}

static int take_sign(struct scanner *scanner) {
    int character = peek(scanner);
    return take_if(scanner, (character == '+') | (character == '-'));
}

static size_t take_digits(struct scanner *scanner, int base) {
    size_t count = 0;
    while (take_if(scanner, digit_value(peek(scanner)) < base))
        count++;
    return count;
}

static int base_of(int letter) {
    switch (letter) {
    case 'i':
        return 0;
    case 'b':
        return 2;
    case 'o':
        return 8;
    case 'x': case 'X': case 'p':
        return 16;
    default:
        return 10;
    }
}

static enum outcome scan_integer(struct scanner *scanner, const struct conversion *conversion,
                                 void *target) {
    int base = base_of(conversion->letter), has_zero = 0;
    size_t size = conversion->letter == 'p' ? sizeof(void *) : conversion->size;
    if (conversion->letter == 'p' && take_if(scanner, peek(scanner) == '(')) {
        if (!take_word(scanner, "nil)"))
            return MISMATCHED;
    } else {
        take_sign(scanner);
        if (base != 10 && base != 8 && take_if(scanner, peek(scanner) == '0')) {
            has_zero = 1;
            if (base != 2 && take_letter(scanner, 'x'))
                base = 16;
            else if (base != 16 && (base == 2 || scanner->dialect == C23) && take_letter(scanner, 'b'))
                base = 2;
            else if (base == 0)
                base = 8;
        }
        if (base == 0)
            base = 10;
        if (!take_digits(scanner, base) && !has_zero)
            return MISMATCHED;
        /* glibc looks past a field that has its full width, which can set the end-of-file flag. */
        has_input(scanner);
    }
    uint64_t value;
    if (conversion->letter == 'd' || conversion->letter == 'i')
        value = parse_signed(scanner->field, NULL, base, C23, size == 8 ? INT64_MAX : LONG_MAX);
    else
        value = parse_unsigned(scanner->field, NULL, base, C23, size == 8 ? UINT64_MAX : ~0UL);
    if (!conversion->suppressed)
        memmove(target, &value, size);
    return MATCHED;
}

/* Like glibc, it takes the longest prefix of a number, and accepts "1e" as 1. */
static int take_float(struct scanner *scanner) {
    take_sign(scanner);
    if (take_letter(scanner, 'n'))
        return take_word(scanner, "an");
    if (take_letter(scanner, 'i'))
        return take_word(scanner, "nf") && (!take_letter(scanner, 'i') || take_word(scanner, "nity"));
    int base = 10;
    size_t digits = take_if(scanner, peek(scanner) == '0');
    if (digits && scanner->allowed > 1 && take_letter(scanner, 'x')) {
        base = 16;
        digits = 0;
    }
    digits += take_digits(scanner, base);
    int has_point = take_if(scanner, peek(scanner) == '.');
    if (has_point)
        digits += take_digits(scanner, base);
    if (digits && take_letter(scanner, base == 16 ? 'p' : 'e')) {
        take_sign(scanner);
        take_digits(scanner, 10);
    }
    return digits || (base == 16 && has_point);
}

static enum outcome scan_float(struct scanner *scanner, const struct conversion *conversion,
                               void *target) {
    static const struct float_layout *const layouts[] = {&float_layout, &double_layout,
                                                         &long_double_layout};
    long double unused;
    if (!take_float(scanner))
        return MISMATCHED;
    parse_float(scanner->field, NULL, conversion->suppressed ? &unused : target,
                layouts[conversion->long_count]);
    return MATCHED;
}

static int is_in_set(const struct conversion *conversion, int character) {
    const unsigned char *first = (const void *)conversion->set, *end = (const void *)conversion->set_end;
    int negated = *first == '^', found = 0;
    first += negated;
    for (const unsigned char *member = first; member < end; member++) {
        if (*member == '-' && member > first && member + 1 < end && member[-1] <= member[1])
            found |= IS_BETWEEN(character, member[-1], member[1]);
        else
            found |= character == *member;
    }
    return (character != EOF) & (found ^ negated);
}

static enum outcome scan_text(struct scanner *scanner, const struct conversion *conversion,
                              void *target) {
    if (conversion->long_count)
        __everypath_unsupported("wide characters in scanf");
    for (;;) {
        int character = peek(scanner), wanted = character != EOF;
        if (conversion->letter == '[')
            wanted = is_in_set(conversion, character);
        else if (conversion->letter == 's')
            wanted &= !IS_SPACE(character);
        if (!take_if(scanner, wanted))
            break;
    }
    if (scanner->field_length == 0)
        return MISMATCHED;
    if (conversion->suppressed)
        return MATCHED;
    size_t size = scanner->field_length + (conversion->letter != 'c');
    if (conversion->allocates)
        target = *(void **)target = resize_block(NULL, size);
    memmove(target, scanner->field, size);
    return MATCHED;
}

static enum outcome scan_literal(struct scanner *scanner, int character) {
    if (!has_input(scanner))
        return INPUT_ENDED;
    if (scanner->next != character)
        return MISMATCHED;
    skip(scanner);
    return MATCHED;
}

static enum outcome convert(struct scanner *scanner, const struct conversion *conversion,
                            void *target) {
    if (conversion->letter == 'n') {
        if (!conversion->suppressed)
            memmove(target, &(uint64_t){scanner->consumed}, conversion->size);
        return MATCHED;
    }
    if (conversion->letter == 0)
        return MISMATCHED;
    if (conversion->letter != 'c' && conversion->letter != '[')
        skip_spaces(scanner);
    if (!has_input(scanner))
        return INPUT_ENDED;
    scanner->field_length = 0;
    scanner->allowed = conversion->width ? conversion->width : conversion->letter == 'c' ? 1 : SIZE_MAX;
    switch (conversion->letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'p':
        return scan_integer(scanner, conversion, target);
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        return scan_float(scanner, conversion, target);
    case 'c': case 's': case '[':
        return scan_text(scanner, conversion, target);
    case '%':
        return scan_literal(scanner, '%');
    case 'C': case 'S':
        __everypath_unsupported("wide characters in scanf");
    default:
        return MISMATCHED;
    }
}

static size_t parse_count(const char **cursor) {
    size_t count = 0;
    for (; IS_DIGIT(**cursor); ++*cursor)
        count = count * 10 + (**cursor - '0');
    return count;
}

static const char *parse_length(const char *cursor, struct conversion *conversion) {
    switch (*cursor) {
    case 'h':
        conversion->size = cursor[1] == 'h' ? 1 : 2;
        return cursor + 1 + (cursor[1] == 'h');
    case 'l':
        conversion->long_count = cursor[1] == 'l' ? 2 : 1;
        conversion->size = cursor[1] == 'l' ? 8 : sizeof(long);
        return cursor + conversion->long_count;
    case 'L': case 'q':
        conversion->long_count = 2;
        conversion->size = 8;
        return cursor + 1;
    case 'j':
        conversion->size = sizeof(intmax_t);
        return cursor + 1;
    case 'z': case 't':
        conversion->size = sizeof(size_t);
        return cursor + 1;
    default:
        conversion->size = sizeof(int);
        return cursor;
    }
}

/* `cursor` is just past the `%`. A directive that is cut short gets the letter 0. */
static const char *parse_conversion(const char *cursor, struct conversion *conversion) {
    const char *end = cursor;
    size_t number = parse_count(&end);
    if (*end == '$') {
        conversion->number = number;
        cursor = end + 1;
    }
    for (; *cursor == '*' || *cursor == '\''; cursor++)
        conversion->suppressed |= *cursor == '*';
    conversion->width = parse_count(&cursor);
    if (*cursor == 'm') {
        conversion->allocates = 1;
        cursor++;
    }
    cursor = parse_length(cursor, conversion);
    conversion->letter = *cursor;
    if (*cursor == '[') {
        conversion->set = ++cursor;
        cursor += *cursor == '^';
        cursor += *cursor == ']';
        while (*cursor && *cursor != ']')
            cursor++;
        conversion->set_end = cursor;
    }
    if (!*cursor)
        conversion->letter = 0;
    return cursor + (*cursor != 0);
}

static void *numbered_target(va_list arguments, int number) {
    void *target = NULL;
    va_list rest;
    va_copy(rest, arguments);
    while (number-- > 0)
        target = va_arg(rest, void *);
    va_end(rest);
    return target;
}

static int scan(FILE *stream, const char *text, enum dialect dialect, const char *cursor,
                va_list arguments) {
    struct scanner scanner = {.stream = stream, .text = text, .dialect = dialect};
    enum outcome outcome = MATCHED;
    int assigned = 0;
    va_list rest;
    va_copy(rest, arguments);
    while (outcome == MATCHED && *cursor) {
        unsigned char character = *cursor++;
        if (IS_SPACE(character)) {
            skip_spaces(&scanner);
        } else if (character != '%') {
            outcome = scan_literal(&scanner, character);
        } else {
            struct conversion conversion = {0};
            cursor = parse_conversion(cursor, &conversion);
            int stores = !conversion.suppressed && conversion.letter && conversion.letter != '%';
            void *target = NULL;
            if (stores && conversion.number)
                target = numbered_target(arguments, conversion.number);
            else if (stores)
                target = va_arg(rest, void *);
            outcome = convert(&scanner, &conversion, target);
            assigned += outcome == MATCHED && stores && conversion.letter != 'n';
        }
    }
    va_end(rest);
    if (stream && scanner.looked && !scanner.ended)
        stream_push_back(stream, scanner.next);
    free(scanner.field);
    return outcome == INPUT_ENDED && assigned == 0 ? EOF : assigned;
}

/* Reading the flags reports a null stream, which would otherwise be taken for a string. */
static int scan_stream(FILE *stream, enum dialect dialect, const char *directives, va_list arguments) {
    if (stream->flags & STREAM_NO_READS)
        return fail(EBADF);
    return scan(stream, NULL, dialect, directives, arguments);
}

/* Defines a function and its twin that takes a `va_list`. The last arguments are their parameters. */
#define SCANF(name, list_name, call, ...)           \
    int name(__VA_ARGS__, ...) {                    \
        va_list arguments;                          \
        va_start(arguments, directives);            \
        int count = call;                           \
        va_end(arguments);                          \
        return count;                               \
    }                                               \
    int list_name(__VA_ARGS__, va_list arguments) { \
        return call;                                \
    }

#define FAMILY(prefix, dialect)                                                                \
    SCANF(prefix##scanf, prefix##vscanf, scan_stream(stdin, dialect, directives, arguments),   \
          const char *directives)                                                              \
    SCANF(prefix##fscanf, prefix##vfscanf, scan_stream(stream, dialect, directives, arguments), \
          FILE *stream, const char *directives)                                                \
    SCANF(prefix##sscanf, prefix##vsscanf, scan(NULL, text, dialect, directives, arguments),   \
          const char *text, const char *directives)

FAMILY(, BEFORE_C23)
FAMILY(__isoc99_, BEFORE_C23)
FAMILY(__isoc23_, C23)
