/* The library functions that the workloads call. Linking them in makes both engines run the same code. */
#include <stddef.h>

void *memcpy(void *restrict target, const void *restrict source, size_t size) {
    for (size_t at = 0; at < size; at++)
        ((char *)target)[at] = ((const char *)source)[at];
    return target;
}

void *memmove(void *target, const void *source, size_t size) {
    if ((char *)target < (const char *)source)
        for (size_t at = 0; at < size; at++)
            ((char *)target)[at] = ((const char *)source)[at];
    else
        while (size--)
            ((char *)target)[size] = ((const char *)source)[size];
    return target;
}

void *memset(void *target, int byte, size_t size) {
    for (size_t at = 0; at < size; at++)
        ((char *)target)[at] = byte;
    return target;
}

void *memchr(const void *bytes, int wanted, size_t size) {
    for (const unsigned char *at = bytes; size; at++, size--)
        if (*at == (unsigned char)wanted)
            return (void *)at;
    return NULL;
}

int memcmp(const void *left, const void *right, size_t size) {
    for (const unsigned char *first = left, *second = right; size; first++, second++, size--)
        if (*first != *second)
            return *first - *second;
    return 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strncmp(const char *left, const char *right, size_t size) {
    for (; size; left++, right++, size--)
        if (*left != *right || !*right)
            return (unsigned char)*left - (unsigned char)*right;
    return 0;
}

int isdigit(int character) { return (unsigned)character - '0' < 10; }
int isupper(int character) { return (unsigned)character - 'A' < 26; }
int isgraph(int character) { return (unsigned)character - '!' < 94; }
int isxdigit(int character) { return isdigit(character) | ((unsigned)(character | 32) - 'a' < 6); }
int tolower(int character) { return character + 32 * isupper(character); }

/* Finds where a number ends, but not its value: KLEE would fix a float to one value, and lose paths. */
double strtod(const char *text, char **end) {
    const char *digits = *text == '-' ? text + 1 : text, *at = digits;
    while (isdigit(*at))
        at++;
    *end = (char *)(at == digits ? text : at);
    return 0;
}
