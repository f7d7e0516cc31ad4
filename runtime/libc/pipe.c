/* Pipes, with a name or without, and the other nodes that `mknod` makes. */
#include "file_system.h"
#include "scheduler.h"

enum { PIPE_CAPACITY = 65536, ATOMIC_WRITE = 4096 };

static int wait_on(struct open_file *file, struct wait *wait) {
    if (!(file->flags & O_NONBLOCK))
        return wait_for_change(wait);
    /* A caller that tries again and again must not keep the others from running. */
    if (wait->is_stuck++)
        return fail(EAGAIN);
    take_turns();
    return 0;
}

static void refuse_threads(void) {
    if (__everypath_thread_number() >= 0)
        __everypath_unsupported("reading a pipe in a program with threads");
}

static ssize_t read_pipe(struct open_file *file, void *bytes, size_t size) {
    refuse_threads();
    struct node *pipe = file->node;
    struct wait wait = {.deadline = NEVER, .restarts = 1};
    while (!pipe->size && pipe->writers && size)
        if (wait_on(file, &wait) < 0)
            return -1;
    size = each_value_up_to(size, pipe->size);
    if (size) {
        memmove(bytes, pipe->bytes, size);
        pipe->size -= size;
        memmove(pipe->bytes, pipe->bytes + size, pipe->size);
    }
    signals_deliver();
    return size;
}

static ssize_t write_pipe(struct open_file *file, const void *bytes, size_t size) {
    struct node *pipe = file->node;
    struct wait wait = {.deadline = NEVER, .restarts = 1};
    size_t count = 0;
    size = each_value_up_to(size, PTRDIFF_MAX);
    while (count < size) {
        size_t room = PIPE_CAPACITY - pipe->size, part = size - count < room ? size - count : room;
        if (!pipe->readers) {
            signal_post(this_process(), SIGPIPE, (struct cause){SI_USER, this_process()->id});
            signals_deliver();
            return count ? (ssize_t)count : fail(EPIPE);
        }
        if (part == 0 || (part < size && size <= ATOMIC_WRITE)) {
            if (wait_on(file, &wait) < 0)
                return count ? (ssize_t)count : -1;
            continue;
        }
        node_reserve(pipe, pipe->size + part);
        memmove(pipe->bytes + pipe->size, (const char *)bytes + count, part);
        pipe->size += part;
        count += part;
        wait.is_stuck = 0;
        wait.restarts = 0;
    }
    return count;
}

static int reads(struct open_file *file) {
    return (file->flags & O_ACCMODE) != O_WRONLY;
}

static int writes(struct open_file *file) {
    return (file->flags & O_ACCMODE) != O_RDONLY;
}

static void close_pipe(struct open_file *file) {
    struct node *pipe = file->node;
    pipe->readers -= reads(file);
    pipe->writers -= writes(file);
    if (!pipe->readers && !pipe->writers)
        pipe->size = 0;
}

static int open_pipe(struct open_file *file) {
    struct node *pipe = file->node;
    if (file->flags & O_NONBLOCK && !reads(file) && !pipe->readers)
        return fail(ENXIO);
    pipe->readers += reads(file), pipe->readers_seen += reads(file);
    pipe->writers += writes(file), pipe->writers_seen += writes(file);
    if (file->flags & O_NONBLOCK || (pipe->readers && pipe->writers) || !pipe->links)
        return 0;
    /* The other end may come and go again before this process has its next turn. */
    unsigned *partners = reads(file) ? &pipe->writers_seen : &pipe->readers_seen, before = *partners;
    for (struct wait wait = {.deadline = NEVER, .restarts = 1}; *partners == before;) {
        if (wait_for_change(&wait) < 0) {
            close_pipe(file);
            return -1;
        }
    }
    return 0;
}

static int pipe_events(struct open_file *file) {
    refuse_threads();
    struct node *pipe = file->node;
    int events = 0;
    if (reads(file))
        events |= (pipe->size ? POLLIN : 0) | (!pipe->writers && pipe->writers_seen ? POLLHUP : 0);
    if (writes(file))
        events |= (PIPE_CAPACITY - pipe->size >= ATOMIC_WRITE ? POLLOUT : 0) | (pipe->readers ? 0 : POLLERR);
    return events;
}

static const struct file_operations pipe_operations = {read_pipe, write_pipe, open_pipe, close_pipe,
                                                       pipe_events};

static int make_pipe(int ends[2], int flags) {
    if (flags & O_DIRECT)
        __everypath_unsupported("O_DIRECT");
    if (flags & ~(O_CLOEXEC | O_NONBLOCK))
        return fail(EINVAL);
    struct node *pipe = node_create(S_IFIFO, 0600);
    pipe->operations = &pipe_operations;
    int reading = node_open(pipe, O_RDONLY | flags);
    if (reading < 0)
        return -1;
    int writing = node_open(pipe, O_WRONLY | flags);
    if (writing < 0) {
        descriptor_close(reading);
        return fail(EMFILE);
    }
    ends[0] = reading, ends[1] = writing;
    return 0;
}

int pipe(int ends[2]) {
    return make_pipe(ends, 0);
}

int pipe2(int ends[2], int flags) {
    return make_pipe(ends, flags);
}

static int make_node(int folder, const char *path, unsigned mode) {
    static const enum node_type allowed[] = {S_IFREG, S_IFIFO, S_IFSOCK};
    struct place place;
    unsigned type = mode & S_IFMT ? mode & S_IFMT : S_IFREG;
    if (type == S_IFDIR)
        return fail(EPERM);
    if (find_free_place(folder, path, S_IFREG, &place) < 0)
        return -1;
    for (size_t index = 0; index < COUNT_OF(allowed); index++) {
        if (type != allowed[index])
            continue;
        struct node *node = node_create(allowed[index], mode & 07777 & ~creation_mask);
        if (node->type == S_IFIFO)
            node->operations = &pipe_operations;
        folder_add(place.folder, place.name, place.longest, node);
        return 0;
    }
    return fail(type == S_IFCHR || type == S_IFBLK ? EPERM : EINVAL);
}

int mkfifo(const char *path, unsigned mode) {
    return make_node(AT_FDCWD, path, mode | S_IFIFO);
}

int mkfifoat(int folder, const char *path, unsigned mode) {
    return make_node(folder, path, mode | S_IFIFO);
}

int mknod(const char *path, unsigned mode, uint64_t device) {
    return device >> 32 ? fail(EINVAL) : make_node(AT_FDCWD, path, mode);
}

int mknodat(int folder, const char *path, unsigned mode, uint64_t device) {
    return device >> 32 ? fail(EINVAL) : make_node(folder, path, mode);
}
