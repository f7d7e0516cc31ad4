/* The exact functions of <math.h> keep a symbolic argument symbolic. */
#include <klee/klee.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    float x;
    int power;
    klee_make_symbolic(&x, sizeof x, "x");
    klee_assume((x > -100) & (x < 100));

    float down = floorf(x), up = ceilf(x), whole;
    modff(x, &whole);
    klee_assert((down <= x) & (x <= up));
    /* Printing asks the solver nothing, and the replay checks each value. */
    frexpf(x, &power);
    printf("%d %d %d %ld %d\n", (int)down, (int)up, (int)whole, lroundf(x), power);
    if (down == up)
        return 1;
    if (fabsf(x) < 1e-40f)
        return 2;
    if (x < 0)
        return 3;
    return 0;
}
