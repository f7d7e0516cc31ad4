/* Condition variables, futexes, semaphores, barriers and `pthread_once`. */
#include "threads.h"

struct condition {
    unsigned unused;
    int clock;
};

unsigned flags_to_wait(struct limit limit) {
    return !limit.time ? WAITS : __everypath_thread_may_end_early() ? 0 : WAITS | TIMED;
}

int time_out(struct limit limit) {
    pass_time_until(limit.clock, limit.time);
    return ETIMEDOUT;
}

/* The thread has joined the queue. An early end with a limit is a time-out, or has no cause at all. */
static int sleep_in_queue(unsigned *queue, int ends_early, struct limit limit) {
    if (__everypath_thread_number() < 0 && !limit.time)
        change_word(queue, WAKE_UP, 0, WANTS_SET | WAITS, 0);
    if (__everypath_thread_wake_up(queue, ends_early ? 0 : limit.time ? WAITS | TIMED : WAITS) || !limit.time)
        return 0;
    return ends_early && __everypath_thread_may_end_early() ? 0 : time_out(limit);
}

int wait_on_futex(unsigned *word, unsigned expected, struct limit limit) {
    int ends_early = __everypath_thread_may_end_early();
    if (__everypath_thread_number() < 0 ? *word != expected : !__everypath_thread_enqueue(word, 1, expected))
        return EAGAIN;
    return sleep_in_queue(word, ends_early, limit);
}

int pthread_condattr_init(int *clock) {
    *clock = 0;
    return 0;
}

int pthread_condattr_destroy(int *clock) {
    return 0;
}

int pthread_condattr_setclock(int *clock, int value) {
    *clock = value;
    return 0;
}

int pthread_cond_init(struct condition *condition, const int *clock) {
    *condition = (struct condition){0, clock ? *clock : 0};
    return 0;
}

int pthread_cond_destroy(struct condition *condition) {
    return __everypath_thread_peek(&condition->unused);
}

static int wait_for_signal(struct condition *condition, struct mutex *mutex, struct limit limit) {
    if (check_holder(mutex, "waiting on a condition without holding its mutex"))
        return EPERM;
    int ends_early = __everypath_thread_may_end_early();
    __everypath_thread_enqueue(condition, 0, 0);
    unlock_mutex(mutex);
    int error = sleep_in_queue(&condition->unused, ends_early, limit);
    lock_mutex(mutex, WAITS);
    return error;
}

int pthread_cond_wait(struct condition *condition, struct mutex *mutex) {
    return wait_for_signal(condition, mutex, (struct limit){0, NULL});
}

int pthread_cond_clockwait(struct condition *condition, struct mutex *mutex, int clock, const struct timespec *time) {
    return wait_for_signal(condition, mutex, (struct limit){clock, time});
}

int pthread_cond_timedwait(struct condition *condition, struct mutex *mutex, const struct timespec *time) {
    if ((time->nanoseconds < 0) | (time->nanoseconds >= SECOND))
        return EINVAL;
    return wait_for_signal(condition, mutex, (struct limit){condition->clock, time});
}

int pthread_cond_signal(struct condition *condition) {
    __everypath_thread_peek(&condition->unused);
    __everypath_thread_signal(condition, 1);
    return 0;
}

int pthread_cond_broadcast(struct condition *condition) {
    __everypath_thread_peek(&condition->unused);
    __everypath_thread_signal(condition, INT_MAX);
    return 0;
}

int sem_init(unsigned *count, int is_shared, unsigned value) {
    if (is_shared)
        __everypath_unsupported("a semaphore that processes share");
    if (value > INT_MAX)
        return fail(EINVAL);
    *count = value;
    return 0;
}

int sem_destroy(unsigned *count) {
    __everypath_thread_peek(count);
    return 0;
}

static int take(unsigned *count, unsigned flags) {
    return change_word(count, SEMAPHORE_WAIT, ALL_BITS, flags | WANTS_SET | ACQUIRES, -1) != 0;
}

int sem_wait(unsigned *count) {
    take(count, WAITS);
    return 0;
}

int sem_trywait(unsigned *count) {
    return take(count, 0) ? 0 : fail(EAGAIN);
}

int sem_timedwait(unsigned *count, const struct timespec *time) {
    struct limit limit = {0, time};
    return take(count, flags_to_wait(limit)) ? 0 : fail(time_out(limit));
}

int sem_post(unsigned *count) {
    change_word(count, SEMAPHORE_POST, 0, RELEASES, 1);
    return 0;
}

int sem_getvalue(unsigned *count, int *value) {
    *value = change_word(count, SEMAPHORE_READ, 0, 0, 0);
    return 0;
}

/* The low half of the word counts arrivals, and the high half rounds. */
struct barrier {
    unsigned word, count;
};

enum { ONE_ROUND = 1 << 16, SERIAL_THREAD = -1 };

int pthread_barrier_init(struct barrier *barrier, const void *attributes, unsigned count) {
    if (!IS_BETWEEN(count, 1, ONE_ROUND - 1))
        return EINVAL;
    *barrier = (struct barrier){0, count};
    return 0;
}

int pthread_barrier_destroy(struct barrier *barrier) {
    __everypath_thread_peek(&barrier->word);
    return 0;
}

int pthread_barrier_wait(struct barrier *barrier) {
    unsigned count = barrier->count, before = change_word(&barrier->word, BARRIER_ARRIVE, 0, RELEASES, 1);
    if (before % ONE_ROUND >= count)
        __everypath_unsupported("more threads at a barrier than it counts");
    if (before % ONE_ROUND + 1 == count) {
        change_word(&barrier->word, BARRIER_LEAVE, 0, ACQUIRES | RELEASES_AS_A_READER, ONE_ROUND - count);
        return SERIAL_THREAD;
    }
    /* The second clock is the opener's, without the arrivals for the next round. */
    change_word(&barrier->word, BARRIER_LEAVE, ONE_ROUND, (before & ONE_ROUND ? 0 : WANTS_SET) | WAITS | ACQUIRES_FROM_READERS, 0);
    return 0;
}

int pthread_once(unsigned *state, void (*function)(void)) {
    enum { FINISHED = 2 };
    if (change_word(state, ONCE_CLAIM, ALL_BITS, 0, 1)) {
        change_word(state, ONCE_WAIT, FINISHED, WANTS_SET | WAITS | ACQUIRES, 0);
        return 0;
    }
    function();
    change_word(state, ONCE_FINISH, 0, RELEASES, 1);
    return 0;
}
