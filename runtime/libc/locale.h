/* The C locale, which is the only one. */
#ifndef RUNTIME_LOCALE_H
#define RUNTIME_LOCALE_H

#include "libc.h"

enum { CATEGORY_COUNT = 13 };

struct locale {
    const void *categories[CATEGORY_COUNT];
    const unsigned short *classes;
    const int *lower, *upper;
    const char *names[CATEGORY_COUNT];
};

extern const struct locale c_locale PRIVATE(c_locale);

/* A code for a name such as "alpha", or 0. */
int class_named(const char *name) PRIVATE(class_named);
int is_in_class(int character, int class) PRIVATE(is_in_class);

#endif
