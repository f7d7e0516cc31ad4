/* The containers of <search.h>, down to the shape of each tree. */
#define _GNU_SOURCE
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

#include "generate.h"

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void visit(const void *node, VISIT moment, int depth) {
    printf("%d:%d:%d ", **(int *const *)node, moment, depth);
}

static void release(void *key) {
    printf("%d ", *(int *)key);
}

static void trees(void) {
    static int keys[40];
    void *root = NULL;
    for (int round = 0; round < 400 * SCALE; round++) {
        int number = below(COUNT_OF(keys)), *key = keys + number;
        *key = number;
        printf("%d %d ", number, tfind(key, &root, compare) != NULL);
        if (below(5) < 3)
            printf("add %d ", **(int **)tsearch(key, &root, compare));
        else
            printf("delete %d ", tdelete(key, &root, compare) != NULL);
        twalk(root, visit);
        puts("");
    }
    tdestroy(root, release);
}

static void tables_and_lists(void) {
    static char names[40][4];
    int list[40];
    size_t count = 0;
    hcreate(below(12));
    for (int round = 0; round < 40; round++) {
        ENTRY entry = {any_text(names[round], 3, "ab"), names[round]};
        errno = 0;
        ENTRY *found = hsearch(entry, below(2) ? ENTER : FIND);
        printf("%td %d ", found ? (char *)found->data - *names : -1, errno);
        int key = below(20);
        printf("%d ", lfind(&key, list, &count, sizeof key, compare) != NULL);
        printf("%td\n", (int *)lsearch(&key, list, &count, sizeof key, compare) - list);
    }
    hdestroy();
}

int main(void) {
    trees();
    for (int round = 0; round < 5 * SCALE; round++)
        tables_and_lists();
    return 0;
}
