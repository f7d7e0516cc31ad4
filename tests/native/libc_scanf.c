/* `sscanf` and `fscanf`: what they store, what they return, and how far they read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate.h"

/* Every conversion stores into bytes of a known value, which shows how many it wrote. */
static void scan(const char *text, const char *conversion) {
    union {
        long double alignment;
        unsigned long long words[3];
    } target = {0};
    char format[32];
    int consumed = -1;
    memset(&target, 0x55, sizeof target);
    sprintf(format, "%s%%n", conversion);
    int count = sscanf(text, format, &target, &consumed);
    printf("[%s] %s: %d %d %llx %hx", text, conversion, count, consumed, target.words[0],
           (unsigned short)target.words[1]);

    FILE *file = tmpfile();
    fputs(text, file);
    rewind(file);
    count = fscanf(file, format, &target, &consumed);
    printf(", %d %ld %d\n", count, ftell(file), feof(file));
    fclose(file);
}

int main(void) {
    static const char *const integers[] = {"%d", "%i", "%u", "%x", "%o", "%hhd", "%hi", "%lld", "%2d", "%3i", "%zx"};
    static const char *const floats[] = {"%f", "%lf", "%Lg", "%3le", "%la"};
    static const char *const texts[] = {"%s", "%2s", "%c", " %c", "%[ab]", "%[^]a]", "%3[a-c-]", "a %s", "%%%s"};
    char text[24];
    for (int round = 0; round < 120 * SCALE; round++) {
        any_text(text, 5, " +-0001789ag");
        scan(text, PICK(integers));
        any_text(text, 6, " -.0159");
        scan(text, PICK(floats));
        any_text(text, 6, " \nabc-]%");
        scan(text, PICK(texts));
    }
    scan("0x1fz", "%i");
    scan("-0X1f", "%x");
    scan("99999999999999999999", "%d");
    scan("1.5e+3x", "%lf");
    scan("0x1.8p1", "%lf");
    scan("-Infinity", "%f");
    scan("inf ", "%f");
    scan("nan", "%lf");
    scan("0x1234", "%p");
    scan("(nil)", "%p");
    scan("abcd", "%3c");

    int day, month;
    char *word;
    int count = sscanf("skip 25/12 rest", "%*s %d/%d %ms", &day, &month, &word);
    printf("%d %d %d %s\n", count, day, month, word);
    free(word);
    count = sscanf("1 2", "%2$d %1$d", &day, &month);
    printf("%d %d %d\n", count, day, month);
    printf("%d\n", sscanf("7", "%d %d", &day, &month));
    return 0;
}
