/* Sorting, random numbers, allocation, the environment, the locale and the order of exit handlers. */
#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "generate.h"

struct item {
    int key, place;
};

static int by_key(const void *left, const void *right) {
    return ((const struct item *)left)->key - ((const struct item *)right)->key;
}

static int by_key_times(const void *left, const void *right, void *factor) {
    return *(int *)factor * by_key(left, right);
}

static void sorting(size_t count) {
    struct item items[200], wanted = {below(8), 0};
    for (size_t index = 0; index < count; index++)
        items[index] = (struct item){below(8), index};
    qsort_r(items, count, sizeof *items, by_key_times, &(int){-1});
    qsort(items, count, sizeof *items, by_key);
    for (size_t index = 0; index < count; index++)
        printf("%d:%d ", items[index].key, items[index].place);
    struct item *found = bsearch(&wanted, items, count, sizeof *items, by_key);
    printf("found %d\n", found ? found->place : -1);
}

static void draws(unsigned seed) {
    srand(seed);
    srand48(seed);
    for (int index = 0; index < 35; index++) {
        printf("%d ", rand());
        printf("%ld %d ", random(), rand_r(&seed));
        printf("%ld ", lrand48());
        printf("%ld ", mrand48());
        printf("%a\n", drand48());
    }
}

static void environment(void) {
    static char entry[] = "EVERYPATH_TEST_B=put";
    printf("%d\n", getenv("EVERYPATH_TEST_A") == NULL);
    setenv("EVERYPATH_TEST_A", "first", 0);
    setenv("EVERYPATH_TEST_A", "ignored", 0);
    putenv(entry);
    entry[17] = 'c';
    printf("%s %s %d\n", getenv("EVERYPATH_TEST_A"), getenv("EVERYPATH_TEST_B"), !getenv("EVERYPATH_TEST_"));
    setenv("EVERYPATH_TEST_B", "second", 1);
    unsetenv("EVERYPATH_TEST_A");
    printf("%d %s %d\n", !getenv("EVERYPATH_TEST_A"), getenv("EVERYPATH_TEST_B"), setenv("a=b", "c", 1));
    printf("%s %s\n", setlocale(LC_ALL, "C"), localeconv()->decimal_point);
    printf("%d\n", setlocale(LC_ALL, "no_SUCH.locale") == NULL);
}

static void allocation(void) {
    void *block = aligned_alloc(256, 512), *other;
    int status = posix_memalign(&other, 64, 10);
    printf("%d %d %d\n", (int)((uintptr_t)block % 256), status, (int)((uintptr_t)other % 64));
    free(other);
    free(reallocarray(block, 10, 100));
}

static void last(void) {
    puts("added during exit");
}

static void second(void) {
    puts("added first");
    atexit(last);
}

static void first(int status, void *text) {
    printf("%s %d\n", (char *)text, status);
}

__attribute__((destructor)) static void destructor(void) {
    puts("destructor");
}

int main(void) {
    printf("%d\n", rand());
    printf("%ld\n", lrand48());
    draws(0);
    draws(0xffffffff);
    for (int round = 0; round < 4 * SCALE; round++)
        draws(any_bits());
    for (int round = 0; round < 30 * SCALE; round++)
        sorting(below(round % 10 ? 12 : 200));
    for (int round = 0; round < 40 * SCALE; round++) {
        int value = (int)any_size() / 2, divisor = (int)below(20) * 2 - 19;
        div_t small = div(value, divisor);
        lldiv_t large = lldiv(value * 1000000007LL, divisor);
        printf("%d %ld %lld %d %d %lld %lld\n", abs(value), labs(value), llabs(value * 4LL), small.quot,
               small.rem, large.quot, large.rem);
    }
    environment();
    allocation();
    atexit(second);
    on_exit(first, "added second");
    exit(7);
}
