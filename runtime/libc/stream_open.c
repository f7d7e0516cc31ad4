/* Opening, closing and positioning streams, and their state. */
#include "stream.h"

/* The streams on the heap. As in glibc, one that is never closed is not a leak. */
static FILE *open_streams;

/* The flags for `open`, or -1. */
static int parse_mode(const char *mode) {
    int flags;
    if (*mode == 'r')
        flags = O_RDONLY;
    else if (*mode == 'w')
        flags = O_WRONLY | O_CREAT | O_TRUNC;
    else if (*mode == 'a')
        flags = O_WRONLY | O_CREAT | O_APPEND;
    else
        return fail(EINVAL);
    while (*++mode) {
        if (*mode == '+')
            flags = (flags & ~O_ACCMODE) | O_RDWR;
        else if (*mode == 'x')
            flags |= O_EXCL;
    }
    return flags;
}

static FILE *attach(FILE *stream, int descriptor, int flags) {
    int access = flags & O_ACCMODE, saved_errno = errno;
    stream->descriptor = descriptor;
    stream->read_next = stream->read_end;
    stream->flags = STREAM_MAGIC | (access == O_RDONLY ? STREAM_NO_WRITES : 0) |
                    (access == O_WRONLY ? STREAM_NO_READS : 0);
    if (flags & O_APPEND && access == O_WRONLY)
        descriptor_seek(descriptor, 0, SEEK_END);
    errno = saved_errno;
    return stream;
}

static FILE *new_stream(int descriptor, int flags) {
    if (descriptor < 0)
        return NULL;
    FILE *stream = memset(resize_block(NULL, sizeof *stream), 0, sizeof *stream);
    stream->chain = open_streams;
    open_streams = stream;
    return attach(stream, descriptor, flags);
}

static FILE *open_stream(const char *path, const char *mode) {
    int flags = parse_mode(mode);
    if (flags < 0)
        return NULL;
    load_if(1, path);
    return new_stream(file_open(path, flags), flags);
}

static FILE *reopen_stream(const char *path, const char *mode, FILE *stream) {
    if (!path)
        __everypath_unsupported("freopen without a path");
    int flags = parse_mode(mode);
    int descriptor = flags < 0 ? -1 : file_open(path, flags);
    if (descriptor < 0) {
        int error = errno;
        descriptor_close(stream->descriptor);
        attach(stream, -1, O_RDWR);
        errno = error;
        return NULL;
    }
    if (stream->descriptor >= 0 && stream->descriptor != descriptor) {
        descriptor_duplicate_to(descriptor, stream->descriptor);
        descriptor_close(descriptor);
        descriptor = stream->descriptor;
    }
    return attach(stream, descriptor, flags);
}

FILE *fdopen(int descriptor, const char *mode) {
    int flags = parse_mode(mode);
    struct open_file *file = flags < 0 ? NULL : descriptor_file(descriptor);
    if (!file)
        return NULL;
    if ((file->flags & O_ACCMODE) != O_RDWR && (file->flags ^ flags) & O_ACCMODE) {
        errno = EINVAL;
        return NULL;
    }
    file->flags |= flags & O_APPEND;
    return new_stream(descriptor, flags);
}

int fclose(FILE *stream) {
    int result = descriptor_close(stream->descriptor);
    free(stream->read_base);
    for (FILE **link = &open_streams; *link; link = &(*link)->chain) {
        if (*link == stream) {
            *link = stream->chain;
            free(stream);
            return result;
        }
    }
    stream->descriptor = -1;
    stream->read_base = stream->read_next = stream->read_end = NULL;
    return result;
}

static int seek(FILE *stream, int64_t offset, int origin) {
    if (origin == SEEK_CUR)
        offset -= stream->read_end - stream->read_next;
    if (descriptor_seek(stream->descriptor, offset, origin) < 0)
        return -1;
    stream->read_next = stream->read_end;
    stream->flags &= ~STREAM_AT_END;
    return 0;
}

static int64_t tell(FILE *stream) {
    int64_t position = descriptor_seek(stream->descriptor, 0, SEEK_CUR);
    return position < 0 ? -1 : position - (stream->read_end - stream->read_next);
}

int fseek(FILE *stream, long offset, int origin) {
    return seek(stream, offset, origin);
}

long ftell(FILE *stream) {
    return tell(stream);
}

void rewind(FILE *stream) {
    seek(stream, 0, SEEK_SET);
    stream->flags &= ~(STREAM_AT_END | STREAM_FAILED);
}

/* The headers pick the names that end in 64 under _FILE_OFFSET_BITS=64. An `fpos_t` starts with
 * its offset. */
#define OFFSET_FUNCTIONS(suffix, offset_type)                                 \
    FILE *fopen##suffix(const char *path, const char *mode) {                 \
        return open_stream(path, mode);                                       \
    }                                                                         \
    FILE *freopen##suffix(const char *path, const char *mode, FILE *stream) { \
        return reopen_stream(path, mode, stream);                             \
    }                                                                         \
    FILE *tmpfile##suffix(void) {                                             \
        return new_stream(file_open(NULL, O_RDWR), O_RDWR);                   \
    }                                                                         \
    int fseeko##suffix(FILE *stream, offset_type offset, int origin) {        \
        return seek(stream, offset, origin);                                  \
    }                                                                         \
    offset_type ftello##suffix(FILE *stream) {                                \
        return tell(stream);                                                  \
    }                                                                         \
    int fgetpos##suffix(FILE *stream, offset_type *position) {                \
        *position = tell(stream);                                             \
        return *position < 0 ? -1 : 0;                                        \
    }                                                                         \
    int fsetpos##suffix(FILE *stream, const offset_type *position) {          \
        return seek(stream, *position, SEEK_SET);                             \
    }

OFFSET_FUNCTIONS(, long)
OFFSET_FUNCTIONS(64, int64_t)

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

/* With no buffer and one thread, the rest have only to check that they were given a stream. */

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    (void)buffer, (void)size;
    load_if(1, stream);
    return IS_BETWEEN(mode, 0, 2) ? 0 : EOF;
}

void setbuf(FILE *stream, char *buffer) {
    (void)buffer;
    load_if(1, stream);
}

void setlinebuf(FILE *stream) {
    load_if(1, stream);
}

void flockfile(FILE *stream) {
    load_if(1, stream);
}

void funlockfile(FILE *stream) {
    load_if(1, stream);
}

size_t __fpending(FILE *stream) {
    return stream->write_next - stream->write_base;
}
