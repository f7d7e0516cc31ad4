/* Paths that differ in their pointers, their blocks and what they write. */
#include <assert.h>
#include <everypath.h>
#include <stdlib.h>
#include <string.h>

struct node {
  struct node *next;
  int value;
};

static struct node *some_nodes(int most, int *count) {
  struct node *list = NULL;
  for (int i = *count = 0; i < most; i++)
    if (klee_int("keep")) {
      struct node *node = malloc(sizeof *node);
      *node = (struct node){list, i};
      list = node;
      ++*count;
    }
  return list;
}

static int free_nodes(struct node *list, int spared) {
  int count = 0;
  for (struct node *next; list; list = next, count++) {
    next = list->next;
    if (list->value != spared || count != 2)
      free(list);
  }
  return count;
}

void list_spec(void) { /* PROVED */
  int count;
  struct node *list = some_nodes(6, &count);
  assert(free_nodes(list, -1) == count);
}

void leaked_node_spec(void) { /* REFUTED: leak */
  int count;
  free_nodes(some_nodes(6, &count), 1);
}

static void free_some(int used, int freed_again) {
  char *blocks[30];
  int early[30];
  klee_make_symbolic(early, sizeof early, "early");
  for (int i = 0; i < 30; i++)
    blocks[i] = calloc(1, 4);
  for (int i = 0; i < 30; i++)
    if (early[i] > 3)
      free(blocks[i]);
  for (int i = 0; i < 30; i++) {
    if (early[i] <= (i == 17 ? used : 3))
      blocks[i][1] = 1;
    if (early[i] <= (i == 21 ? freed_again : 3))
      free(blocks[i]);
  }
}

void freed_on_one_side_spec(void) { free_some(3, 3); /* PROVED */ }
void used_after_one_side_spec(void) { free_some(4, 3); /* REFUTED: use-after-free */ }
void freed_on_both_sides_spec(void) { free_some(3, 4); /* REFUTED: double-free */ }

static void **kept;

/* A freed block keeps nothing. */
void kept_by_a_freed_block_spec(void) { /* REFUTED: leak */
  kept = malloc(sizeof *kept);
  *kept = malloc(1);
  if (klee_int("x") == 9)
    free(kept);
}

void chosen_object_spec(void) { /* PROVED */
  unsigned char left = 0, right = 0;
  for (int i = 0; i < 20; i++) {
    unsigned char *side = &left;
    if (klee_int("x") == i)
      side = &right;
    if (*side < 7)
      ++*side;
  }
  assert(left <= 7 && right <= 7 && (left == 7 || right == 7));
}

static void filter(int room) {
  char input[90], *output = malloc(room);
  int length = 0;
  klee_make_symbolic(input, sizeof input, "input");
  for (int i = 0; i < 90; i++)
    if (input[i])
      output[length++] = input[i];
  assert(length < 80 || output[79]);
  free(output);
}

void filter_spec(void) { filter(90); /* PROVED */ }
void filter_overflows_spec(void) { filter(89); /* REFUTED: out-of-bounds */ }

static char large[5000];

/* Wide symbolic writes are kept as layers, which then differ between the sides. */
static int after_layers(int at, int length, int side) {
  if (side == 1) {
    large[at] = 1;
    large[7] += 2;
  } else if (side == 2) {
    memset(large, 4, sizeof large);
  } else {
    memset(large + 5, 8, length);
  }
  return large[7];
}

void layers_spec(void) { /* PROVED */
  int at = klee_range(0, 5000, "at"), length = klee_range(0, 4000, "length"), side = klee_int("side");
  int expected = side == 1 ? 2 + (at == 7) : side == 2 ? 4 : length > 2 ? 8 : 0;
  assert(after_layers(at, length, side) == expected);
  assert(large[4500] == (side == 1 ? at == 4500 : side == 2 ? 4 : 0));
}

static void escape(int **out) {
  int local = 1;
  *out = &local;
}

void stale_on_one_side_spec(void) { /* REFUTED: use-after-return */
  int live = 1, *pointer = &live;
  if (klee_int("x") == 4)
    escape(&pointer);
  assert(*pointer);
}

/* These cannot merge, since their stacks differ. */
void apart_spec(void) { /* PROVED */
  int x = klee_int("x");
  char *bytes = x ? __builtin_alloca(1) : __builtin_alloca(2);
  bytes[!x] = 1;
  assert(bytes[!x]);
}

void size_is_unmerged_spec(void) { /* PROVED */
  char bytes[4] = {0};
  int size = 2;
  if (klee_int("long"))
    size = 4;
  klee_make_symbolic(bytes, size, "bytes");
  assert(size == 4 || !bytes[3]);
}
