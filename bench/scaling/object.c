/* Fills SIZE bytes and reads one where the input says. Then each of 1,024 paths writes a few of them. */
#include <klee/klee.h>

static unsigned char object[SIZE];

int main(void) {
  unsigned char data[10];
  unsigned index;
  klee_make_symbolic(data, sizeof data, "data");
  klee_make_symbolic(&index, sizeof index, "index");
  for (int i = 0; i < SIZE; i++)
    object[i] = i * 7;
  int chosen = object[index % SIZE];
  for (int i = 0; i < 10; i++)
    if (data[i] > 100)
      object[i * (SIZE / 10)] = data[i];
  return chosen;
}
