/* A seeded generator that owes nothing to the library under test. Call it at most once among the
 * operands of an expression, since their order is not specified. */
#ifndef GENERATE_H
#define GENERATE_H

#include <stdint.h>

/* Raise this for a longer run. */
#ifndef SCALE
#define SCALE 1
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[below(COUNT_OF(array))]

static inline uint64_t any_bits(void) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static inline unsigned below(unsigned limit) {
    return (any_bits() >> 16) % limit;
}

/* Small and large numbers are equally likely, as are both signs. */
static inline uint64_t any_size(void) {
    uint64_t value = any_bits();
    value >>= below(64);
    return below(2) ? value : -value;
}

/* Up to `longest` characters of `alphabet`, and a terminator. */
static inline char *any_text(char *text, unsigned longest, const char *alphabet) {
    unsigned letters = 0, length = below(longest + 1);
    while (alphabet[letters])
        letters++;
    for (unsigned index = 0; index < length; index++)
        text[index] = alphabet[below(letters)];
    text[length] = 0;
    return text;
}

/* Never a NaN, whose sign and payload differ between machines. */
static inline double any_double(void) {
    static const double edges[] = {0.0,  0.5,     1.5,       2.5,       9.5,       0.125,
                                   1e15, 99999.5, 999999.5,  0.0001,    0.00001,   1e22,
                                   1e23, 1.0,     0x1p-1074, 0x1p-1022, 0x1p63,    0x1.fffffffffffffp1023,
                                   __builtin_inf()};
    union {
        uint64_t bits;
        double value;
    } number = {any_bits()};
    double sign = below(2) ? 1 : -1, whole = below(100000);
    switch (below(6)) {
    case 0:
        return sign * PICK(edges);
    case 1:
        return number.value == number.value ? number.value : sign;
    case 2:
        return sign * whole / (1 << below(12));
    default:
        return sign * whole / (1 + below(100000));
    }
}

#endif
