/* The system calls that programs make by number, and what Rust's start-up asks of the C library. */
#include "libc.h"

#include <stdarg.h>

#ifdef __aarch64__
enum { SYS_FUTEX = 98, SYS_GETPID = 172, SYS_GETTID = 178 };
#elif defined __i386__
enum { SYS_FUTEX = 240, SYS_GETPID = 20, SYS_GETTID = 224 };
#else
enum { SYS_FUTEX = 202, SYS_GETPID = 39, SYS_GETTID = 186 };
#endif
enum { FUTEX_WAKE = 1, FUTEX_OPERATION = 0x7f };

int getpid(void);

int gettid(void) {
    return getpid();
}

long syscall(long number, ...) {
    if (number == SYS_GETPID || number == SYS_GETTID)
        return getpid();
    if (number != SYS_FUTEX)
        __everypath_unsupported("a system call by its number");
    va_list arguments;
    va_start(arguments, number);
    (void)va_arg(arguments, int *);
    int operation = va_arg(arguments, int) & FUTEX_OPERATION;
    va_end(arguments);
    if (operation != FUTEX_WAKE)
        __everypath_unsupported("waiting forever on a futex with only one thread");
    return 0;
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
    static struct signal_stack current = {NULL, SS_DISABLE, 0};
    struct signal_stack next = given ? *given : current;
    if (earlier)
        *earlier = current;
    current = next;
    return 0;
}
