/* stdio's streams. They keep no output buffer, so a path's output is complete wherever it ends. */
#ifndef RUNTIME_STREAM_H
#define RUNTIME_STREAM_H

#include "descriptor.h"

#define EOF (-1)

/* glibc's values, which its headers test inline. */
enum {
    STREAM_NO_READS = 0x4,
    STREAM_NO_WRITES = 0x8,
    STREAM_AT_END = 0x10,
    STREAM_FAILED = 0x20,
    STREAM_MAGIC = (int)0xfbad0000,
};

/* Laid out as glibc's `struct _IO_FILE`, whose fields its inline functions and gnulib read. The
 * read area holds the bytes that were pushed back, and the write area is always empty. */
typedef struct stream {
    int flags;
    unsigned char *read_next, *read_end, *read_base;
    unsigned char *write_base, *write_next, *write_end;
    unsigned char *buffer_base, *buffer_end;
    unsigned char *save_base, *backup_base, *save_end;
    void *markers;
    struct stream *chain;
    int descriptor;
    int more_flags;
    long old_offset;
    unsigned short column;
    signed char table_offset;
    char short_buffer[1];
    void *lock;
    int64_t offset;
    void *converter, *wide_data, *free_list, *free_buffer;
    size_t padding;
    int orientation;
    char unused[15 * sizeof(int) - 4 * sizeof(void *) - sizeof(size_t)];
} FILE;

_Static_assert(sizeof(FILE) == (sizeof(void *) == 8 ? 216 : 148), "FILE has glibc's size");

extern FILE *stdin, *stdout, *stderr;

/* These two return 0 or EOF. `size` and `condition` may be symbolic. */
int stream_write(FILE *stream, const void *bytes, size_t size) PRIVATE(stream_write);
int stream_put_if(FILE *stream, int condition, unsigned char byte) PRIVATE(stream_put_if);

/* Returns how many bytes were read, which is concrete. */
size_t stream_read(FILE *stream, void *bytes, size_t size) PRIVATE(stream_read);
void stream_push_back(FILE *stream, unsigned char byte) PRIVATE(stream_push_back);

/* Gives the bytes that were pushed back to the file again, by moving its position. */
void stream_drop_pushed_back(FILE *stream) PRIVATE(stream_drop_pushed_back);

#endif
