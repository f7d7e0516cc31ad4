/* Puts the input's bytes into BSD's red-black tree, and takes them out in rising order. */
#include "workload.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/tree.h>

struct node {
    RB_ENTRY(node) links;
    int key;
};

static int compare(struct node *left, struct node *right) { return left->key - right->key; }

RB_HEAD(tree, node);
RB_PROTOTYPE(tree, node, links, compare)
RB_GENERATE(tree, node, links, compare)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct tree tree = RB_INITIALIZER(&tree);
    for (size_t at = 0; at < size; at++) {
        struct node *node = malloc(sizeof *node);
        node->key = data[at];
        if (RB_INSERT(tree, &tree, node))
            free(node);
    }
    for (int previous = -1; !RB_EMPTY(&tree);) {
        struct node *least = RB_MIN(tree, &tree);
        assert(least->key > previous);
        previous = least->key;
        RB_REMOVE(tree, &tree, least);
        free(least);
    }
    return 0;
}
