/* Integers of every width, bit-fields, conversions and the builtins on bits. */
#include <stdio.h>
#include <string.h>

#include "generate.h"

typedef unsigned __int128 u128;

static void show_wide(u128 value) {
    printf(" %016llx%016llx", (unsigned long long)(value >> 64), (unsigned long long)value);
}

static u128 any_wide(void) {
    u128 high = any_size();
    return high << 64 | any_bits();
}

#define OPERATIONS(name, unsigned_type, signed_type, bits)                                    \
    static void name(u128 left, u128 right, unsigned shift) {                                 \
        unsigned_type a = left, b = right | 1;                                                \
        signed_type c = (signed_type)a, d = (signed_type)(right | 1) == -1 ? 3 : (signed_type)b; \
        shift %= bits;                                                                        \
        unsigned_type results[] = {a + b,  a - b,      a * b,      a / b,      a % b, c / d,  \
                                   c % d,  a << shift, a >> shift, c >> shift, ~a,    a ^ b}; \
        for (size_t index = 0; index < COUNT_OF(results); index++)                            \
            show_wide(results[index] ^ results[index] >> (bits / 2));                         \
        show_wide(c);                                                                         \
        printf(" %d %d\n", a < b, c <= d);                                                    \
    }

OPERATIONS(bits_7, unsigned _BitInt(7), _BitInt(7), 7)
OPERATIONS(bits_32, uint32_t, int32_t, 32)
OPERATIONS(bits_37, unsigned _BitInt(37), _BitInt(37), 37)
OPERATIONS(bits_64, uint64_t, int64_t, 64)
OPERATIONS(bits_100, unsigned _BitInt(100), _BitInt(100), 100)
OPERATIONS(bits_128, u128, __int128, 128)
#if __BITINT_MAXWIDTH__ >= 200
OPERATIONS(bits_200, unsigned _BitInt(200), _BitInt(200), 200)
#endif

struct __attribute__((packed)) fields {
    unsigned flag : 1;
    int small : 5;
    unsigned long long wide : 43;
    _Bool truth : 1;
    long long crossing : 61;
    unsigned char last;
};

static void bit_fields(uint64_t value) {
    struct fields fields, copy;
    fields.small = value;
    fields.crossing = value;
    /* The neighbours of these fields are still unset. */
    printf("%d %lld", fields.small, (long long)fields.crossing);
    fields.flag = value >> 3;
    fields.wide = value;
    fields.truth = value & 6;
    fields.last = value;
    copy = fields;
    copy.wide += 12345;
    copy.small /= 2;
    printf(" %u %d %llu %d %d\n", copy.flag, copy.small, (unsigned long long)copy.wide, copy.truth, copy.last);
}

static void builtins(uint64_t a, uint64_t b) {
    int narrow;
    unsigned long long product;
    signed char tiny;
    printf("%d %d %d %d %d %d", __builtin_popcountll(a), __builtin_clzll(a | 1), __builtin_ctz(a | 1 << 30),
           __builtin_parity(a), __builtin_ffsll(a), __builtin_clrsb(a));
    printf(" %llx %x %x %llx %x", (unsigned long long)__builtin_bswap64(a), __builtin_bswap16(a),
           __builtin_bitreverse32(a), (unsigned long long)__builtin_rotateleft64(a, b),
           __builtin_rotateright8(a, b));
    int flags = __builtin_add_overflow((int)a, (int)b, &narrow);
    flags = flags * 2 + __builtin_mul_overflow(a, b, &product);
    flags = flags * 2 + __builtin_sub_overflow((int64_t)a, (unsigned)b, &tiny);
    printf(" %d %d %llu %d %d %u\n", flags, narrow, product, tiny,
           __builtin_elementwise_add_sat((int)a, (int)b), __builtin_elementwise_sub_sat((unsigned)a, (unsigned)b));
}

int main(void) {
    for (int round = 0; round < 30 * SCALE; round++) {
        u128 left = any_wide(), right = any_wide();
        unsigned shift = below(200);
        right >>= below(128);
        bits_7(left, right, shift);
        bits_32(left, right, shift);
        bits_37(left, right, shift);
        bits_64(left, right, shift);
        bits_100(left, right, shift);
        bits_128(left, right, shift);
#if __BITINT_MAXWIDTH__ >= 200
        bits_200(left, right, shift);
#endif
        bit_fields(left);
        builtins(left >> 64, right);
    }
    return 0;
}
