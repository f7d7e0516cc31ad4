/* Searching. A result is one pointer with a symbolic offset, or null, chosen by a term. */
#include "libc.h"

enum haystack { BLOCK, STRING };

/* The index of the first `wanted`. Failing that, the index at which the haystack ends. */
static size_t find_byte(const unsigned char *bytes, int wanted, size_t limit, enum haystack kind,
                        int *found) {
    size_t index = 0;
    wanted &= 0xff;
    *found = 0;
    if (!is_symbolic_size(limit) && !is_symbolic_int(wanted)) {
        for (;; index++) {
            if (index == limit)
                return index;
            int byte = bytes[index];
            if (is_symbolic_int(byte))
                break;
            if (byte == wanted) {
                *found = 1;
                return index;
            }
            if (!byte && kind == STRING)
                return index;
        }
    }
    size_t position = index;
    int alive = 1;
    for (size_t step = 0; goes_on(alive &= index < limit, step); step++, index++) {
        int byte = load_if(alive, bytes + index);
        *found |= alive & (byte == wanted);
        alive &= (byte != wanted) & ((byte != 0) | (kind == BLOCK));
        position = select_size(alive, index + 1, position);
    }
    return position;
}

static void *find_first(const void *bytes, int wanted, size_t limit, enum haystack kind) {
    int found;
    size_t position = find_byte(bytes, wanted, limit, kind, &found);
    return select_pointer(found, (const char *)bytes + position, NULL);
}

static void *find_last_in_string(const char *text, int wanted) {
    size_t position = 0;
    int alive = 1, found = 0;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int byte = load_if(alive, text + index);
        int matches = alive & (byte == (wanted & 0xff));
        position = select_size(matches, index, position);
        found |= matches;
        alive &= byte != 0;
    }
    return select_pointer(found, text + position, NULL);
}

static int is_in(const char *set, int byte) {
    int found = 0, alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int member = load_if(alive, set + index);
        alive &= member != 0;
        found |= alive & (member == byte);
    }
    return found;
}

enum membership { OUTSIDE_SET, INSIDE_SET };

static size_t span(const char *text, const char *set, enum membership wanted) {
    size_t length = 0;
    int alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int byte = load_if(alive, text + index);
        alive &= (byte != 0) & (is_in(set, byte) == (int)wanted);
        length = select_size(alive, index + 1, length);
    }
    return length;
}

enum letter_case { EXACT_CASE, ANY_CASE };

/* Whether `text` starts with `prefix`, for the inputs that are `alive`. */
static int starts_with(const char *text, const char *prefix, int alive, enum letter_case mode) {
    int matched = 0;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int wanted = load_if(alive, prefix + index);
        matched |= alive & (wanted == 0);
        alive &= wanted != 0;
        int byte = load_if(alive, text + index);
        alive &= (byte != 0) & (mode == ANY_CASE ? TO_LOWER(byte) == TO_LOWER(wanted) : byte == wanted);
    }
    return matched;
}

static char *find_string(const char *text, const char *wanted, enum letter_case mode) {
    size_t position = 0;
    int alive = 1, found = 0;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int matches = starts_with(text + index, wanted, alive, mode);
        position = select_size(matches, index, position);
        found |= matches;
        alive &= !matches;
        alive &= load_if(alive, text + index) != 0;
    }
    return select_pointer(found, text + position, NULL);
}

char *strchr(const char *text, int wanted) {
    return find_first(text, wanted, SIZE_MAX, STRING);
}

char *index(const char *text, int wanted) {
    return find_first(text, wanted, SIZE_MAX, STRING);
}

char *strchrnul(const char *text, int wanted) {
    int found;
    return (char *)text + find_byte((const void *)text, wanted, SIZE_MAX, STRING, &found);
}

void *memchr(const void *block, int wanted, size_t size) {
    return find_first(block, wanted, size, BLOCK);
}

void *rawmemchr(const void *block, int wanted) {
    int found;
    return (char *)block + find_byte(block, wanted, SIZE_MAX, BLOCK, &found);
}

void *memccpy(void *destination, const void *source, int last, size_t size) {
    int found;
    size_t copied = find_byte(source, last, size, BLOCK, &found);
    copied += found;
    memcpy(destination, source, copied);
    return select_pointer(found, (char *)destination + copied, NULL);
}

char *strrchr(const char *text, int wanted) {
    return find_last_in_string(text, wanted);
}

char *rindex(const char *text, int wanted) {
    return find_last_in_string(text, wanted);
}

void *memrchr(const void *block, int wanted, size_t size) {
    size_t position = 0;
    int alive = 1, found = 0;
    for (size_t step = 0; goes_on(alive &= step < size, step); step++) {
        size_t index = size - 1 - step;
        int matches = alive & (load_if(alive, (const char *)block + index) == (wanted & 0xff));
        position = select_size(matches, index, position);
        found |= matches;
        alive &= !matches;
    }
    return select_pointer(found, (const char *)block + position, NULL);
}

size_t strspn(const char *text, const char *set) {
    return span(text, set, INSIDE_SET);
}

size_t strcspn(const char *text, const char *set) {
    return span(text, set, OUTSIDE_SET);
}

char *strpbrk(const char *text, const char *set) {
    const char *end = text + span(text, set, OUTSIDE_SET);
    return select_pointer(*end != 0, end, NULL);
}

char *strstr(const char *text, const char *wanted) {
    return find_string(text, wanted, EXACT_CASE);
}

char *strcasestr(const char *text, const char *wanted) {
    return find_string(text, wanted, ANY_CASE);
}

void *memmem(const void *block, size_t size, const void *wanted, size_t wanted_size) {
    size_t position = 0;
    int alive = wanted_size <= size, found = 0;
    for (size_t start = 0; goes_on(alive &= start <= size - wanted_size, start); start++) {
        int matches = alive;
        for (size_t index = 0; goes_on(matches & (index < wanted_size), index); index++) {
            int needed = matches & (index < wanted_size);
            matches &= load_if(needed, (const char *)block + start + index) ==
                       load_if(needed, (const char *)wanted + index);
        }
        position = select_size(matches, start, position);
        found |= matches;
        alive &= !matches;
    }
    return select_pointer(found, (const char *)block + position, NULL);
}

/* Forks once, on whether there is another token, which the caller is about to ask in any case. */
static char *next_token(char *text, const char *separators, char **rest) {
    if (!text)
        text = *rest;
    text += span(text, separators, INSIDE_SET);
    if (!*text) {
        *rest = text;
        return NULL;
    }
    char *end = text + span(text, separators, OUTSIDE_SET);
    int more = *end != 0;
    store_if(more, end, 0);
    *rest = end + more;
    return text;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return next_token(text, separators, &rest);
}

char *strtok_r(char *text, const char *separators, char **rest) {
    return next_token(text, separators, rest);
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (!token)
        return NULL;
    char *end = token + span(token, separators, OUTSIDE_SET);
    int more = *end != 0;
    store_if(more, end, 0);
    *rest = select_pointer(more, end + 1, NULL);
    return token;
}
