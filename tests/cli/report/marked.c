/* Each MARK prints its line, so native runs on all 256 inputs tell which lines can be reached. */
#include <stdio.h>
#include <stdlib.h>
#define MARK printf("%d\n", __LINE__)

#ifdef NATIVE
static unsigned char choose(char **argv) { return atoi(argv[1]); }
#else
#include <everypath.h>
static unsigned char choose(char **argv) {
  unsigned char n;
  klee_make_symbolic(&n, 1, "n");
  return n;
}
#endif

int main(int argc, char **argv) {
  unsigned char n = choose(argv);
  if (n > 100)
    MARK;
  if (n > 100 && n / 2 < 50)
    MARK;
  switch (n % 4) {
  case 0:
  case 1:
    MARK;
    break;
  case 2:
    MARK;
    break;
  case 7:
    MARK;
  }
  for (int i = 0; i < 3; i++)
    if (n == 10 * i + 1)
      MARK;
  if (n * 2 != 7)
    MARK;
  return 0;
}
