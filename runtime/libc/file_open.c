/* Opening files by name, and making temporary ones. */
#include <stdarg.h>

#include "file_system.h"

int node_open_checked(struct node *node, int flags) {
    static const unsigned char needed[] = {R_OK, W_OK, R_OK | W_OK, R_OK | W_OK};
    int access = needed[flags & O_ACCMODE] | (flags & O_TRUNC ? W_OK : 0);
    if (flags & O_CREAT && flags & O_EXCL)
        return fail(EEXIST);
    if (flags & O_DIRECTORY && node->type != S_IFDIR)
        return fail(ENOTDIR);
    if (flags & O_PATH)
        return node_open(node, flags);
    if (node->type == S_IFLNK)
        return fail(ELOOP);
    if (node->type == S_IFDIR && (flags & O_CREAT || access & W_OK))
        return fail(EISDIR);
    if (node_permits(node, access) < 0)
        return -1;
    if (node->type == S_IFSOCK)
        return fail(ENXIO);
    if (node->channel && access & R_OK)
        __everypath_unsupported("opening standard output for reading");
    if (flags & O_TRUNC && node->type == S_IFREG)
        node_resize(node, 0);
    return node_open(node, flags | O_LARGEFILE);
}

int file_open(int folder, const char *path, int flags, unsigned mode) {
    struct place place;
    flags = __everypath_fix(flags, "the flags of open");
    if (flags & O_PATH)
        flags &= O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    if (flags & O_DIRECT)
        __everypath_unsupported("O_DIRECT");
    if (flags & O_UNNAMED && (flags & (O_DIRECTORY | O_CREAT)) != O_DIRECTORY)
        return fail(EINVAL);
    if (flags & O_UNNAMED && (flags & O_ACCMODE) == O_RDONLY)
        return fail(EINVAL);
    int lookup = flags & O_CREAT ? MAY_BE_FREE : 0;
    if (flags & O_CREAT && flags & O_EXCL)
        lookup |= KEEP_LAST;
    else if (!(flags & O_NOFOLLOW))
        lookup |= FOLLOW;
    if (find_place(folder, path, lookup, &place) < 0)
        return -1;
    if (flags & O_CREAT && place.ends_in_slash)
        return fail(EISDIR);
    if (place.node && !(flags & O_UNNAMED))
        return node_open_checked(place.node, flags);
    if (place.node && place.node->type != S_IFDIR)
        return fail(ENOTDIR);
    if (folder_permits_change(place.node ? place.node : place.folder) < 0)
        return -1;
    struct node *node = node_create(S_IFREG, mode & 07777 & ~creation_mask);
    if (!place.node) {
        folder_add(place.folder, place.name, place.longest, node);
        node_mark_modified(place.folder);
    }
    return node_open(node, flags | O_LARGEFILE);
}

/* Fills in the six X before the suffix, and makes a file or, with O_DIRECTORY, a folder. */
static int make_temporary(char *path, int suffix_length, int flags) {
    enum { LETTERS = 6 };
    size_t length = string_length(path, SIZE_MAX);
    if (suffix_length < 0 || length < (size_t)suffix_length + LETTERS)
        return fail(EINVAL);
    char *letters = path + each_value_up_to(length - suffix_length - LETTERS, PATH_MAX);
    if (string_compare(letters, "XXXXXX", LETTERS) != 0)
        return fail(EINVAL);
    __everypath_assumes("temporary files are named in sequence, not at random");
    int saved_errno = errno, result;
    unsigned serial = file_system()->nodes_made;
    do {
        errno = saved_errno;
        for (unsigned index = LETTERS, rest = serial++; index--; rest /= 26)
            letters[index] = 'a' + rest % 26;
        result = flags & O_DIRECTORY
                     ? make_folder(AT_FDCWD, path, 0700)
                     : file_open(AT_FDCWD, path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
    } while (result < 0 && errno == EEXIST);
    return result;
}

char *mkdtemp(char *path) {
    return make_temporary(path, 0, O_DIRECTORY) < 0 ? NULL : path;
}

#define OPEN_WITH_OPTIONAL_MODE(folder)                                              \
    va_list arguments;                                                               \
    va_start(arguments, flags);                                                      \
    unsigned mode = flags & (O_CREAT | O_UNNAMED) ? va_arg(arguments, unsigned) : 0; \
    va_end(arguments);                                                               \
    return file_open(folder, path, flags, mode)

#define OPEN_FUNCTIONS(suffix)                                                \
    int open##suffix(const char *path, int flags, ...) {                      \
        OPEN_WITH_OPTIONAL_MODE(AT_FDCWD);                                    \
    }                                                                         \
    int openat##suffix(int folder, const char *path, int flags, ...) {        \
        OPEN_WITH_OPTIONAL_MODE(folder);                                      \
    }                                                                         \
    int __open##suffix##_2(const char *path, int flags) {                     \
        return file_open(AT_FDCWD, path, flags, 0);                           \
    }                                                                         \
    int __openat##suffix##_2(int folder, const char *path, int flags) {       \
        return file_open(folder, path, flags, 0);                             \
    }                                                                         \
    int creat##suffix(const char *path, unsigned mode) {                      \
        return file_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode); \
    }                                                                         \
    int mkstemp##suffix(char *path) {                                         \
        return make_temporary(path, 0, 0);                                    \
    }                                                                         \
    int mkostemp##suffix(char *path, int flags) {                             \
        return make_temporary(path, 0, flags);                                \
    }                                                                         \
    int mkstemps##suffix(char *path, int suffix_length) {                     \
        return make_temporary(path, suffix_length, 0);                        \
    }                                                                         \
    int mkostemps##suffix(char *path, int suffix_length, int flags) {         \
        return make_temporary(path, suffix_length, flags);                    \
    }

OPEN_FUNCTIONS()
OPEN_FUNCTIONS(64)
