#ifndef SHOW_H
#define SHOW_H

#include <errno.h>
#include <stdio.h>

/* Prints the result of a call, and errno if it failed. Flushing keeps a `fork` from repeating it. */
#define SHOW(expression)                                                             \
    do {                                                                             \
        errno = 0;                                                                   \
        long shown = (expression);                                                   \
        printf("%s: %ld %d\n", #expression, shown, shown < 0 ? errno : 0);           \
        fflush(stdout);                                                              \
    } while (0)

#endif
