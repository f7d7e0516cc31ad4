/* stdio's streams. They keep no output buffer, so a path's output is complete wherever it ends. */
#ifndef RUNTIME_STREAM_H
#define RUNTIME_STREAM_H

#include "descriptor.h"

#define EOF (-1)

/* glibc's values, which its headers test inline. */
enum {
    STREAM_UNBUFFERED = 0x2,
    STREAM_NO_READS = 0x4,
    STREAM_NO_WRITES = 0x8,
    STREAM_AT_END = 0x10,
    STREAM_FAILED = 0x20,
    STREAM_LINE_BUFFERED = 0x200,
    STREAM_WRITING = 0x800,
    STREAM_MAGIC = (int)0xfbad0000,
};

/* What a stream without a descriptor does, as for `fopencookie`. */
struct cookie {
    void *state;
    struct cookie_functions {
        ssize_t (*read)(void *state, char *bytes, size_t size);
        ssize_t (*write)(void *state, const char *bytes, size_t size);
        int (*seek)(void *state, int64_t *offset, int origin);
        int (*close)(void *state);
    } functions;
};

/* Laid out as glibc's `struct _IO_FILE`, whose fields its inline functions and gnulib use. The read
 * area holds what was read ahead or pushed back, and the write area is always empty. */
typedef struct stream {
    int flags;
    unsigned char *read_next, *read_end, *read_base;
    unsigned char *write_base, *write_next, *write_end;
    unsigned char *buffer_base, *buffer_end;
    unsigned char *save_base, *backup_base, *save_end;
    void *markers;
    struct stream *chain;
    int descriptor;
    /* Whether glibc might still hold some of the output. */
    int is_unflushed;
    long old_offset;
    unsigned short column;
    signed char table_offset;
    char short_buffer[1];
    void *lock;
    int64_t offset;
    struct cookie *cookie;
    void *wide_data, *free_list, *free_buffer;
    size_t is_on_heap;
    int orientation;
    char unused[15 * sizeof(int) - 4 * sizeof(void *) - sizeof(size_t)];
} FILE;

#if defined __linux__ && (__SIZEOF_POINTER__ == 8 || defined __i386__)
_Static_assert(sizeof(FILE) == (sizeof(void *) == 8 ? 216 : 148), "FILE has glibc's size");
#endif

extern FILE *stdin, *stdout, *stderr;

/* These two return 0 or EOF. `size` and `condition` may be symbolic. */
int stream_write(FILE *stream, const void *bytes, size_t size) PRIVATE(stream_write);
int stream_put_if(FILE *stream, int condition, unsigned char byte) PRIVATE(stream_put_if);
void stream_flush_output(FILE *stream) PRIVATE(stream_flush_output);
void flush_standard_output(void) PRIVATE(flush_standard_output);

/* Returns how many bytes were read, which is concrete. */
size_t stream_read(FILE *stream, void *bytes, size_t size) PRIVATE(stream_read);
void stream_push_back(FILE *stream, unsigned char byte) PRIVATE(stream_push_back);

/* Gives the bytes of the read area to the file again, by moving its position. It is set when a read
 * area is first made, so that a program that only prints needs none of that code. */
extern void (*drop_read_ahead)(FILE *stream) PRIVATE(drop_read_ahead);
/* `lseek` on what is behind the stream. */
int64_t stream_seek_source(FILE *stream, int64_t offset, int origin) PRIVATE(stream_seek_source);

/* The flags of `open` for a mode of `fopen`, or -1. */
int stream_parse_mode(const char *mode) PRIVATE(stream_parse_mode);
FILE *stream_create(int descriptor, int flags) PRIVATE(stream_create);

/* Every stream, through `chain`. As in glibc, one that is never closed is not a leak. */
extern FILE *all_streams PRIVATE(all_streams);

#endif
