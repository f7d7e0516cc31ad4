/* A short whole number in symbolic text gives `strtod` and `strtold` an exact symbolic value. */
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char text[4], *end;
    klee_make_symbolic(text, sizeof text, "text");
    text[3] = 0;
    klee_assume((text[0] == '-') | ((text[0] >= '0') & (text[0] <= '9')));
    for (int index = 1; index < 3; index++)
        klee_assume((text[index] == 0) | ((text[index] >= '0') & (text[index] <= '9')));
    double value = strtod(text, &end);
    printf("%td\n", end - text);
    if (value == 417)
        puts("417");
    else if (strtold(text, NULL) < -12.5L)
        puts("below -12.5");
    return 0;
}
