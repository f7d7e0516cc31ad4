/* Character classes of a symbolic byte, through glibc's macros and through the functions. */
#include <ctype.h>
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>

#include "unforked.h"

int main(void) {
    int c = klee_range(EOF, 256, "c");
    int digit = !!isdigit(c), upper = !!isupper(c), lower = !!(islower)(c), space = !!(isspace)(c);
    int punctuation = !!ispunct(c), raised = toupper(c), lowered = tolower(c), distance = abs(c - 100);
    ASSERT_UNFORKED(digit);
    ASSERT_UNFORKED(lower);
    printf("%d%d%d%d%d %d %d %d\n", digit, upper, lower, space, punctuation, raised, lowered, distance);

    klee_assert(digit == (c >= '0' && c <= '9'));
    klee_assert(upper == (c >= 'A' && c <= 'Z'));
    klee_assert(lower == (c >= 'a' && c <= 'z'));
    klee_assert(space == (c == ' ' || (c >= '\t' && c <= '\r')));
    klee_assert(punctuation == (c > ' ' && c < 127 && !(isalnum)(c)));
    klee_assert(raised == c - 32 * lower && lowered == c + 32 * upper);
    klee_assert(distance == (c < 100 ? 100 - c : c - 100));
    return 0;
}
