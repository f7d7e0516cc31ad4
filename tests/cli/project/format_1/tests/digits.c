#include <everypath.h>

#include "digits.h"

int main(void) {
    return share(digit(__VERIFIER_nondet_char()));
}
