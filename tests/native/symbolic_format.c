/* `printf` with a symbolic directive, and with a symbolic width and precision. */
#include <klee/klee.h>
#include <stdio.h>

#include "unforked.h"

/* Leaves out the directives that take something other than one integer. */
static int takes_integer(char letter) {
    int allowed = 1;
    for (const char *other = "nsSp*$%maAeEfFgG"; *other; other++)
        allowed &= letter != *other;
    return allowed;
}

int main(void) {
    char directive[4], text[16];
    klee_make_symbolic(directive, sizeof directive, "directive");
    directive[0] = '%';
    directive[3] = 0;
    int width = klee_range(-200, 200, "width"), precision = klee_range(-2, 100000, "precision");
    if (precision == -2) {
        klee_assume(takes_integer(directive[1]) & takes_integer(directive[2]));
        printf(" %d\n", printf(directive, -42L));
    } else if (precision == -1) {
        int count = printf("%*d|", width, 5);
        ASSERT_UNFORKED(count);
    } else {
        int count = snprintf(text, sizeof text, "%*.*d|", width, precision, 5);
        ASSERT_UNFORKED(count);
        printf("%d %s\n", count, text);
    }
    return 0;
}
