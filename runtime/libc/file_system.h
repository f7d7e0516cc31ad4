/* A file system in memory that the path's processes share. Of the host's files it holds only those
 * that the user gave. The program runs as an ordinary user in a folder of its own. */
#ifndef RUNTIME_FILE_SYSTEM_H
#define RUNTIME_FILE_SYSTEM_H

#include "clock.h"
#include "descriptor.h"

enum node_type {
    S_IFIFO = 0010000,
    S_IFCHR = 0020000,
    S_IFDIR = 0040000,
    S_IFBLK = 0060000,
    S_IFREG = 0100000,
    S_IFLNK = 0120000,
    S_IFSOCK = 0140000,
    S_IFMT = 0170000,
};

enum { X_OK = 1, W_OK = 2, R_OK = 4 };
enum { USER_ID = 1000, GROUP_ID = 1000, NAME_MAX = 255, PATH_MAX = 4096 };
enum { POLLIN = 1, POLLOUT = 4, POLLERR = 8, POLLHUP = 16, POLLNVAL = 32 };

enum {
    AT_SYMLINK_NOFOLLOW = 0x100,
    AT_REMOVEDIR = 0x200,
    AT_SYMLINK_FOLLOW = 0x400,
    AT_EMPTY_PATH = 0x1000,
};

enum { MOST_PIECES = 1024 };

struct iovec {
    void *bytes;
    size_t size;
};

enum direction { READING, WRITING };

/* One kind of file. Bytes and sizes may be symbolic. All but the first two may be null. */
struct file_operations {
    ssize_t (*read)(struct open_file *file, void *bytes, size_t size);
    ssize_t (*write)(struct open_file *file, const void *bytes, size_t size);
    int (*open)(struct open_file *file);
    void (*close)(struct open_file *file);
    /* The events of `poll`. */
    int (*events)(struct open_file *file);
    /* For sockets: `readv` and `writev` in one step, FIONREAD, and a mark that the next `linger` is for this file. */
    ssize_t (*transfer)(struct open_file *file, enum direction direction, const struct iovec *pieces, int count);
    int (*count_unread)(struct open_file *file);
    void (*await)(struct open_file *file);
};

/* How a folder relates to the one that a native run would see. */
enum coverage {
    WHOLE,
    /* The host's has more. A concrete name that is not here is missing, and a symbolic one cuts. */
    PART_OF_HOST,
    /* Any name that is not here cuts the path. */
    PART_OF_KERNEL,
};

/* An inode. Its type and size are concrete. */
struct node {
    const struct file_operations *operations;
    enum node_type type;
    unsigned permissions, user, group, links, number, device;
    struct timespec accessed, modified, changed;
    int open_count, map_count, is_read_only;
    /* The contents of a file, link or pipe. Bytes from `capacity` up to `size` are zero. */
    unsigned char *bytes;
    size_t capacity;
    int64_t size;

    struct entry *entries;
    struct node *parent;
    enum coverage coverage;
    unsigned entries_made;

    /* For the engine's output, its number. For a link such as /dev/stdin, the descriptor plus 1. */
    int channel;
    /* The open ends of a pipe, and how many there have ever been. */
    unsigned readers, writers, readers_seen, writers_seen;
    struct socket *socket;
};

/* A name in a folder. It may be symbolic, and is padded with zeros up to `name[longest]`. */
struct entry {
    struct entry *next;
    struct node *node;
    unsigned position;
    size_t longest;
    unsigned char name[];
};

struct file_system {
    /* Both are null until a name is first needed. */
    struct node *root, *first_folder;
    struct node *standard_input;
    unsigned nodes_made;
    /* Set with the root, so that a program without files does not carry its code. */
    void (*list)(struct node *folder, uint64_t number);
};

struct file_system *file_system(void) PRIVATE(file_system);
struct node *root_folder(void) PRIVATE(root_folder);
struct node *current_folder(void) PRIVATE(current_folder);
extern struct node *changed_folder PRIVATE(changed_folder);
extern unsigned creation_mask PRIVATE(creation_mask);

struct node *node_create(enum node_type type, unsigned permissions) PRIVATE(node_create);
struct node *node_with_contents(enum node_type type, unsigned permissions, const void *bytes,
                                size_t size) PRIVATE(node_with_contents);
/* Makes room for `size` bytes. */
void node_reserve(struct node *node, uint64_t size) PRIVATE(node_reserve);
void node_resize(struct node *node, int64_t size) PRIVATE(node_resize);
void node_mark_modified(struct node *node) PRIVATE(node_mark_modified);
void node_free_if_unused(struct node *node) PRIVATE(node_free_if_unused);
/* Returns 0, or fails. `access` is made of R_OK, W_OK and X_OK. */
int node_permits(struct node *node, int access) PRIVATE(node_permits);
/* Returns a new descriptor, with no check of permissions. */
int node_open(struct node *node, int flags) PRIVATE(node_open);
int node_open_checked(struct node *node, int flags) PRIVATE(node_open_checked);

struct node *file_node(struct open_file *file) PRIVATE(file_node);
/* Null, with errno set, unless the descriptor is open for more than O_PATH. */
struct node *descriptor_node(int descriptor) PRIVATE(descriptor_node);
/* The same, but O_PATH is enough. */
struct node *descriptor_any_node(int descriptor) PRIVATE(descriptor_any_node);

/* Makes a symbolic position or size concrete: each value inside the file, and one past it. */
int64_t concrete_offset(struct node *node, int64_t offset) PRIVATE(concrete_offset);

void folder_add(struct node *folder, const void *name, size_t longest, struct node *node)
    PRIVATE(folder_add);
void folder_remove(struct node *folder, struct entry *entry) PRIVATE(folder_remove);

/* Where a path leads. */
struct place {
    struct node *folder;
    /* Null when the name is free. */
    struct node *node;
    /* Null also when the path is the root, or ends in `.` or `..`. */
    struct entry *entry;
    /* These two may be symbolic. */
    int ends_in_slash, ends_in_dot;
    /* The free name. */
    size_t longest;
    unsigned char name[NAME_MAX + 1];
};

enum lookup {
    /* A link at the end of the path is followed. */
    FOLLOW = 1,
    /* The last name may be free. With a slash after it, it is kept as by KEEP_LAST. */
    MAY_BE_FREE = 2,
    /* The caller wants the last entry itself, even when a slash comes after it. */
    KEEP_LAST = 4,
};

/* Returns 0, or fails. A symbolic path forks once for each entry that it can lead through. */
int find_place(int folder, const char *path, int lookup, struct place *place) PRIVATE(find_place);
/* Null, with errno set, when there is none. Takes AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH. */
struct node *find_node(int folder, const char *path, int flags) PRIVATE(find_node);
/* Returns 0 when names may be added to the folder and removed from it, or fails. */
int folder_permits_change(struct node *folder) PRIVATE(folder_permits_change);
/* Finds a free name at which a node of this type may be made, or fails. */
int find_free_place(int folder, const char *path, enum node_type type, struct place *place)
    PRIVATE(find_free_place);
/* `mkdirat`. */
int make_folder(int folder, const char *path, unsigned mode) PRIVATE(make_folder);

#endif
