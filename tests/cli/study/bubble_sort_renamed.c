#include <stdio.h>

static void order(int *marks, int size) {
  for (int round = 1; round < size; round++)
    for (int k = 0; k < size - round; k++)
      if (marks[k] > marks[k + 1]) {
        int spare = marks[k];
        marks[k] = marks[k + 1];
        marks[k + 1] = spare;
      }
}

int main(void) {
  int marks[] = {71, 40, 88};
  order(marks, 3);
  printf("lowest %d\n", marks[0]);
  return 0;
}
