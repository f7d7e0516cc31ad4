/* Signals that the program sends, to itself or among its processes. */
#include "file_system.h"
#include "scheduler.h"
#include "threads.h"

#define SIG_DFL ((handler_function)0)
#define SIG_IGN ((handler_function)1)
#define SIG_ERR ((handler_function)-1)

enum { SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK };
enum { FIRST_RESERVED = 32, FIRST_REAL_TIME = 34 };

enum {
    SA_NOCLDWAIT = 2,
    SA_SIGINFO = 4,
    SA_RESTART = 0x10000000,
    SA_NODEFER = 0x40000000,
    SA_RESETHAND = (int)0x80000000,
};

#define UNBLOCKABLE (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))
#define RESERVED (SIGNAL_BIT(FIRST_RESERVED) | SIGNAL_BIT(FIRST_RESERVED + 1))
#define IGNORED_BY_DEFAULT \
    (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH))

typedef void (*handler_function)(int);

/* Only the first word has a meaning. */
typedef struct {
    uint64_t bits, unused[15];
} sigset_t;

struct sigaction {
    handler_function handler;
    sigset_t mask;
    int flags;
    void (*restorer)(void);
};

struct siginfo {
    int signal, error, code;
    _Alignas(void *) int sender;
    int user, status;
    char unused[104 - (sizeof(void *) - sizeof(int))];
};

static struct action {
    handler_function handler;
    uint64_t mask;
    int flags;
} actions[LAST_SIGNAL + 1];


static int is_ignored(int signal) {
    handler_function handler = actions[signal].handler;
    return handler == SIG_IGN || (handler == SIG_DFL && SIGNAL_BIT(signal) & IGNORED_BY_DEFAULT);
}

static int is_usable(int signal) {
    return IS_BETWEEN(signal, 1, LAST_SIGNAL) & (IS_BETWEEN(signal, FIRST_RESERVED, FIRST_RESERVED + 1) ^ 1);
}

void signal_post(struct process *process, int signal, struct cause cause) {
    if (signal >= FIRST_RESERVED && process->pending & SIGNAL_BIT(signal))
        __everypath_unsupported("a queue of real-time signals");
    if (!(process->pending & SIGNAL_BIT(signal)))
        process->causes[signal] = cause;
    process->pending |= SIGNAL_BIT(signal);
}

static _Noreturn void die_by(int signal) {
    if (signal == SIGABRT)
        abort();
    if (IS_BETWEEN(signal, SIGSTOP, SIGTTOU))
        __everypath_unsupported("a signal that stops a process");
    end_at_once(signal);
}

static void run_handler(int signal, struct action action, struct cause cause) {
    uint64_t before = blocked_signals;
    blocked_signals |= action.mask | (action.flags & SA_NODEFER ? 0 : SIGNAL_BIT(signal));
    if (action.flags & SA_RESETHAND)
        actions[signal].handler = SIG_DFL;
    if (action.flags & SA_SIGINFO) {
        struct siginfo details = {signal, 0, cause.code, cause.sender, cause.sender ? USER_ID : 0, cause.status};
        /* There are no registers to show, so reading them is reported as a use of unset memory. */
        char context[1024];
        ((void (*)(int, struct siginfo *, void *))action.handler)(signal, &details, context);
    } else {
        action.handler(signal);
    }
    blocked_signals = before;
}

enum delivery signals_deliver(void) {
    struct process *self = this_process();
    enum delivery delivery = NO_HANDLER_RAN;
    while (self->pending & ~blocked_signals) {
        int signal = 1;
        while (!(self->pending & ~blocked_signals & SIGNAL_BIT(signal)))
            signal++;
        self->pending &= ~SIGNAL_BIT(signal);
        struct action action = actions[signal];
        if (is_ignored(signal))
            continue;
        if (action.handler == SIG_DFL)
            die_by(signal);
        if (delivery != HANDLER_INTERRUPTS)
            delivery = action.flags & SA_RESTART ? HANDLERS_RESTART : HANDLER_INTERRUPTS;
        run_handler(signal, action, self->causes[signal]);
    }
    return delivery;
}

static int change_action(int signal, const struct action *action, struct action *before) {
    if (!is_usable(signal) || (action && ((signal == SIGKILL) | (signal == SIGSTOP))))
        return fail(EINVAL);
    signal = each_value_up_to(signal, LAST_SIGNAL);
    *before = actions[signal];
    if (!action)
        return 0;
    actions[signal] = *action;
    if (is_ignored(signal))
        this_process()->pending &= ~SIGNAL_BIT(signal);
    if (signal == SIGCHLD)
        this_process()->discards_children = action->handler == SIG_IGN || action->flags & SA_NOCLDWAIT;
    return 0;
}

