/* Concrete work that is mostly calls and pointers: builds and frees trees on the heap. */
#include <stdlib.h>

enum { NODES = 2000, ROUNDS = 40 };

struct node {
  struct node *children[2];
  unsigned key;
};

typedef int (*ordering)(const unsigned *, const unsigned *);

static int is_above(const unsigned *left, const unsigned *right) { return *left > *right; }

static void insert(struct node **link, unsigned key, ordering side) {
  if (*link) {
    insert(&(*link)->children[side(&key, &(*link)->key)], key, side);
  } else {
    *link = calloc(1, sizeof **link);
    (*link)->key = key;
  }
}

static int count_and_free(struct node *node) {
  if (!node)
    return 0;
  int count = 1 + count_and_free(node->children[0]) + count_and_free(node->children[1]);
  free(node);
  return count;
}

int main(void) {
  unsigned key = 1;
  for (int round = 0; round < ROUNDS; round++) {
    struct node *root = NULL;
    for (int i = 0; i < NODES; i++)
      insert(&root, key = key * 1664525 + 1013904223, is_above);
    if (count_and_free(root) != NODES)
      abort();
  }
  return 0;
}
