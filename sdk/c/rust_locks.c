/* The slow ways of Rust's locks, which the stored bitcode calls in place of its own. A replay with threads has others.
 *
 * The words are those of runtime/libc/lock.c: none has a bit for waiters, so a waiter can only try again. */
#include <sched.h>

enum { WRITER = (1 << 30) - 1, WRITER_BIT = 1 << 29 };

static void add_when_clear(unsigned *word, unsigned mask, unsigned added) {
    for (;; sched_yield()) {
        unsigned seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        if (!(seen & mask) && __atomic_compare_exchange_n(word, &seen, seen + added, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return;
    }
}

void __everypath_rust_lock(unsigned *word) { add_when_clear(word, ~0u, 1); }
void __everypath_rust_read_lock(unsigned *word) { add_when_clear(word, WRITER_BIT, 1); }
void __everypath_rust_write_lock(unsigned *word) { add_when_clear(word, ~0u, WRITER); }
