/* Unformatted output, and the standard streams. */
#include "stream.h"

static FILE standard_input = {.flags = STREAM_MAGIC | STREAM_NO_WRITES, .descriptor = 0};
static FILE standard_output = {.flags = STREAM_MAGIC | STREAM_NO_READS, .descriptor = 1};
static FILE standard_error = {.flags = STREAM_MAGIC | STREAM_NO_READS, .descriptor = 2};

FILE *stdin = &standard_input;
FILE *stdout = &standard_output;
FILE *stderr = &standard_error;

static int refuse(FILE *stream) {
    stream->flags |= STREAM_FAILED;
    return fail(EBADF);
}

void stream_drop_pushed_back(FILE *stream) {
    int saved_errno = errno;
    if (stream->read_next != stream->read_end)
        descriptor_seek(stream->descriptor, stream->read_next - stream->read_end, SEEK_CUR);
    stream->read_next = stream->read_end;
    errno = saved_errno;
}

int stream_write(FILE *stream, const void *bytes, size_t size) {
    if (stream->flags & STREAM_NO_WRITES)
        return size ? refuse(stream) : 0;
    if (stream->read_next != stream->read_end)
        stream_drop_pushed_back(stream);
    ssize_t written = descriptor_write(stream->descriptor, bytes, size);
    if (!is_symbolic_size(written) && written < 0)
        return refuse(stream);
    return 0;
}

int stream_put_if(FILE *stream, int condition, unsigned char byte) {
    if (stream->flags & STREAM_NO_WRITES)
        return condition ? refuse(stream) : 0;
    if (stream->read_next != stream->read_end)
        stream_drop_pushed_back(stream);
    return descriptor_put_if(stream->descriptor, condition, byte) < 0 ? refuse(stream) : 0;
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
        if (stream)                                                                     \
            stream_drop_pushed_back(stream);                                            \
        return 0;                                                                       \
    }

OUTPUT_FUNCTIONS()
OUTPUT_FUNCTIONS(_unlocked)
