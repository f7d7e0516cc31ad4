#include "common.h"

struct pair { i64 a, b; };
struct floats { float x, y, z; };
struct odd { char bytes[3]; };
struct large { int cells[20]; double weight; };
struct bits { unsigned low : 3; int middle : 11; u64 high : 40; };
struct __attribute__((packed)) tight { char tag; int value; };

KEEP struct pair swap(struct pair p) { return (struct pair){p.b, p.a}; }
KEEP struct floats scale(struct floats f, float by) { return (struct floats){f.x * by, f.y * by, f.z * by}; }
KEEP struct odd rotate(struct odd o) { return (struct odd){{o.bytes[1], o.bytes[2], o.bytes[0]}}; }
KEEP struct large spoil(struct large l, int at) { l.cells[at] = -1; l.weight += 1; return l; }
KEEP int before(const int *p, signed char by) { return p[by] + p[-2]; }

KEEP int triangle(int n) {
  int total = 0;
  for (int round = 1; round <= n; round++) {
    int grid[round][n];
    for (int i = 0; i < round; i++) grid[i][n - 1] = i * n;
    total += grid[round - 1][n - 1] + (int)sizeof grid;
  }
  return total;
}

int main(void) {
  struct pair p = swap((struct pair){OPAQUE(1), -2});
  report(p.a), report(p.b);
  struct floats f = scale((struct floats){1, 2, 3}, OPAQUE(1.5f));
  report_double(f.x), report_double(f.y), report_double(f.z);
  report(rotate((struct odd){{1, 2, OPAQUE(3)}}).bytes[1]);

  struct large original = {{1, 2, 3, 4, 5}, 0.5}, changed = spoil(original, OPAQUE(3));
  report(original.cells[3]), report(changed.cells[3]), report_double(changed.weight);
  report(before(&original.cells[4], OPAQUE(-3)));
  __builtin_memmove(original.cells + 1, original.cells, OPAQUE(4) * sizeof(int));
  __builtin_memset(original.cells, 1, OPAQUE(3));
  report(original.cells[0]), report(original.cells[4]);

  struct bits b = {OPAQUE(5), OPAQUE(-700), OPAQUE(1ULL << 39)};
  b.middle += 3;
  report(b.low), report(b.middle), report(b.high);
  struct tight t[3] = {{1, 2}, {3, 4}, {5, 6}};
  report(t[OPAQUE(2)].value);
  _Complex double c = __builtin_complex(OPAQUE(1.0), 2.0);
  report_double(__imag__(c + c));
  return triangle(OPAQUE(4));
}
