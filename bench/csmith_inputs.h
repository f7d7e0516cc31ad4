/* Turns the globals of a Csmith program into inputs. */
#include <klee/klee.h>
#include <string.h>

/* One value for each code, and no rewrite rule knows that. */
static unsigned long long gray_code(const void *bytes, size_t size) {
  unsigned long long word = 0;
  memcpy(&word, bytes, size);
  return word ^ word >> 1;
}

/* Makes an object symbolic, and assumes that it still has its value. */
static void pin(void *object, size_t size, const char *name) {
  unsigned char before[size];
  unsigned long long changed = 0;
  memcpy(before, object, size);
  klee_make_symbolic(object, size, name);
  for (size_t at = 0; at < size; at += 8) {
    size_t length = size - at < 8 ? size - at : 8;
    changed |= gray_code((unsigned char *)object + at, length) ^ gray_code(before + at, length);
  }
  klee_assume(changed == 0);
}

#define PIN(global) pin((void *)&global, sizeof global, #global)
#define FREE(global) klee_make_symbolic((void *)&global, sizeof global, #global)
