/* Specs that stand in for their functions. */
#include <assert.h>
#include <everypath.h>
#include <stdlib.h>

static int clamp(int x, int high) { return x < 0 ? 0 : x > high ? high : x; }

void clamp_spec(void) { /* PROVED */
  int x = klee_int("x"), high = klee_int("high");
  klee_assume(high >= 0);
  int result = clamp(x, high);
  assert(result >= 0 && result <= high);
}

void index_spec(void) { /* PROVED */
  int table[10] = {0};
  everypath_use_spec(clamp, clamp_spec);
  for (int i = 0; i < 3; i++)
    table[clamp(klee_int("x"), 9)]++;
}

void real_bug_spec(void) { /* REFUTED: out-of-bounds */
  int table[10] = {0};
  everypath_use_spec(clamp, clamp_spec);
  table[clamp(klee_int("x"), 10)]++;
}

void needs_more_spec(void) { /* UNDECIDED: unconfirmed */
  everypath_use_spec(clamp, clamp_spec);
  assert(clamp(3, 9) == 3);
}

void breaks_precondition_spec(void) { /* UNDECIDED: precondition */
  everypath_use_spec(clamp, clamp_spec);
  clamp(3, klee_int("high"));
}

void wrong_clamp_spec(void) { assert(clamp(klee_int("x"), 9) < 9); /* REFUTED: assertion */ }

void rests_on_wrong_spec(void) { /* UNDECIDED: stand-in */
  everypath_use_spec(clamp, wrong_clamp_spec);
  assert(clamp(klee_int("x"), 9) < 10);
}

void fixed_high_spec(void) { assert(clamp(klee_int("x"), 9) < 10); /* PROVED */ }

void other_high_spec(void) { /* UNDECIDED: precondition */
  everypath_use_spec(clamp, fixed_high_spec);
  clamp(20, 15);
}

void assumes_afterwards_spec(void) { klee_assume(clamp(klee_int("x"), 9) == 1); /* PROVED */ }

void rests_on_assumption_spec(void) { /* UNDECIDED: stand-in */
  everypath_use_spec(clamp, assumes_afterwards_spec);
  clamp(5, 9);
}

struct pair {
  int low, high, tag;
};
static unsigned swaps, unrelated;

static int *order(struct pair *pair, int *spare) {
  if (pair->low > pair->high) {
    *spare = pair->low, pair->low = pair->high, pair->high = *spare;
    swaps++;
  }
  return &pair->high;
}

void order_spec(void) { /* PROVED */
  struct pair pair;
  int spare = klee_int("spare");
  swaps = klee_int("swaps");
  pair.low = klee_int("low"), pair.high = klee_int("high");
  order(&pair, &spare);
  assert(pair.low <= pair.high);
}

void memory_spec(void) { /* PROVED */
  struct pair *pairs = calloc(2, sizeof *pairs);
  int spare = 0;
  everypath_use_spec(order, order_spec);
  pairs[1] = (struct pair){klee_int("a"), klee_int("b"), 7};
  unrelated = 5;
  assert(*order(pairs + 1, &spare) >= pairs[1].low);
  assert(pairs[1].tag == 7 && pairs[0].high == 0 && unrelated == 5);
  free(pairs);
}

/* The spec says nothing of the count, which is no reason to think that it stays. */
void forgotten_write_spec(void) { /* REFUTED: assertion */
  struct pair pair = {klee_int("a"), klee_int("b"), 7};
  int spare = 0;
  everypath_use_spec(order, order_spec);
  order(&pair, &spare);
  assert(swaps == 0);
}

void overlap_spec(void) { /* UNDECIDED: precondition */
  struct pair pair = {1, 2, 7};
  everypath_use_spec(order, order_spec);
  order(&pair, &pair.high);
}

void short_object_spec(void) { /* UNDECIDED: precondition */
  int two[2] = {1, 2}, spare = 0;
  everypath_use_spec(order, order_spec);
  order((struct pair *)two, &spare);
}

static void copy(struct pair *to, const struct pair *from) { *to = *from; }

void copy_spec(void) { /* PROVED */
  struct pair to, from;
  from.low = klee_int("low");
  copy(&to, &from);
  assert(to.low == from.low);
}

/* The spec leaves the tags unset, but they are copied all the same. */
void unset_in_the_spec_spec(void) { /* REFUTED: assertion */
  struct pair to = {1, 2, 3}, from = {4, 5, 6};
  everypath_use_spec(copy, copy_spec);
  copy(&to, &from);
  assert(to.tag == 3);
}

static int limit = 9;
static int limited(int x) { return clamp(x, limit); }

void limited_spec(void) { /* PROVED */
  everypath_use_spec(clamp, clamp_spec);
  assert(limited(klee_int("x")) <= 9);
}

void two_levels_spec(void) { /* PROVED */
  everypath_use_spec(limited, limited_spec);
  assert(limited(klee_int("x")) < 10);
}

void changed_variable_spec(void) { /* REFUTED: assertion */
  everypath_use_spec(limited, limited_spec);
  limit = 20;
  assert(limited(klee_int("x")) < 10);
}

static void release(char *block) { free(block); }

void release_spec(void) { release(malloc(1)); /* PROVED */ }

void hidden_free_spec(void) { /* UNDECIDED: stand-in */
  char *block = malloc(1);
  everypath_use_spec(release, release_spec);
  release(block);
  free(block);
}

int read_sensor(int *status);

void sensor_spec(void) { /* ASSUMED */
  int status, value = read_sensor(&status);
  assert(value >= 0 && value < 1024 && status <= 0);
}

void driver_spec(void) { /* PROVED */
  int status;
  everypath_assume_spec(read_sensor, sensor_spec);
  assert(read_sensor(&status) / 4 < 256 && status < 1);
}
