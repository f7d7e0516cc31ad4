#ifndef UNFORKED_H
#define UNFORKED_H

#include <klee/klee.h>

/* A function that forked on its input would have given each path a plain number. */
#define ASSERT_UNFORKED(result) klee_assert(klee_is_replay() || klee_is_symbolic(result))

#endif
