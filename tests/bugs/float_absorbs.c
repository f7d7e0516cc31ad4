/* Adding one to a large float changes nothing. */
/* ANY INPUT: the SMT solver picks it, and its versions differ. */
#include <assert.h>
#include <klee/klee.h>

int main(void) {
  float x;
  klee_make_symbolic(&x, sizeof x, "x");
  if (!(x > 1.0f && x < 1e30f))
    return 0;
#ifdef FIXED
  assert(x + 1.0f >= x);
#else
  assert(x + 1.0f > x); /* BUG: assertion */
#endif
  return 0;
}
