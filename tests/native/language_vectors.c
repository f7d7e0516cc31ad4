/* Vector types, and loops that an optimiser turns into vector code. */
#include <stdio.h>

#include "generate.h"

typedef unsigned words __attribute__((vector_size(16)));
typedef int signed_words __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef short three_shorts __attribute__((ext_vector_type(3)));

static void show(words value) {
    printf(" %x:%x:%x:%x", value[0], value[1], value[2], value[3]);
}

static words any_words(void) {
    words value;
    for (int lane = 0; lane < 4; lane++)
        value[lane] = any_size();
    return value;
}

static void written_out(words a, words b, int lane) {
    show(a + b * 3);
    show(a / (b | 1));
    show(a << (b & 31) ^ ~b);
    show((words)((signed_words)a >> 3));
    show((words)((a < b) | ((signed_words)a > 0) * 2));
    show((words)((bytes)a - (bytes)b));
    show(__builtin_shufflevector(a, b, 7, 0, 5, 2));
    show(__builtin_elementwise_max(a, b));
    floats real = __builtin_convertvector((signed_words)a >> 12, floats) / 3;
    show((words)real);
    show((words)__builtin_convertvector(real, signed_words));
    a[lane] = b[3 - lane];
    three_shorts odd = {a[0] & 255, a[1] & 255, a[2] & 255};
    odd = odd.zxy + odd;
    printf(" %x %x %d %d\n", __builtin_reduce_add(a), __builtin_reduce_max(a), odd.x, odd.z);
}

static void in_loops(int count) {
    unsigned char text[100];
    short samples[100];
    unsigned sum = 0, matches = 0;
    int least = 0, any = 0;
    for (int index = 0; index < count; index++)
        text[index] = any_bits();
    for (int index = 0; index < count; index++)
        samples[index] = text[index] > 100 ? text[index] * 3 : -text[count - 1 - index];
    for (int index = 0; index < count; index++) {
        sum += samples[index] * text[index];
        matches += text[index] < 50;
        least = samples[index] < least ? samples[index] : least;
        any |= text[index] == 7;
    }
    printf("%u %u %d %d\n", sum, matches, least, any);
}

int main(void) {
    for (int round = 0; round < 40 * SCALE; round++) {
        words a = any_words(), b = any_words();
        written_out(a, b, round % 4);
        in_loops(below(101));
    }
    return 0;
}
