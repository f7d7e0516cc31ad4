#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

struct bytes {
    const void *start;
    size_t size;
};

/* A value that is shorter than `size` ends in zeros. */
struct input {
    const char *name;
    size_t size;
    struct bytes value;
};

/* The contents of a link are its target. */
struct file {
    const char *path;
    mode_t mode;
    struct bytes contents;
};

enum sanitizer { NO_SANITIZER, ADDRESS_SANITIZER, UNDEFINED_SANITIZER, MEMORY_SANITIZER };

struct test {
    const char *name;
    const struct input *inputs;
    const char *const *arguments, *const *variables;
    const struct file *files;
    struct bytes standard_input;
    /* Calls of malloc, calloc and realloc, counted from 1. */
    const unsigned *failing_allocations;
    /* The result of the function under test. */
    const char *returns;
    /* Death by signal N is status 128 + N. */
    int status;
    struct bytes output;
    /* The test fails while this bug shows, unless the bug is known. */
    const char *bug;
    enum sanitizer shown_by;
    int is_known;
};

/* After most bugs, nothing says how a mended program ends. */
enum { ANY_RESULT = -1 };

#define BYTES(text) {text, sizeof text - 1}
#define NUMBERS(type, ...) sizeof(type[]){__VA_ARGS__}, {(const type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__}}
#define INPUTS(...) (const struct input[]){__VA_ARGS__, {0}}
#define FILES(...) (const struct file[]){__VA_ARGS__, {0}}
#define STRINGS(...) (const char *const[]){__VA_ARGS__, 0}
#define CALLS(...) (const unsigned[]){__VA_ARGS__, 0}
