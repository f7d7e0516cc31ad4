/* Searches in a symbolic string agree with loops that fork on every byte. */
#include <klee/klee.h>
#include <stdio.h>
#include <string.h>

#include "unforked.h"

static int offset(const char *found, const char *text) {
    return found ? found - text : -1;
}

int main(void) {
    char text[4], wanted;
    klee_make_symbolic(text, sizeof text, "text");
    klee_make_symbolic(&wanted, 1, "wanted");
    text[3] = 0;

    const char *first = strchr(text, wanted), *last = strrchr(text, wanted);
    const char *in_block = memchr(text, wanted, 2), *pair = strstr(text, "ab");
    size_t inside = strspn(text, "ab"), outside = strcspn(text, "ab");
    ASSERT_UNFORKED(inside);
    ASSERT_UNFORKED(outside);
    ASSERT_UNFORKED((uintptr_t)first);
    ASSERT_UNFORKED((uintptr_t)last);
    ASSERT_UNFORKED((uintptr_t)pair);

    int plain_first = -1, plain_last = -1, plain_pair = -1;
    size_t plain_inside = 0, plain_outside = 0;
    for (size_t index = 0;; index++) {
        if (text[index] == wanted) {
            plain_first = plain_first < 0 ? (int)index : plain_first;
            plain_last = index;
        }
        if (!text[index])
            break;
        if ((text[index] == 'a') | (text[index] == 'b'))
            plain_inside += plain_inside == index;
        else
            plain_outside += plain_outside == index;
        if ((plain_pair < 0) & (text[index] == 'a') & (text[index + 1] == 'b'))
            plain_pair = index;
    }
    printf("%d %d %d %d %zu %zu\n", offset(first, text), offset(last, text), offset(in_block, text),
           offset(pair, text), inside, outside);
    klee_assert(offset(first, text) == plain_first && offset(last, text) == plain_last);
    klee_assert(offset(in_block, text) == (text[0] == wanted ? 0 : text[1] == wanted ? 1 : -1));
    klee_assert(offset(pair, text) == plain_pair && inside == plain_inside && outside == plain_outside);
    klee_assert(!first || *first == wanted);
    return 0;
}
