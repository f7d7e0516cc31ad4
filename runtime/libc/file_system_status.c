/* `statfs` and `statvfs`. */
#include "file_system.h"

enum { TMPFS_MAGIC = 0x01021994, TOTAL_BLOCKS = 1 << 18, ST_RDONLY = 1 };

static int assume_room(struct node *node) {
    if (!node)
        return -1;
    __everypath_assumes("files are on an empty tmpfs of 1 GiB");
    return 0;
}

#define ROOM {TOTAL_BLOCKS, TOTAL_BLOCKS, TOTAL_BLOCKS, TOTAL_BLOCKS, TOTAL_BLOCKS}

#define STATUS_FUNCTIONS(suffix, count_type)                                                        \
    struct statfs##suffix {                                                                         \
        long type, block_size;                                                                      \
        count_type counts[5];                                                                       \
        int id[2];                                                                                  \
        long longest_name, fragment_size, flags, spare[4];                                          \
    };                                                                                              \
    struct statvfs##suffix {                                                                        \
        long block_size, fragment_size;                                                             \
        count_type counts[5], available_files;                                                      \
        uint64_t id;                                                                                \
        long flags, longest_name;                                                                   \
        int spare[6];                                                                               \
    };                                                                                              \
    static int describe##suffix(struct node *node, struct statfs##suffix *status) {                 \
        if (assume_room(node) < 0)                                                                  \
            return -1;                                                                              \
        *status = (struct statfs##suffix){TMPFS_MAGIC, BLOCK_SIZE, ROOM, {0}, NAME_MAX, BLOCK_SIZE, \
                                          node->is_read_only ? ST_RDONLY : 0};                      \
        return 0;                                                                                   \
    }                                                                                               \
    static int describe_portably##suffix(struct node *node, struct statvfs##suffix *status) {       \
        if (assume_room(node) < 0)                                                                  \
            return -1;                                                                              \
        *status = (struct statvfs##suffix){BLOCK_SIZE, BLOCK_SIZE, ROOM, TOTAL_BLOCKS, 0,           \
                                           node->is_read_only ? ST_RDONLY : 0, NAME_MAX};           \
        return 0;                                                                                   \
    }                                                                                               \
    int statfs##suffix(const char *path, struct statfs##suffix *status) {                           \
        return describe##suffix(find_node(AT_FDCWD, path, 0), status);                              \
    }                                                                                               \
    int fstatfs##suffix(int descriptor, struct statfs##suffix *status) {                            \
        return describe##suffix(descriptor_any_node(descriptor), status);                           \
    }                                                                                               \
    int statvfs##suffix(const char *path, struct statvfs##suffix *status) {                         \
        return describe_portably##suffix(find_node(AT_FDCWD, path, 0), status);                     \
    }                                                                                               \
    int fstatvfs##suffix(int descriptor, struct statvfs##suffix *status) {                          \
        return describe_portably##suffix(descriptor_any_node(descriptor), status);                  \
    }

STATUS_FUNCTIONS(, unsigned long)
STATUS_FUNCTIONS(64, uint64_t)
