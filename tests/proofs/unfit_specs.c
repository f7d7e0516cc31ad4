/* Specs that hold, and say less than a caller would take from them. */
#include <assert.h>
#include <everypath.h>
#include <stdlib.h>

static int aligned_byte(const char *bytes) { return bytes[(uintptr_t)bytes % 4 != 0]; }

void aligned_byte_spec(void) { /* PROVED */
  _Alignas(4) char bytes[2];
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  assert(aligned_byte(bytes) == bytes[0]);
}

void unaligned_spec(void) { /* UNDECIDED: stand-in */
  _Alignas(4) char bytes[] = "abc";
  everypath_use_spec(aligned_byte, aligned_byte_spec);
  assert(aligned_byte(bytes + 1) == 'b');
}

static int is_before(const char *left, const char *right) { return left < right; }

void is_before_spec(void) { /* PROVED */
  char left, right;
  is_before(&left, &right);
}

void other_order_spec(void) { /* UNDECIDED: stand-in */
  char left, right;
  everypath_use_spec(is_before, is_before_spec);
  is_before(&right, &left);
}

static void copy_bytes(int **to, int *const *from) {
  for (unsigned i = 0; i < sizeof *to; i++)
    ((char *)to)[i] = ((const char *)from)[i];
}

void copy_bytes_spec(void) { /* PROVED */
  int target, *from = &target, *to = NULL;
  copy_bytes(&to, &from);
  assert(to == from);
}

void other_address_spec(void) { /* UNDECIDED: stand-in */
  static int target;
  int *from = &target, *to = NULL;
  everypath_use_spec(copy_bytes, copy_bytes_spec);
  copy_bytes(&to, &from);
  assert(to != from);
}

static int length(const char *start, const char *other) {
  const char *end = start;
  while (end < start + 3 && *end && start != other)
    end++;
  return end - start;
}

void length_spec(void) { /* PROVED */
  char text[3], other;
  klee_make_symbolic(text, sizeof text, "text");
  assert(length(text, &other) <= 3);
}

void offsets_are_no_addresses_spec(void) { /* PROVED */
  char other;
  everypath_use_spec(length, length_spec);
  assert(length("hello", &other) < 4);
}

static int same(int x) { return x; }

void silent_spec(void) { /* PROVED */
  if (same(klee_int("x")) < 0)
    klee_silent_exit(0);
}

void rests_on_silence_spec(void) { /* UNDECIDED: stand-in */
  everypath_use_spec(same, silent_spec);
  assert(same(-1) >= 0);
}

static void restore(char *text) {
  char kept = text[0];
  text[0] = 0;
  text[0] = kept;
}

void restore_spec(void) { /* PROVED */
  char byte = __VERIFIER_nondet_char();
  restore(&byte);
}

void read_only_spec(void) { /* REFUTED: read-only-write */
  everypath_use_spec(restore, restore_spec);
  restore("a");
}

int last_error;
int read_device(void);

void read_device_spec(void) { assert(!read_device() || last_error); /* ASSUMED */ }

void error_path_spec(void) { /* UNDECIDED: unconfirmed */
  everypath_assume_spec(read_device, read_device_spec);
  assert(!read_device());
}
