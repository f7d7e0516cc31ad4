/* Hands the turn from thread to thread, and watches for a deadlock once the schedule is over. */

/* The order is that of the engine's `Action`. */
#define ACTIONS(X)                                                                                                    \
    X(RUN, "run") X(CREATE, "create") X(END, "end") X(JOIN, "join") X(EXIT, "exit") X(LOCK, "lock")                   \
    X(READ_LOCK, "read-lock") X(UNLOCK, "unlock") X(DESTROY, "destroy") X(WAIT, "wait") X(WAKE_UP, "wake-up")         \
    X(SIGNAL, "signal") X(SEMAPHORE_WAIT, "semaphore-wait") X(SEMAPHORE_POST, "semaphore-post")                       \
    X(SEMAPHORE_READ, "semaphore-read") X(BARRIER_ARRIVE, "barrier-arrive") X(BARRIER_LEAVE, "barrier-leave")         \
    X(ONCE_CLAIM, "once-claim") X(ONCE_FINISH, "once-finish") X(ONCE_WAIT, "once-wait") X(ATOMIC, "atomic")           \
    X(FENCE, "fence")
#define NUMBER(number, name) number,
#define NAME(number, name) name,
enum action { ACTIONS(NUMBER) };
static const char *const action_names[] = {ACTIONS(NAME)};

enum { MOST_THREADS = 64, MISMATCH_STATUS = 125, FINDING_STATUS = 123, MILLISECOND = 1000000, SECOND = 1000000000 };

/* The file that EVERYPATH_SCHEDULE names is a list of these, which `everypath replay` has checked. */
struct turn {
    uint32_t line;
    /* The mark is `early` for a run, and `fails` for an operation. */
    uint8_t thread, action, is_marked, unused;
};

static const struct turn *turns;
static unsigned turn_count;
/* What comes after the last turn, as in `replay`'s `Afterwards`. */
static enum afterwards { ALL_STOP, ALL_GO_ON, THE_LAST_GOES_ON } afterwards;
static _Atomic unsigned current_turn, thread_count = 1;

static struct thread {
    _Atomic int id, has_ended, is_claimed;
    /* It is odd while the thread is in a call that may block. */
    _Atomic unsigned blockings;
    _Atomic int blocked_at;
    pthread_t handle;
    void *start, *argument;
    int returns_int;
} threads[MOST_THREADS];

static _Thread_local unsigned own_number;
/* Null while the thread follows no schedule. */
static _Thread_local const struct turn *own_turn;
static _Thread_local int ran_early;

static void acquire(void *address) {
    if (__tsan_acquire)
        __tsan_acquire(address);
}

static void release(void *address) {
    if (__tsan_release)
        __tsan_release(address);
}

/* Another thread may be stopped inside stdio, so this takes none of its locks. */
__attribute__((noreturn, format(printf, 2, 3))) static void stop(int status, const char *format, ...) {
    char text[2048];
    va_list arguments;
    int length = snprintf(text, sizeof text, "everypath-%s: ", status == MISMATCH_STATUS ? "replay" : "threads");
    va_start(arguments, format);
    length += vsnprintf(text + length, sizeof text - length - 1, format, arguments);
    va_end(arguments);
    length = length < (int)sizeof text - 2 ? length : (int)sizeof text - 2;
    text[length++] = '\n';
    fflush_unlocked(stdout);
    syscall(SYS_write, STDERR_FILENO, text, length);
    for (;;)
        syscall(SYS_exit_group, status);
}

__attribute__((noreturn)) static void misfit(const struct turn *turn, const char *fact, const char *detail) {
    const char *mark = !turn->is_marked ? "" : turn->action == RUN ? " early" : " fails";
    stop(MISMATCH_STATUS, "step %td of the schedule, on line %u, is `%d %s%s`, but %s%s", turn - turns + 1, turn->line,
         turn->thread, action_names[turn->action], mark, fact, detail);
}

