/* Functions to extract. None has undefined behaviour, whatever its input. */
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    int8_t tag;
    struct { int16_t v[2]; } in[2];
    unsigned low : 3, : 2;
    int high : 7;
    union { uint32_t word; uint8_t bytes[4]; };
} item;

struct __attribute__((packed)) header { uint8_t kind; uint32_t length; };

int64_t arithmetic(int32_t a, int16_t b, uint8_t c) {
    if (b == 0 || b == -1)
        return (int64_t)a * c - 5;
    if (a < -9)
        return a / b + (int64_t)(a % b);
    return (uint32_t)a / (c | 1u) - (uint16_t)b % (c + 1u) + (int8_t)(b * c) + a / 7;
}

uint64_t shifts(uint64_t x, int32_t y, uint8_t n) {
    uint64_t mixed = x << (n & 63) ^ x >> (n % 61) ^ (y >> (n & 31)) ^ (uint8_t)~n;
    return mixed + __builtin_popcountll(x) + __builtin_clz(y | 1) + __builtin_ctzll(x | 256) + __builtin_bswap32(y);
}

uint64_t wide(uint64_t a, uint64_t b, int16_t c) {
    int16_t product;
    uint64_t sum;
    int flags = __builtin_mul_overflow(c, (int16_t)b, &product) + 2 * __builtin_add_overflow(a, b, &sum);
    return (uint64_t)((unsigned __int128)a * b >> 64) ^ (uint64_t)((__int128)(int64_t)a * c >> 70) ^ flags;
}

int tables(uint8_t t1, uint32_t x) {
    static const int16_t table[5] = {3, -1, 400, -32768, 9};
    for (int bit = 0; bit < 8; bit++)
        if (x >> bit & 1)
            return table[(t1 + bit) % 5];
    return -7;
}

item structs(item x, struct header *header) {
    x.low += x.high;
    x.high = x.tag / 2;
    x.in[x.tag & 1].v[1] = x.bytes[1];
    x.word ^= header->length++;
    return x;
}

const int16_t *buffers(int16_t *values, const void *key) {
    for (int i = 0; i < 3; i++)
        if (values[i] > values[i + 1]) {
            int16_t larger = values[i];
            values[i] = values[i + 1];
            values[i + 1] = larger;
        }
    for (int i = 0; i < 4; i++)
        if ((values[i] & 3) == (((const uint8_t *)key)[i] & 7))
            return values + i;
    return 0;
}

double floats(float a, double b, int32_t n) {
    double mixed = a < b ? a * 1.5f - n : fabs(b) / 3;
    if (a > -1000 && a < 1000)
        return (int)a;
    return mixed != mixed ? 0 : -mixed;
}

void rounds(uint32_t *state) {
    for (int i = 0; i < 2000; i++) {
        uint32_t x = state[(i + 1) % 4];
        state[i % 4] += (x << 7 | x >> 25) ^ (x & state[(i + 2) % 4]) ^ i;
    }
}
