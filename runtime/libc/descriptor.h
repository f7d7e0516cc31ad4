/* Descriptors, and the open files behind them. All of it is private to the path. */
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
    O_NONBLOCK = 04000,
#ifdef __aarch64__
    O_DIRECTORY = 040000,
    O_NOFOLLOW = 0100000,
    O_DIRECT = 0200000,
    O_LARGEFILE = 0400000,
#else
    O_DIRECT = 040000,
    O_LARGEFILE = 0100000,
    O_DIRECTORY = 0200000,
    O_NOFOLLOW = 0400000,
#endif
    O_CLOEXEC = 02000000,
    O_PATH = 010000000,
    O_UNNAMED = 020000000,
    O_TMPFILE = O_UNNAMED | O_DIRECTORY,
};

enum { SEEK_SET, SEEK_CUR, SEEK_END, SEEK_DATA, SEEK_HOLE };
enum { AT_FDCWD = -100, DESCRIPTOR_LIMIT = 1024, BLOCK_SIZE = 4096 };

/* What `open` makes, and `dup` and `fork` share. */
struct open_file {
    /* Null for a standard stream until `file_node` is asked. */
    struct node *node;
    int flags;
    int references;
    int64_t position;
    /* 1 or 2 when writes go to the engine's output. */
    int channel;
    int is_static;
};

/* These follow the system calls: on failure they set errno and return -1. A copy gets the lowest
 * free number from `lowest`, and of `flags` only O_CLOEXEC counts. */
int descriptor_add(struct open_file *file, int lowest, int flags) PRIVATE(descriptor_add);
int descriptor_duplicate_to(int descriptor, int copy, int flags) PRIVATE(descriptor_duplicate_to);
int descriptor_close(int descriptor) PRIVATE(descriptor_close);
ssize_t descriptor_read(int descriptor, void *bytes, size_t size) PRIVATE(descriptor_read);
ssize_t descriptor_write(int descriptor, const void *bytes, size_t size) PRIVATE(descriptor_write);
int descriptor_put_if(int descriptor, int condition, unsigned char byte) PRIVATE(descriptor_put_if);
int64_t descriptor_seek(int descriptor, int64_t offset, int origin) PRIVATE(descriptor_seek);

/* Null, with errno set, when the descriptor is not open. */
struct open_file *descriptor_file(int descriptor) PRIVATE(descriptor_file);
/* Null also when it was opened with O_PATH, or with the `refused` access mode. */
struct open_file *usable_file(int descriptor, int refused) PRIVATE(usable_file);
/* The flag FD_CLOEXEC of an open descriptor. */
int *descriptor_flags(int descriptor) PRIVATE(descriptor_flags);

/* Counts the references of a child that is about to be made. */
void descriptors_share(void) PRIVATE(descriptors_share);
void descriptors_close_from(unsigned lowest) PRIVATE(descriptors_close_from);

/* `openat`. */
int file_open(int folder, const char *path, int flags, unsigned mode) PRIVATE(file_open);

/* The smaller of the two, made concrete by one path for each value. */
uint64_t each_value_up_to(uint64_t value, uint64_t limit) PRIVATE(each_value_up_to);

/* The calls that --max-fail lets fail, in the order of their inputs. */
enum fallible_call { FAIL_READ, FAIL_WRITE, FAIL_CLOSE, FAIL_TRUNCATE, FAIL_GETCWD, FALLIBLE_CALLS };
extern unsigned failures_left PRIVATE(failures_left);
extern int failing_calls[FALLIBLE_CALLS] PRIVATE(failing_calls);
#define FAILS_NOW(call) (failures_left && failing_calls[call] && failures_left--)

/* Streams write through at once, where glibc's hold output back. Called where that would show, on
 * one descriptor or on all, this says so in the summary. */
enum { EVERY_DESCRIPTOR = -1 };
void note_unflushed_output(int descriptor) PRIVATE(note_unflushed_output);
void note_closing(int descriptor) PRIVATE(note_closing);

/* The engine's number for the standard stream behind a descriptor, or 0. */
int descriptor_channel(int descriptor) PRIVATE(descriptor_channel);

#endif
