/* `mmap`. A mapping is one object, so that using it after `munmap` is reported. */
#include "file_system.h"

#define MAP_FAILED ((void *)-1)

enum { PROT_WRITE = 2, PAGE_SIZE = 4096 };
enum { MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_TYPE = 0xf, MAP_ANONYMOUS = 0x20 };
/* MAP_NORESERVE, MAP_POPULATE and MAP_STACK. */
enum { MAP_HINTS = 0x4000 | 0x8000 | 0x20000 };

static struct mapping {
    struct mapping *next;
    unsigned char *start;
    size_t size;
    /* The file whose own bytes these are. */
    struct node *node;
    int is_shared;
} *mappings;

static void *refuse(int error) {
    errno = error;
    return MAP_FAILED;
}

static size_t whole_pages(size_t size) {
    return (size + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE;
}

static void *remember(unsigned char *start, size_t size, struct node *node, int is_shared) {
    struct mapping *mapping = resize_block(NULL, sizeof *mapping);
    *mapping = (struct mapping){mappings, start, size, node, is_shared};
    mappings = mapping;
    return start;
}

static void *map_copy(size_t size, struct node *node, int64_t offset) {
    unsigned char *start = memalign(PAGE_SIZE, size);
    if (!start)
        return refuse(ENOMEM);
    memset(start, 0, size);
    if (node && offset < (int64_t)node->capacity)
        memcpy(start, node->bytes + offset, size < node->capacity - offset ? size : node->capacity - offset);
    return remember(start, size, NULL, 0);
}

/* Shared memory comes with no more than malloc's alignment, so this takes a page more. */
static void *map_shared_zeros(size_t size) {
    unsigned char *block = __everypath_shared_allocate(size + PAGE_SIZE);
    return remember(block + -(uintptr_t)block % PAGE_SIZE, size, NULL, 1);
}

static void *map_file_itself(size_t size, struct node *node, int64_t offset) {
    node_reserve(node, offset + size);
    node->map_count++;
    node->open_count++;
    return remember(node->bytes + offset, size, node, 1);
}

static void *map(size_t size, int protection, int flags, int descriptor, int64_t offset) {
    int is_shared = (flags & MAP_TYPE) == MAP_SHARED;
    if (flags & ~(MAP_TYPE | MAP_ANONYMOUS | MAP_HINTS))
        __everypath_unsupported("a flag of mmap, such as MAP_FIXED");
    if (offset % PAGE_SIZE)
        return refuse(EINVAL);
    struct node *node = flags & MAP_ANONYMOUS ? NULL : descriptor_node(descriptor);
    if (!node && !(flags & MAP_ANONYMOUS))
        return MAP_FAILED;
    if (size == 0 || (!is_shared && (flags & MAP_TYPE) != MAP_PRIVATE))
        return refuse(EINVAL);
    if (size > PTRDIFF_MAX)
        return refuse(ENOMEM);
    if (!(protection & PROT_WRITE))
        __everypath_assumes("the protection of mapped memory is not checked");
    size = whole_pages(size);
    if (!node)
        return is_shared ? map_shared_zeros(size) : map_copy(size, NULL, 0);
    if (!usable_file(descriptor, O_WRONLY) ||
        (is_shared && protection & PROT_WRITE && !usable_file(descriptor, O_RDONLY)))
        return refuse(EACCES);
    if (node->type == S_IFCHR)
        __everypath_unsupported("mapping a device");
    if (node->type != S_IFREG)
        return refuse(ENODEV);
    size = each_value_up_to(size / PAGE_SIZE, SIZE_MAX) * PAGE_SIZE;
    offset = concrete_offset(node, offset);
    return is_shared ? map_file_itself(size, node, offset) : map_copy(size, node, offset);
}

void *mmap(void *hint, size_t size, int protection, int flags, int descriptor, long offset) {
    (void)hint;
    return map(size, protection, flags, descriptor, offset);
}

void *mmap64(void *hint, size_t size, int protection, int flags, int descriptor, int64_t offset) {
    (void)hint;
    return map(size, protection, flags, descriptor, offset);
}

int munmap(void *start, size_t size) {
    struct mapping **link = &mappings;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    if (size == 0 || (!mapping && (uintptr_t)start % PAGE_SIZE))
        return fail(EINVAL);
    if (!mapping || mapping->size != whole_pages(size))
        __everypath_unsupported("unmapping anything but one whole mapping");
    /* Shared bytes stay, for the file and for other processes. */
    if (!mapping->is_shared)
        free(start);
    if (mapping->node)
        mapping->node->map_count--;
    *link = mapping->next;
    free(mapping);
    return 0;
}

static int require_mapped(const unsigned char *start, size_t size) {
    for (struct mapping *mapping = mappings; mapping; mapping = mapping->next) {
        size_t offset = (uintptr_t)start - (uintptr_t)mapping->start;
        if (offset < mapping->size && size <= mapping->size - offset)
            return offset % PAGE_SIZE ? fail(EINVAL) : 0;
    }
    __everypath_unsupported("a call on pages that mmap did not give");
}

int msync(void *start, size_t size, int flags) {
    (void)flags;
    return require_mapped(start, size);
}

int mprotect(void *start, size_t size, int protection) {
    if (!(protection & PROT_WRITE))
        __everypath_assumes("the protection of mapped memory is not checked");
    return require_mapped(start, size);
}

int madvise(void *start, size_t size, int advice) {
    enum { MADV_WILLNEED = 3 };
    if ((unsigned)advice > MADV_WILLNEED)
        __everypath_unsupported("advice to madvise that changes the contents");
    return require_mapped(start, size);
}
