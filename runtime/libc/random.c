/* The generators, with glibc's sequences, so that a replay draws the same numbers. */
#include "libc.h"

/* `random` is additive feedback: each word is the sum of those drawn 3 and 31 steps earlier. */
enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 10 * LONG_LAG };

static uint32_t words[LONG_LAG];
static int oldest, seeded;

static uint32_t advance(void) {
    uint32_t word = words[(oldest + SHORT_LAG) % LONG_LAG] += words[oldest];
    oldest = (oldest + 1) % LONG_LAG;
    return word >> 1;
}

static void seed_words(uint32_t seed) {
    int32_t word = words[0] = seed + (seed == 0);
    for (int index = 1; index < LONG_LAG; index++) {
        int32_t rest = (int64_t)word * 16807 % INT32_MAX;
        word = words[index] = select_int(rest < 0, rest + INT32_MAX, rest);
    }
    oldest = 0;
    seeded = 1;
    for (int step = 0; step < DISCARDED; step++)
        advance();
}

static int draw(void) {
    if (!seeded)
        seed_words(1);
    return advance();
}

int rand(void) {
    return draw();
}

long random(void) {
    return draw();
}

void srand(unsigned seed) {
    seed_words(seed);
}

void srandom(unsigned seed) {
    seed_words(seed);
}

static unsigned congruential_bits(unsigned *seed, int count) {
    *seed = *seed * 1103515245 + 12345;
    return *seed >> 16 & ((1u << count) - 1);
}

int rand_r(unsigned *seed) {
    unsigned result = congruential_bits(seed, 11);
    result = result << 10 | congruential_bits(seed, 10);
    return result << 10 | congruential_bits(seed, 10);
}

static unsigned short state48[3];

static uint64_t advance48(unsigned short state[3]) {
    uint64_t value = (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
    value = (value * 0x5deece66d + 11) & 0xffffffffffff;
    state[0] = value;
    state[1] = value >> 16;
    state[2] = value >> 32;
    return value;
}

void srand48(long seed) {
    state48[0] = 0x330e;
    state48[1] = seed;
    state48[2] = seed >> 16;
}

unsigned short *seed48(unsigned short seed[3]) {
    static unsigned short previous[3];
    memmove(previous, state48, sizeof previous);
    memmove(state48, seed, sizeof state48);
    return previous;
}

double drand48(void) {
    return advance48(state48) * 0x1p-48;
}

double erand48(unsigned short state[3]) {
    return advance48(state) * 0x1p-48;
}

long lrand48(void) {
    return advance48(state48) >> 17;
}

long nrand48(unsigned short state[3]) {
    return advance48(state) >> 17;
}

long mrand48(void) {
    return (int32_t)(advance48(state48) >> 16);
}

long jrand48(unsigned short state[3]) {
    return (int32_t)(advance48(state) >> 16);
}
