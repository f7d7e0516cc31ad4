/* Nodes, the contents of regular files, and what stands behind the standard descriptors. */
#include "file_system.h"

enum { LARGEST_CONTENTS = 1 << 28, UNGIVEN_INPUT_SIZE = 8 };

/* File systems differ in the offsets that they take above this. */
#define LARGEST_OFFSET ((int64_t)1 << 40)

struct file_system *file_system(void) {
    static struct file_system *system;
    if (!system)
        system = __everypath_shared_allocate(sizeof *system);
    return system;
}

static ssize_t read_contents(struct open_file *file, void *bytes, size_t size) {
    struct node *node = file->node;
    if (node->type == S_IFDIR)
        return fail(EISDIR);
    if (file->position >= node->size)
        return 0;
    size = each_value_up_to(size, node->size - file->position);
    size_t stored = file->position < (int64_t)node->capacity ? node->capacity - file->position : 0;
    if (stored && size)
        memmove(bytes, node->bytes + file->position, size < stored ? size : stored);
    if (size > stored)
        memset((char *)bytes + stored, 0, size - stored);
    file->position += size;
    return size;
}

static ssize_t write_contents(struct open_file *file, const void *bytes, size_t size) {
    struct node *node = file->node;
    size = each_value_up_to(size, LARGEST_CONTENTS + 1);
    if (size == 0)
        return 0;
    if (file->flags & O_APPEND)
        file->position = node->size;
    node_reserve(node, file->position + size);
    memmove(node->bytes + file->position, bytes, size);
    file->position += size;
    if (file->position > node->size)
        node->size = file->position;
    node_mark_modified(node);
    return size;
}

static const struct file_operations contents_operations = {read_contents, write_contents};

struct node *node_create(enum node_type type, unsigned permissions) {
    struct node *node = __everypath_shared_allocate(sizeof *node);
    node->operations = &contents_operations;
    node->type = type;
    node->permissions = permissions;
    node->user = USER_ID;
    node->group = GROUP_ID;
    node->number = ++file_system()->nodes_made + 1;
    node->accessed = node->modified = node->changed = calendar_time();
    return node;
}

struct node *node_with_contents(enum node_type type, unsigned permissions, const void *bytes,
                                size_t size) {
    struct node *node = node_create(type, permissions);
    /* The extra byte ends the target of a link. */
    node_reserve(node, size + 1);
    memmove(node->bytes, bytes, size);
    node->size = size;
    return node;
}

void node_reserve(struct node *node, uint64_t size) {
    if (size <= node->capacity)
        return;
    if (size > LARGEST_CONTENTS)
        __everypath_unsupported("a file that holds more than 256 MiB");
    if (node->map_count)
        __everypath_unsupported("a file that grows while it is mapped as shared");
    size_t capacity = size + node->capacity / 2;
    unsigned char *bytes = __everypath_shared_allocate(capacity);
    if (node->bytes)
        memcpy(bytes, node->bytes, node->capacity);
    __everypath_shared_free(node->bytes);
    node->bytes = bytes;
    node->capacity = capacity;
}

void node_resize(struct node *node, int64_t size) {
    if (size < node->size && size < (int64_t)node->capacity)
        memset(node->bytes + size, 0, node->capacity - size);
    node->size = size;
    node_mark_modified(node);
}

void node_mark_modified(struct node *node) {
    node->modified = node->changed = calendar_time();
}

/* The node itself stays, since it may still be some process's current folder. */
void node_free_if_unused(struct node *node) {
    if (node->links || node->open_count)
        return;
    __everypath_shared_free(node->bytes);
    node->bytes = NULL;
    node->capacity = 0;
}

int node_permits(struct node *node, int access) {
    if (access & W_OK && node->is_read_only && node->type != S_IFCHR)
        return fail(EROFS);
    unsigned granted = node->user == USER_ID ? node->permissions >> 6 : node->permissions;
    return access & ~granted ? fail(EACCES) : 0;
}

int node_open(struct node *node, int flags) {
    struct open_file *file = __everypath_shared_allocate(sizeof *file);
    file->node = node;
    file->flags = flags & ~(O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC);
    if (!(flags & O_PATH)) {
        file->channel = node->channel;
        if (node->operations->open && node->operations->open(file) < 0) {
            __everypath_shared_free(file);
            return -1;
        }
    }
    node->open_count++;
    return descriptor_add(file, 0, flags);
}

int64_t concrete_offset(struct node *node, int64_t offset) {
    if (offset <= node->size)
        return each_value_up_to(offset, node->size);
    if (offset > LARGEST_OFFSET)
        __everypath_unsupported("a position in a file above 1 TiB");
    /* Of the values that are left, a small one keeps the file cheap. */
    if (is_symbolic_u64(offset) && offset <= node->size + BLOCK_SIZE)
        return __everypath_fix(offset, "a position just past the end of a file");
    return __everypath_fix(offset, "a position past the end of a file");
}

static struct node *make_standard_input(void) {
    const char *path;
    const void *bytes;
    unsigned mode;
    size_t size;
    for (int index = 0; (bytes = __everypath_given_file(index, &path, &mode, &size)); index++)
        if (!*path)
            return node_with_contents(S_IFREG, 0644, bytes, size);
    if (__everypath_has_concrete_inputs()) {
        unsigned length;
        klee_make_symbolic(&length, sizeof length, "stdin_length");
        unsigned char text[length + 1];
        klee_make_symbolic(text, length, "stdin_text");
        return node_with_contents(S_IFREG, 0644, text, length);
    }
    unsigned char input[UNGIVEN_INPUT_SIZE];
    klee_make_symbolic(input, sizeof input, "stdin");
    __everypath_assumes("standard input is 8 symbolic bytes; --sym-stdin N or --stdin FILE gives another");
    return node_with_contents(S_IFREG, 0644, input, sizeof input);
}

struct node *file_node(struct open_file *file) {
    if (file->node)
        return file->node;
    if (file->channel) {
        file->node = node_create(S_IFIFO, 0600);
        file->node->channel = file->channel;
    } else {
        struct file_system *system = file_system();
        if (!system->standard_input)
            system->standard_input = make_standard_input();
        file->node = system->standard_input;
    }
    file->node->links = file->node->open_count = 1;
    return file->node;
}

struct node *descriptor_node(int descriptor) {
    struct open_file *file = usable_file(descriptor, -1);
    return file ? file_node(file) : NULL;
}

struct node *descriptor_any_node(int descriptor) {
    struct open_file *file = descriptor_file(descriptor);
    return file ? file_node(file) : NULL;
}
