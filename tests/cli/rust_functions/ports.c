#include <stddef.h>

struct point {
  short x, y;
};

int max(int a, int b) { return a > b ? a : b; }

unsigned long sum(unsigned long start, const unsigned char *bytes, unsigned length) {
  for (unsigned index = 0; index < length; index++)
    start = (start + bytes[index]) & 0xffffffff;
  return start;
}

void negate(size_t count, int *values, struct point *last, int is_wanted) {
  for (size_t index = 0; index < count && is_wanted; index++)
    values[index] = (int)-(unsigned)values[index];
  last->y = last->x;
}

unsigned spaces(const char *text) {
  unsigned count = 0;
  for (; *text; text++)
    count += *text == ' ';
  return count;
}
