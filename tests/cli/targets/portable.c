/* Prints the same on every machine, and uses each of the bare-metal headers. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#pragma clang diagnostic ignored "-Watomic-alignment"

struct small {
    int16_t first;
    int8_t second;
};

struct mixed {
    int8_t tag;
    int64_t wide;
    const char *text;
};

struct large {
    int32_t words[40];
};

static void print_list(va_list list) {
    printf("%d", va_arg(list, int));
    printf(" %" PRId64, va_arg(list, int64_t));
    struct small small = va_arg(list, struct small);
    printf(" %d %d", small.first, small.second);
    printf(" %g", va_arg(list, double));
    struct mixed mixed = va_arg(list, struct mixed);
    printf(" %d %" PRId64 " %s", mixed.tag, mixed.wide, mixed.text);
    printf(" %" PRId32, va_arg(list, struct large).words[39]);
    printf(" %Lg", va_arg(list, long double));
    printf(" %s\n", va_arg(list, const char *));
}

static void print_twice(int unused, ...) {
    va_list list, copy;
    va_start(list, unused);
    va_copy(copy, list);
    print_list(list);
    print_list(copy);
    va_end(copy);
    va_end(list);
}

static int by_value(const void *left, const void *right) {
    return *(const int16_t *)left - *(const int16_t *)right;
}

static void integers(volatile int64_t wide) {
    printf("%" PRId64 " %" PRIu64 " %" PRIx64 "\n", wide / -7, (uint64_t)wide % 1000003, (uint64_t)wide >> 9);
    printf("%" PRId8 " %" PRIX16 " %" PRIo32 " %jd %zu\n", INT8_MIN, UINT16_MAX, UINT32_MAX, INTMAX_MIN, strlen("abc"));
    lldiv_t both = lldiv(wide, 1000);
    printf("%lld %lld %d %ld\n", both.quot, both.rem, div(-7, 2).rem, ldiv(-7, 2).quot);
    errno = 0;
    int is_clamped = strtol("99999999999999999999", NULL, 10) == LONG_MAX;
    printf("%d %d %s\n", is_clamped, errno == ERANGE, strerror(EINVAL));
    printf("%llu %lld %d\n", strtoull("0xfedcba9876543210", NULL, 0), atoll("-5000000000"),
           strtoul("-1", NULL, 10) == ULONG_MAX);
    uint8_t byte;
    int64_t read;
    char word[8];
    int count = sscanf("200 -9000000000 \xe9t\xe9", "%" SCNu8 " %" SCNd64 " %7[\xe9t]", &byte, &read, word);
    printf("%d %d %" PRId64 " %zu\n", count, byte, read, strlen(word));
}

static void reals(volatile double x) {
    int exponent;
    long double fraction = frexpl(x, &exponent);
    printf("%.17g %a %Lg %d %Lg\n", sqrt(x), x, fraction, exponent, ldexpl(x, 3));
    printf("%.6f %.5f %.6Lf %g\n", sin(x), powf(x, 1.5f), hypotl(3 * x, 4 * x), fmod(x, M_PI));
    printf("%ld %lld %g %Lg %Lg\n", lround(-x), llrint(x * 1e12), floor(-x), strtold("-12.625e2", NULL), fabsl(-x));
    printf("%d %d %d %.17g\n", !!isnan(NAN), fpclassify(x / 0) == FP_INFINITE, !!signbit(-x), strtod("0.1", NULL));
}

static void texts(void) {
    char text[32];
    ssize_t length = snprintf(text, sizeof text, "%-5s|%03d|%c", "a\xff", 7, 'z');
    printf("%d %d %d\n", (int)length, strcmp(text, "a\x01") > 0, (int)(strchr(text, '\xff') - text));
    for (char *part = strtok(text, "|"); part; part = strtok(NULL, "|"))
        printf("%d%d%c ", !!isalpha((unsigned char)*part), !!isdigit((unsigned char)*part), toupper(*part));
    int16_t *numbers = calloc(5, sizeof *numbers);
    assert(numbers);
    memcpy(numbers, (int16_t[]){5, -3, 9, 0}, 4 * sizeof *numbers);
    qsort(numbers, 5, sizeof *numbers, by_value);
    fprintf(stdout, "%d %d\n", numbers[0], numbers[4]);
    free(numbers);
}

static void atomics(void) {
    static _Atomic int64_t wide;
    wide = INT64_C(1) << 40;
    wide *= 3;
    int64_t expected = 5;
    int is_swapped = atomic_compare_exchange_strong(&wide, &expected, 6);
    printf("%d %" PRId64 " %" PRId64 "\n", is_swapped, expected, (int64_t)wide);
}

int main(void) {
    print_twice(0, -1, INT64_MIN, (struct small){-300, 7}, 2.5, (struct mixed){1, INT64_MAX, "inner"},
                (struct large){.words[39] = 39}, 0.375L, "last");
    integers(-0x123456789abcdef);
    reals(10.75);
    texts();
    atomics();
    return 0;
}
