/* The check of the length forgets the terminator. */
#include <everypath.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char name[6] = {0};
  char *copy = malloc(4);
  klee_make_symbolic(name, sizeof name - 1, "name");
  if (strlen(name) <= 4) {
    strcpy(copy, name);
    printf("%zu\n", strlen(copy));
  }
  free(copy);
  return 0;
}
