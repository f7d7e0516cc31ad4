/* The trees, tables and lists of <search.h>. A red-black tree that splits on the way down takes the
 * same shape as glibc's, which `twalk` and the order of comparisons reveal. */
#include "libc.h"

typedef int comparison(const void *, const void *);

struct node {
    const void *key;
    struct node *children[2], *parent;
    int red;
};

static int is_red(const struct node *node) {
    return node && node->red;
}

static int side_of(const struct node *node) {
    return node->parent->children[1] == node;
}

static void replace(struct node **root, const struct node *old, struct node *new) {
    *(old->parent ? old->parent->children + side_of(old) : root) = new;
    if (new)
        new->parent = old->parent;
}

/* Rotates `node` above its parent, and the two swap colours. */
static void lift(struct node **root, struct node *node) {
    struct node *parent = node->parent;
    int side = side_of(node), red = node->red;
    replace(root, parent, node);
    parent->children[side] = node->children[!side];
    if (parent->children[side])
        parent->children[side]->parent = parent;
    node->children[!side] = parent;
    parent->parent = node;
    node->red = parent->red;
    parent->red = red;
}

static void redden(struct node **root, struct node *node) {
    node->red = 1;
    if (!is_red(node->parent))
        return;
    if (side_of(node) == side_of(node->parent))
        node = node->parent;
    else
        lift(root, node);
    lift(root, node);
}

static struct node *insert(const void *key, struct node **root, comparison *compare) {
    struct node **link = root, *parent = NULL;
    if (*root)
        (*root)->red = 0;
    while (*link) {
        parent = *link;
        int order = compare(key, parent->key);
        if (order == 0)
            return parent;
        if (is_red(parent->children[0]) && is_red(parent->children[1])) {
            struct node *left = parent->children[0], *right = parent->children[1];
            left->red = right->red = 0;
            /* A rotation moves these links, so the descent resumes from the child itself. */
            struct node *next = fork_on_value(order > 0, 0, 1) ? right : left;
            redden(root, parent);
            link = next->parent->children + side_of(next);
        } else {
            link = parent->children + fork_on_value(order > 0, 0, 1);
        }
    }
    struct node *node = malloc(sizeof *node);
    if (node) {
        *node = (struct node){key, .parent = parent};
        redden(root, *link = node);
    }
    return node;
}

static struct node *find(const void *key, struct node *node, comparison *compare) {
    for (int order; node && (order = compare(key, node->key));)
        node = node->children[fork_on_value(order > 0, 0, 1)];
    return node;
}

/* Restores the balance for a black leaf that is about to go. */
static void make_up_for(struct node **root, struct node *node) {
    for (; node->parent && !node->red; node = node->parent) {
        int far = !side_of(node);
        if (node->parent->children[far]->red)
            lift(root, node->parent->children[far]);
        struct node *sibling = node->parent->children[far];
        if (is_red(sibling->children[0]) || is_red(sibling->children[1])) {
            if (!is_red(sibling->children[far]))
                lift(root, sibling = sibling->children[!far]);
            lift(root, sibling);
            sibling->children[far]->red = 0;
            return;
        }
        sibling->red = 1;
    }
    node->red = 0;
}

void *tsearch(const void *key, struct node **root, comparison *compare) {
    return root ? insert(key, root, compare) : NULL;
}

void *tfind(const void *key, struct node **root, comparison *compare) {
    return root ? find(key, *root, compare) : NULL;
}

void *tdelete(const void *key, struct node **root, comparison *compare) {
    struct node *found = root ? find(key, *root, compare) : NULL, *node = found;
    if (!found)
        return NULL;
    void *result = found->parent ? found->parent : found;
    if (node->children[0] && node->children[1]) {
        for (node = node->children[1]; node->children[0];)
            node = node->children[0];
        found->key = node->key;
    }
    struct node *child = node->children[!node->children[0]];
    if (child)
        child->red = 0;
    else
        make_up_for(root, node);
    replace(root, node, child);
    free(node);
    return result;
}

static void walk(const struct node *node, void (*visit)(const void *, int, int), int depth) {
    enum { BEFORE, BETWEEN, AFTER, LEAF };
    if (!node)
        return;
    if (!node->children[0] && !node->children[1]) {
        visit(node, LEAF, depth);
        return;
    }
    visit(node, BEFORE, depth);
    walk(node->children[0], visit, depth + 1);
    visit(node, BETWEEN, depth);
    walk(node->children[1], visit, depth + 1);
    visit(node, AFTER, depth);
}

void twalk(const struct node *root, void (*visit)(const void *, int, int)) {
    if (visit)
        walk(root, visit, 0);
}

static void destroy(struct node *node, void (*release)(void *)) {
    if (!node)
        return;
    destroy(node->children[0], release);
    destroy(node->children[1], release);
    release((void *)node->key);
    free(node);
}

void tdestroy(struct node *root, void (*release)(void *)) {
    destroy(root, release);
}

struct entry {
    char *key;
    void *data;
};

/* `struct hsearch_data`. It holds a tree, since hashing a symbolic key would be hard to solve. */
struct table {
    struct node *root;
    unsigned size, filled;
};

static struct table shared_table;

static int compare_entries(const void *left, const void *right) {
    return string_compare(((const struct entry *)left)->key, ((const struct entry *)right)->key, SIZE_MAX);
}

static void release_entry(void *entry) {
    free(entry);
}

/* glibc's table is full at the first odd prime that is large enough. */
static int create_table(size_t least, struct table *table) {
    if (table->size)
        return 0;
    unsigned size = least < 3 ? 3 : least | 1;
    for (unsigned divisor = 3; divisor <= size / divisor; divisor += 2) {
        if (size % divisor == 0) {
            size += 2;
            divisor = 1;
        }
    }
    *table = (struct table){.size = size};
    return 1;
}

static struct entry *search_table(struct entry entry, int enters, struct table *table) {
    struct node *node = find(&entry, table->root, compare_entries);
    if (!node && enters && table->filled < table->size) {
        struct entry *copy = memmove(resize_block(NULL, sizeof entry), &entry, sizeof entry);
        if ((node = insert(copy, &table->root, compare_entries)))
            table->filled++;
        else
            free(copy);
    }
    if (node)
        return (struct entry *)node->key;
    errno = enters ? ENOMEM : ESRCH;
    return NULL;
}

static void destroy_table(struct table *table) {
    destroy(table->root, release_entry);
    *table = (struct table){0};
}

int hcreate(size_t least) {
    return create_table(least, &shared_table);
}

int hcreate_r(size_t least, struct table *table) {
    return create_table(least, table);
}

struct entry *hsearch(struct entry entry, int enters) {
    return search_table(entry, enters, &shared_table);
}

int hsearch_r(struct entry entry, int enters, struct entry **found, struct table *table) {
    return (*found = search_table(entry, enters, table)) != NULL;
}

void hdestroy(void) {
    destroy_table(&shared_table);
}

void hdestroy_r(struct table *table) {
    destroy_table(table);
}

static void *find_in_list(const void *key, char *items, size_t count, size_t size, comparison *compare) {
    for (size_t index = 0; index < count; index++)
        if (compare(key, items + index * size) == 0)
            return items + index * size;
    return NULL;
}

void *lfind(const void *key, void *items, size_t *count, size_t size, comparison *compare) {
    return find_in_list(key, items, *count, size, compare);
}

void *lsearch(const void *key, void *items, size_t *count, size_t size, comparison *compare) {
    void *found = find_in_list(key, items, *count, size, compare);
    return found ? found : memcpy((char *)items + (*count)++ * size, key, size);
}
