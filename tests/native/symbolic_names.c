/* Functions on symbolic names give one term each. The branches at the end make tests for many of
 * their values, and each test's replay compares those with glibc's. */
#define _GNU_SOURCE
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "unforked.h"

static void show_each(long value) {
    ASSERT_UNFORKED(value);
    for (long candidate = -1; candidate < 4; candidate++)
        if (value == candidate)
            printf("%ld\n", candidate);
}

int main(void) {
    char name[4];
    wchar_t wide[4] = {0};
    klee_make_symbolic(name, sizeof name, "name");
    name[3] = 0;
    int order = strverscmp(name, "a10");
    long results[] = {fnmatch("*[a-c].?", name, FNM_PATHNAME), (order > 0) - (order < 0), basename(name) - name,
                      mbstowcs(wide, name, 4), wcswidth(wide, 3), wcslen(wide), !iswalpha(wide[0]),
                      mblen(name, 1)};
    int chosen = klee_range(0, 8, "function");
    for (int index = 0; index < 8; index++)
        if (index == chosen)
            show_each(results[index]);
    return 0;
}
