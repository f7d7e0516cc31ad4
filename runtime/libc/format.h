/* The parts of `printf`. */
#ifndef RUNTIME_FORMAT_H
#define RUNTIME_FORMAT_H

#include <stdarg.h>

#include "float_parts.h"
#include "stream.h"

/* Where formatted text goes: to `stream` if there is one, and otherwise to `text`. */
struct sink {
    FILE *stream;
    char *text;
    /* How many bytes `text` takes. The rest are only counted. */
    size_t capacity;
    size_t count;
    int failed;
    /* The strings that `%s` has read, which must not overlap `text`. */
    struct source *sources;
    size_t source_count;
};

struct source {
    const char *start;
    size_t size;
};

/* One `%` directive. `width` and `precision` may be symbolic. */
struct directive {
    int left_justified, zero_padded, alternate;
    /* These change nothing in the C locale. */
    int grouped, local_digits;
    /* What goes before a number that is not negative: '+', ' ' or 0. */
    int positive_sign;
    int width;
    /* Negative when there is none. */
    int precision;
    int conversion;
};

/* Returns the count of bytes, or -1. */
int format(struct sink *sink, const char *directives, va_list arguments) PRIVATE(format);

int format_to_stream(FILE *stream, const char *directives, ...) PRIVATE(format_to_stream);
int format_to_text(char *text, size_t size, const char *directives, ...) PRIVATE(format_to_text);

/* `value` is extended from `bits` bits, as its signedness asks. */
void format_integer(struct sink *sink, const struct directive *directive, uint64_t value, int bits)
    PRIVATE(format_integer);
void format_float(struct sink *sink, const struct directive *directive, const void *value,
                  const struct float_layout *layout) PRIVATE(format_float);

/* `size` is concrete. */
void sink_write(struct sink *sink, const char *bytes, size_t size) PRIVATE(sink_write);
void sink_put_if(struct sink *sink, int condition, unsigned char byte) PRIVATE(sink_put_if);

/* Writes `byte` as often as it takes to bring `length` up to `width`. Either may be symbolic. */
void sink_pad(struct sink *sink, unsigned char byte, size_t length, size_t width) PRIVATE(sink_pad);

#endif
