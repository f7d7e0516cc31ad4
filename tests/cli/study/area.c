#include <stdio.h>

struct rectangle {
  long width, height;
};

static long perimeter(struct rectangle shape) { return 2 * (shape.width + shape.height); }

int main(void) {
  int side = 7;
  struct rectangle square = {side, side};
  printf("%ld\n", perimeter(square));
  return 0;
}
