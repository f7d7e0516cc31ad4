/* The less common twins of functions that other programs here test in depth. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>

#include "generate.h"

static void integers(void) {
    int64_t value = any_size(), divisor = 1 + below(1000);
    imaxdiv_t wide = imaxdiv(value, divisor);
    ldiv_t plain = ldiv(value, -divisor);
    printf("%jd %jd %ld %ld %jd ", wide.quot, wide.rem, plain.quot, plain.rem, imaxabs(value));
    printf("%d %d %d ", ffs(value), ffsl(value), ffsll(value));
    printf("%x %x %x %x ", htonl(value), ntohl(value), htons(value), ntohs(value));
    printf("%d %d ", (isascii)(value % 256), (toascii)(value));
    unsigned short seed[3] = {value, value >> 16, divisor};
    printf("%a ", erand48(seed));
    printf("%ld ", nrand48(seed));
    printf("%ld ", jrand48(seed));
    seed48(seed);
    srandom(value);
    printf("%ld %ld\n", lrand48(), random());
}

static void texts(locale_t locale) {
    char text[16] = "", other[16] = "", out[48] = "", *end;
    any_text(text, 6, "ab,19x"), any_text(other, 6, "ab,19x");
    size_t size = below(8);
    printf("%d %td ", !bcmp(text, other, size), (char *)rawmemchr(text, 0) - text);
    printf("%d %zu ", rindex(text, 'a') == strrchr(text, 'a'), strxfrm(out, text, sizeof out));
    printf("%td ", (char *)mempcpy(out, other, size) - out);
    bcopy(out, out + 1, size);
    bzero(out + 5, 1);
    explicit_bzero(out + 7, 1);
    printf("%s %llu %ju ", out, strtoull(text, NULL, 16), strtoumax(text, NULL, 0));
    printf("%a %a %La ", strtod_l(text, &end, locale), strtof_l(text, &end, locale), strtold_l(text, &end, locale));
    printf("%d %d ", (isalnum_l)(*text, locale), (ispunct_l)(*text, locale));
    wchar_t wide[16] = {0}, copy[16] = {0};
    const char *source = text;
    const wchar_t *wide_source = copy;
    printf("%zu ", mbsnrtowcs(wide, &source, size, 8, NULL));
    wcsncpy(wmempcpy(wcscpy(copy, wide), wide, 1), L"xyz", size);
    printf("%ls %zu ", wmemcpy(wide, copy, 16), wcsnrtombs(out, &wide_source, size, 8, NULL));
    char32_t code = 0;
    mbstate_t state = {0};
    printf("%zu ", mbrtoc32(&code, text, 1, &state));
    printf("%zu ", c32rtomb(out, code, &state));
    for (char *token = strtok_r(other, ",x", &end); token; token = strtok_r(NULL, ",x", &end))
        printf("<%s>", token);
    puts(strerror_r(below(140), out, sizeof out));
}

static void with_list(const char *directives, ...) {
    char text[64], *allocated;
    va_list arguments;
    va_start(arguments, directives);
    vfprintf(stdout, directives, arguments);
    va_end(arguments);
    va_start(arguments, directives);
    vsprintf(text, directives, arguments);
    va_end(arguments);
    va_start(arguments, directives);
    if (vasprintf(&allocated, directives, arguments) >= 0) {
        printf(" %s %s\n", text, allocated);
        free(allocated);
    }
    va_end(arguments);
}

static void dates(void) {
    time_t seconds = any_bits() >> 31;
    struct tm date;
    char text[32];
    printf("%s", asctime_r(gmtime_r(&seconds, &date), text));
    printf("%s%d\n", ctime_r(&seconds, text), localtime(&seconds)->tm_yday);
}

#define TWINS(name) {name##f, name##l}

static void inexact(void) {
    static const struct {
        float (*narrow)(float);
        long double (*wide)(long double);
    } functions[] = {TWINS(cos),   TWINS(tan),   TWINS(asin),  TWINS(acos), TWINS(atan),   TWINS(sinh),
                     TWINS(cosh),  TWINS(tanh),  TWINS(asinh), TWINS(atanh), TWINS(exp2),  TWINS(exp10),
                     TWINS(expm1), TWINS(log),   TWINS(log2),  TWINS(log10), TWINS(log1p), TWINS(cbrt),
                     TWINS(erf),   TWINS(erfc),  TWINS(tgamma), TWINS(lgamma)};
    float x = (1 + below(62)) / 64.0f, sine, cosine;
    for (size_t index = 0; index < COUNT_OF(functions); index++)
        printf("%.3g %.8Lg ", functions[index].narrow(x), functions[index].wide(x));
    sincosf(x, &sine, &cosine);
    printf("%.3g %.3g %.3g %.8Lg %.3g %.3g ", sine, cosine, acoshf(1 + x), atan2l(x, 3), powf(x, 3), hypotf(x, 2));
    float complex z = x + (1 - x) * I;
    float complex results[] = {cexpf(z), clogf(z), csqrtf(z), csinf(z), ccosf(z), csinhf(z), ccoshf(z), conjf(z)};
    for (size_t index = 0; index < COUNT_OF(results); index++)
        printf("%.2f%+.2fi ", crealf(results[index]), cimagf(results[index]));
    printf("%.3g %.3g\n", cabsf(z), cargf(z));
}

int main(void) {
    locale_t locale = newlocale(LC_ALL_MASK, "C", 0);
    setenv("TZ", "UTC0", 1);
    for (int round = 0; round < 60 * SCALE; round++) {
        integers();
        texts(locale);
        with_list("%'d %I5x %#'0I3k %zc", (int)any_size(), round, 'a');
        dates();
        inexact();
    }
    freelocale(locale);
    return 0;
}
