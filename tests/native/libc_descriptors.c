/* Descriptors on files, pipes and devices, mappings, and streams on memory. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "generate.h"
#include "show.h"

static int new_file(void) {
    char name[] = "libc_descriptors.XXXXXX";
    int descriptor = mkstemp(name);
    unlink(name);
    return descriptor;
}

static void random_call(int file, int other) {
    char text[12] = "", more[12] = "";
    int size = below(8), offset = (int)below(30) - 2, origin = below(3), append = below(3) ? 0 : O_APPEND;
    struct iovec pieces[] = {{text, size}, {more, 3}};
    struct stat status;
    switch (below(10)) {
    case 0: SHOW(write(file, "abcdefgh", size)); break;
    case 1: SHOW(pwrite(file, "ABCDEFGH", size, offset)); break;
    case 2: SHOW(read(file, text, size)); break;
    case 3: SHOW(pread(file, text, size, offset)); break;
    case 4: SHOW(lseek(file, offset, origin)); break;
    case 5: SHOW(ftruncate(file, offset)); break;
    case 6: SHOW(readv(file, pieces, 2)); break;
    case 7: SHOW(fcntl(file, F_SETFL, append)); break;
    case 8: SHOW(copy_file_range(file, NULL, other, NULL, size, 0)); break;
    default: SHOW(fstat(file, &status) ? -1 : status.st_size);
    }
    fwrite(text, 1, 8, stdout);
    fwrite(more, 1, 3, stdout);
}

static void copies(void) {
    int file = new_file();
    SHOW(fcntl(file, F_DUPFD_CLOEXEC, 100));
    SHOW(fcntl(100, F_GETFD));
    SHOW(dup2(100, 101));
    SHOW(fcntl(101, F_GETFD));
    SHOW(dup3(101, 101, 0));
    SHOW(fcntl(101, F_GETFL) & (O_ACCMODE | O_CREAT));
    SHOW(isatty(101) - 1);
    SHOW(ioctl(101, TIOCGWINSZ, &(struct winsize){0}));
    SHOW(posix_fadvise(101, 0, 0, POSIX_FADV_SEQUENTIAL));
    SHOW(futimens(101, (struct timespec[]){{5, 0}, {7, 0}}));
    struct statx status;
    SHOW(statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) ? -1 : status.stx_mtime.tv_sec);
    SHOW(status.stx_mode);
    SHOW(close(100) + close(101) + close(file));
    SHOW(fsync(101));
}

static void pipes_and_devices(void) {
    int ends[2], waiting;
    char text[8];
    fd_set set;
    SHOW(pipe2(ends, O_NONBLOCK));
    struct pollfd entries[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}};
    SHOW(read(ends[0], text, 1));
    SHOW(poll(entries, 1, 1));
    SHOW(write(ends[1], "abc", 3));
    SHOW(poll(entries, 2, -1));
    SHOW(ioctl(ends[0], FIONREAD, &waiting) + waiting);
    SHOW(lseek(ends[0], 0, SEEK_CUR));
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    FD_SET(ends[1], &set);
    SHOW(select(ends[1] + 1, &set, NULL, NULL, NULL));
    SHOW(FD_ISSET(ends[1], &set));
    SHOW(close(ends[1]) + poll(entries, 2, 0));
    SHOW(entries[0].revents << 8 | entries[1].revents);
    SHOW(read(ends[0], text, 8));
    SHOW(read(ends[0], text, 8));
    SHOW(read(open("/dev/zero", O_RDONLY), text, 8) + text[0]);
    SHOW(write(open("/dev/full", O_WRONLY), text, 8));
    SHOW(write(open("/dev/null", O_WRONLY), text, 8));
}

static void mappings(void) {
    int file = new_file();
    char text[8] = "";
    SHOW(write(file, "mapped", 6));
    char *copy = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    copy[0] = 'n';
    char *itself = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    itself[1] = 'o';
    SHOW(pread(file, text, 7, 0));
    printf("%s %s %s\n", copy, itself, text);
    SHOW(munmap(copy, 6) + munmap(itself, 6));
    SHOW((long)mmap(NULL, 0, PROT_READ, MAP_PRIVATE, file, 0));
    SHOW((long)mmap(NULL, 1, PROT_READ, MAP_PRIVATE, 99, 0));
}

static void streams(void) {
    char text[16] = "12 words\nrest", *grown;
    size_t size;
    int number, file = new_file();
    FILE *stream = fmemopen(text, 11, "r+");
    SHOW(fscanf(stream, "%d", &number) + number);
    SHOW(ftell(stream));
    SHOW(fseek(stream, -2, SEEK_END) + fputs("R", stream));
    SHOW(fseek(stream, 12, SEEK_SET));
    SHOW(fileno(stream));
    SHOW(fclose(stream) + puts(text));

    stream = open_memstream(&grown, &size);
    for (int index = 0; index < 40; index++)
        fprintf(stream, "%d,", index);
    SHOW(fflush(stream) + size);
    SHOW(fclose(stream) + puts(grown));
    free(grown);

    SHOW(pwrite(file, "one\ntwo\n", 8, 0));
    stream = fdopen(file, "r+");
    SHOW(__freading(stream) != 0);
    SHOW(getc_unlocked(stream));
    SHOW(__freading(stream) != 0);
    SHOW(stream->_IO_read_end - stream->_IO_read_ptr);
    SHOW(lseek(file, 0, SEEK_CUR));
    SHOW(fflush(stream) + lseek(file, 0, SEEK_CUR));
    SHOW(getc(stream));
    __fpurge(stream);
    SHOW(getc(stream));
    SHOW(putc_unlocked('x', stream));
    SHOW(__fwriting(stream) != 0);
    SHOW(fclose(stream));
}

int main(void) {
    for (int round = 0; round < 10 * SCALE; round++) {
        int files[] = {new_file(), new_file()};
        for (int step = 0; step < 60; step++) {
            int first = below(2);
            random_call(files[first], files[!first]);
        }
        close(files[0]);
        close(files[1]);
    }
    copies();
    pipes_and_devices();
    mappings();
    streams();
    return 0;
}
