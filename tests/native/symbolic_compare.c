/* Lengths and comparisons of symbolic strings agree with loops that fork on every byte. */
#include <klee/klee.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "unforked.h"

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static int plain_compare(const char *left, const char *right, size_t limit) {
    for (size_t index = 0; index < limit; index++) {
        if (left[index] != right[index])
            return sign((unsigned char)left[index] - (unsigned char)right[index]);
        if (!left[index])
            break;
    }
    return 0;
}

static size_t plain_length(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int main(void) {
    char left[4], right[3];
    klee_make_symbolic(left, sizeof left, "left");
    klee_make_symbolic(right, sizeof right, "right");
    size_t limit = klee_range(0, 5, "limit");
    left[3] = 0;
    /* Only the solver knows that this string ends. */
    klee_assume((right[1] == 0) | (right[2] == 0));

    size_t length = strlen(left), bounded = strnlen(right, limit);
    int whole = sign(strcmp(left, right)), prefix = sign(strncmp(left, right, limit));
    int block = sign(memcmp(left, right, 2)), any_case = strcasecmp(left, "a!") == 0;
    ASSERT_UNFORKED(length);
    ASSERT_UNFORKED(bounded);
    printf("%zu %zu %d %d %d %d\n", length, bounded, whole, prefix, block, any_case);

    klee_assert(any_case == (((left[0] | 0x20) == 'a') & (left[1] == '!') & (left[2] == 0)));
    klee_assert(block == sign(((unsigned char)left[0] - (unsigned char)right[0]) * 256 +
                              (unsigned char)left[1] - (unsigned char)right[1]));
    klee_assert(whole == plain_compare(left, right, 4));
    klee_assert(prefix == plain_compare(left, right, limit));
    klee_assert(length == plain_length(left));
    length = plain_length(right);
    klee_assert(bounded == (length < limit ? length : limit));
    return 0;
}
