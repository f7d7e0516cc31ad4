/* The `error`, `err` and `warn` families. */
#include "format.h"

_Noreturn void exit(int status);

unsigned error_message_count;
int error_one_per_line;
void (*error_print_progname)(void);

static void write_message(const char *directives, va_list arguments) {
    struct sink sink = {.stream = stderr};
    format(&sink, directives, arguments);
}

static void finish_error(int status, int error, const char *directives, va_list arguments) {
    write_message(directives, arguments);
    error_message_count++;
    if (error)
        format_to_stream(stderr, ": %s", error_text(error));
    stream_write(stderr, "\n", 1);
    if (status)
        exit(status);
}

void error(int status, int error, const char *directives, ...) {
    if (error_print_progname)
        error_print_progname();
    else
        format_to_stream(stderr, "%s: ", program_invocation_name);
    va_list arguments;
    va_start(arguments, directives);
    finish_error(status, error, directives, arguments);
    va_end(arguments);
}

static int repeats_place(const char *file, unsigned line) {
    static const char *last_file;
    static unsigned last_line;
    if (line == last_line &&
        (file == last_file || (file && last_file && !string_compare(file, last_file, SIZE_MAX))))
        return 1;
    last_file = file;
    last_line = line;
    return 0;
}

void error_at_line(int status, int error, const char *file, unsigned line, const char *directives, ...) {
    if (error_one_per_line && repeats_place(file, line))
        return;
    if (error_print_progname)
        error_print_progname();
    else
        format_to_stream(stderr, "%s:", program_invocation_name);
    format_to_stream(stderr, file ? "%s:%u: " : " ", file, line);
    va_list arguments;
    va_start(arguments, directives);
    finish_error(status, error, directives, arguments);
    va_end(arguments);
}

enum cause { WITHOUT_ERRNO, WITH_ERRNO };

static void write_warning(enum cause cause, const char *directives, va_list arguments) {
    int error = errno;
    format_to_stream(stderr, "%s: ", program_invocation_short_name);
    if (directives)
        write_message(directives, arguments);
    if (cause == WITH_ERRNO)
        format_to_stream(stderr, directives ? ": %s" : "%s", error_text(error));
    stream_write(stderr, "\n", 1);
}

#define WARNINGS(suffix, cause)                                                    \
    void vwarn##suffix(const char *directives, va_list arguments) {                \
        write_warning(cause, directives, arguments);                               \
    }                                                                              \
    void warn##suffix(const char *directives, ...) {                               \
        va_list arguments;                                                         \
        va_start(arguments, directives);                                           \
        write_warning(cause, directives, arguments);                               \
        va_end(arguments);                                                         \
    }                                                                              \
    _Noreturn void verr##suffix(int status, const char *directives, va_list list) { \
        write_warning(cause, directives, list);                                    \
        exit(status);                                                              \
    }                                                                              \
    _Noreturn void err##suffix(int status, const char *directives, ...) {          \
        va_list arguments;                                                         \
        va_start(arguments, directives);                                           \
        write_warning(cause, directives, arguments);                               \
        va_end(arguments);                                                         \
        exit(status);                                                              \
    }

WARNINGS(, WITH_ERRNO)
WARNINGS(x, WITHOUT_ERRNO)
