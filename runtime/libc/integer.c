/* Small functions on integers. */
#include "libc.h"

#define ARITHMETIC(type, absolute, divide, select)                               \
    type absolute(type value) {                                                  \
        return select(value < 0, -value, value);                                 \
    }                                                                            \
    struct divide##_result {                                                     \
        type quotient, remainder;                                                \
    } divide(type dividend, type divisor) {                                      \
        return (struct divide##_result){dividend / divisor, dividend % divisor}; \
    }

ARITHMETIC(int, abs, div, select_int)
ARITHMETIC(long, labs, ldiv, select_size)
ARITHMETIC(long long, llabs, lldiv, select_u64)
ARITHMETIC(intmax_t, imaxabs, imaxdiv, select_u64)

int ffs(int value) {
    return __builtin_ffs(value);
}

int ffsl(long value) {
    return __builtin_ffsl(value);
}

int ffsll(long long value) {
    return __builtin_ffsll(value);
}

uint32_t htonl(uint32_t value) {
    return __builtin_bswap32(value);
}

uint32_t ntohl(uint32_t value) {
    return __builtin_bswap32(value);
}

uint16_t htons(uint16_t value) {
    return __builtin_bswap16(value);
}

uint16_t ntohs(uint16_t value) {
    return __builtin_bswap16(value);
}
