/* A state that the program thought impossible makes it abort. */
#include <klee/klee.h>
#include <stdlib.h>

enum light { RED, AMBER, GREEN };

int main(void) {
  enum light light;
  klee_make_symbolic(&light, sizeof light, "light");
  klee_assume(light <= GREEN);
  switch (light) {
  case RED:
#ifdef FIXED
  case AMBER:
#endif
    return 1;
  case GREEN:
    return 0;
  default:
    abort(); /* BUG: abort */
  }
}
