/* Shared by the short and the long options of `getopt`. */
#ifndef RUNTIME_OPTIONS_H
#define RUNTIME_OPTIONS_H

#include "libc.h"

enum argument_need { NO_ARGUMENT, REQUIRED_ARGUMENT, OPTIONAL_ARGUMENT };

struct option {
    const char *name;
    int argument_need;
    int *flag;
    int value;
};

enum { UNKNOWN_OPTION = -1, AMBIGUOUS_OPTION = -2 };

/* Whether two names for the same option make their common abbreviations ambiguous. */
enum synonyms { SYNONYMS_AGREE, SYNONYMS_CLASH };

/* The index of the option that `text` names, up to its end or `=`, or one of the two codes above.
 * The result is concrete, and there is one path for each. */
int find_long_option(const struct option *options, const char *text, enum synonyms synonyms)
    PRIVATE(find_long_option);

/* Writes the options that an ambiguous `text` may mean to standard error. */
void list_possibilities(const struct option *options, const char *text, enum synonyms synonyms,
                        const char *dashes) PRIVATE(list_possibilities);

#endif
