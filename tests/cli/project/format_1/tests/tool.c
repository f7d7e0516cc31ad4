#include <everypath.h>
#include <stdlib.h>
#include <string.h>

#include "digits.h"

void digit_spec(void) {
    klee_assert(digit(__VERIFIER_nondet_char()) < BASE);
}

int main(int count, char **words) {
    klee_assert(count == 3 && strcmp(words[2], "last") == 0 && strcmp(getenv("MODE"), "quiet") == 0);
    return digit(words[1][0]);
}
