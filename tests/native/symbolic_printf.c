/* Symbolic numbers are printed as glibc prints them, and their text is what a plain loop makes. */
#include <klee/klee.h>
#include <stdio.h>

#include "unforked.h"

int main(void) {
    short number;
    long long wide;
    klee_make_symbolic(&number, sizeof number, "number");
    klee_make_symbolic(&wide, sizeof wide, "wide");

    char text[7], clipped[3];
    int length = sprintf(text, "%hd", number), measured = snprintf(clipped, sizeof clipped, "%hd", number);
    printf("%d|%6d|%-6d|%+06d|%.3d|%#x|%#o|%hhu|%c\n", number, number, number, number, number, number, number,
           (unsigned char)number, number);
    int printed = printf("%lld|%llX|%s|%s\n", wide, wide, text, clipped);
    ASSERT_UNFORKED(length);
    ASSERT_UNFORKED(printed);

    klee_assert((length == measured) & (clipped[0] == text[0]) & (text[length] == 0));
    unsigned short rest = number < 0 ? -number : number;
    do
        klee_assert(text[--length] == '0' + rest % 10);
    while (rest /= 10);
    klee_assert(number < 0 ? length == 1 && text[0] == '-' : length == 0);

    /* These only make tests with long numbers. */
    if (wide < -4000000000000000000)
        return 1;
    if (wide > 99999999999)
        return 2;
    return 0;
}
