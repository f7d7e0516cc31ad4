/* Opening, closing and positioning streams. */
#include "file_system.h"
#include "stream.h"

int stream_parse_mode(const char *mode) {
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
        else if (*mode == 'e')
            flags |= O_CLOEXEC;
    }
    return flags;
}

static FILE *attach(FILE *stream, int descriptor, int flags) {
    int access = flags & O_ACCMODE, saved_errno = errno;
    stream->descriptor = descriptor;
    stream->read_next = stream->read_end;
    stream_flush_output(stream);
    stream->orientation = 0;
    stream->flags = STREAM_MAGIC | (access == O_RDONLY ? STREAM_NO_WRITES : 0) |
                    (access == O_WRONLY ? STREAM_NO_READS : 0);
    if (flags & O_APPEND && access == O_WRONLY)
        descriptor_seek(descriptor, 0, SEEK_END);
    errno = saved_errno;
    return stream;
}

FILE *stream_create(int descriptor, int flags) {
    FILE *stream = memset(resize_block(NULL, sizeof *stream), 0, sizeof *stream);
    stream->is_on_heap = 1;
    stream->chain = all_streams;
    all_streams = stream;
    return attach(stream, descriptor, flags);
}

static FILE *new_stream(int descriptor, int flags) {
    return descriptor < 0 ? NULL : stream_create(descriptor, flags);
}

static FILE *open_stream(const char *path, const char *mode) {
    int flags = stream_parse_mode(mode);
    return flags < 0 ? NULL : new_stream(file_open(AT_FDCWD, path, flags, 0666), flags);
}

static FILE *open_temporary(void) {
    return new_stream(node_open(node_create(S_IFREG, 0600), O_RDWR | O_LARGEFILE), O_RDWR);
}

static FILE *reopen_stream(const char *path, const char *mode, FILE *stream) {
    if (stream->cookie)
        __everypath_unsupported("freopen on a stream that has no descriptor");
    if (stream->read_next != stream->read_end)
        drop_read_ahead(stream);
    int flags = stream_parse_mode(mode), descriptor = -1;
    if (flags >= 0 && path)
        descriptor = file_open(AT_FDCWD, path, flags, 0666);
    else if (flags >= 0 && descriptor_node(stream->descriptor))
        descriptor = node_open_checked(descriptor_node(stream->descriptor), flags);
    if (descriptor < 0) {
        int error = errno;
        descriptor_close(stream->descriptor);
        attach(stream, -1, O_RDWR);
        errno = error;
        return NULL;
    }
    if (stream->descriptor >= 0 && stream->descriptor != descriptor) {
        descriptor_duplicate_to(descriptor, stream->descriptor, flags);
        descriptor_close(descriptor);
        descriptor = stream->descriptor;
    }
    return attach(stream, descriptor, flags);
}

FILE *fdopen(int descriptor, const char *mode) {
    int flags = stream_parse_mode(mode);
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
    struct cookie *cookie = stream->cookie;
    int result;
    if (cookie)
        result = cookie->functions.close ? cookie->functions.close(cookie->state) : 0;
    else
        result = descriptor_close(stream->descriptor);
    free(cookie);
    free(stream->buffer_base);
    stream->buffer_base = stream->buffer_end = NULL;
    stream->read_base = stream->read_next = stream->read_end = NULL;
    stream->descriptor = -1;
    stream_flush_output(stream);
    if (stream->is_on_heap) {
        FILE **link = &all_streams;
        while (*link != stream)
            link = &(*link)->chain;
        *link = stream->chain;
        free(stream);
    }
    return result;
}

static int seek(FILE *stream, int64_t offset, int origin) {
    if ((unsigned)origin > SEEK_END)
        return fail(EINVAL);
    if (origin == SEEK_CUR)
        offset -= stream->read_end - stream->read_next;
    stream_flush_output(stream);
    if (stream_seek_source(stream, offset, origin) < 0)
        return -1;
    stream->read_next = stream->read_end;
    stream->flags &= ~(STREAM_AT_END | STREAM_WRITING);
    return 0;
}

static int64_t tell(FILE *stream) {
    int64_t position = stream_seek_source(stream, 0, SEEK_CUR);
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
        return open_temporary();                                              \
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
