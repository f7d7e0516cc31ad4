/* The exact functions of <math.h> keep a symbolic argument symbolic. */
#include <klee/klee.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    float x, whole;
    int power;
    klee_make_symbolic(&x, sizeof x, "x");
    klee_assume((x > -100) & (x < 100));

    float down = floorf(x), up = ceilf(x), fraction = modff(x, &whole);
    float significand = frexpf(x, &power);
    klee_assert((down <= x) & (x <= up) & (fabsf(fraction) < 1));
    klee_assert((x == 0) | ((fabsf(significand) >= 0.5f) & (fabsf(significand) < 1)));
    printf("%d %d %d %ld %d\n", (int)down, (int)up, (int)whole, lroundf(x), power);
    if (down == up)
        return 1;
    if (power < -130)
        return 2;
    if (x < 0)
        return 3;
    return 0;
}
