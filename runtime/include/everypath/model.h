/* What a model of an environment is made of. The models of networks and firmware are written with these calls. */
#ifndef EVERYPATH_MODEL_H
#define EVERYPATH_MODEL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A choice of the environment: one path for each number below `count`, which is at most 256. The first takes 0. */
unsigned everypath_choose(unsigned count);

/* These add a line to the path's chart. A column is a node's number or one of those below, and an event
 * between two columns is an arrow. `format` knows %d, %u and %x for an integer of any size, %s for a string,
 * %b for a pointer and a size_t count of bytes, and %%. Symbolic values do not fork.
 *
 * Of the paths that show a bug, the one with the fewest faults is reported. */
void everypath_event(int from, int to, const char *format, ...);
void everypath_fault(int from, int to, const char *format, ...);
enum { EVERYPATH_OUTSIDE = -1 };

/* Lists a limit of the model in the summary, once. "Complete" holds within it. */
void everypath_assumes(const char *limit);

/* Memory that starts as zeros, is the same on every node, and is untouched by restarts. A name gives the
 * same block each time. */
void *everypath_shared(const char *name, size_t size);

struct everypath_access {
    void *address;
    size_t size;
    int is_write;
    /* As it was given to `everypath_watch`. */
    void *context;
};

/* Calls `hook` for each read or write of the program that may touch the range. The access happens when the
 * hook calls `everypath_let_access`, or else when it returns. The hook's own accesses are not watched. */
void everypath_watch(const volatile void *start, size_t size, int accesses,
                     void (*hook)(const struct everypath_access *access), void *context);
enum { EVERYPATH_READS = 1, EVERYPATH_WRITES = 2 };
void everypath_let_access(void);

/* Marks storage that a restart keeps. After a restart, the call with the same name puts the bytes back, so
 * it comes before their first use. */
void everypath_persistent(volatile void *start, size_t size, const char *name);

/* Runs the program, or this node's, again from its start. */
void everypath_restart(void) __attribute__((noreturn));

/* How often that has happened, for any reason. */
unsigned everypath_restarts(void);

/* The program, or this node's, does nothing more. No leaks are looked for. */
void everypath_halt(void) __attribute__((noreturn));

#ifdef __cplusplus
}
#endif

#endif
