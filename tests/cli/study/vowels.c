#include <stdio.h>

int main(void) {
  char text[] = "cat";
  unsigned vowels = 0;
  for (const char *at = text; *at != '\0'; ++at) {
    switch (*at) {
    case 'a':
    case 'e':
    case 'i':
    case 'o':
    case 'u':
      vowels += 1;
      break;
    default:
      break;
    }
  }
  printf("%u vowels\n", vowels);
  return 0;
}
