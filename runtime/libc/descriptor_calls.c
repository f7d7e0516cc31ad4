/* The system calls that move bytes through a descriptor. */
#include "file_system.h"

static ssize_t write_directly(int descriptor, const void *bytes, size_t size) {
    note_unflushed_output(descriptor);
    return descriptor_write(descriptor, bytes, size);
}

static ssize_t transfer(enum direction direction, int descriptor, void *bytes, size_t size) {
    return direction == READING ? descriptor_read(descriptor, bytes, size)
                                : write_directly(descriptor, bytes, size);
}

static ssize_t transfer_at(enum direction direction, int descriptor, void *bytes, size_t size,
                           int64_t offset) {
    if (offset < 0)
        return fail(EINVAL);
    int64_t position = descriptor_seek(descriptor, 0, SEEK_CUR);
    if (position < 0)
        return -1;
    descriptor_seek(descriptor, offset, SEEK_SET);
    ssize_t count = transfer(direction, descriptor, bytes, size);
    descriptor_file(descriptor)->position = position;
    return count;
}

static ssize_t transfer_pieces(enum direction direction, int descriptor, const struct iovec *pieces,
                               int count) {
    struct open_file *file = usable_file(descriptor, direction == READING ? O_WRONLY : O_RDONLY);
    if (!file)
        return -1;
    if ((unsigned)count > MOST_PIECES)
        return fail(EINVAL);
    if (file->node && file->node->operations->transfer)
        return file->node->operations->transfer(file, direction, pieces, count);
    ssize_t total = 0;
    for (int index = 0; index < count; index++) {
        /* Having read something, the call does not wait for more. */
        if (direction == READING && total && file->node->type == S_IFIFO && !file->node->size)
            break;
        ssize_t moved = transfer(direction, descriptor, pieces[index].bytes, pieces[index].size);
        if (moved < 0)
            return total ? total : -1;
        total += moved;
        if ((size_t)moved != pieces[index].size)
            break;
    }
    return total;
}

ssize_t read(int descriptor, void *bytes, size_t size) {
    return descriptor_read(descriptor, bytes, size);
}

ssize_t __read_chk(int descriptor, void *bytes, size_t size, size_t room) {
    require_room(size, room);
    return descriptor_read(descriptor, bytes, size);
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    return write_directly(descriptor, bytes, size);
}

ssize_t readv(int descriptor, const struct iovec *pieces, int count) {
    return transfer_pieces(READING, descriptor, pieces, count);
}

ssize_t writev(int descriptor, const struct iovec *pieces, int count) {
    return transfer_pieces(WRITING, descriptor, pieces, count);
}

ssize_t copy_file_range(int from, int64_t *from_offset, int to, int64_t *to_offset, size_t size,
                        unsigned flags) {
    struct node *source = descriptor_node(from), *target = descriptor_node(to);
    if (!source || !target)
        return -1;
    if (source->type == S_IFDIR || target->type == S_IFDIR)
        return fail(EISDIR);
    if (flags || source->type != S_IFREG || target->type != S_IFREG)
        return fail(EINVAL);
    struct open_file *input = usable_file(from, O_WRONLY), *output = usable_file(to, O_RDONLY);
    if (!input || !output || output->flags & O_APPEND)
        return fail(EBADF);
    from_offset = from_offset ? from_offset : &input->position;
    to_offset = to_offset ? to_offset : &output->position;
    if ((*from_offset < 0) | (*to_offset < 0))
        return fail(EINVAL);
    int64_t start = concrete_offset(source, *from_offset), place = concrete_offset(target, *to_offset);
    int64_t count = start < source->size ? each_value_up_to(size, source->size - start) : 0;
    if (source == target && start < place + count && place < start + count)
        return fail(EINVAL);
    if (count == 0)
        return 0;
    node_reserve(source, start + count);
    node_reserve(target, place + count);
    memmove(target->bytes + place, source->bytes + start, count);
    node_resize(target, place + count > target->size ? place + count : target->size);
    *from_offset = start + count;
    *to_offset = place + count;
    return count;
}

static int advise(int descriptor, int64_t size, int advice) {
    enum { LAST_ADVICE = 5 };
    int saved_errno = errno;
    struct open_file *file = usable_file(descriptor, -1);
    errno = saved_errno;
    if (!file)
        return EBADF;
    if (file->channel || (file->node && file->node->type == S_IFIFO))
        return ESPIPE;
    return select_int((size < 0) | ((unsigned)advice > LAST_ADVICE), EINVAL, 0);
}

#define OFFSET_FUNCTIONS(suffix, offset_type)                                                    \
    offset_type lseek##suffix(int descriptor, offset_type offset, int origin) {                  \
        return descriptor_seek(descriptor, offset, origin);                                      \
    }                                                                                            \
    ssize_t pread##suffix(int descriptor, void *bytes, size_t size, offset_type offset) {        \
        return transfer_at(READING, descriptor, bytes, size, offset);                            \
    }                                                                                            \
    ssize_t __pread##suffix##_chk(int descriptor, void *bytes, size_t size, offset_type offset,  \
                                  size_t room) {                                                 \
        require_room(size, room);                                                                \
        return transfer_at(READING, descriptor, bytes, size, offset);                            \
    }                                                                                            \
    ssize_t pwrite##suffix(int descriptor, const void *bytes, size_t size, offset_type offset) { \
        return transfer_at(WRITING, descriptor, (void *)bytes, size, offset);                    \
    }                                                                                            \
    int posix_fadvise##suffix(int descriptor, offset_type start, offset_type size, int advice) { \
        (void)start;                                                                             \
        return advise(descriptor, size, advice);                                                 \
    }

OFFSET_FUNCTIONS(, long)
OFFSET_FUNCTIONS(64, int64_t)

static int synchronise(int descriptor) {
    struct node *node = descriptor_node(descriptor);
    if (!node)
        return -1;
    return node->type == S_IFREG || node->type == S_IFDIR ? 0 : fail(EINVAL);
}

int fsync(int descriptor) {
    return synchronise(descriptor);
}

int fdatasync(int descriptor) {
    return synchronise(descriptor);
}

int syncfs(int descriptor) {
    return usable_file(descriptor, -1) ? 0 : -1;
}

/* Every write has already reached the only copy that there is. */
void sync(void) {}
