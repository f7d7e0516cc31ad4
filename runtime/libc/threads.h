/* What the machine offers for threads. Each call that says so is one step, before which any other thread may run.
 * sdk/c/threads.c takes the same steps in a replay. */
#ifndef RUNTIME_THREADS_H
#define RUNTIME_THREADS_H

#include "clock.h"

/* The order is that of the engine's `Action`. */
enum step {
    RUN,
    CREATE,
    END,
    JOIN,
    EXIT,
    LOCK,
    READ_LOCK,
    UNLOCK,
    DESTROY,
    WAIT,
    WAKE_UP,
    SIGNAL,
    SEMAPHORE_WAIT,
    SEMAPHORE_POST,
    SEMAPHORE_READ,
    BARRIER_ARRIVE,
    BARRIER_LEAVE,
    ONCE_CLAIM,
    ONCE_FINISH,
    ONCE_WAIT,
};

enum {
    WANTS_SET = 1,
    WAITS = 2,
    /* The wait may also end when no thread can run. */
    TIMED = 4,
    ACQUIRES = 8,
    ACQUIRES_FROM_READERS = 16,
    RELEASES = 32,
    RELEASES_AS_A_READER = 64,
};

#define ALL_BITS 0xffffffffu

/* One step. It adds to the word if the bits of `mask` are all clear, or with WANTS_SET if they are not.
 * Returns the word as it was. */
unsigned __everypath_thread_change(unsigned *word, enum step action, unsigned mask, unsigned flags, unsigned added);
/* No step, so the answer must be one that other threads cannot change. */
unsigned __everypath_thread_peek(const unsigned *word);

/* One step each. With `compares`, the queue is joined only if the word has the expected value. */
int __everypath_thread_enqueue(const void *queue, int compares, unsigned expected);
int __everypath_thread_wake_up(const void *queue, unsigned flags);
int __everypath_thread_signal(const void *queue, int most);

/* Gives both answers, the first time at each place. A step must follow before the next call. */
int __everypath_thread_may_end_early(void);

/* One step. It stores one more than the new thread's number, and calls `run` with the rest. */
int __everypath_thread_create(void (*run)(void *, void *, int, uint64_t), unsigned long *handle, void *start,
                              void *argument, int returns_int, uint64_t blocked);
void __everypath_thread_end_locals(void);
_Noreturn void __everypath_thread_end(void);
/* One step. */
void __everypath_thread_wait_for_all(void);
/* A bug of the kind `bad-call`. */
_Noreturn void __everypath_thread_misuse(const char *message);

#define change_word __everypath_thread_change
#define misuse __everypath_thread_misuse

struct thread_attributes {
    int is_detached;
    size_t guard_size, stack_size;
    void *stack;
};

/* A point in time. Without `time`, it never comes. */
struct limit {
    int clock;
    const struct timespec *time;
};

extern _Thread_local uint64_t blocked_signals PRIVATE(blocked_signals);

/* From 1. */
unsigned own_handle(void) PRIVATE(own_handle);
/* The flags of a wait: one with a limit may also be a mere try. */
unsigned flags_to_wait(struct limit limit) PRIVATE(flags_to_wait);
/* Moves the clock to the limit, and returns ETIMEDOUT. */
int time_out(struct limit limit) PRIVATE(time_out);

struct mutex;
int lock_mutex(struct mutex *mutex, unsigned flags) PRIVATE(lock_mutex);
int unlock_mutex(struct mutex *mutex) PRIVATE(unlock_mutex);
int check_holder(const struct mutex *mutex, const char *otherwise) PRIVATE(check_holder);

/* Returns 0, EAGAIN or ETIMEDOUT. */
int wait_on_futex(unsigned *word, unsigned expected, struct limit limit) PRIVATE(wait_on_futex);

/* Set once the running thread has something to destroy at its end. */
extern _Thread_local void (*destroy_keys)(void) PRIVATE(destroy_keys);
extern _Thread_local void (*destroy_objects)(void) PRIVATE(destroy_objects);

#endif
