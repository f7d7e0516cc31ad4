#include <stdio.h>

static int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

int main(void) {
  int year = 1996;
  if (is_leap(year))
    puts("leap");
  return 0;
}
