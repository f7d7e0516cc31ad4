/* Changing a file's permissions, owner, times and size. */
#include "file_system.h"

enum { SET_USER = 04000, SET_GROUP = 02000, GROUP_RUNS = 010 };
enum { UTIME_NOW = (1 << 30) - 1, UTIME_OMIT = (1 << 30) - 2 };

static struct node *node_to_change(int folder, const char *path, int flags) {
    if (!(flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)))
        return find_node(folder, path, flags);
    errno = EINVAL;
    return NULL;
}

static int require_owner(struct node *node) {
    if (!node)
        return -1;
    if (node->is_read_only)
        return fail(node->type == S_IFCHR ? EPERM : EROFS);
    return node->user == USER_ID ? 0 : fail(EPERM);
}

static int change_mode(struct node *node, unsigned mode) {
    if (node && node->type == S_IFLNK)
        return fail(EOPNOTSUPP);
    if (require_owner(node) < 0)
        return -1;
    node->permissions = mode & 07777;
    node->changed = calendar_time();
    return 0;
}

int chmod(const char *path, unsigned mode) {
    return change_mode(find_node(AT_FDCWD, path, 0), mode);
}

int lchmod(const char *path, unsigned mode) {
    return change_mode(find_node(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW), mode);
}

int fchmod(int descriptor, unsigned mode) {
    return change_mode(descriptor_node(descriptor), mode);
}

int fchmodat(int folder, const char *path, unsigned mode, int flags) {
    return change_mode(node_to_change(folder, path, flags), mode);
}

unsigned umask(unsigned mask) {
    unsigned before = creation_mask;
    creation_mask = mask & 0777;
    return before;
}

static int change_owner(struct node *node, unsigned user, unsigned group) {
    if (require_owner(node) < 0)
        return -1;
    if (((user != USER_ID) & (user != -1u)) | ((group != GROUP_ID) & (group != -1u)))
        return fail(EPERM);
    if (node->type != S_IFDIR)
        node->permissions &= ~(SET_USER | select_int(node->permissions & GROUP_RUNS, SET_GROUP, 0));
    node->changed = calendar_time();
    return 0;
}

int chown(const char *path, unsigned user, unsigned group) {
    return change_owner(find_node(AT_FDCWD, path, 0), user, group);
}

int lchown(const char *path, unsigned user, unsigned group) {
    return change_owner(find_node(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW), user, group);
}

int fchown(int descriptor, unsigned user, unsigned group) {
    return change_owner(descriptor_node(descriptor), user, group);
}

int fchownat(int folder, const char *path, unsigned user, unsigned group, int flags) {
    return change_owner(node_to_change(folder, path, flags), user, group);
}

static int is_valid_time(const struct timespec *time) {
    return IS_BETWEEN(time->nanoseconds, UTIME_OMIT, UTIME_NOW) | ((unsigned long)time->nanoseconds < SECOND);
}

static void set_time(struct timespec *time, const struct timespec *given) {
    if (given->nanoseconds != UTIME_OMIT)
        *time = given->nanoseconds == UTIME_NOW ? calendar_time() : *given;
}

static int change_times(struct node *node, const struct timespec times[2]) {
    static const struct timespec now[2] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
    if (!node)
        return -1;
    if (times && !(is_valid_time(times) & is_valid_time(times + 1)))
        return fail(EINVAL);
    if ((times || node->user == USER_ID ? require_owner(node) : node_permits(node, W_OK)) < 0)
        return -1;
    times = times ? times : now;
    set_time(&node->accessed, times);
    set_time(&node->modified, times + 1);
    node->changed = calendar_time();
    return 0;
}

static int change_coarse_times(struct node *node, const struct timeval times[2]) {
    if (!times)
        return change_times(node, NULL);
    return change_times(node, (struct timespec[]){{times[0].seconds, times[0].microseconds * 1000},
                                                  {times[1].seconds, times[1].microseconds * 1000}});
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
    return path ? change_times(node_to_change(folder, path, flags), times) : fail(EINVAL);
}

int futimens(int descriptor, const struct timespec times[2]) {
    return change_times(descriptor_node(descriptor), times);
}

int utimes(const char *path, const struct timeval times[2]) {
    return change_coarse_times(find_node(AT_FDCWD, path, 0), times);
}

int lutimes(const char *path, const struct timeval times[2]) {
    return change_coarse_times(find_node(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW), times);
}

int futimes(int descriptor, const struct timeval times[2]) {
    return change_coarse_times(descriptor_node(descriptor), times);
}

int futimesat(int folder, const char *path, const struct timeval times[2]) {
    return change_coarse_times(path ? find_node(folder, path, 0) : descriptor_node(folder), times);
}

int utime(const char *path, const long seconds[2]) {
    struct node *node = find_node(AT_FDCWD, path, 0);
    return change_times(node, seconds ? (struct timespec[]){{seconds[0]}, {seconds[1]}} : NULL);
}

static int truncate_named(const char *path, int64_t size) {
    if (size < 0)
        return fail(EINVAL);
    struct node *node = find_node(AT_FDCWD, path, 0);
    if (!node)
        return -1;
    if (node->type != S_IFREG)
        return fail(node->type == S_IFDIR ? EISDIR : EINVAL);
    if (node_permits(node, W_OK) < 0)
        return -1;
    node_resize(node, concrete_offset(node, size));
    return 0;
}

static int truncate_open(int descriptor, int64_t size) {
    if (size < 0)
        return fail(EINVAL);
    struct node *node = descriptor_node(descriptor);
    if (!node)
        return -1;
    if (FAILS_NOW(FAIL_TRUNCATE))
        return fail(EIO);
    if (node->type != S_IFREG || !usable_file(descriptor, O_RDONLY))
        return fail(EINVAL);
    node_resize(node, concrete_offset(node, size));
    return 0;
}

static int allocate(int descriptor, int mode, int64_t start, int64_t size) {
    enum { KEEP_SIZE = 1, PUNCH_HOLE = 2 };
    if ((start < 0) | (size <= 0))
        return fail(EINVAL);
    struct open_file *file = usable_file(descriptor, O_RDONLY);
    if (!file)
        return -1;
    struct node *node = file_node(file);
    if (node->type != S_IFREG)
        return fail(node->type == S_IFIFO ? ESPIPE : ENODEV);
    if (mode != 0 && mode != (KEEP_SIZE | PUNCH_HOLE))
        __everypath_unsupported("a mode of fallocate");
    if (mode) {
        uint64_t first = each_value_up_to(start, node->capacity);
        uint64_t end = each_value_up_to(start + size, node->capacity);
        if (first < end)
            memset(node->bytes + first, 0, end - first);
    } else if (start + size > node->size) {
        node_resize(node, concrete_offset(node, start + size));
    }
    return 0;
}

#define SIZE_FUNCTIONS(suffix, offset_type)                                                \
    int truncate##suffix(const char *path, offset_type size) {                             \
        return truncate_named(path, size);                                                 \
    }                                                                                      \
    int ftruncate##suffix(int descriptor, offset_type size) {                              \
        return truncate_open(descriptor, size);                                            \
    }                                                                                      \
    int fallocate##suffix(int descriptor, int mode, offset_type start, offset_type size) { \
        return allocate(descriptor, mode, start, size);                                    \
    }                                                                                      \
    int posix_fallocate##suffix(int descriptor, offset_type start, offset_type size) {     \
        int saved_errno = errno, error = allocate(descriptor, 0, start, size) ? errno : 0; \
        errno = saved_errno;                                                               \
        return error;                                                                      \
    }

SIZE_FUNCTIONS(, long)
SIZE_FUNCTIONS(64, int64_t)
