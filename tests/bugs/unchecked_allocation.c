/* The second allocation is used without a test. */
/* FLAGS: --alloc-may-fail */
#include <stdlib.h>

int main(void) {
  char *first = malloc(4);
  if (!first)
    return 1;
  char *second = calloc(4, 1);
  free(first);
#ifdef FIXED
  if (!second)
    return 2;
#endif
  *second = 'x'; /* BUG: null-dereference */
  free(second);
  return 0;
}
