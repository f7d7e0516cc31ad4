#include <stdarg.h>

#include "common.h"

struct mixed { int whole; double real; };
struct floats { float x, y, z; };
struct large { i64 cells[5]; };
struct tiny { char bytes[3]; };

static void report_list(const char *kinds, va_list list) {
  for (; *kinds; kinds++) {
    switch (*kinds) {
    case 'i': report(va_arg(list, int)); break;
    case 'l': report(va_arg(list, i64)); break;
    case 'd': report_double(va_arg(list, double)); break;
    case 'e': report_double((double)va_arg(list, long double)); break;
    case 's': report(*va_arg(list, char *)); break;
    case 'm': report_double(va_arg(list, struct mixed).real); break;
    case 'b': report(va_arg(list, struct large).cells[4]); break;
    case 't': report(va_arg(list, struct tiny).bytes[2]); break;
    case 'f': {
      struct floats f = va_arg(list, struct floats);
      report_double(f.x), report_double(f.y), report_double(f.z);
    }
    }
  }
}

KEEP void report_twice(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  report_list(kinds, list), report_list(kinds, copy);
  va_end(copy), va_end(list);
}

int main(void) {
  struct mixed m = {1, 2.5};
  struct large b = {{1, 2, 3, 4, 5}};
  struct floats f = {1.5f, 2.5f, 3.5f};
  struct tiny t = {{7, 8, 9}};
  report_twice("ildsie", -1, 1LL << 40, 0.25, "x", 'c', 1.5L);
  report_twice("iedieb", 1, 2.0L, 3.0f, 4, 5.0L, b);
  report_twice("tmfbi", t, m, f, b, 6);
  report_twice("iiiiiiddddddddmftl", 1, 2, 3, 4, 5, 6, 1., 2., 3., 4., 5., 6., 7., 8., m, f, t, 9LL);
  return 0;
}
