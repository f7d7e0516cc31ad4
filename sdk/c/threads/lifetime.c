/* The start and the end of threads, and of the program. */
enum { DESTRUCTOR_ROUNDS = 4 };

/* It is older than the program's keys, so its destructor is the first to learn of a thread's end. */
static pthread_key_t end_key;
static void (*key_destructors[PTHREAD_KEYS_MAX])(void *);

int HOOK(pthread_key_create)(pthread_key_t *key, void (*destructor)(void *)) {
    int error = pthread_key_create(key, NULL);
    if (!error)
        key_destructors[*key] = destructor;
    return error;
}

/* They may take steps, so they must run before the thread's last. */
static void destroy_keys(void) {
    for (int round = 0, is_due = 1; round < DESTRUCTOR_ROUNDS && is_due; round++) {
        is_due = 0;
        for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
            void *value = key_destructors[key] ? pthread_getspecific(key) : NULL;
            if (value) {
                pthread_setspecific(key, NULL);
                key_destructors[key](value);
                is_due = 1;
            }
        }
    }
}

/* The first thread stays, to end the program in its turn. */
static void end_first_thread(void) {
    end_step();
    if (!begin_step(EXIT)) {
        threads[0].has_ended = 1;
        return;
    }
    for (unsigned number = 1; number < thread_count; number++) {
        check_outcome(threads[number].has_ended, WAITS);
        acquire(&threads[number]);
    }
    end_step();
    exit(0);
}

static _Atomic int has_first_thread_ended;

static void end_thread(void *record) {
    destroy_keys();
    begin_step(END);
    release(record);
    if (own_number == 0) {
        has_first_thread_ended = 1;
        end_first_thread();
        return;
    }
    threads[own_number].has_ended = 1;
    end_step();
}

static void enter_thread(struct thread *thread) {
    own_number = thread - threads;
    thread->id = syscall(SYS_gettid);
    pthread_setspecific(end_key, thread);
}

__attribute__((constructor(101))) static void begin_program(void) {
    int saved_errno = errno;
    read_schedule();
    pthread_key_create(&end_key, end_thread);
    threads[0].handle = pthread_self();
    enter_thread(&threads[0]);
    errno = saved_errno;
}

/* This comes after the program's own destructors. The turn is never passed on. */
__attribute__((destructor(102))) static void end_program(void) {
    if (begin_step(EXIT) && own_turn + 1 < turns + turn_count)
        misfit(own_turn + 1, "the program has exited", "");
}

void HOOK(_exit)(int status) {
    end_program();
    _exit(status);
}

void HOOK(_Exit)(int status) {
    HOOK(_exit)(status);
}

static void *run_thread(void *record) {
    struct thread *thread = record;
    enter_thread(thread);
    const struct turn *first = await_turn();
    if (first && first->action != RUN)
        misfit(first, "the thread must first run", "");
    if (thread->returns_int)
        return (void *)(intptr_t)((int (*)(void *))thread->start)(thread->argument);
    return ((void *(*)(void *))thread->start)(thread->argument);
}

static int create(pthread_t *handle, const pthread_attr_t *attributes, void *start, void *argument, int returns_int) {
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &state);
    begin_step(CREATE);
    unsigned number = thread_count++;
    if (number >= MOST_THREADS)
        stop(MISMATCH_STATUS, "the program creates more than %d threads", MOST_THREADS);
    struct thread *thread = &threads[number];
    thread->start = start, thread->argument = argument, thread->returns_int = returns_int;
    thread->is_claimed = state == PTHREAD_CREATE_DETACHED;
    if (pthread_create(handle, attributes, run_thread, thread) != 0)
        stop(MISMATCH_STATUS, "the system refuses to create thread %u", number);
    thread->handle = *handle;
    end_step();
    return 0;
}

int HOOK(pthread_create)(pthread_t *handle, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    return create(handle, attributes, (void *)start, argument, 0);
}

/* Handles are used again, so the latest thread with this one is meant. */
static struct thread *claim(pthread_t handle) {
    for (unsigned number = thread_count; number-- > 0;) {
        if (threads[number].handle != handle)
            continue;
        if (threads[number].is_claimed++)
            misuse("the thread was already joined or detached");
        return &threads[number];
    }
    misuse("no thread has this handle");
}

int HOOK(pthread_join)(pthread_t handle, void **result) {
    if (pthread_equal(handle, pthread_self()))
        return EDEADLK;
    struct thread *thread = claim(handle);
    if (!begin_step(JOIN)) {
        begin_blocking(JOIN);
        return end_blocking(pthread_join(handle, result));
    }
    check_outcome(thread == threads ? has_first_thread_ended : thread->has_ended, WAITS);
    int error = thread == threads ? 0 : pthread_join(handle, result);
    acquire(thread);
    end_step();
    return error;
}

int HOOK(pthread_detach)(pthread_t handle) {
    claim(handle);
    return pthread_detach(handle);
}
