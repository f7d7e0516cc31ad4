/* The test for room forgets that an escaped character takes two bytes. */
#include <klee/klee.h>

static int escape(const char *text) {
  char buffer[8];
  int length = 0;
  for (; *text && length < 7; text++) {
    if (*text == '"')
      buffer[length++] = '\\';
    buffer[length++] = *text;
  }
  buffer[length] = '\0';
  return length;
}

int main(void) {
  char text[5];
  klee_make_symbolic(text, sizeof text, "text");
  klee_assume(text[4] == '\0');
  return escape(text);
}
