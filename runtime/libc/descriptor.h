/* Descriptors, and the files behind them. All of it is private to the path. */
#ifndef RUNTIME_DESCRIPTOR_H
#define RUNTIME_DESCRIPTOR_H

#include "libc.h"

enum {
    O_RDONLY = 0,
    O_WRONLY = 1,
    O_RDWR = 2,
    O_ACCMODE = 3,
    O_CREAT = 0100,
    O_EXCL = 0200,
    O_NOCTTY = 0400,
    O_TRUNC = 01000,
    O_APPEND = 02000,
    O_CLOEXEC = 02000000,
};

enum { SEEK_SET, SEEK_CUR, SEEK_END };

struct open_file;

/* One kind of file. Sizes are concrete, and bytes may be symbolic. */
struct file_operations {
    size_t (*read)(struct open_file *file, void *bytes, size_t size);
    void (*write)(struct open_file *file, const void *bytes, size_t size);
    /* Null when the file cannot take a byte under a symbolic condition without a fork. */
    void (*put_if)(struct open_file *file, int condition, unsigned char byte);
    /* Null when the file cannot seek. */
    size_t (*size)(struct open_file *file);
    /* Called when the last descriptor is closed. Null when there is nothing to free. */
    void (*release)(struct open_file *file);
};

/* What `open` makes, and `dup` shares. */
struct open_file {
    const struct file_operations *operations;
    int flags;
    int references;
    size_t position;
    /* For a standard stream, the engine's number for it. */
    int channel;
    struct regular_file *contents;
};

/* These follow the system calls: on failure they set errno and return -1. */
int descriptor_add(struct open_file *file) PRIVATE(descriptor_add);
int descriptor_duplicate(int descriptor) PRIVATE(descriptor_duplicate);
int descriptor_duplicate_to(int descriptor, int copy) PRIVATE(descriptor_duplicate_to);
int descriptor_close(int descriptor) PRIVATE(descriptor_close);
ssize_t descriptor_read(int descriptor, void *bytes, size_t size) PRIVATE(descriptor_read);
ssize_t descriptor_write(int descriptor, const void *bytes, size_t size) PRIVATE(descriptor_write);
int descriptor_put_if(int descriptor, int condition, unsigned char byte) PRIVATE(descriptor_put_if);
int64_t descriptor_seek(int descriptor, int64_t offset, int origin) PRIVATE(descriptor_seek);

/* Null, with errno set, when the descriptor is not open. */
struct open_file *descriptor_file(int descriptor) PRIVATE(descriptor_file);

/* A null `path` opens a new file that has no name. */
int file_open(const char *path, int flags) PRIVATE(file_open);

#endif
