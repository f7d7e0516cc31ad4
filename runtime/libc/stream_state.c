/* The state of a stream, and <stdio_ext.h>. */
#include "stream.h"

enum { FULLY_BUFFERED, LINE_BUFFERED, UNBUFFERED };

#define STATE_FUNCTIONS(suffix)                                           \
    int feof##suffix(FILE *stream) {                                      \
        return (stream->flags & STREAM_AT_END) != 0;                      \
    }                                                                     \
    int ferror##suffix(FILE *stream) {                                    \
        return (stream->flags & STREAM_FAILED) != 0;                      \
    }                                                                     \
    void clearerr##suffix(FILE *stream) {                                 \
        stream->flags &= ~(STREAM_AT_END | STREAM_FAILED);                \
    }                                                                     \
    int fileno##suffix(FILE *stream) {                                    \
        return stream->descriptor < 0 ? fail(EBADF) : stream->descriptor; \
    }

STATE_FUNCTIONS()
STATE_FUNCTIONS(_unlocked)

/* The program's own buffer is never used. */
static int set_buffering(FILE *stream, int mode) {
    if (!IS_BETWEEN(mode, FULLY_BUFFERED, UNBUFFERED))
        return EOF;
    stream_flush_output(stream);
    stream->flags &= ~(STREAM_LINE_BUFFERED | STREAM_UNBUFFERED);
    if (mode != FULLY_BUFFERED)
        stream->flags |= mode == LINE_BUFFERED ? STREAM_LINE_BUFFERED : STREAM_UNBUFFERED;
    return 0;
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    (void)buffer, (void)size;
    return set_buffering(stream, mode);
}

void setbuf(FILE *stream, char *buffer) {
    set_buffering(stream, buffer ? FULLY_BUFFERED : UNBUFFERED);
}

void setbuffer(FILE *stream, char *buffer, size_t size) {
    (void)size;
    set_buffering(stream, buffer ? FULLY_BUFFERED : UNBUFFERED);
}

void setlinebuf(FILE *stream) {
    set_buffering(stream, LINE_BUFFERED);
}

/* With one thread, locking has only to check that it was given a stream. */

void flockfile(FILE *stream) {
    if (__everypath_thread_number() >= 0)
        __everypath_unsupported("locking a stream in a program with threads");
    load_if(1, stream);
}

int ftrylockfile(FILE *stream) {
    flockfile(stream);
    return 0;
}

void funlockfile(FILE *stream) {
    load_if(1, stream);
}

int __fsetlocking(FILE *stream, int type) {
    enum { QUERY, INTERNAL, BY_CALLER, USER_LOCK = 0x8000 };
    int before = stream->flags & USER_LOCK ? BY_CALLER : INTERNAL;
    if (type != QUERY)
        stream->flags = (stream->flags & ~USER_LOCK) | (type == BY_CALLER ? USER_LOCK : 0);
    return before;
}

size_t __fpending(FILE *stream) {
    return stream->write_next - stream->write_base;
}

size_t __fbufsize(FILE *stream) {
    if (stream->flags & STREAM_UNBUFFERED)
        return 1;
    return stream->buffer_base || stream->flags & STREAM_WRITING ? BLOCK_SIZE : 0;
}

int __freading(FILE *stream) {
    return stream->flags & STREAM_NO_WRITES ||
           (!(stream->flags & (STREAM_WRITING | STREAM_NO_READS)) && stream->read_base);
}

int __fwriting(FILE *stream) {
    return stream->flags & (STREAM_NO_READS | STREAM_WRITING);
}

int __freadable(FILE *stream) {
    return !(stream->flags & STREAM_NO_READS);
}

int __fwritable(FILE *stream) {
    return !(stream->flags & STREAM_NO_WRITES);
}

int __flbf(FILE *stream) {
    return stream->flags & STREAM_LINE_BUFFERED;
}

void __fpurge(FILE *stream) {
    if (stream->is_unflushed && !(stream->flags & STREAM_UNBUFFERED))
        __everypath_unsupported("__fpurge on output that was not flushed");
    stream->read_end = stream->read_next;
}

void _flushlbf(void) {
    for (FILE *stream = all_streams; stream; stream = stream->chain)
        if (stream->flags & STREAM_LINE_BUFFERED)
            stream_flush_output(stream);
}
