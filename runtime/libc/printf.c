/* The entry points of the `printf` family. */
#include "format.h"

static int print_to_stream(FILE *stream, const char *directives, va_list arguments) {
    struct sink sink = {.stream = stream};
    return format(&sink, directives, arguments);
}

static int print_to_descriptor(int descriptor, const char *directives, va_list arguments) {
    FILE stream = {.flags = STREAM_MAGIC, .descriptor = descriptor};
    return print_to_stream(&stream, directives, arguments);
}

static int print_to_text(char *text, size_t size, const char *directives, va_list arguments) {
    struct sink sink = {.text = text, .capacity = size - (size != 0)};
    int count = format(&sink, directives, arguments);
    size_t length = select_size(sink.count < sink.capacity, sink.count, sink.capacity);
    store_if(size != 0, text + length, 0);
    for (size_t index = 0; index < sink.source_count; index++)
        __everypath_check_overlap(text, length + (size != 0), sink.sources[index].start,
                                  sink.sources[index].size);
    free(sink.sources);
    return count;
}

static int print_to_new_text(char **result, const char *directives, va_list arguments) {
    struct sink measured = {0};
    format(&measured, directives, arguments);
    if (measured.failed)
        return -1;
    char *text = malloc(measured.count + 1);
    if (!text)
        return fail(ENOMEM);
    *result = text;
    return print_to_text(text, measured.count + 1, directives, arguments);
}

static int print_to_checked_text(char *text, size_t room, const char *directives, va_list arguments) {
    int count = print_to_text(text, room, directives, arguments);
    require_room(count + 1, room);
    return count;
}

static int print_to_checked_prefix(char *text, size_t size, size_t room, const char *directives,
                                   va_list arguments) {
    require_room(size, room);
    return print_to_text(text, size, directives, arguments);
}

#define VARIADIC(name, call, ...)        \
    int name(__VA_ARGS__, ...) {         \
        va_list arguments;               \
        va_start(arguments, directives); \
        int count = call;                \
        va_end(arguments);               \
        return count;                    \
    }

/* Defines a function and its twin that takes a `va_list`. The last arguments are their parameters. */
#define PRINTF(name, list_name, call, ...)          \
    VARIADIC(name, call, __VA_ARGS__)               \
    int list_name(__VA_ARGS__, va_list arguments) { \
        return call;                                \
    }

VARIADIC(format_to_stream, print_to_stream(stream, directives, arguments),
         FILE *stream, const char *directives)
VARIADIC(format_to_text, print_to_text(text, size, directives, arguments),
         char *text, size_t size, const char *directives)

PRINTF(printf, vprintf, print_to_stream(stdout, directives, arguments),
       const char *directives)
PRINTF(fprintf, vfprintf, print_to_stream(stream, directives, arguments),
       FILE *stream, const char *directives)
PRINTF(dprintf, vdprintf, print_to_descriptor(descriptor, directives, arguments),
       int descriptor, const char *directives)
PRINTF(sprintf, vsprintf, print_to_text(text, SIZE_MAX, directives, arguments),
       char *text, const char *directives)
PRINTF(snprintf, vsnprintf, print_to_text(text, size, directives, arguments),
       char *text, size_t size, const char *directives)
PRINTF(asprintf, vasprintf, print_to_new_text(result, directives, arguments),
       char **result, const char *directives)

#define LEVEL int level __attribute__((unused))

PRINTF(__printf_chk, __vprintf_chk, print_to_stream(stdout, directives, arguments),
       LEVEL, const char *directives)
PRINTF(__fprintf_chk, __vfprintf_chk, print_to_stream(stream, directives, arguments),
       FILE *stream, LEVEL, const char *directives)
PRINTF(__dprintf_chk, __vdprintf_chk, print_to_descriptor(descriptor, directives, arguments),
       int descriptor, LEVEL, const char *directives)
PRINTF(__sprintf_chk, __vsprintf_chk, print_to_checked_text(text, room, directives, arguments),
       char *text, LEVEL, size_t room, const char *directives)
PRINTF(__snprintf_chk, __vsnprintf_chk,
       print_to_checked_prefix(text, size, room, directives, arguments),
       char *text, size_t size, LEVEL, size_t room, const char *directives)
PRINTF(__asprintf_chk, __vasprintf_chk, print_to_new_text(result, directives, arguments),
       char **result, LEVEL, const char *directives)
