/* The `stat` family, and other questions about a file. */
#include "file_system.h"

enum { FILE_DEVICE = 0x2a, PIPE_DEVICE = 0xd, HOST_DEVICE = 0x801, SECTOR_SIZE = 512 };

#if defined __x86_64__
struct stat {
    uint64_t device, number, links;
    unsigned mode, user, group;
    uint64_t special_device;
    int64_t size, block_size, blocks;
    struct timespec accessed, modified, changed;
    long reserved[3];
};
#define stat64_layout stat
#elif defined __i386__
#define STAT_LAYOUT(name, offset_type, last_field)               \
    struct name {                                                \
        uint64_t device;                                         \
        unsigned padding, number, mode, links, user, group;      \
        uint64_t special_device;                                 \
        unsigned more_padding;                                   \
        offset_type size;                                        \
        long block_size;                                         \
        offset_type blocks;                                      \
        struct timespec accessed, modified, changed;             \
        uint64_t last_field;                                     \
    }
STAT_LAYOUT(stat, long, reserved);
STAT_LAYOUT(stat64_layout, int64_t, long_number);
#else
struct stat {
    uint64_t device, number;
    unsigned mode, links, user, group;
    uint64_t special_device, padding;
    int64_t size;
    int block_size;
    int64_t blocks;
    struct timespec accessed, modified, changed;
    int reserved[2];
};
#define stat64_layout stat
#endif

struct statx {
    unsigned mask, block_size;
    uint64_t attributes;
    unsigned links, user, group;
    unsigned short mode, padding;
    uint64_t number, size, blocks, attributes_mask;
    struct statx_time {
        int64_t seconds;
        unsigned nanoseconds, padding;
    } accessed, born, changed, modified;
    unsigned special_major, special_minor, major, minor;
    uint64_t spare[14];
};

static unsigned device_of(struct node *node) {
    if (node->is_read_only)
        return HOST_DEVICE;
    return node->type == S_IFIFO && node->channel ? PIPE_DEVICE : FILE_DEVICE;
}

static int64_t size_of(struct node *node) {
    return node->type == S_IFDIR ? BLOCK_SIZE : node->type == S_IFIFO ? 0 : node->size;
}

static int64_t blocks_of(struct node *node) {
    int64_t stored = node->size < (int64_t)node->capacity ? node->size : (int64_t)node->capacity;
    if (node->type != S_IFREG)
        stored = node->type == S_IFDIR;
    return (stored + BLOCK_SIZE - 1) / BLOCK_SIZE * (BLOCK_SIZE / SECTOR_SIZE);
}

static struct node *node_to_describe(int folder, const char *path, int flags) {
    enum { AT_NO_AUTOMOUNT = 0x800, AT_STATX_SYNC_TYPE = 0x6000 };
    if (!(flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_NO_AUTOMOUNT | AT_STATX_SYNC_TYPE)))
        return find_node(folder, path, flags);
    errno = EINVAL;
    return NULL;
}

#ifdef __i386__
#define SET_LONG_NUMBER(status) ((uint64_t *)((status) + 1))[-1] = (status)->number
#else
#define SET_LONG_NUMBER(status) (void)0
#endif

#define STAT_FUNCTIONS(suffix, layout)                                                       \
    static int describe##suffix(struct node *node, struct layout *status) {                  \
        if (!node)                                                                           \
            return -1;                                                                       \
        memset(status, 0, sizeof *status);                                                   \
        status->device = device_of(node);                                                    \
        status->number = node->number;                                                       \
        status->links = node->links;                                                         \
        status->mode = node->type | node->permissions;                                       \
        status->user = node->user;                                                           \
        status->group = node->group;                                                         \
        status->special_device = node->device;                                               \
        status->size = size_of(node);                                                        \
        status->block_size = BLOCK_SIZE;                                                     \
        status->blocks = blocks_of(node);                                                    \
        status->accessed = node->accessed;                                                   \
        status->modified = node->modified;                                                   \
        status->changed = node->changed;                                                     \
        SET_LONG_NUMBER(status);                                                             \
        return 0;                                                                            \
    }                                                                                        \
    int stat##suffix(const char *path, struct layout *status) {                              \
        return describe##suffix(find_node(AT_FDCWD, path, 0), status);                       \
    }                                                                                        \
    int lstat##suffix(const char *path, struct layout *status) {                             \
        return describe##suffix(find_node(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW), status);     \
    }                                                                                        \
    int fstat##suffix(int descriptor, struct layout *status) {                               \
        return describe##suffix(descriptor_any_node(descriptor), status);                    \
    }                                                                                        \
    int fstatat##suffix(int folder, const char *path, struct layout *status, int flags) {    \
        return describe##suffix(node_to_describe(folder, path, flags), status);              \
    }

