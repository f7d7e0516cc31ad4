/* Reading numbers from strings, for the `strto` functions and for `scanf`. */
#ifndef RUNTIME_PARSE_H
#define RUNTIME_PARSE_H

#include "float_parts.h"

/* C23 adds the prefix `0b`. */
enum dialect { BEFORE_C23, C23 };

/* `largest` is the largest value of the result's type. `end` may be null. */
int64_t parse_signed(const char *text, char **end, int base, enum dialect dialect, int64_t largest)
    PRIVATE(parse_signed);
uint64_t parse_unsigned(const char *text, char **end, int base, enum dialect dialect,
                        uint64_t largest) PRIVATE(parse_unsigned);
void parse_float(const char *text, char **end, void *value, const struct float_layout *layout)
    PRIVATE(parse_float);

/* From 0 to 35, or 36 for a character that is no digit in any base. */
int digit_value(int character) PRIVATE(digit_value);

#endif
