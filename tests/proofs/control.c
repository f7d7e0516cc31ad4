/* Each has far too many paths to list. */
#include <assert.h>
#include <everypath.h>
#include <setjmp.h>
#include <string.h>

/* The faults at the end are meant. */
#pragma clang diagnostic ignored "-Wunused-but-set-variable"
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
#pragma clang diagnostic ignored "-Wtautological-overlap-compare"

enum { N = 40 };

static int find(const unsigned char *bytes, unsigned char wanted) {
  for (int i = 0; i < N; i++)
    if (bytes[i] == wanted)
      return i;
  return -1;
}

void early_return_spec(void) { /* PROVED */
  unsigned char bytes[N];
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  for (unsigned char wanted = 0; wanted < 8; wanted++) {
    int at = find(bytes, wanted);
    assert(at == -1 || bytes[at] == wanted);
  }
}

void late_match_spec(void) { /* REFUTED: assertion */
  unsigned char bytes[N];
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  assert(find(bytes, 1) + find(bytes, 2) + find(bytes, 3) != 3 * N - 6);
}

void break_and_continue_spec(void) { /* PROVED */
  char text[N];
  int letters = 0, skipped = 0, i;
  klee_make_symbolic(text, sizeof text, "text");
  for (i = 0; i < 24; i++) {
    if (text[i] == ' ' || text[i] == '\t') {
      skipped++;
      continue;
    }
    if (!text[i])
      break;
    letters++;
  }
  assert(letters <= 24 && skipped <= 24 && (i == 24 || !text[i]));
}

static int run_machine(void) {
  unsigned char code[N];
  int state = 0;
  klee_make_symbolic(code, sizeof code, "code");
  for (int i = 0; i < N; i++)
    switch (code[i]) {
    case 'a':
    case 'b':
      state = state == 7 ? 0 : state + 1;
      break;
    case 'z':
      state = 0;
      /* fall through */
    case 'y':
      state |= 1;
      break;
    }
  return state;
}

void switch_spec(void) { assert(run_machine() < 8); /* PROVED */ }
void switch_reaches_spec(void) { assert(run_machine() != 6); /* REFUTED: assertion */ }

static int twice(int n) { return 2 * n; }
static int negated(int n) { return -n; }

void function_pointer_spec(void) { /* PROVED */
  for (int i = 0; i < N; i++) {
    int flag = klee_int("flag");
    int (*chosen)(int) = flag ? twice : negated;
    assert(chosen(i) == (flag ? 2 * i : -i));
  }
}

/* The inputs that a path takes depend on earlier ones. */
void conditional_inputs_spec(void) { /* REFUTED: assertion */
  unsigned taken = 0, last = 0;
  for (int i = 0; i < 20; i++)
    if (__VERIFIER_nondet_bool())
      taken++, last = __VERIFIER_nondet_uint();
    else if (i & 1)
      __VERIFIER_nondet_char();
  assert(taken != 13 || last != 0xabcdef);
}

static unsigned ones(unsigned bits) { return bits ? (bits & 1) + ones(bits >> 1) : 0; }

void recursion_spec(void) { /* PROVED */
  unsigned char bits = __VERIFIER_nondet_uchar();
  assert(ones(bits) == (unsigned)__builtin_popcount(bits));
}

void bounded_count_spec(void) { /* PROVED */
  int count = klee_range(0, 200, "count"), sum = 0;
  for (int i = 0; i < count; i++)
    sum += 3;
  assert(sum == 3 * count);
}

void long_jump_spec(void) { /* PROVED */
  jmp_buf out;
  volatile int count = 0;
  if (!setjmp(out))
    for (int i = 0; i < 12; i++) {
      if (klee_int("step") > 0)
        count++;
      if (count == 5)
        longjmp(out, 1);
    }
  assert(count <= 5);
}

void library_spec(void) { /* PROVED */
  char text[9], copy[9];
  klee_make_symbolic(text, sizeof text, "text");
  text[8] = 0;
  for (int i = 0; i < 8; i++)
    if (text[i] >= 'a' && text[i] <= 'z')
      text[i] -= 32;
  strcpy(copy, text);
  assert(!strchr(copy, 'q') && !strcmp(copy, text));
}

void rare_overflow_spec(void) { /* REFUTED: signed-overflow */
  int total = 2147483647 - 29;
  for (int i = 0; i < 30; i++)
    if (klee_int("vote") == i)
      total++;
}

void set_on_one_side_spec(void) { /* REFUTED: uninitialized */
  int value, x = klee_int("x");
  if (x != 77)
    value = 1;
  if (value)
    x = 0;
}

void set_where_used_spec(void) { /* PROVED */
  int value, x = klee_int("x");
  if (x != 77)
    value = 1;
  assert(x == 77 || value == 1);
}

void vacuous_spec(void) { /* UNDECIDED: vacuous */
  int x = klee_int("x");
  klee_assume(x > 5 && x < 3);
  assert(0);
}