STAT_FUNCTIONS(, stat)
STAT_FUNCTIONS(64, stat64_layout)

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status) {
    enum { STATX_BASIC_STATS = 0x7ff };
    (void)mask;
    struct node *node = node_to_describe(folder, path, flags);
    if (!node)
        return -1;
    *status = (struct statx){
        .mask = STATX_BASIC_STATS,
        .block_size = BLOCK_SIZE,
        .links = node->links,
        .user = node->user,
        .group = node->group,
        .mode = node->type | node->permissions,
        .number = node->number,
        .size = size_of(node),
        .blocks = blocks_of(node),
        .accessed = {node->accessed.seconds, node->accessed.nanoseconds},
        .changed = {node->changed.seconds, node->changed.nanoseconds},
        .modified = {node->modified.seconds, node->modified.nanoseconds},
        .special_major = node->device >> 8,
        .special_minor = node->device & 0xff,
        .major = device_of(node) >> 8,
        .minor = device_of(node) & 0xff,
    };
    return 0;
}

static int check_access(int folder, const char *path, int access, int flags) {
    enum { AT_EACCESS = 0x200 };
    if (access & ~(R_OK | W_OK | X_OK) || flags & ~(AT_EACCESS | AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH))
        return fail(EINVAL);
    struct node *node = find_node(folder, path, flags);
    return node ? node_permits(node, access) : -1;
}

int access(const char *path, int access) {
    return check_access(AT_FDCWD, path, access, 0);
}

int euidaccess(const char *path, int access) {
    return check_access(AT_FDCWD, path, access, 0);
}

int eaccess(const char *path, int access) {
    return check_access(AT_FDCWD, path, access, 0);
}

int faccessat(int folder, const char *path, int access, int flags) {
    return check_access(folder, path, access, flags);
}

static ssize_t read_link(int folder, const char *path, char *target, size_t size) {
    if ((int)size <= 0)
        return fail(EINVAL);
    struct node *node = find_node(folder, path, AT_SYMLINK_NOFOLLOW);
    if (!node)
        return -1;
    if (node->type != S_IFLNK)
        return fail(EINVAL);
    size = each_value_up_to(size, node->size);
    memmove(target, node->bytes, size);
    return size;
}

ssize_t readlink(const char *path, char *target, size_t size) {
    return read_link(AT_FDCWD, path, target, size);
}

ssize_t readlinkat(int folder, const char *path, char *target, size_t size) {
    return read_link(folder, path, target, size);
}

ssize_t __readlink_chk(const char *path, char *target, size_t size, size_t room) {
    require_room(size, room);
    return read_link(AT_FDCWD, path, target, size);
}

ssize_t __readlinkat_chk(int folder, const char *path, char *target, size_t size, size_t room) {
    require_room(size, room);
    return read_link(folder, path, target, size);
}

/* No file has extended attributes. */
#define ATTRIBUTE_FUNCTIONS(prefix, file_type, node)                                       \
    ssize_t prefix##getxattr(file_type file, const char *name, void *value, size_t size) { \
        (void)name, (void)value, (void)size;                                               \
        return node ? fail(ENODATA) : -1;                                                  \
    }                                                                                      \
    ssize_t prefix##listxattr(file_type file, char *names, size_t size) {                  \
        (void)names, (void)size;                                                           \
        return node ? 0 : -1;                                                              \
    }

ATTRIBUTE_FUNCTIONS(, const char *, find_node(AT_FDCWD, file, 0))
ATTRIBUTE_FUNCTIONS(l, const char *, find_node(AT_FDCWD, file, AT_SYMLINK_NOFOLLOW))
ATTRIBUTE_FUNCTIONS(f, int, descriptor_node(file))
