/* Copying. A symbolic length goes to the engine whole, so none of this forks. */
#include "libc.h"

static char *copy_apart(char *destination, const char *source, size_t size) {
    __everypath_check_overlap(destination, size, source, size);
    return memmove(destination, source, size);
}

/* Returns the end of the copy. `room` is what `_FORTIFY_SOURCE` knows of the destination. */
static char *copy_string(char *destination, const char *source, size_t room) {
    size_t length = string_length(source, SIZE_MAX);
    if (room != SIZE_MAX)
        require_room(length + 1, room);
    return copy_apart(destination, source, length + 1) + length;
}

static char *copy_padded(char *destination, const char *source, size_t size) {
    size_t length = string_length(source, size);
    __everypath_check_overlap(destination, size, source, length + (length < size));
    memmove(destination, source, length);
    return memset(destination + length, 0, size - length);
}

static char *append(char *destination, const char *source, size_t limit, size_t room) {
    size_t kept = string_length(destination, SIZE_MAX), added = string_length(source, limit);
    if (room != SIZE_MAX)
        require_room(kept + added + 1, room);
    __everypath_check_overlap(destination, kept + added + 1, source, added + (added < limit));
    memmove(destination + kept, source, added);
    destination[kept + added] = 0;
    return destination;
}

/* Copies what fits, always with a terminator, and returns the length of `source`. */
static size_t copy_truncated(char *destination, const char *source, size_t size) {
    size_t length = string_length(source, SIZE_MAX);
    size_t copied = select_size(length < size, length, size - (size != 0));
    copy_apart(destination, source, copied);
    store_if(size != 0, destination + copied, 0);
    return length;
}

static char *duplicate(const char *text, size_t limit) {
    size_t length = string_length(text, limit);
    char *copy = malloc(length + 1);
    if (!copy) {
        errno = ENOMEM;
        return NULL;
    }
    memmove(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *string_duplicate(const char *text) {
    size_t size = string_length(text, SIZE_MAX) + 1;
    return memmove(resize_block(NULL, size), text, size);
}

char *strcpy(char *destination, const char *source) {
    copy_string(destination, source, SIZE_MAX);
    return destination;
}

char *stpcpy(char *destination, const char *source) {
    return copy_string(destination, source, SIZE_MAX);
}

char *strncpy(char *destination, const char *source, size_t size) {
    copy_padded(destination, source, size);
    return destination;
}

char *stpncpy(char *destination, const char *source, size_t size) {
    return copy_padded(destination, source, size);
}

char *strcat(char *destination, const char *source) {
    return append(destination, source, SIZE_MAX, SIZE_MAX);
}

char *strncat(char *destination, const char *source, size_t limit) {
    return append(destination, source, limit, SIZE_MAX);
}

size_t strlcpy(char *destination, const char *source, size_t size) {
    return copy_truncated(destination, source, size);
}

size_t strlcat(char *destination, const char *source, size_t size) {
    size_t kept = string_length(destination, size);
    return kept + copy_truncated(destination + kept, source, size - kept);
}

size_t strxfrm(char *destination, const char *source, size_t size) {
    size_t length = string_length(source, SIZE_MAX);
    copy_apart(destination, source, select_size(length < size, length + 1, size));
    return length;
}

char *strdup(const char *text) {
    return duplicate(text, SIZE_MAX);
}

char *strndup(const char *text, size_t limit) {
    return duplicate(text, limit);
}

void *mempcpy(void *destination, const void *source, size_t size) {
    return copy_apart(destination, source, size) + size;
}

void bcopy(const void *source, void *destination, size_t size) {
    memmove(destination, source, size);
}

void bzero(void *block, size_t size) {
    memset(block, 0, size);
}

void explicit_bzero(void *block, size_t size) {
    memset(block, 0, size);
}

char *__strcpy_chk(char *destination, const char *source, size_t room) {
    copy_string(destination, source, room);
    return destination;
}

char *__stpcpy_chk(char *destination, const char *source, size_t room) {
    return copy_string(destination, source, room);
}

char *__strncpy_chk(char *destination, const char *source, size_t size, size_t room) {
    require_room(size, room);
    copy_padded(destination, source, size);
    return destination;
}

char *__stpncpy_chk(char *destination, const char *source, size_t size, size_t room) {
    require_room(size, room);
    return copy_padded(destination, source, size);
}

char *__strcat_chk(char *destination, const char *source, size_t room) {
    return append(destination, source, SIZE_MAX, room);
}

char *__strncat_chk(char *destination, const char *source, size_t limit, size_t room) {
    return append(destination, source, limit, room);
}

/* These copy before they check, so that an overflow is reported as that, and not as an abort. */

void *__memcpy_chk(void *destination, const void *source, size_t size, size_t room) {
    memcpy(destination, source, size);
    require_room(size, room);
    return destination;
}

void *__mempcpy_chk(void *destination, const void *source, size_t size, size_t room) {
    copy_apart(destination, source, size);
    require_room(size, room);
    return (char *)destination + size;
}

void *__memmove_chk(void *destination, const void *source, size_t size, size_t room) {
    memmove(destination, source, size);
    require_room(size, room);
    return destination;
}

void *__memset_chk(void *block, int byte, size_t size, size_t room) {
    memset(block, byte, size);
    require_room(size, room);
    return block;
}

void __explicit_bzero_chk(void *block, size_t size, size_t room) {
    memset(block, 0, size);
    require_room(size, room);
}
