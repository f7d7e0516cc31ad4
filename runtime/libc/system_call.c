/* The system calls that programs make by number, and what Rust's start-up asks of the C library. */
#include "threads.h"

#include <stdarg.h>

#ifdef __aarch64__
enum { SYS_FUTEX = 98, SYS_GETPID = 172, SYS_GETTID = 178 };
#elif defined __i386__
enum { SYS_FUTEX = 240, SYS_GETPID = 20, SYS_GETTID = 224 };
#else
enum { SYS_FUTEX = 202, SYS_GETPID = 39, SYS_GETTID = 186 };
#endif
enum { FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET = 9, FUTEX_WAKE_BITSET, FUTEX_OPERATION = 0x7f, FUTEX_REALTIME = 256 };

int getpid(void);

int gettid(void) {
    return getpid() + own_handle() - 1;
}

static long futex(va_list arguments) {
    unsigned *word = va_arg(arguments, unsigned *);
    int flags = va_arg(arguments, int), operation = flags & FUTEX_OPERATION;
    unsigned value = va_arg(arguments, unsigned);
    if (operation == FUTEX_WAKE)
        return __everypath_thread_signal(word, value);
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET && operation != FUTEX_WAKE_BITSET)
        __everypath_unsupported("this operation on a futex");
    struct limit limit = {flags & FUTEX_REALTIME ? 0 : 1, va_arg(arguments, const struct timespec *)};
    struct timespec end;
    if (operation != FUTEX_WAIT) {
        (void)va_arg(arguments, void *);
        if (va_arg(arguments, unsigned) != ALL_BITS)
            __everypath_unsupported("a futex with only some bits");
    } else if (limit.time) {
        end = calendar_time();
        end = (struct timespec){end.seconds + limit.time->seconds, end.nanoseconds + limit.time->nanoseconds};
        limit = (struct limit){0, &end};
    }
    if (operation == FUTEX_WAKE_BITSET)
        return __everypath_thread_signal(word, value);
    int error = wait_on_futex(word, value, limit);
    return error ? fail(error) : 0;
}

long syscall(long number, ...) {
    if (number == SYS_GETPID || number == SYS_GETTID)
        return getpid() + (number == SYS_GETTID ? own_handle() - 1 : 0);
    if (number != SYS_FUTEX)
        __everypath_unsupported("a system call by its number");
    va_list arguments;
    va_start(arguments, number);
    long result = futex(arguments);
    va_end(arguments);
    return result;
}

unsigned long getauxval(unsigned long kind) {
    enum { AT_PAGESZ = 6, AT_SECURE = 23, AT_MINSIGSTKSZ = 51 };
    if (kind != AT_PAGESZ && kind != AT_SECURE && kind != AT_MINSIGSTKSZ)
        __everypath_unsupported("this entry of the auxiliary vector");
    return kind == AT_PAGESZ ? 4096 : kind == AT_MINSIGSTKSZ ? 2048 : 0;
}

struct signal_stack {
    void *start;
    int flags;
    size_t size;
};

/* Handlers have no stack of their own here, so this only keeps what it is told. */
int sigaltstack(const struct signal_stack *given, struct signal_stack *earlier) {
    enum { SS_DISABLE = 2 };
    static _Thread_local struct signal_stack current = {NULL, SS_DISABLE, 0};
    struct signal_stack next = given ? *given : current;
    if (earlier)
        *earlier = current;
    current = next;
    return 0;
}
