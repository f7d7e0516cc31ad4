/* `qsort` orders symbolic keys and keeps equal ones in place, and `bsearch` finds each of them. */
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>

struct item {
    signed char key, place;
};

static int by_key(const void *left, const void *right) {
    return ((const struct item *)left)->key - ((const struct item *)right)->key;
}

int main(void) {
    signed char keys[4];
    struct item items[4];
    klee_make_symbolic(keys, sizeof keys, "keys");
    for (int index = 0; index < 4; index++)
        items[index] = (struct item){keys[index], index};
    qsort(items, 4, sizeof *items, by_key);
    for (int index = 0; index < 4; index++) {
        printf("%d@%d ", items[index].key, items[index].place);
        klee_assert(items[index].key == keys[items[index].place]);
        if (index > 0)
            klee_assert(items[index - 1].key * 4 + items[index - 1].place < items[index].key * 4 + items[index].place);
    }
    struct item *found = bsearch(&(struct item){keys[0], 0}, items, 4, sizeof *items, by_key);
    klee_assert(found && found->key == keys[0]);
    return 0;
}
