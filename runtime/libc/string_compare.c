/* Measuring and comparing. Each function runs a plain loop until it meets a symbolic byte, and
 * builds one term from there on. */
#include "libc.h"

size_t string_length(const char *text, size_t limit) {
    size_t index = 0;
    if (!is_symbolic_size(limit)) {
        for (;; index++) {
            if (index == limit)
                return index;
            int byte = text[index];
            if (is_symbolic_int(byte))
                break;
            if (!byte)
                return index;
        }
    }
    size_t length = index;
    int alive = 1;
    for (size_t step = 0; goes_on(alive, step); step++, index++) {
        alive &= load_if(alive & (index < limit), text + index) != 0;
        length = select_size(alive, index + 1, length);
    }
    return length;
}

enum letter_case { EXACT_CASE, ANY_CASE };

static int compare_terms(const char *left, const char *right, size_t limit, enum letter_case mode) {
    int difference = 0, alive = limit != 0;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int first = load_if(alive, left + index), second = load_if(alive, right + index);
        if (mode == ANY_CASE) {
            first = TO_LOWER(first);
            second = TO_LOWER(second);
        }
        difference = select_int(alive, first - second, difference);
        /* Testing both for the end lets a concrete string on either side stop the loop. */
        alive &= (first == second) & (first != 0) & (second != 0) & (index + 1 < limit);
    }
    return difference;
}

int string_compare(const char *left, const char *right, size_t limit) {
    if (is_symbolic_size(limit))
        return compare_terms(left, right, limit, EXACT_CASE);
    for (size_t index = 0; index < limit; index++) {
        int first = (unsigned char)left[index], second = (unsigned char)right[index];
        if (is_symbolic_int(first - second) | is_symbolic_int(first))
            return compare_terms(left + index, right + index, limit - index, EXACT_CASE);
        if (first != second || !first)
            return first - second;
    }
    return 0;
}

/* Unlike a string, all of both blocks must be readable, even past their first difference. */
static void require_readable(const unsigned char *block, size_t size) {
    load_if(size != 0, block);
    load_if(size != 0, block + (size - (size != 0)));
}

static int compare_blocks(const unsigned char *left, const unsigned char *right, size_t size) {
    size_t index = 0;
    require_readable(left, size);
    require_readable(right, size);
    int difference = 0, alive = 1;
    if (is_symbolic_size(size)) {
        for (; goes_on(alive &= index < size, index); index++) {
            int first = load_if(alive, left + index), second = load_if(alive, right + index);
            difference = select_int(alive, first - second, difference);
            alive &= first == second;
        }
        return difference;
    }
    for (; index < size; index++) {
        difference = left[index] - right[index];
        if (is_symbolic_int(difference))
            break;
        if (difference)
            return difference;
    }
    /* The size bounds this loop, so it needs no real branch. */
    for (; index < size && (is_symbolic_int(alive) || alive); index++) {
        difference = select_int(alive, left[index] - right[index], difference);
        alive &= left[index] == right[index];
    }
    return difference;
}

size_t strlen(const char *text) {
    return string_length(text, SIZE_MAX);
}

size_t strnlen(const char *text, size_t limit) {
    return string_length(text, limit);
}

int strcmp(const char *left, const char *right) {
    return string_compare(left, right, SIZE_MAX);
}

int strcoll(const char *left, const char *right) {
    return string_compare(left, right, SIZE_MAX);
}

int strncmp(const char *left, const char *right, size_t limit) {
    return string_compare(left, right, limit);
}

int strcasecmp(const char *left, const char *right) {
    return compare_terms(left, right, SIZE_MAX, ANY_CASE);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    return compare_terms(left, right, limit, ANY_CASE);
}

int memcmp(const void *left, const void *right, size_t size) {
    return compare_blocks(left, right, size);
}

int bcmp(const void *left, const void *right, size_t size) {
    return compare_blocks(left, right, size);
}
