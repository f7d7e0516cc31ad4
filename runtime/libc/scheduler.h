/* Processes and their signals. One process runs until it has to wait, or ends. */
#ifndef RUNTIME_SCHEDULER_H
#define RUNTIME_SCHEDULER_H

#include "clock.h"
#include "process.h"

enum {
    SIGABRT = 6,
    SIGKILL = 9,
    SIGPIPE = 13,
    SIGALRM = 14,
    SIGCHLD = 17,
    SIGCONT = 18,
    SIGSTOP = 19,
    SIGTTOU = 22,
    SIGURG = 23,
    SIGWINCH = 28,
    LAST_SIGNAL = 64,
};

enum { SI_USER = 0, SI_KERNEL = 0x80, SI_TIMER = -2, SI_TKILL = -6, CLD_EXITED = 1, CLD_KILLED = 2 };

#define SIGNAL_BIT(signal) ((uint64_t)1 << ((signal) - 1))

/* The first process of a fresh namespace is its init. */
enum { INIT_ID = 1, FIRST_PROCESS_ID = 2 };

/* What a handler with SA_SIGINFO is told. */
struct cause {
    int code, sender, status;
};

/* In shared memory. All of them form a ring, in the order in which they started. */
struct process {
    struct process *next;
    /* Null once the parent has ended. */
    struct process *parent;
    int id, group, session;
    enum { ALIVE, ENDED, REAPED } state;
    int wait_status, discards_children;
    uint64_t pending;
    struct cause causes[LAST_SIGNAL + 1];
    /* While it waits, when it would go on by itself. */
    uint64_t wake_time;
};

struct process *this_process(void) PRIVATE(this_process);

/* One call that may have to wait. */
struct wait {
    uint64_t deadline;
    /* Whether the call goes on after a handler with SA_RESTART. */
    int restarts;
    /* The call clears this when it has changed anything that another process may wait for. */
    int is_stuck;
    /* Whether it waits for the deadline alone. */
    int is_sleep;
    /* For the network. */
    int has_begun, has_expired;
};

/* Set on the nodes of a network, which has the say on their waits. */
extern const struct network_waits {
    int (*wait)(struct wait *wait, uint64_t next_timer);
    /* Lets a packet arrive for a file that is marked by `await`, or not, and says which. */
    int (*linger)(void);
} *network_waits PRIVATE(network_waits);

/* Lets others run, or time pass, after which the caller looks again. Fails with EINTR after a
 * handler, and with ETIMEDOUT at the deadline. Cuts the path when nothing can ever happen. */
int wait_for_change(struct wait *wait) PRIVATE(wait_for_change);
/* Lets every other process run until it waits, for a caller that polls. */
void take_turns(void) PRIVATE(take_turns);
/* Makes `sleep` wait through `wait_for_change`. */
void schedule_sleeps(void) PRIVATE(schedule_sleeps);

void signal_post(struct process *process, int signal, struct cause cause) PRIVATE(signal_post);
/* Acts on the pending signals that are not blocked. */
enum delivery { NO_HANDLER_RAN, HANDLERS_RESTART, HANDLER_INTERRUPTS };
enum delivery signals_deliver(void) PRIVATE(signals_deliver);

/* Posts the signals of the timers that are due, and returns when the next is. Null with no timer. */
extern uint64_t (*run_timers)(void) PRIVATE(run_timers);

#endif
