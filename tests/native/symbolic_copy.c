/* Copies of symbolic strings into unset blocks that are just large enough. */
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char left[4], right[3], joined[7], padded[5], split[4];
    klee_make_symbolic(left, sizeof left, "left");
    klee_make_symbolic(right, sizeof right, "right");
    left[3] = right[2] = 0;

    strcpy(joined, left);
    strcat(joined, right);
    strncat(joined, "!?", 1);
    strncpy(padded, right, sizeof padded);
    char *copy = strdup(joined);
    printf("[%s] [%6.4s] [%s]\n", joined, copy, padded);

    size_t end = 0, index;
    for (index = 0; left[index]; index++)
        klee_assert(copy[end++] == left[index]);
    for (index = 0; right[index]; index++)
        klee_assert((copy[end++] == right[index]) & (padded[index] == right[index]));
    for (; index < sizeof padded; index++)
        klee_assert(padded[index] == 0);
    klee_assert(copy[end] == '!' && copy[end + 1] == 0);
    free(copy);

    int tokens = 0, starts = 0;
    for (char *token = strtok(strcpy(split, left), ","); token; token = strtok(NULL, ","), tokens++)
        puts(token);
    for (index = 0; left[index]; index++)
        starts += (left[index] != ',') & (index == 0 || left[index - 1] == ',');
    klee_assert(tokens == starts);
    return tokens;
}
