/* Makes the real threads of a replay take turns as a stored schedule says. The steps are those of runtime/libc/threads.h.
 *
 * `everypath replay` sends the program's calls of each function that is marked as a hook here, and puts calls around
 * its atomic instructions. ThreadSanitizer must not instrument this file: it would take each hand-over for
 * synchronisation, and see no race. The parts are one unit, so that none of their names can clash with the program's. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define HOOK(name) __everypath_hook_##name

__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);
void __everypath_pass_time_until(clockid_t clock, const struct timespec *time);

/* MemorySanitizer does not see the C library write to a lock. */
#pragma clang attribute push(__attribute__((no_sanitize("memory"))), apply_to = function)
#include "threads/turns.c"

#include "threads/atomics.c"
#include "threads/lifetime.c"
#include "threads/locks.c"
#include "threads/waiting.c"

#include "threads/c11.c"
#pragma clang attribute pop
