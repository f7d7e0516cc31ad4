/* Strings and blocks of wide characters. As with their narrow twins, each result is one term. */
#include "wide.h"

wchar_t load_wide_if(int condition, const wchar_t *address) {
    if (!is_symbolic_int(condition))
        return condition ? *address : 0;
    unsigned wide = 0;
    for (size_t index = 0; index < sizeof wide; index++)
        wide |= (unsigned)load_if(condition, (const char *)address + index) << 8 * index;
    return wide;
}

void store_wide_if(int condition, wchar_t *address, wchar_t wide) {
    if (!is_symbolic_int(condition)) {
        if (condition)
            *address = wide;
        return;
    }
    for (size_t index = 0; index < sizeof wide; index++)
        store_if(condition, (char *)address + index, (unsigned)wide >> 8 * index);
}

enum extent { BLOCK, STRING };

/* The index of the first `wanted`. Failing that, the index at which the haystack ends. */
static size_t find(const wchar_t *text, wchar_t wanted, size_t limit, enum extent extent, int *found) {
    size_t position = 0;
    int alive = 1;
    *found = 0;
    for (size_t index = 0; goes_on(alive &= index < limit, index); index++) {
        wchar_t wide = load_wide_if(alive, text + index);
        *found |= alive & (wide == wanted);
        alive &= (wide != wanted) & ((wide != 0) | (extent == BLOCK));
        position = select_size(alive, index + 1, position);
    }
    return position;
}

static size_t length_of(const wchar_t *text, size_t limit) {
    int found;
    return find(text, 0, limit, STRING, &found);
}

static wchar_t *find_first(const wchar_t *text, wchar_t wanted, size_t limit, enum extent extent) {
    int found;
    size_t position = find(text, wanted, limit, extent, &found);
    return select_pointer(found, text + position, NULL);
}

enum letter_case { EXACT_CASE, ANY_CASE };

static int compare(const wchar_t *left, const wchar_t *right, size_t limit, enum extent extent,
                   enum letter_case mode) {
    int order = 0, alive = 1;
    for (size_t index = 0; goes_on(alive &= index < limit, index); index++) {
        wchar_t first = load_wide_if(alive, left + index), second = load_wide_if(alive, right + index);
        int difference = mode == ANY_CASE ? TO_LOWER(first) - TO_LOWER(second)
                                          : (first > second) - (first < second);
        order = select_int(alive, difference, order);
        alive &= (difference == 0) & (((first != 0) & (second != 0)) | (extent == BLOCK));
    }
    return order;
}

enum membership { OUTSIDE_SET, INSIDE_SET };

static size_t span(const wchar_t *text, const wchar_t *set, enum membership wanted) {
    size_t length = 0;
    int alive = 1, found;
    for (size_t index = 0; goes_on(alive, index); index++) {
        wchar_t wide = load_wide_if(alive, text + index);
        find(set, wide, SIZE_MAX, STRING, &found);
        alive &= (wide != 0) & (found == (int)wanted);
        length = select_size(alive, index + 1, length);
    }
    return length;
}

/* Returns the end of the copy. */
static wchar_t *copy(wchar_t *destination, const wchar_t *source, size_t count) {
    return (wchar_t *)memcpy(destination, source, count * sizeof *source) + count;
}

static wchar_t *copy_string(wchar_t *destination, const wchar_t *source, size_t limit) {
    wchar_t *end = copy(destination, source, length_of(source, limit));
    *end = 0;
    return end;
}

static wchar_t *copy_padded(wchar_t *destination, const wchar_t *source, size_t count) {
    size_t length = length_of(source, count);
    return memset(copy(destination, source, length), 0, (count - length) * sizeof *source);
}

size_t wcslen(const wchar_t *text) {
    return length_of(text, SIZE_MAX);
}

size_t wcsnlen(const wchar_t *text, size_t limit) {
    return length_of(text, limit);
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, SIZE_MAX, STRING, EXACT_CASE);
}

int wcscoll(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, SIZE_MAX, STRING, EXACT_CASE);
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    return compare(left, right, limit, STRING, EXACT_CASE);
}

int wcscasecmp(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, SIZE_MAX, STRING, ANY_CASE);
}

int wcsncasecmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    return compare(left, right, limit, STRING, ANY_CASE);
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
    return compare(left, right, count, BLOCK, EXACT_CASE);
}

wchar_t *wcschr(const wchar_t *text, wchar_t wanted) {
    return find_first(text, wanted, SIZE_MAX, STRING);
}

wchar_t *wmemchr(const wchar_t *block, wchar_t wanted, size_t count) {
    return find_first(block, wanted, count, BLOCK);
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t wanted) {
    wchar_t *last = NULL;
    int alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        wchar_t wide = load_wide_if(alive, text + index);
        last = select_pointer(alive & (wide == wanted), text + index, last);
        alive &= wide != 0;
    }
    return last;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) {
    return span(text, set, INSIDE_SET);
}

size_t wcscspn(const wchar_t *text, const wchar_t *set) {
    return span(text, set, OUTSIDE_SET);
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
    const wchar_t *end = text + span(text, set, OUTSIDE_SET);
    return select_pointer(*end != 0, end, NULL);
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *wanted) {
    size_t length = length_of(wanted, SIZE_MAX);
    wchar_t *first = NULL;
    int alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int matches = alive & !compare(text + index, wanted, select_size(alive, length, 0), STRING, EXACT_CASE);
        first = select_pointer(matches, text + index, first);
        alive &= !matches & (load_wide_if(alive, text + index) != 0);
    }
    return first;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
    if (!text && !(text = *rest)) {
        errno = EINVAL;
        return NULL;
    }
    text += span(text, separators, INSIDE_SET);
    if (!*text)
        return *rest = NULL;
    wchar_t *end = text + span(text, separators, OUTSIDE_SET);
    int more = *end != 0;
    store_wide_if(more, end, 0);
    *rest = select_pointer(more, end + 1, NULL);
    return text;
}

wchar_t *wcscpy(wchar_t *destination, const wchar_t *source) {
    copy_string(destination, source, SIZE_MAX);
    return destination;
}

wchar_t *wcpcpy(wchar_t *destination, const wchar_t *source) {
    return copy_string(destination, source, SIZE_MAX);
}

wchar_t *wcsncpy(wchar_t *destination, const wchar_t *source, size_t count) {
    copy_padded(destination, source, count);
    return destination;
}

wchar_t *wcpncpy(wchar_t *destination, const wchar_t *source, size_t count) {
    return copy_padded(destination, source, count);
}

wchar_t *wcscat(wchar_t *destination, const wchar_t *source) {
    copy_string(destination + length_of(destination, SIZE_MAX), source, SIZE_MAX);
    return destination;
}

wchar_t *wcsncat(wchar_t *destination, const wchar_t *source, size_t limit) {
    copy_string(destination + length_of(destination, SIZE_MAX), source, limit);
    return destination;
}

wchar_t *wcsdup(const wchar_t *text) {
    size_t size = (length_of(text, SIZE_MAX) + 1) * sizeof *text;
    wchar_t *duplicate = malloc(size);
    fail_if(!duplicate, ENOMEM);
    return duplicate ? memcpy(duplicate, text, size) : NULL;
}

wchar_t *wmemcpy(wchar_t *destination, const wchar_t *source, size_t count) {
    copy(destination, source, count);
    return destination;
}

wchar_t *wmempcpy(wchar_t *destination, const wchar_t *source, size_t count) {
    return copy(destination, source, count);
}

wchar_t *wmemmove(wchar_t *destination, const wchar_t *source, size_t count) {
    return memmove(destination, source, count * sizeof *source);
}

wchar_t *wmemset(wchar_t *block, wchar_t wide, size_t count) {
    for (size_t index = 0; goes_on(index < count, index); index++)
        store_wide_if(index < count, block + index, wide);
    return block;
}

int wcwidth(wchar_t wide) {
    return select_int(IS_BETWEEN(wide, ' ', '~'), 1, -(wide != 0));
}

int wcswidth(const wchar_t *text, size_t limit) {
    int width = 0, alive = 1;
    for (size_t index = 0; goes_on(alive &= index < limit, index); index++) {
        wchar_t wide = load_wide_if(alive, text + index);
        int printable = IS_BETWEEN(wide, ' ', '~');
        width = select_int(wide == 0, width, select_int(printable, index + 1, -1));
        alive &= printable;
    }
    return width;
}
