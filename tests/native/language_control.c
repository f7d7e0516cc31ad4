/* Computed goto, switches, variable-length arrays, setjmp and clean-ups. */
#include <alloca.h>
#include <setjmp.h>
#include <stdio.h>

#include "generate.h"

static unsigned interpret(const unsigned char *code) {
    static const void *const operations[] = {&&stop, &&add, &&triple, &&flip};
    unsigned value = 1;
    goto *operations[*code++];
add:
    value += 7;
    goto *operations[*code++];
triple:
    value *= 3;
    goto *operations[*code++];
flip:
    value = ~value;
    goto *operations[*code++];
stop:
    return value;
}

static int classify(long long value) {
    int score = 0;
    switch (value) {
    case -5000000000:
        return -1;
    case 0 ... 3:
        score += 10;
        __attribute__((fallthrough));
    case 7:
        score++;
        break;
    default:
        score = 50;
        __attribute__((fallthrough));
    case 100 ... 1000:
        score += 2;
    }
    return score;
}

/* The switch enters the loop in its middle. */
static unsigned unrolled(unsigned count) {
    unsigned sum = 0;
    switch (count % 3) {
        while (count) {
        default:
            sum = sum * 5 + count--;
        case 2:
            sum = sum * 3 + count--;
        case 1:
            sum = sum * 2 + count--;
        }
    }
    return sum;
}

static int trace(int size, int matrix[size][size]) {
    int sum = 0;
    for (int index = 0; index < size; index++)
        sum += matrix[index][size - 1 - index];
    return sum;
}

static void arrays(int size) {
    char *kept = alloca(size);
    for (int round = 1; round <= size; round++) {
        int matrix[round][round];
        for (int cell = 0; cell < round * round; cell++)
            matrix[cell / round][cell % round] = cell;
        kept[round - 1] = trace(round, matrix) + sizeof matrix;
    }
    printf(" %d %d", kept[0], kept[size - 1]);
}

static void descend(jmp_buf target, int depth, int value) {
    volatile char frame[depth + 1];
    frame[depth] = value;
    if (depth == 0)
        longjmp(target, frame[0]);
    if (depth > 0)
        descend(target, depth - 1, value);
    puts("not reached");
}

static void jumps(int depth) {
    jmp_buf target;
    volatile int visits = 0;
    switch (setjmp(target)) {
    case 0:
        visits += 1;
        descend(target, depth, 0);
        break;
    case 1:
        visits += 10;
        descend(target, depth, 5);
        break;
    case 5:
        visits += 100;
    }
    printf(" %d", visits);
}

static void announce(int *value) {
    printf(" left %d", *value);
}

static void scopes(int limit) {
    for (int index = 0;; index++) {
        __attribute__((cleanup(announce))) int held = ({ int square = index * index; square ?: -1; });
        if (index == limit)
            return;
    }
}

int main(void) {
    static const long long values[] = {-5000000000, -1, 0, 3, 4, 7, 100, 1000, 1001, 1LL << 32};
    for (int round = 0; round < 30 * SCALE; round++) {
        char code[12];
        printf("%u", interpret((unsigned char *)any_text(code, 11, "\1\2\3")));
        printf(" %d", classify(PICK(values)));
        printf(" %u", unrolled(1 + below(10)));
        arrays(1 + below(7));
        jumps(below(5));
        scopes(below(3));
        putchar('\n');
    }
    return 0;
}
