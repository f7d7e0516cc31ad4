/* Integers, characters and strings under every flag, and the family's entry points. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "generate.h"

/* The compiler neither checks nor folds a format that comes this way. */
static void show(const char *format, ...) {
    char text[24];
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = below(sizeof text);
    printf("%s [", format);
    int printed = vprintf(format, arguments);
    int measured = vsnprintf(size ? text : NULL, size, format, again);
    printf("] %d %d [%s]\n", printed, measured, size && measured >= 0 ? text : "");
    va_end(again);
    va_end(arguments);
}

static const char *any_directive(const char *flag_set, const char *length, char conversion) {
    static const char *const widths[] = {"", "", "1", "5", "12", "40"};
    static const char *const precisions[] = {"", "", ".", ".0", ".1", ".3", ".22"};
    static char directive[32];
    char flags[4];
    any_text(flags, 3, flag_set);
    const char *width = PICK(widths);
    sprintf(directive, "%%%s%s%s%s%c", flags, width, PICK(precisions), length, conversion);
    return directive;
}

static void generated(void) {
    static const char *const narrow[] = {"hh", "h", ""};
    char text[10];
    char conversion = "diuoxX"[below(6)];
    uint64_t value = below(8) ? any_size() : 0;
    show(any_directive("-+ #0", PICK(narrow), conversion), (int)value);
    show(any_directive("-+ #0", "ll", conversion), (long long)value);
    any_text(text, 9, "ab %\xe9");
    show(any_directive("-", "", 's'), text);
}

int main(void) {
    for (int round = 0; round < 250 * SCALE; round++)
        generated();
    show("%d %ld %lld %jd", INT_MIN, LONG_MIN, LLONG_MIN, INTMAX_MAX);
    show("%zu %td %lo %'d", SIZE_MAX, (ptrdiff_t)-3, ULONG_MAX, 1234567);
    show("%c|%3c|%-3c|%%|%lc|%5ls|%.2ls", 'a', 'b', 'c' + 256, (wint_t)'d', L"ef", L"ghi");
    show("%*d|%*d|%.*d|%.*s|%0*.*d", 5, 1, -5, 2, 3, 3, -1, "all", 6, -2, 7);
    show("%p|%8p|%p|%-10p|", NULL, NULL, (void *)0x1234, (void *)0xabc);
    show("%2$s %1$d %3$.2f %1$*4$x", 255, "two", 3.0, 6);
    show("%.3s", (char[]){'n', 'o', 'z'});
    show("%lc", (wint_t)0x20ac);
    errno = ENOENT;
    show("%m");

    signed char small;
    int count;
    long long large;
    printf("ab%hhncd%n%5d%lln\n", &small, &count, 1, &large);
    printf("%d %d %lld\n", small, count, large);

    char *made;
    count = asprintf(&made, "%s-%04d", "id", 42);
    printf("%d %s\n", count, made);
    free(made);
    fflush(stdout);
    dprintf(1, "to a descriptor %d\n", 1);
    printf("%d\n", puts("line") >= 0);
    printf(" %d\n", putchar('x'));
    printf(" %zu\n", fwrite("abcdef", 2, 3, stdout));
    printf(" %d\n", putc_unlocked('y', stdout));
    return 3;
}
