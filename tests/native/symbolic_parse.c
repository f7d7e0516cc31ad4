/* `strtol`, `atoi` and `sscanf` on symbolic text agree with a parser that forks on every byte. */
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>

#include "unforked.h"

static int plain_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

static long plain_parse(const char *text, int base, int *length) {
    int index = 0, sign = 1;
    long value = 0;
    while ((text[index] == ' ') | ((text[index] >= '\t') & (text[index] <= '\r')))
        index++;
    if ((text[index] == '-') | (text[index] == '+'))
        sign = text[index++] == '-' ? -1 : 1;
    if (base == 0 && text[index] == '0') {
        base = (text[index + 1] | 0x20) == 'x' && plain_digit(text[index + 2]) < 16 ? 16 : 8;
        index += base == 16 ? 2 : 0;
    }
    base = base ? base : 10;
    for (*length = 0; plain_digit(text[index]) < base; *length = ++index)
        value = value * base + plain_digit(text[index]);
    return sign * value;
}

int main(void) {
    char text[4], *end;
    klee_make_symbolic(text, sizeof text, "text");
    text[3] = 0;

    int length, scanned = 0, decimal = atoi(text);
    long any_base = strtol(text, &end, 0);
    ASSERT_UNFORKED(end - text);
    printf("%d %ld %td\n", decimal, any_base, end - text);
    klee_assert(any_base == plain_parse(text, 0, &length) && end == text + length);
    klee_assert(decimal == plain_parse(text, 10, &length));
    klee_assert((sscanf(text, "%d", &scanned) == 1) == (length > 0) && scanned == decimal);
    return 0;
}
