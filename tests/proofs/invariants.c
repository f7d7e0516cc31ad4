/* Loops whose count has no useful bound. */
#include <assert.h>
#include <everypath.h>
#include <stdlib.h>

void sum_spec(void) { /* PROVED */
  unsigned n = __VERIFIER_nondet_uint(), i;
  unsigned long long sum = 0;
  for (i = 0; everypath_invariant_decreasing(i <= n && sum == 4ull * i, n - i) && i < n; i++)
    sum += 4;
  assert(sum == 4ull * n);
}

void faulty_sum_spec(void) { /* REFUTED: assertion */
  unsigned n = __VERIFIER_nondet_uint(), i, sum = 0;
  for (i = 0; everypath_invariant(i <= n && sum == 4 * i) && i < n; i++)
    sum += i == 20 ? 5 : 4;
  assert(sum == 4 * n);
}

void false_at_first_spec(void) { /* UNDECIDED: invariant */
  unsigned n = __VERIFIER_nondet_uint();
  for (unsigned i = 0; everypath_invariant(i < n) && i < n; i++)
    ;
}

void false_later_spec(void) { /* UNDECIDED: invariant */
  unsigned n = __VERIFIER_nondet_uint();
  for (unsigned i = 0; everypath_invariant(i < 3000000000) && i < n; i++)
    ;
}

void too_weak_spec(void) { /* UNDECIDED: unconfirmed */
  unsigned n = __VERIFIER_nondet_uchar(), i, sum = 0;
  for (i = 0; everypath_invariant(i <= n) && i < n; i++)
    sum += 4;
  assert(sum == 4 * n);
}

void rising_measure_spec(void) { /* UNDECIDED: invariant */
  unsigned n = __VERIFIER_nondet_uchar();
  for (unsigned i = 0; everypath_invariant_decreasing(i <= n, i) && i < n; i++)
    ;
}

/* The flag changes only in a round that the first few never show. */
void late_change_spec(void) { /* UNDECIDED: unconfirmed */
  unsigned n = __VERIFIER_nondet_uint(), flag = 0;
  for (unsigned i = 0; everypath_invariant(i <= n) && i < n; i++)
    if (i == 4000000000)
      flag = 1;
  assert(!flag);
}

static struct {
  unsigned head, size, total;
  char slots[8];
} ring = {.size = 8};

static void push(char item) {
  ring.slots[ring.head] = item;
  ring.head = (ring.head + 1) % ring.size;
  ring.total++;
}

void memory_spec(void) { /* PROVED */
  while (everypath_invariant(ring.head == ring.total % 8) && __VERIFIER_nondet_bool())
    push(__VERIFIER_nondet_char());
  assert(ring.size == 8 && ring.head < 8);
}

void late_change_in_memory_spec(void) { /* UNDECIDED: unconfirmed */
  while (everypath_invariant(ring.head < 8) && __VERIFIER_nondet_bool())
    push(ring.total == 4000000000);
  assert(!ring.slots[0]);
}

void nested_spec(void) { /* PROVED */
  unsigned rows = __VERIFIER_nondet_uint(), columns = __VERIFIER_nondet_uint(), even = 0;
  for (unsigned row = 0; everypath_invariant(even % 2 == 0) && row < rows; row++)
    for (unsigned column = 0; everypath_invariant(even % 2 == 0) && column < columns; column++) {
      if (column == row)
        break;
      even += 2;
    }
  assert(even % 2 == 0);
}

void pointer_spec(void) { /* PROVED */
  size_t size = __VERIFIER_nondet_uint();
  char *start = calloc(size + 1, 1), *cursor = start, *end = start + size;
  while (everypath_invariant_decreasing(cursor >= start && cursor <= end, end - cursor) && cursor < end)
    assert(!*cursor++);
  free(start);
}

void endless_spec(void) { /* PROVED */
  for (int level = 0; everypath_invariant(level >= 0 && level <= 9);) {
    level += klee_int("up") ? level < 9 : -(level > 0);
    assert(level != 10);
  }
}

void growing_heap_spec(void) { /* UNDECIDED: invariant */
  static void **list;
  for (unsigned n = __VERIFIER_nondet_uchar(); everypath_invariant(1) && n; n--) {
    void **node = malloc(sizeof *node);
    *node = list;
    list = node;
  }
}

void outside_a_loop_spec(void) { (void)everypath_invariant(1); /* UNDECIDED: invariant */ }

/* The invariant reads what was unset before the loop. */
void unset_before_spec(void) { /* REFUTED: out-of-bounds */
  int items[8];
  for (unsigned n = __VERIFIER_nondet_uchar(), i = 0; everypath_invariant(!i || items[0] == 7) && i < n; i++)
    items[i] = 7;
}

void dropped_pointer_spec(void) { /* REFUTED: leak */
  __attribute__((unused)) char *block = malloc(4);
  for (unsigned n = __VERIFIER_nondet_uchar(); everypath_invariant(1) && n; n--)
    block = NULL;
  exit(0);
}

void vacuous_afterwards_spec(void) { /* UNDECIDED: vacuous */
  unsigned n = __VERIFIER_nondet_uint(), i = 0;
  while (everypath_invariant(i <= n) && i < n)
    i++;
  klee_assume(i > n);
}
