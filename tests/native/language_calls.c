/* Each way of passing and returning a value, variadic calls, aliases and constructors. */
#include <stdarg.h>
#include <stdio.h>

#include "generate.h"

struct tiny {
    char a, b, c;
};
struct mixed {
    double real;
    int whole;
};
struct pair {
    float x, y, z;
};
struct large {
    long values[5];
    char tail;
};
struct aligned {
    long double real;
};

#define APART __attribute__((noinline))

APART static struct tiny rotate(struct tiny value) {
    return (struct tiny){value.b, value.c, value.a};
}

APART static struct mixed scale(struct mixed value, struct pair by) {
    return (struct mixed){value.real * by.x, value.whole + (int)(by.y + by.z)};
}

/* The caller's copy must not change. */
APART static struct large bump(struct large value, int index) {
    value.values[index]++;
    value.tail = 'b';
    return value;
}

static void show_list(const char *kinds, va_list arguments) {
    for (; *kinds; kinds++) {
        if (*kinds == 'i') {
            printf(" %d", va_arg(arguments, int));
        } else if (*kinds == 'd') {
            printf(" %g", va_arg(arguments, double));
        } else if (*kinds == 'L') {
            printf(" %Lg", va_arg(arguments, long double));
        } else if (*kinds == 'w') {
            printf(" %lld", (long long)(va_arg(arguments, __int128) >> 60));
        } else if (*kinds == 't') {
            printf(" %d", va_arg(arguments, struct tiny).c);
        } else if (*kinds == 'm') {
            struct mixed value = va_arg(arguments, struct mixed);
            printf(" %g/%d", value.real, value.whole);
        } else if (*kinds == 'p') {
            printf(" %g", va_arg(arguments, struct pair).z);
        } else if (*kinds == 'l') {
            struct large value = va_arg(arguments, struct large);
            printf(" %ld%c", value.values[4], value.tail);
        } else {
            printf(" %Lg", va_arg(arguments, struct aligned).real);
        }
    }
    putchar('\n');
}

APART static void show_twice(const char *kinds, ...) {
    va_list arguments, copy;
    va_start(arguments, kinds);
    va_copy(copy, arguments);
    show_list(kinds, arguments);
    va_end(arguments);
    show_list(kinds, copy);
    va_end(copy);
}

int doubled(int value) {
    return 2 * value;
}

int twice(int value) __attribute__((alias("doubled")));
int counter = 5;
extern int same_counter __attribute__((alias("counter")));
extern int never_defined(void) __attribute__((weak));

static int negated(int value) {
    return -value;
}

static const struct {
    const char *name;
    int (*function)(int);
    const int *cell;
} table[] = {{&"-twice"[1], twice, &counter}, {"negated", negated, &same_counter}};

__attribute__((constructor(300))) static void later(void) {
    printf("later %d\n", counter++);
}

__attribute__((constructor(200))) static void sooner(void) {
    printf("sooner %d\n", same_counter++);
}

__attribute__((destructor(200))) static void very_last(void) {
    puts("very last");
}

__attribute__((destructor)) static void last(void) {
    puts("last");
}

static unsigned ackermann(unsigned m, unsigned n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

int main(void) {
    for (int round = 0; round < 10 * SCALE; round++) {
        int n = below(100);
        struct tiny tiny = rotate((struct tiny){n, 2, 3});
        struct pair pair = {0.5f, n, 1.25f};
        struct mixed mixed = scale((struct mixed){n, 1}, pair);
        struct large large = {{1, 2, 3, 4, n}, 'a'}, bumped = bump(large, 4);
        show_twice("tmpll", tiny, mixed, pair, large, bumped);
        show_twice("wiLadi", (__int128)n << 70, (char)n, n / 7.0L, (struct aligned){n}, 1.5f, -n);
        show_twice("iiiiiiimdddddddddmt", 1, 2, 3, 4, 5, 6, n, mixed, 1., 2., 3., 4., 5., 6., 7., 8., 9., mixed, tiny);
        printf("%s %d %d\n", table[n % 2].name, table[n % 2].function(n), *table[n % 2].cell);
    }
    printf("%d %u\n", never_defined == NULL, ackermann(2, 3 + below(3)));
    return 0;
}
