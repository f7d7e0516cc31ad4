/* Conditions, futexes, barriers and `pthread_once`. The real calls would block, and would choose by themselves whom to
 * wake, so these keep queues of their own. */

/* A signal is for any one of the threads that waited when it came. */
static struct {
    const void *queue;
    uint64_t takers;
} signals[MOST_THREADS];
static unsigned signal_count;
static const void *queue_of[MOST_THREADS];
static _Atomic unsigned queue_users, signals_sent;

/* After the last turn, threads run side by side. */
static void lock_queues(void) {
    while (__c11_atomic_exchange(&queue_users, 1, __ATOMIC_ACQUIRE))
        sched_yield();
}

/* With a word, the queue is entered only if that has the expected value. */
static int enter_queue(const void *queue, const unsigned *word, unsigned expected) {
    begin_step(WAIT);
    lock_queues();
    int enters = !word || __atomic_load_n(word, __ATOMIC_SEQ_CST) == expected;
    queue_of[own_number] = enters ? queue : NULL;
    queue_users = 0;
    check_outcome(enters, TRIES);
    end_step();
    return enters;
}

/* Takes the oldest signal that is for this thread. Without one, it leaves only if it gives up. */
static int leave_queue(int gives_up) {
    uint64_t own = 1ull << own_number;
    unsigned kept = 0, taken = 0;
    lock_queues();
    while (taken < signal_count && !(signals[taken].takers & own))
        taken++;
    int is_woken = taken < signal_count;
    if (is_woken || gives_up) {
        for (unsigned index = 0; index < signal_count; index++) {
            signals[kept].queue = signals[index].queue;
            signals[kept].takers = signals[index].takers & ~own;
            kept += index != taken && signals[kept].takers;
        }
        signal_count = kept;
        queue_of[own_number] = NULL;
    }
    queue_users = 0;
    return is_woken;
}

static int sleep_in_queue(struct limit limit) {
    int ends_early = ran_early, gives_up = begin_step(WAKE_UP) || limit.time, is_woken = leave_queue(gives_up);
    if (!is_woken && !gives_up) {
        begin_blocking(WAIT);
        for (unsigned seen; seen = signals_sent, !leave_queue(0);)
            sleep_on(&signals_sent, seen, 100);
        return end_blocking(0);
    }
    check_outcome(is_woken, TRIES);
    end_step();
    int has_no_cause = ends_early && own_turn && own_turn->is_marked;
    return is_woken || !limit.time || has_no_cause ? 0 : time_out(limit);
}

static int signal_queue(const void *queue, int most) {
    uint64_t takers = 0;
    int sleepers = 0, woken = 0;
    begin_step(SIGNAL);
    lock_queues();
    for (unsigned number = 0; number < MOST_THREADS; number++)
        if (queue_of[number] == queue)
            takers |= 1ull << number, sleepers++;
    for (unsigned index = 0; index < signal_count; index++)
        sleepers -= signals[index].queue == queue;
    for (; woken < most && woken < sleepers; woken++, signal_count++)
        signals[signal_count].queue = queue, signals[signal_count].takers = takers;
    queue_users = 0;
    signals_sent++;
    wake_all(&signals_sent);
    end_step();
    return woken;
}

int HOOK(pthread_cond_clockwait)(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                                 const struct timespec *time) {
    if (check_holder(mutex))
        return EPERM;
    enter_queue(condition, NULL, 0);
    int ends_early = ran_early;
    HOOK(pthread_mutex_unlock)(mutex);
    ran_early = ends_early;
    int error = sleep_in_queue((struct limit){clock, time});
    lock_mutex(mutex, WAITS);
    return error;
}

