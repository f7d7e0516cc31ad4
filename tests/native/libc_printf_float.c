/* Floating-point output, which must be exact to the last digit. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "generate.h"

static const char *any_directive(const char *length) {
    static const char *const widths[] = {"", "", "8", "30"};
    static const char *const precisions[] = {"", "", ".0", ".1", ".2", ".5", ".13", ".17", ".40"};
    static char directive[32];
    char flags[3], conversion = "fFeEgGaAfeg"[below(11)];
    /* glibc drops zeros that `%#g` must keep when rounding carries into the next power of ten. */
    any_text(flags, 2, (conversion | 0x20) == 'g' ? "-+ 0" : "-+ #0");
    const char *width = PICK(widths);
    sprintf(directive, "%%%s%s%s%s%c", flags, width, PICK(precisions), length, conversion);
    printf("%s ", directive);
    return directive;
}

int main(void) {
    for (int round = 0; round < 400 * SCALE; round++) {
        double value = any_double();
        printf(" %d\n", printf(any_directive(""), value));
        if (round % 3 == 0)
            printf(" %d\n", printf(any_directive("L"), (long double)value / 3));
    }
    printf("%f %F %e %5g %-6a| %+f %08f\n", NAN, NAN, -NAN, NAN, NAN, NAN, -INFINITY);
    printf("%#g %#.3g %#.0g %#g\n", 1.0, 100.0, 5.0, 1e10);
    printf("%.0f %.0f %.0f %.1f %.2f\n", 0.5, 1.5, 2.5, 0.25, 1.005);
    printf("%.1080f\n", DBL_TRUE_MIN);
    printf("%.0a %.1a %.0La %La %La\n", 1.5, 0x1.f8p0, 0xf.8p0L, 1.0L, LDBL_TRUE_MIN);
    printf("%Le %Lg %.25Le\n", LDBL_MAX, LDBL_MIN, LDBL_EPSILON);
    return 0;
}
