/* Paths of each ending: bugs that stop a path and bugs that it survives, exclusions, and forks within a block. */
#include <everypath.h>

static const int weights[4] = {3, 0, 5, 7};

static int spin(int rounds) {
  volatile int sum = 0;
  while (rounds--)
    sum += rounds;
  return sum;
}

int main(void) {
  unsigned char bytes[5], index, kind;
  int count = 0, unset;
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  klee_make_symbolic(&index, 1, "index");
  klee_make_symbolic(&kind, 1, "kind");
  for (int i = 0; i < 5; i++)
    if (bytes[i] > 9)
      count++;
  spin(ROUNDS);
  switch (kind) {
  case 1:
    count += 100 / weights[index];
    break;
  case 2:
    if (count == 2 && unset)
      count++;
    break;
  case 3:
    klee_assume(count != 3);
  }
  spin(ROUNDS);
  if (count == 5)
    return 1;
  return 0;
}