int sigaction(int signal, const struct sigaction *given, struct sigaction *before) {
    struct action action, earlier;
    if (given)
        action = (struct action){given->handler, given->mask.bits & ~UNBLOCKABLE, given->flags};
    if (change_action(signal, given ? &action : NULL, &earlier) < 0)
        return -1;
    if (before)
        *before = (struct sigaction){earlier.handler, {earlier.mask}, earlier.flags};
    return 0;
}

static handler_function change_handler(int signal, handler_function handler, int flags) {
    struct action earlier;
    return change_action(signal, &(struct action){handler, 0, flags}, &earlier) < 0 ? SIG_ERR : earlier.handler;
}

handler_function signal(int signal, handler_function handler) {
    return change_handler(signal, handler, SA_RESTART);
}

/* The headers pick this under a strict C standard. */
handler_function __sysv_signal(int signal, handler_function handler) {
    return change_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}

static int change_mask(int how, const sigset_t *set, sigset_t *before) {
    uint64_t earlier = blocked_signals;
    if (set && how == SIG_BLOCK)
        blocked_signals |= set->bits;
    else if (set && how == SIG_UNBLOCK)
        blocked_signals &= ~set->bits;
    else if (set && how == SIG_SETMASK)
        blocked_signals = set->bits;
    else if (set)
        return EINVAL;
    blocked_signals &= ~(UNBLOCKABLE | RESERVED);
    if (before)
        before->bits = earlier;
    signals_deliver();
    return 0;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *before) {
    return change_mask(how, set, before) ? fail(EINVAL) : 0;
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *before) {
    return change_mask(how, set, before);
}

int sigpending(sigset_t *set) {
    set->bits = this_process()->pending & blocked_signals;
    return 0;
}

static int wait_for_handler(uint64_t mask) {
    uint64_t before = blocked_signals;
    blocked_signals = mask & ~UNBLOCKABLE;
    for (struct wait wait = {.deadline = NEVER}; wait_for_change(&wait) == 0;)
        continue;
    blocked_signals = before;
    signals_deliver();
    return fail(EINTR);
}

int pause(void) {
    return wait_for_handler(blocked_signals);
}

int sigsuspend(const sigset_t *mask) {
    return wait_for_handler(mask->bits);
}

int sigwait(const sigset_t *set, int *signal) {
    struct process *self = this_process();
    int saved_errno = errno;
    for (struct wait wait = {.deadline = NEVER}; run_timers && run_timers(), !(self->pending & set->bits);)
        if (wait_for_change(&wait) < 0)
            wait.is_stuck = 0;
    *signal = __builtin_ctzll(self->pending & set->bits) + 1;
    self->pending &= ~SIGNAL_BIT(*signal);
    errno = saved_errno;
    return 0;
}

static int is_addressed(struct process *process, int target) {
    struct process *self = this_process();
    if (target == -1)
        return process != self;
    return target > 0 ? process->id == target : process->group == (target ? -target : self->group);
}

static int send(int target, int signal, int code) {
    struct process *self = this_process(), *process = self;
    int found = 0;
    if ((unsigned)signal > LAST_SIGNAL)
        return fail(EINVAL);
    if (target == INIT_ID)
        __everypath_unsupported("a signal to process 1");
    do {
        if (process->state == REAPED || !is_addressed(process, target))
            continue;
        found = 1;
        if (signal)
            signal_post(process, each_value_up_to(signal, LAST_SIGNAL), (struct cause){code, self->id});
    } while ((process = process->next) != self);
    if (!found) {
        __everypath_assumes("there are no processes but the program's own");
        return fail(ESRCH);
    }
    signals_deliver();
    return 0;
}

int kill(int target, int signal) {
    return send(target, signal, SI_USER);
}

int killpg(int group, int signal) {
    return group < 0 ? fail(EINVAL) : send(-group, signal, SI_USER);
}

int raise(int signal) {
    return send(this_process()->id, signal, SI_TKILL);
}

int sigemptyset(sigset_t *set) {
    *set = (sigset_t){0};
    return 0;
}

int sigfillset(sigset_t *set) {
    *set = (sigset_t){~RESERVED};
    return 0;
}

int sigaddset(sigset_t *set, int signal) {
    if (!is_usable(signal))
        return fail(EINVAL);
    set->bits |= SIGNAL_BIT(signal);
    return 0;
}

int sigdelset(sigset_t *set, int signal) {
    if (!is_usable(signal))
        return fail(EINVAL);
    set->bits &= ~SIGNAL_BIT(signal);
    return 0;
}

int sigismember(const sigset_t *set, int signal) {
    return IS_BETWEEN(signal, 1, LAST_SIGNAL) ? (set->bits & SIGNAL_BIT(signal)) != 0 : fail(EINVAL);
}

int sigisemptyset(const sigset_t *set) {
    return set->bits == 0;
}

int __libc_current_sigrtmin(void) {
    return FIRST_REAL_TIME;
}

int __libc_current_sigrtmax(void) {
    return LAST_SIGNAL;
}
