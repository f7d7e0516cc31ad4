/* FLAGS: --uninterpreted=mix --uninterpreted=digest --uninterpreted=next --uninterpreted=after_first --uninterpreted=apply */
#include <assert.h>
#include <everypath.h>

static unsigned key = 17, count;

static unsigned mix(unsigned x) {
  for (int round = 0; round < 30; round++)
    x = (x ^ x >> 15) * 0x2c1b3c6d + key;
  return x;
}

static unsigned digest(const unsigned char *bytes) { return bytes[0] * 31 + bytes[1]; }
static unsigned next(void) { return count++; }

void equal_arguments_spec(void) { /* PROVED */
  unsigned a = klee_int("a"), b = klee_int("b");
  assert(mix(mix(a + b)) == mix(mix((a ^ b) + 2 * (a & b))));
}

void other_arguments_spec(void) { assert(mix(klee_int("a")) == mix(klee_int("b"))); /* REFUTED: assertion */ }

void other_variable_spec(void) { /* REFUTED: assertion */
  unsigned before = mix(1);
  key++;
  assert(mix(1) == before);
}

void equal_memory_spec(void) { /* PROVED */
  unsigned char first[2];
  klee_make_symbolic(first, sizeof first, "first");
  unsigned char second[2] = {first[0], first[1]};
  assert(digest(first) == digest(second));
}

void other_memory_spec(void) { /* REFUTED: assertion */
  unsigned char bytes[2] = {1, 2};
  unsigned before = digest(bytes);
  bytes[1]++;
  assert(digest(bytes) == before);
}

void needs_the_body_spec(void) { assert(digest((unsigned char[]){0, 5}) == 5); /* UNDECIDED: unconfirmed */ }

void impure_spec(void) { next(); /* UNDECIDED: stand-in */ }

static const char *after_first(const char *text) { return text + 1; }

void other_object_spec(void) { /* REFUTED: assertion */
  char first[] = "ab", second[] = "ab";
  assert(after_first(first) == after_first(second));
}

static unsigned apply(unsigned (*function)(void)) { return function(); }
static unsigned get_key(void) { return key; }

void callback_spec(void) { /* REFUTED: assertion */
  unsigned before = apply(get_key);
  key++;
  assert(apply(get_key) == before);
}

static int is_signed(unsigned x, unsigned signature) { return mix(x) == signature; }

void signed_spec(void) { /* PROVED */
  unsigned x = klee_int("x");
  assert(is_signed(x, mix(x)));
}

/* A caller can choose a spec's inputs, and not the results of opaque functions. */
void forged_spec(void) { /* REFUTED: assertion */
  everypath_use_spec(is_signed, signed_spec);
  assert(is_signed(1, 2));
}
