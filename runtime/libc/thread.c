/* The start and the end of threads. */
#include "threads.h"

enum { MOST_THREADS = 64 };

char __libc_single_threaded = 1;
_Thread_local uint64_t blocked_signals;
_Thread_local void (*destroy_keys)(void);
_Thread_local void (*destroy_objects)(void);

/* The machine tells from the offset of `has_ended` which thread a join waits for. */
static struct {
    unsigned has_ended;
    int is_claimed;
    void *result;
} records[MOST_THREADS];

/* What `pthread_cleanup_push` declares. */
struct cleanup {
    long jump[9];
    struct cleanup *outer;
};

static _Thread_local struct cleanup *cleanups;

_Noreturn void exit(int status);
_Noreturn void longjmp(void *buffer, int status);

unsigned own_handle(void) {
    int number = __everypath_thread_number();
    return number < 0 ? 1 : number + 1;
}

static _Noreturn void finish(void) {
    unsigned number = own_handle() - 1;
    if (destroy_objects)
        destroy_objects();
    if (destroy_keys)
        destroy_keys();
    __everypath_thread_end_locals();
    change_word(&records[number].has_ended, END, 0, RELEASES, 1);
    if (number > 0)
        __everypath_thread_end();
    __everypath_thread_wait_for_all();
    exit(0);
}

static void run_thread(void *start, void *argument, int returns_int, uint64_t blocked) {
    if (blocked)
        blocked_signals = blocked;
    void *result = returns_int ? (void *)(long)((int (*)(void *))start)(argument) : ((void *(*)(void *))start)(argument);
    records[own_handle() - 1].result = result;
    finish();
}

static int create(unsigned long *handle, void *start, void *argument, int returns_int) {
    if (__everypath_thread_number() < 0)
        __libc_single_threaded = 0;
    return __everypath_thread_create(run_thread, handle, start, argument, returns_int, blocked_signals);
}

int pthread_create(unsigned long *handle, const struct thread_attributes *attributes, void *(*start)(void *),
                   void *argument) {
    int is_detached = attributes && attributes->is_detached;
    if (attributes && !IS_BETWEEN(attributes->stack_size >> 20, 2, 8))
        __everypath_assumes("each thread's stack has the size of --max-stack, whatever the program asks for");
    int number = create(handle, (void *)start, argument, 0);
    if (is_detached)
        records[number].is_claimed = 1;
    return 0;
}

int thrd_create(unsigned long *handle, int (*start)(void *), void *argument) {
    create(handle, (void *)start, argument, 1);
    return 0;
}

static int claim(unsigned long handle, const char *otherwise) {
    if (!IS_BETWEEN(handle, 1, MOST_THREADS) || (uint64_t)handle >> 32)
        misuse("this is no thread's handle");
    int number = fork_on_value(handle, 1, MOST_THREADS) - 1;
    if (records[number].is_claimed)
        misuse(otherwise);
    records[number].is_claimed = 1;
    return number;
}

int pthread_join(unsigned long handle, void **result) {
    if (handle == own_handle())
        return EDEADLK;
    int number = claim(handle, "joining a thread that was already joined or detached");
    change_word(&records[number].has_ended, JOIN, ALL_BITS, WANTS_SET | WAITS | ACQUIRES, 0);
    if (result)
        *result = records[number].result;
    records[number].result = NULL;
    return 0;
}

int pthread_detach(unsigned long handle) {
    claim(handle, "detaching a thread that was already joined or detached");
    return 0;
}

void __pthread_register_cancel(struct cleanup *cleanup) {
    cleanup->outer = cleanups;
    cleanups = cleanup;
}

void __pthread_unregister_cancel(struct cleanup *cleanup) {
    cleanups = cleanup->outer;
}

static _Noreturn void unwind(void) {
    if (cleanups)
        longjmp(cleanups, 1);
    finish();
}

_Noreturn void __pthread_unwind_next(struct cleanup *cleanup) {
    cleanups = cleanup->outer;
    unwind();
}

_Noreturn void pthread_exit(void *result) {
    records[own_handle() - 1].result = result;
    unwind();
}

unsigned long pthread_self(void) {
    return own_handle();
}

int pthread_equal(unsigned long first, unsigned long second) {
    return first == second;
}

int pthread_setname_np(unsigned long handle, const char *name) {
    enum { LONGEST_NAME = 15 };
    return string_length(name, LONGEST_NAME + 1) > LONGEST_NAME ? ERANGE : 0;
}

/* Nothing cancels a thread here, so its settings for that only need keeping. */
#define CANCEL_SETTING(name)                 \
    int name(int value, int *before) {       \
        static _Thread_local int setting;    \
        if (before)                          \
            *before = setting;               \
        setting = value;                     \
        return 0;                            \
    }

CANCEL_SETTING(pthread_setcancelstate)
CANCEL_SETTING(pthread_setcanceltype)

void pthread_testcancel(void) {}
