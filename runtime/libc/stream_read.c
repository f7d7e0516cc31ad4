/* Unformatted input. */
#include "stream.h"

size_t stream_read(FILE *stream, void *bytes, size_t size) {
    size_t count = 0;
    while (stream->read_next != stream->read_end && count < size)
        ((unsigned char *)bytes)[count++] = *stream->read_next++;
    while (count < size && !(stream->flags & STREAM_AT_END)) {
        ssize_t got = stream->flags & STREAM_NO_READS
                          ? fail(EBADF)
                          : descriptor_read(stream->descriptor, (char *)bytes + count, size - count);
        if (got <= 0) {
            stream->flags |= got < 0 ? STREAM_FAILED : STREAM_AT_END;
            break;
        }
        count += got;
    }
    return count;
}

void stream_push_back(FILE *stream, unsigned char byte) {
    if (stream->read_next == stream->read_base) {
        size_t held = stream->read_end - stream->read_base, room = held + 8;
        stream->read_base = resize_block(stream->read_base, room + held);
        stream->read_next = memmove(stream->read_base + room, stream->read_base, held);
        stream->read_end = stream->read_next + held;
    }
    *--stream->read_next = byte;
    stream->flags &= ~STREAM_AT_END;
}

static int get_byte(FILE *stream) {
    unsigned char byte;
    return stream_read(stream, &byte, 1) ? byte : EOF;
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

ssize_t __read_chk(int descriptor, void *bytes, size_t size, size_t room) {
    require_room(size, room);
    return descriptor_read(descriptor, bytes, size);
}
