/* The `strtol` and `strtod` families. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "generate.h"

static void integers(const char *text, int base) {
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, base);
    printf("[%s] %d: %lld %td %d", text, base, value, end - text, errno);
    errno = 0;
    unsigned long positive = strtoul(text, &end, base);
    printf(", %lu %td %d\n", positive, end - text, errno);
}

static void floats(const char *text) {
    char *end;
    errno = 0;
    double value = strtod(text, &end);
    printf("[%s] %a %td %d", text, value, end - text, errno);
    errno = 0;
    float narrow = strtof(text, NULL);
    printf(", %a %d", narrow, errno);
    errno = 0;
    long double wide = strtold(text, NULL);
    printf(", %La %d\n", wide, errno);
}

int main(void) {
    static const int bases[] = {0, 0, 2, 8, 10, 10, 16, 36, 7};
    static const char *const integer_edges[] = {
        "9223372036854775807",  "9223372036854775808",  "-9223372036854775808", "-9223372036854775809",
        "18446744073709551615", "18446744073709551616", "-18446744073709551615", "0x", "0xg", "-0x1F",
        "000000000000000000000000000017", "0xffffffffffffffff", "0x10000000000000000", "\t\n +7", ""};
    static const char *const float_edges[] = {
        "inf", "-INFINITY", "infin", "nan", "-NaN(12)", "nan(", "nan(a b)", "0x", "0x.p1", ".", "-.e1", "1e",
        "1e+", "0x1p", "-0", "0e999999999999", "1e999999999999", "1e-999999999999", "0x1p-1074", "0x1p-1075",
        "0x1.8p-1075", "0x1.fffffffffffff8p1023", "0x0.fffffffffffffcp-1022", "0x0.fffffffffffff8p-1022",
        "2.4703282292062327e-324", "2.4703282292062328e-324", "2.2250738585072011e-308",
        "1.7976931348623158e308", "1.7976931348623159e308", "9007199254740993", "9007199254740993.00000001",
        "16777217", "3.4028235677973366e38", "7.006492321624085e-46", "1e23", "8.5e-4951", "1.1e4932"};
    char text[80];
    for (size_t index = 0; index < COUNT_OF(integer_edges); index++) {
        integers(integer_edges[index], 0);
        integers(integer_edges[index], 10);
    }
    for (size_t index = 0; index < COUNT_OF(float_edges); index++)
        floats(float_edges[index]);
    for (int round = 0; round < 100 * SCALE; round++) {
        int base = PICK(bases);
        integers(any_text(text, 5, " +-000xX179afz"), base);
        integers(any_text(text, 23, "0123456789"), base);
        floats(any_text(text, 6, "-+.00159exp"));
        double value = any_double();
        sprintf(text, below(4) ? "%.*e" : "%.*a", (int)below(24), value);
        floats(text);
    }
    printf("%d %ld %lld %g %jd\n", atoi(" -12x"), atol("+34"), atoll("56.7"), atof("1.5e3z"),
           strtoimax("-z", NULL, 36));
    errno = 0;
    long refused = strtol("1", NULL, 1);
    printf("%ld %d\n", refused, errno);
    return 0;
}
