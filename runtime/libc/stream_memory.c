/* Streams that have no descriptor: on memory, or on the program's own functions. */
#include "stream.h"

struct memory {
    char *bytes;
    size_t capacity, size, position;
    int appends, owns_bytes;
    /* Where `open_memstream` tells its caller about the text. */
    char **published_bytes;
    size_t *published_size;
};

static FILE *open_cookie(void *state, int flags, struct cookie_functions functions) {
    FILE *stream = stream_create(-1, flags & O_ACCMODE);
    stream->cookie = resize_block(NULL, sizeof *stream->cookie);
    *stream->cookie = (struct cookie){state, functions};
    return stream;
}

FILE *fopencookie(void *state, const char *mode, struct cookie_functions functions) {
    int flags = stream_parse_mode(mode);
    return flags < 0 ? NULL : open_cookie(state, flags, functions);
}

static struct memory *new_memory(struct memory memory) {
    return memcpy(resize_block(NULL, sizeof memory), &memory, sizeof memory);
}

static ssize_t read_memory(void *state, char *bytes, size_t size) {
    struct memory *memory = state;
    if (memory->position >= memory->size)
        return 0;
    size = each_value_up_to(memory->size - memory->position, size);
    memmove(bytes, memory->bytes + memory->position, size);
    memory->position += size;
    return size;
}

static ssize_t write_fixed(void *state, const char *bytes, size_t size) {
    struct memory *memory = state;
    size_t position = memory->appends ? memory->size : memory->position;
    if (size > memory->capacity - position) {
        size = memory->capacity - position;
        errno = ENOSPC;
    }
    memmove(memory->bytes + position, bytes, size);
    memory->position = position + size;
    if (memory->position > memory->size) {
        memory->size = memory->position;
        if (memory->size < memory->capacity)
            memory->bytes[memory->size] = 0;
        else if (!memory->appends)
            memory->bytes[memory->capacity - 1] = 0;
    }
    return size;
}

static int64_t target_of(struct memory *memory, int64_t offset, int origin) {
    return offset + (origin == SEEK_CUR ? memory->position : origin == SEEK_END ? memory->size : 0);
}

static int seek_fixed(void *state, int64_t *offset, int origin) {
    struct memory *memory = state;
    *offset = target_of(memory, *offset, origin);
    if ((uint64_t)*offset > memory->capacity)
        return fail(EINVAL);
    memory->position = each_value_up_to(*offset, SIZE_MAX);
    return 0;
}

static int close_memory(void *state) {
    struct memory *memory = state;
    if (memory->owns_bytes)
        free(memory->bytes);
    free(memory);
    return 0;
}

FILE *fmemopen(void *bytes, size_t size, const char *mode) {
    int flags = stream_parse_mode(mode);
    if (flags < 0)
        return NULL;
    struct memory *memory = new_memory((struct memory){bytes, size, .appends = flags & O_APPEND});
    if (!bytes) {
        memory->bytes = memset(resize_block(NULL, size + 1), 0, size + 1);
        memory->owns_bytes = 1;
    }
    if (flags & O_TRUNC && (flags & O_ACCMODE) == O_RDWR)
        memory->bytes[0] = 0;
    if (memory->appends)
        memory->position = memory->size = each_value_up_to(string_length(memory->bytes, size), SIZE_MAX);
    else if (!(flags & O_TRUNC))
        memory->size = size;
    return open_cookie(memory, flags, (struct cookie_functions){read_memory, write_fixed, seek_fixed, close_memory});
}

/* Moves to `position`, with zeros up to it and one after it. */
static void advance_growing(struct memory *memory, size_t position) {
    if (position >= memory->capacity) {
        size_t capacity = 2 * position + 64;
        memory->bytes = resize_block(memory->bytes, capacity);
        memset(memory->bytes + memory->capacity, 0, capacity - memory->capacity);
        memory->capacity = capacity;
    }
    memory->position = position;
    if (position > memory->size)
        memory->size = position;
    *memory->published_bytes = memory->bytes;
    *memory->published_size = position;
}

static ssize_t write_growing(void *state, const char *bytes, size_t size) {
    struct memory *memory = state;
    advance_growing(memory, memory->position + size);
    memmove(memory->bytes + memory->position - size, bytes, size);
    return size;
}

static int seek_growing(void *state, int64_t *offset, int origin) {
    *offset = target_of(state, *offset, origin);
    if (*offset < 0)
        return fail(EINVAL);
    advance_growing(state, __everypath_fix(*offset, "a position in a stream on memory"));
    return 0;
}

static int close_growing(void *state) {
    struct memory *memory = state;
    advance_growing(memory, memory->position);
    memory->bytes[memory->position] = 0;
    return close_memory(memory);
}

FILE *open_memstream(char **bytes, size_t *size) {
    struct memory *memory = new_memory((struct memory){.published_bytes = bytes, .published_size = size});
    advance_growing(memory, 0);
    return open_cookie(memory, O_WRONLY, (struct cookie_functions){NULL, write_growing, seek_growing, close_growing});
}
