/* Unformatted output, and the standard streams. */
#include "stream.h"

static FILE standard_input = {.flags = STREAM_MAGIC | STREAM_NO_WRITES, .descriptor = 0};
static FILE standard_output = {
    .flags = STREAM_MAGIC | STREAM_NO_READS, .descriptor = 1, .chain = &standard_input};
static FILE standard_error = {
    .flags = STREAM_MAGIC | STREAM_NO_READS | STREAM_UNBUFFERED, .descriptor = 2, .chain = &standard_output};

FILE *all_streams = &standard_error;
FILE *stdin = &standard_input;
FILE *stdout = &standard_output;
FILE *stderr = &standard_error;

void (*drop_read_ahead)(FILE *stream);

static int mark_failed(FILE *stream) {
    stream->flags |= STREAM_FAILED;
    return EOF;
}

static int refuse(FILE *stream) {
    errno = EBADF;
    return mark_failed(stream);
}

/* Whether the engine may hold output of `stdout` that a native process would have in its buffer. */
static int engine_holds_output;

static void note_lack_of_buffer(void) {
    __everypath_assumes("stdio writes to files at once; natively, output that is not flushed "
                        "before write, close, fork or _exit comes later, twice or never");
}

void note_unflushed_output(int descriptor) {
    if (engine_holds_output && standard_output.is_unflushed) {
        /* What is written directly overtakes the buffer, until stdio writes again. */
        __everypath_buffer_output(BUFFER_NOTHING, 0);
        standard_output.is_unflushed = 0;
    }
    for (FILE *stream = all_streams; stream; stream = stream->chain)
        if (stream->is_unflushed && !(stream->flags & (STREAM_UNBUFFERED | STREAM_LINE_BUFFERED)) &&
            !stream->cookie && (descriptor == EVERY_DESCRIPTOR || descriptor == stream->descriptor))
            note_lack_of_buffer();
}

void note_closing(int descriptor) {
    if (engine_holds_output && descriptor == standard_output.descriptor) {
        note_lack_of_buffer();
        stream_flush_output(&standard_output);
    }
    note_unflushed_output(descriptor);
}

void stream_flush_output(FILE *stream) {
    stream->is_unflushed = 0;
    if (stream == &standard_output) {
        __everypath_buffer_output(BUFFER_NOTHING, 1);
        engine_holds_output = 0;
    }
}

void flush_standard_output(void) {
    if (standard_output.is_unflushed)
        stream_flush_output(&standard_output);
}

static void start_writing(FILE *stream) {
    if (stream->read_next != stream->read_end)
        drop_read_ahead(stream);
    stream->flags |= STREAM_WRITING;
    stream->is_unflushed = 1;
    if (stream == &standard_output && !(stream->flags & STREAM_UNBUFFERED) &&
        descriptor_channel(stream->descriptor) == 1) {
        __everypath_buffer_output(stream->flags & STREAM_LINE_BUFFERED ? BUFFER_LINES : BUFFER_ALL, 0);
        engine_holds_output = 1;
    }
}

static int write_cookie(FILE *stream, const void *bytes, size_t size) {
    struct cookie *cookie = stream->cookie;
    size = each_value_up_to(size, PTRDIFF_MAX);
    if (size == 0 || !cookie->functions.write)
        return 0;
    return cookie->functions.write(cookie->state, bytes, size) == (ssize_t)size ? 0 : mark_failed(stream);
}

int stream_write(FILE *stream, const void *bytes, size_t size) {
    if (stream->flags & STREAM_NO_WRITES)
        return size ? refuse(stream) : 0;
    if (!stream->is_unflushed)
        start_writing(stream);
    if (stream->cookie)
        return write_cookie(stream, bytes, size);
    ssize_t written = descriptor_write(stream->descriptor, bytes, size);
    if (!is_symbolic_size(written) && (size_t)written != size && size)
        return mark_failed(stream);
    return 0;
}

int stream_put_if(FILE *stream, int condition, unsigned char byte) {
    if (stream->flags & STREAM_NO_WRITES)
        return condition ? refuse(stream) : 0;
    if (!stream->is_unflushed)
        start_writing(stream);
    if (stream->cookie)
        return write_cookie(stream, (unsigned char[]){byte}, condition);
    return descriptor_put_if(stream->descriptor, condition, byte) < 0 ? mark_failed(stream) : 0;
}

static int flush(FILE *stream) {
    if (!stream) {
        for (stream = all_streams; stream; stream = stream->chain)
            stream_flush_output(stream);
        return 0;
    }
    if (stream->read_next != stream->read_end)
        drop_read_ahead(stream);
    stream_flush_output(stream);
    return 0;
}

static int put_byte(FILE *stream, unsigned char byte) {
    return stream_put_if(stream, 1, byte) == EOF ? EOF : byte;
}

/* Returns the length of `text`, in `length`, and 0 or EOF. */
static int put_string(FILE *stream, const char *text, size_t *length) {
    *length = string_length(text, SIZE_MAX);
    if (!is_symbolic_size(*length))
        return stream_write(stream, text, *length);
    /* The bytes show where the string must end sooner than its length does. */
    int alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        unsigned char byte = load_if(alive, text + index);
        alive &= byte != 0;
        if (stream_put_if(stream, alive, byte) == EOF)
            return EOF;
    }
    return 0;
}

int puts(const char *text) {
    size_t length;
    if (put_string(stdout, text, &length) == EOF || put_byte(stdout, '\n') == EOF)
        return EOF;
    return length + 1;
}

/* glibc's inline `putc_unlocked` calls this whenever the write area is full. */
int __overflow(FILE *stream, int byte) {
    if (stream_put_if(stream, byte != EOF, byte) == EOF)
        return EOF;
    return select_int(byte != EOF, (unsigned char)byte, 0);
}

#define OUTPUT_FUNCTIONS(suffix)                                                        \
    int fputc##suffix(int byte, FILE *stream) {                                         \
        return put_byte(stream, byte);                                                  \
    }                                                                                   \
    int putc##suffix(int byte, FILE *stream) {                                          \
        return put_byte(stream, byte);                                                  \
    }                                                                                   \
    int putchar##suffix(int byte) {                                                     \
        return put_byte(stdout, byte);                                                  \
    }                                                                                   \
    int fputs##suffix(const char *text, FILE *stream) {                                 \
        size_t length;                                                                  \
        return put_string(stream, text, &length) == EOF ? EOF : 1;                      \
    }                                                                                   \
    size_t fwrite##suffix(const void *items, size_t size, size_t count, FILE *stream) { \
        if (stream_write(stream, items, size * count) == EOF)                           \
            return 0;                                                                   \
        return select_size(size != 0, count, 0);                                        \
    }                                                                                   \
    int fflush##suffix(FILE *stream) {                                                  \
        return flush(stream);                                                           \
    }

OUTPUT_FUNCTIONS()
OUTPUT_FUNCTIONS(_unlocked)
