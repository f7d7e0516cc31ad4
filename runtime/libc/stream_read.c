/* Unformatted input. */
#include "stream.h"

int64_t stream_seek_source(FILE *stream, int64_t offset, int origin) {
    struct cookie *cookie = stream->cookie;
    if (!cookie)
        return descriptor_seek(stream->descriptor, offset, origin);
    return !cookie->functions.seek || cookie->functions.seek(cookie->state, &offset, origin) < 0 ? -1 : offset;
}

/* A pipe cannot take its bytes back, so they stay. */
static void give_back_read_area(FILE *stream) {
    int saved_errno = errno;
    if (stream_seek_source(stream, stream->read_next - stream->read_end, SEEK_CUR) >= 0 || errno != ESPIPE)
        stream->read_next = stream->read_end;
    errno = saved_errno;
}

/* Moves what is unread to the end of a new buffer that has `room` before it. */
static void grow_buffer(FILE *stream, size_t room) {
    size_t held = stream->read_end - stream->read_next;
    unsigned char *buffer = resize_block(NULL, room + held);
    if (held)
        memcpy(buffer + room, stream->read_next, held);
    free(stream->buffer_base);
    stream->read_base = stream->buffer_base = buffer;
    stream->read_next = buffer + room;
    stream->read_end = stream->buffer_end = buffer + room + held;
    drop_read_ahead = give_back_read_area;
}

static void start_reading(FILE *stream) {
    stream->flags &= ~STREAM_WRITING;
    stream->is_unflushed = 0;
}

static ssize_t read_source(FILE *stream, void *bytes, size_t size) {
    struct cookie *cookie = stream->cookie;
    if (stream->flags & STREAM_NO_READS)
        return fail(EBADF);
    start_reading(stream);
    if (!cookie)
        return descriptor_read(stream->descriptor, bytes, size);
    return cookie->functions.read ? cookie->functions.read(cookie->state, bytes, size) : -1;
}

/* Reads a block ahead, as glibc does, into the empty read area. Returns whether there was any. */
static int refill(FILE *stream) {
    if (stream->flags & STREAM_AT_END)
        return 0;
    size_t size = stream->flags & STREAM_UNBUFFERED ? 1 : BLOCK_SIZE;
    if ((size_t)(stream->buffer_end - stream->buffer_base) < size)
        grow_buffer(stream, size);
    ssize_t count = read_source(stream, stream->buffer_base, size);
    if (count <= 0) {
        stream->flags |= count < 0 ? STREAM_FAILED : STREAM_AT_END;
        return 0;
    }
    stream->read_next = stream->buffer_base;
    stream->read_end = stream->buffer_base + each_value_up_to(count, size);
    return 1;
}

size_t stream_read(FILE *stream, void *bytes, size_t size) {
    size_t count = 0;
    while (count < size && (stream->read_next != stream->read_end || refill(stream))) {
        size_t taken = each_value_up_to(size - count, stream->read_end - stream->read_next);
        memmove((char *)bytes + count, stream->read_next, taken);
        stream->read_next += taken;
        count += taken;
    }
    return count;
}

void stream_push_back(FILE *stream, unsigned char byte) {
    if (stream->read_next == stream->buffer_base)
        grow_buffer(stream, stream->read_end - stream->read_next + 8);
    start_reading(stream);
    *--stream->read_next = byte;
    stream->flags &= ~STREAM_AT_END;
}

static int get_byte(FILE *stream) {
    return stream->read_next != stream->read_end || refill(stream) ? *stream->read_next++ : EOF;
}

/* One path for each length of the line. */
static char *get_line(char *line, int size, FILE *stream) {
    int length = 0;
    if (size <= 0)
        return NULL;
    while (length < size - 1) {
        if (!stream_read(stream, line + length, 1)) {
            if (length == 0)
                return NULL;
            break;
        }
        if (line[length++] == '\n')
            break;
    }
    line[length] = 0;
    return line;
}

static size_t get_items(void *items, size_t size, size_t count, FILE *stream) {
    return size ? stream_read(stream, items, size * count) / size : 0;
}

static ssize_t get_delimited(char **line, size_t *capacity, int delimiter, FILE *stream) {
    enum { FIRST_CAPACITY = 120 };
    if (!line || !capacity)
        return fail(EINVAL);
    if (!*line || !*capacity) {
        *capacity = FIRST_CAPACITY;
        *line = resize_block(NULL, *capacity);
    }
    size_t length = 0;
    unsigned char byte;
    while (stream_read(stream, &byte, 1)) {
        if (length + 2 > *capacity) {
            *capacity *= 2;
            *line = resize_block(*line, *capacity);
        }
        (*line)[length++] = byte;
        if (byte == (unsigned char)delimiter)
            break;
    }
    if (length == 0)
        return -1;
    (*line)[length] = 0;
    return length;
}

int ungetc(int byte, FILE *stream) {
    if (byte == EOF)
        return EOF;
    stream_push_back(stream, byte);
    return (unsigned char)byte;
}

/* glibc's inline `getc_unlocked` calls this whenever the read area is empty. */
int __uflow(FILE *stream) {
    return get_byte(stream);
}

int __underflow(FILE *stream) {
    return stream->read_next != stream->read_end || refill(stream) ? *stream->read_next : EOF;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
    return get_delimited(line, capacity, '\n', stream);
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    return get_delimited(line, capacity, delimiter, stream);
}

ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    return get_delimited(line, capacity, delimiter, stream);
}

char *gets(char *line) {
    size_t length = 0;
    int byte = get_byte(stdin);
    if (byte == EOF)
        return NULL;
    for (; (byte != EOF) & (byte != '\n'); byte = get_byte(stdin))
        line[length++] = byte;
    line[length] = 0;
    return line;
}

#define INPUT_FUNCTIONS(suffix)                                                                 \
    int fgetc##suffix(FILE *stream) {                                                           \
        return get_byte(stream);                                                                \
    }                                                                                           \
    int getc##suffix(FILE *stream) {                                                            \
        return get_byte(stream);                                                                \
    }                                                                                           \
    int getchar##suffix(void) {                                                                 \
        return get_byte(stdin);                                                                 \
    }                                                                                           \
    char *fgets##suffix(char *line, int size, FILE *stream) {                                   \
        return get_line(line, size, stream);                                                    \
    }                                                                                           \
    char *__fgets##suffix##_chk(char *line, size_t room, int size, FILE *stream) {              \
        char *result = get_line(line, size, stream);                                            \
        if (result && (size_t)size > room)                                                      \
            require_room(string_length(line, room) + 1, room);                                  \
        return result;                                                                          \
    }                                                                                           \
    size_t fread##suffix(void *items, size_t size, size_t count, FILE *stream) {                \
        return get_items(items, size, count, stream);                                           \
    }                                                                                           \
    size_t __fread##suffix##_chk(void *items, size_t room, size_t size, size_t count,           \
                                 FILE *stream) {                                                \
        require_room(size * count, room);                                                       \
        return get_items(items, size, count, stream);                                           \
    }

INPUT_FUNCTIONS()
INPUT_FUNCTIONS(_unlocked)
