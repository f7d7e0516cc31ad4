#include <everypath.h>

static int weigh(char tag) {
  switch (tag) {
  case 'a':
    return 1;
  case 'b':
    return 2;
  default:
    return 0;
  }
}

int main(void) {
  char text[3];
  int table[4] = {0};
  klee_make_symbolic(text, sizeof text, "text");
  int weight = weigh(text[0]) + weigh(text[1]);
  if (weight > 4)
    return 9; /* never */
  if (text[2] == '!')
    table[weight] = 1; /* overrun */
  return table[0];
}