static clockid_t clock_of(const pthread_cond_t *condition) {
    enum { IS_MONOTONIC = 2 };
    return ((const volatile pthread_cond_t *)condition)->__data.__wrefs & IS_MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

int HOOK(pthread_cond_wait)(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return HOOK(pthread_cond_clockwait)(condition, mutex, clock_of(condition), NULL);
}

int HOOK(pthread_cond_timedwait)(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {
    if (time->tv_nsec < 0 || time->tv_nsec >= SECOND)
        return EINVAL;
    return HOOK(pthread_cond_clockwait)(condition, mutex, clock_of(condition), time);
}

/* The reading lets AddressSanitizer see a condition that is gone. */
static int signal_condition(pthread_cond_t *condition, int most) {
    clock_of(condition);
    signal_queue(condition, most);
    return 0;
}

int HOOK(pthread_cond_signal)(pthread_cond_t *condition) { return signal_condition(condition, 1); }
int HOOK(pthread_cond_broadcast)(pthread_cond_t *condition) { return signal_condition(condition, INT_MAX); }

static long futex(unsigned *word, int flags, unsigned value, const struct timespec *time) {
    int operation = flags & FUTEX_CMD_MASK;
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET)
        return signal_queue(word, value > INT_MAX ? INT_MAX : (int)value);
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
        stop(MISMATCH_STATUS, "the engine does not support operation %d on a futex", operation);
    if (!enter_queue(word, word, value))
        return fail(EAGAIN);
    /* A limit that is a duration moves the clock as a sleep does. */
    static const struct timespec long_ago;
    int is_duration = time && operation == FUTEX_WAIT;
    clockid_t clock = flags & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    int error = sleep_in_queue((struct limit){clock, is_duration ? &long_ago : time});
    if (error && is_duration)
        nanosleep(time, NULL);
    return error ? fail(error) : 0;
}

long HOOK(syscall)(long number, long first, long second, long third, long fourth, long fifth, long sixth) {
    if (number == SYS_futex)
        return futex((unsigned *)first, (int)second, (unsigned)third, (const struct timespec *)fourth);
    return syscall(number, first, second, third, fourth, fifth, sixth);
}

int HOOK(clock_nanosleep)(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining) {
    if (!(flags & TIMER_ABSTIME))
        return nanosleep(time, remaining) ? EINVAL : 0;
    __everypath_pass_time_until(clock, time);
    return 0;
}

/* The low half of the word counts arrivals, and the high half rounds. */
struct barrier {
    unsigned word, count;
};

enum { ONE_ROUND = 1 << 16 };

int HOOK(pthread_barrier_init)(struct barrier *barrier, const void *attributes, unsigned count) {
    if (count == 0 || count >= ONE_ROUND)
        return EINVAL;
    barrier->word = 0, barrier->count = count;
    return 0;
}

int HOOK(pthread_barrier_destroy)(struct barrier *barrier) {
    return 0;
}

int HOOK(pthread_barrier_wait)(struct barrier *barrier) {
    begin_step(BARRIER_ARRIVE);
    release(&barrier->word);
    unsigned count = barrier->count, before = __atomic_fetch_add(&barrier->word, 1, __ATOMIC_SEQ_CST);
    end_step();
    int opens = before % ONE_ROUND + 1 == count;
    /* The others take the opener's clock, which lacks the arrivals for the next round. */
    if (opens) {
        begin_step(BARRIER_LEAVE);
        acquire(&barrier->word);
        release(&barrier->count);
        __atomic_fetch_add(&barrier->word, ONE_ROUND - count, __ATOMIC_SEQ_CST);
    } else {
        change_word(&barrier->word, BARRIER_LEAVE, ONE_ROUND, ~before & ONE_ROUND, 0, WAITS);
        acquire(&barrier->count);
    }
    end_step();
    return opens ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int HOOK(pthread_once)(unsigned *state, void (*function)(void)) {
    enum { FINISHED = 2 };
    int is_first = change_word(state, ONCE_CLAIM, UINT_MAX, 0, 1, TRIES);
    end_step();
    if (is_first) {
        function();
        release(state);
        change_word(state, ONCE_FINISH, 0, 0, 1, TRIES);
    } else {
        change_word(state, ONCE_WAIT, FINISHED, FINISHED, 0, WAITS);
        acquire(state);
    }
    end_step();
    return 0;
}