__attribute__((noreturn)) static void misuse(const char *message) {
    stop(FINDING_STATUS, "bad-call: %s", message);
}

static void sleep_on(void *word, unsigned seen, long milliseconds) {
    struct timespec most = {0, milliseconds * MILLISECOND};
    int saved_errno = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &most);
    errno = saved_errno;
}

static void wake_all(void *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* Unlike the time of day, this does not depend on how busy the machine is. */
static int64_t milliseconds_worked(const struct thread *thread) {
    enum { CLOCK_OF_A_THREAD = 6 };
    struct timespec time = {0, 0};
    int saved_errno = errno, id = thread->id;
    if (id)
        syscall(SYS_clock_gettime, (clockid_t)(~(unsigned)id << 3 | CLOCK_OF_A_THREAD), &time);
    errno = saved_errno;
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / MILLISECOND;
}

static void *watch_for_deadlock(void *unused) {
    enum { LOOK_MILLISECONDS = 150, SPIN_MILLISECONDS = 300 };
    unsigned blockings[MOST_THREADS] = {0}, never_changes = 0;
    int64_t first_worked[MOST_THREADS];
    for (unsigned number = 0; number < MOST_THREADS; number++)
        first_worked[number] = milliseconds_worked(&threads[number]);
    for (;; sleep_on(&never_changes, 0, LOOK_MILLISECONDS)) {
        char text[MOST_THREADS * 48];
        int length = 0, are_all_stuck = 1;
        for (unsigned number = 0; number < thread_count; number++) {
            struct thread *thread = &threads[number];
            unsigned now = thread->blockings;
            int is_blocked = now % 2 && now == blockings[number];
            blockings[number] = now;
            if (thread->has_ended)
                continue;
            are_all_stuck &= is_blocked || milliseconds_worked(thread) - first_worked[number] > SPIN_MILLISECONDS;
            length += sprintf(text + length, "%sthread %u %s%s", length ? ", " : "", number,
                              is_blocked ? "stays in " : "spins", is_blocked ? action_names[thread->blocked_at] : "");
        }
        if (length == 0)
            return unused;
        if (are_all_stuck)
            stop(FINDING_STATUS, "deadlock: %s", text);
    }
}

static void start_watching(void) {
    static _Atomic int watchers;
    pthread_t watcher;
    if (watchers++ == 0 && pthread_create(&watcher, NULL, watch_for_deadlock, NULL) == 0)
        pthread_detach(watcher);
}

/* For a thread that follows no schedule. */
static void begin_blocking(enum action action) {
    start_watching();
    threads[own_number].blocked_at = action;
    threads[own_number].blockings++;
}

static int end_blocking(int result) {
    threads[own_number].blockings++;
    return result;
}

static void pass_turn(unsigned turn) {
    unsigned next = turn + 1;
    /* A thread that has ended is on its way out, so that a real join returns. */
    while (next < turn_count && turns[next].action == RUN && threads[turns[next].thread].has_ended)
        next++;
    if (next == turn_count && afterwards != ALL_GO_ON)
        stop(FINDING_STATUS, "end: it was stopped after the last step of its schedule");
    if (next < turn_count && turns[next].thread >= thread_count)
        misfit(&turns[next], "the program has not created that thread", "");
    if (next < turn_count && threads[turns[next].thread].has_ended)
        misfit(&turns[next], "that thread has ended", "");
    if (!__c11_atomic_compare_exchange_strong(&current_turn, &turn, next, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return;
    if (next == turn_count || turns[next].thread != own_number)
        wake_all(&current_turn);
    if (next == turn_count)
        start_watching();
}

/* Whether no operation follows this run, as when the engine saw a loop spin. */
static int may_spin(unsigned turn) {
    unsigned next = turn + 1;
    while (next < turn_count && turns[next].thread != turns[turn].thread)
        next++;
    return turns[turn].action == RUN && (next == turn_count || turns[next].action == RUN);
}

/* A thread that spins on a plain variable reaches no hook, so one that waits takes the turn from it. */
static const struct turn *await_turn(void) {
    enum { LOOK_MILLISECONDS = 20, PATIENCE = 100, PATIENCE_AT_THE_END = 1000 };
    unsigned watched = UINT_MAX;
    int64_t first_worked = 0;
    for (;;) {
        unsigned turn = current_turn;
        if (turn == turn_count)
            return NULL;
        if (turns[turn].thread == own_number)
            return &turns[turn];
        sleep_on(&current_turn, turn, LOOK_MILLISECONDS);
        if (turn != current_turn || !may_spin(turn))
            continue;
        int64_t worked = milliseconds_worked(&threads[turns[turn].thread]);
        if (watched != turn)
            watched = turn, first_worked = worked;
        if (worked - first_worked > (turn + 1 == turn_count ? PATIENCE_AT_THE_END : PATIENCE))
            pass_turn(turn);
    }
}

/* Ends the thread's run, and waits until this operation is due. Says whether there is a schedule to follow. */
static int begin_step(enum action action) {
    own_turn = NULL;
    if (thread_count == 1 && action != CREATE && action != EXIT)
        return 0;
    while ((own_turn = await_turn()) && own_turn->action == RUN) {
        ran_early = own_turn->is_marked;
        if (afterwards == THE_LAST_GOES_ON && own_turn + 1 == turns + turn_count) {
            own_turn = NULL;
            break;
        }
        pass_turn(own_turn - turns);
    }
    if (own_turn && own_turn->action != action)
        misfit(own_turn, "the thread has come to ", action_names[action]);
    return own_turn != NULL;
}

/* Waits until the thread may run on. */
static void end_step(void) {
    if (!own_turn)
        return;
    pass_turn(own_turn - turns);
    own_turn = threads[own_number].has_ended && own_number > 0 ? NULL : await_turn();
    if (own_turn && own_turn->action != RUN)
        misfit(own_turn, "the thread must first run", "");
}

enum patience { TRIES, WAITS };

static void check_outcome(int succeeds, enum patience patience) {
    if (own_turn && !succeeds && (patience == WAITS || !own_turn->is_marked))
        misfit(own_turn, patience == WAITS ? "the thread would block there" : "it fails", "");
    if (own_turn && succeeds && own_turn->is_marked)
        misfit(own_turn, "it succeeds", "");
}

/* One step, for what the C library cannot do without blocking. It adds to the word if `mask` of it is `wanted`. */
static int change_word(unsigned *word, enum action action, unsigned mask, unsigned wanted, unsigned added,
                       enum patience patience) {
    int blocks = !begin_step(action) && patience == WAITS, succeeds;
    for (int has_blocked = 0;;) {
        unsigned seen = __atomic_load_n(word, __ATOMIC_SEQ_CST);
        succeeds = (seen & mask) == wanted;
        if (succeeds && !__atomic_compare_exchange_n(word, &seen, seen + added, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            continue;
        if (succeeds && has_blocked)
            end_blocking(0);
        if (succeeds || !blocks)
            break;
        if (!has_blocked)
            begin_blocking(action);
        has_blocked = 1;
        sleep_on(word, seen, 1);
    }
    check_outcome(succeeds, patience);
    return succeeds;
}

static void read_schedule(void) {
    const char *path = getenv("EVERYPATH_SCHEDULE");
    int descriptor = path ? open(path, O_RDONLY) : -1;
    off_t size = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    const struct turn *records = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    if (records == MAP_FAILED)
        stop(MISMATCH_STATUS, "cannot read the schedule that EVERYPATH_SCHEDULE names");
    close(descriptor);
    unsetenv("EVERYPATH_SCHEDULE");
    /* The first record is no turn. */
    afterwards = records->is_marked;
    turns = records + 1;
    turn_count = size / sizeof *records - 1;
}
