/* A variadic function reads one argument more than it was given. */
/* NO SANITIZER: the argument is read from a register's save area. */
#include <klee/klee.h>
#include <stdarg.h>

static unsigned long total(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  unsigned long sum = 0;
  while (count-- > 0)
    sum += va_arg(arguments, long); /* BUG: out-of-bounds */
  va_end(arguments);
  return sum;
}

int main(void) {
#ifdef FIXED
  int count = klee_range(0, 3, "count");
#else
  int count = klee_range(0, 4, "count");
#endif
  return (int)total(count, 1L, 2L);
}
