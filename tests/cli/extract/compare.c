/* Calls each function of functions.c and its extracted twin on seeded random inputs. */
#include <assert.h>

#include "functions.c"

#define TWIN(name) __typeof__(name) extracted_##name
TWIN(arithmetic); TWIN(shifts); TWIN(wide); TWIN(tables); TWIN(structs); TWIN(buffers); TWIN(floats); TWIN(rounds);

/* Small numbers and those at the edges of a type come often. */
static uint64_t next(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = (state ^ state >> 31) * 0x9e3779b97f4a7c15;
    switch (state >> 61) {
    case 0: return (bits >> 61) - 4;
    case 1: return (UINT64_C(1) << (bits >> 58)) - (bits >> 20 & 1);
    default: return bits ^ bits >> 32;
    }
}

int main(void) {
    for (int round = 0; round < 5000; round++) {
        uint64_t a = next(), b = next(), c = next(), words[] = {a, b, c};
        assert(arithmetic(a, b, c) == extracted_arithmetic(a, b, c));
        assert(shifts(a, b, c) == extracted_shifts(a, b, c));
        assert(wide(a, b, c) == extracted_wide(a, b, c));
        assert(tables(a, b) == extracted_tables(a, b));

        item given;
        struct header headers[2] = {{a, c}, {a, c}};
        memcpy(&given, words, sizeof given);
        item x = structs(given, &headers[0]), y = extracted_structs(given, &headers[1]);
        assert(x.tag == y.tag && x.low == y.low && x.high == y.high && x.word == y.word);
        assert(!memcmp(x.in, y.in, sizeof x.in) && !memcmp(&headers[0], &headers[1], sizeof *headers));

        int16_t first[4], second[4];
        memcpy(first, &a, 8), memcpy(second, &a, 8);
        const int16_t *found = buffers(first, &b), *twin = extracted_buffers(second, &b);
        assert((found ? found - first : -1) == (twin ? twin - second : -1) && !memcmp(first, second, 8));

        float single;
        double real;
        memcpy(&single, &a, 4), memcpy(&real, &b, 8);
        double results[] = {floats(single, real, c), extracted_floats(single, real, c)};
        assert(!memcmp(&results[0], &results[1], 8));

        uint32_t states[2][4];
        memcpy(states[0], words, 16), memcpy(states[1], words, 16);
        rounds(states[0]), extracted_rounds(states[1]);
        assert(!memcmp(states[0], states[1], 16));
    }
    return 0;
}
