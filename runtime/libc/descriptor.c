/* The table of descriptors, and the three that a program starts with. */
#include "file_system.h"

struct slot {
    struct open_file *file;
    int flags;
};

static struct open_file standard_files[] = {
    {.flags = O_RDONLY | O_LARGEFILE, .references = 1, .is_static = 1},
    {.flags = O_WRONLY, .references = 1, .is_static = 1, .channel = 1},
    {.flags = O_WRONLY, .references = 1, .is_static = 1, .channel = 2},
};

/* The table starts small, since most programs open little. */
static struct slot first_table[8] = {{standard_files}, {standard_files + 1}, {standard_files + 2}};
static struct slot *table = first_table;
static unsigned table_size = COUNT_OF(first_table);

unsigned failures_left;
int failing_calls[FALLIBLE_CALLS];

uint64_t each_value_up_to(uint64_t value, uint64_t limit) {
    if (value >= limit)
        return limit;
    if (!is_symbolic_u64(value))
        return value;
    uint64_t low = 0, end = 1;
    while (end < limit && value >= end)
        low = end, end *= 2;
    while (end - low > 1) {
        uint64_t middle = low + (end - low) / 2;
        if (value < middle)
            end = middle;
        else
            low = middle;
    }
    return low;
}

/* A symbolic number forks once for each open descriptor, and once for all the others. */
static struct slot *open_slot(int descriptor) {
    if (is_symbolic_int(descriptor)) {
        for (unsigned index = 0; index < table_size; index++)
            if (table[index].file && (unsigned)descriptor == index)
                return table + index;
    } else if ((unsigned)descriptor < table_size && table[descriptor].file) {
        return table + descriptor;
    }
    errno = EBADF;
    return NULL;
}

struct open_file *descriptor_file(int descriptor) {
    struct slot *slot = open_slot(descriptor);
    return slot ? slot->file : NULL;
}

int *descriptor_flags(int descriptor) {
    return &open_slot(descriptor)->flags;
}

struct open_file *usable_file(int descriptor, int refused) {
    struct slot *slot = open_slot(descriptor);
    if (slot && (slot->file->flags & O_ACCMODE) != refused && !(slot->file->flags & O_PATH))
        return slot->file;
    errno = EBADF;
    return NULL;
}

static void release(struct open_file *file) {
    if (--file->references)
        return;
    struct node *node = file->node;
    if (node) {
        if (node->operations->close && !(file->flags & O_PATH))
            node->operations->close(file);
        node->open_count--;
        node_free_if_unused(node);
    }
    if (!file->is_static)
        __everypath_shared_free(file);
}

static int install(unsigned descriptor, struct open_file *file, int flags) {
    file->references++;
    if (descriptor >= table_size) {
        unsigned size = 2 * descriptor;
        struct slot *larger = memset(resize_block(NULL, size * sizeof *table), 0, size * sizeof *table);
        memcpy(larger, table, table_size * sizeof *table);
        if (table != first_table)
            free(table);
        table = larger, table_size = size;
    }
    if (table[descriptor].file)
        release(table[descriptor].file);
    table[descriptor] = (struct slot){file, (flags & O_CLOEXEC) != 0};
    return descriptor;
}

int descriptor_add(struct open_file *file, int lowest, int flags) {
    unsigned descriptor = each_value_up_to(lowest, DESCRIPTOR_LIMIT);
    while (descriptor < table_size && table[descriptor].file)
        descriptor++;
    if (descriptor < DESCRIPTOR_LIMIT)
        return install(descriptor, file, flags);
    file->references++;
    release(file);
    return fail(EMFILE);
}

int descriptor_duplicate_to(int descriptor, int copy, int flags) {
    struct open_file *file = descriptor_file(descriptor);
    if (!file || (unsigned)copy >= DESCRIPTOR_LIMIT)
        return fail(EBADF);
    return descriptor == copy ? copy : install(each_value_up_to(copy, DESCRIPTOR_LIMIT), file, flags);
}

int descriptor_close(int descriptor) {
    struct slot *slot = open_slot(descriptor);
    if (!slot)
        return -1;
    struct open_file *file = slot->file;
    slot->file = NULL;
    release(file);
    return FAILS_NOW(FAIL_CLOSE) ? fail(EIO) : 0;
}

void descriptors_close_from(unsigned lowest) {
    for (unsigned descriptor = lowest; descriptor < table_size; descriptor++) {
        if (table[descriptor].file)
            release(table[descriptor].file);
        table[descriptor].file = NULL;
    }
}

void descriptors_share(void) {
    for (unsigned descriptor = 0; descriptor < table_size; descriptor++) {
        struct open_file *file = table[descriptor].file;
        if (file && file->is_static) {
            struct open_file *shared = __everypath_shared_allocate(sizeof *shared);
            *shared = *file;
            shared->is_static = 0;
            for (unsigned other = descriptor; other < table_size; other++)
                if (table[other].file == file)
                    table[other].file = shared;
        }
        if (file)
            table[descriptor].file->references++;
    }
}

ssize_t descriptor_read(int descriptor, void *bytes, size_t size) {
    struct open_file *file = usable_file(descriptor, O_WRONLY);
    if (!file)
        return -1;
    if (FAILS_NOW(FAIL_READ))
        return fail(EIO);
    return file_node(file)->operations->read(file, bytes, size);
}

ssize_t descriptor_write(int descriptor, const void *bytes, size_t size) {
    struct open_file *file = usable_file(descriptor, O_RDONLY);
    if (!file)
        return -1;
    if (FAILS_NOW(FAIL_WRITE))
        return fail(EIO);
    if (!file->channel)
        return file->node->operations->write(file, bytes, size);
    __everypath_write(file->channel, bytes, size);
    return size;
}

int descriptor_channel(int descriptor) {
    struct open_file *file = (unsigned)descriptor < table_size ? table[descriptor].file : NULL;
    return file ? file->channel : 0;
}

int descriptor_put_if(int descriptor, int condition, unsigned char byte) {
    struct open_file *file = (unsigned)descriptor < table_size ? table[descriptor].file : NULL;
    if (file && file->channel && !failures_left) {
        __everypath_put_if(condition, file->channel, byte);
        return 0;
    }
    if (file && file->node && file->node->type == S_IFCHR)
        return descriptor_write(descriptor, &byte, condition) < 0 ? -1 : 0;
    return condition && descriptor_write(descriptor, &byte, 1) < 0 ? -1 : 0;
}

int64_t descriptor_seek(int descriptor, int64_t offset, int origin) {
    struct open_file *file = usable_file(descriptor, -1);
    if (!file)
        return -1;
    if ((unsigned)origin > SEEK_HOLE)
        return fail(EINVAL);
    if (file->channel)
        return fail(ESPIPE);
    /* Closing a stream asks this, which is no reason to make up a standard input. */
    if (!file->node && origin == SEEK_CUR && offset == 0)
        return 0;
    struct node *node = file_node(file);
    if (node->type == S_IFIFO || node->type == S_IFSOCK)
        return fail(ESPIPE);
    if (node->type == S_IFCHR)
        return 0;
    if (origin == SEEK_CUR)
        offset += file->position;
    else if (origin == SEEK_END)
        offset += node->size;
    else if (origin != SEEK_SET && (uint64_t)offset >= (uint64_t)node->size)
        return fail(ENXIO);
    else if (origin == SEEK_HOLE)
        offset = node->size;
    if (offset < 0)
        return fail(EINVAL);
    return file->position = concrete_offset(node, offset);
}
