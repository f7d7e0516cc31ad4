/* Starting processes, taking turns among them, and waiting for their end. */
#include "scheduler.h"

#include "file_system.h"
#include "stream.h"

enum { WNOHANG = 1, KNOWN_WAIT_FLAGS = 0xe000000b };

struct schedule {
    struct process *newest;
    unsigned alive;
    /* How many turns in a row have changed nothing. */
    unsigned idle_turns;
    uint64_t now;
};

static struct schedule *schedule;
static struct process *self;

uint64_t (*run_timers)(void);
const struct network_waits *network_waits;

static struct process *add_process(struct process *parent) {
    struct process *process = __everypath_shared_allocate(sizeof *process), *newest = schedule->newest;
    process->parent = parent;
    process->id = newest ? newest->id + 1 : FIRST_PROCESS_ID;
    process->group = parent ? parent->group : FIRST_PROCESS_ID;
    process->session = parent ? parent->session : INIT_ID;
    process->discards_children = parent && parent->discards_children;
    process->next = newest ? newest->next : process;
    if (newest)
        newest->next = process;
    schedule->alive++;
    return schedule->newest = process;
}

struct process *this_process(void) {
    if (!self) {
        schedule = __everypath_shared_allocate(sizeof *schedule);
        self = add_process(NULL);
    }
    return self;
}

/* The first process takes its turns to the last, since it has to end the path. */
static int takes_turns(struct process *process) {
    return process->state == ALIVE || process->id == FIRST_PROCESS_ID;
}

static int next_in_turn(void) {
    struct process *next = self->next;
    while (!takes_turns(next))
        next = next->next;
    return next->id - FIRST_PROCESS_ID;
}

static void catch_up(void) {
    if (schedule->now > sleeping_nanoseconds)
        sleeping_nanoseconds = schedule->now;
    schedule->now = sleeping_nanoseconds;
}

static void pass_turn(void) {
    if (schedule->alive > 1)
        __everypath_switch(next_in_turn());
    catch_up();
}

void take_turns(void) {
    if (network_waits) {
        for (struct wait wait = {.deadline = sleeping_nanoseconds}; !wait.has_expired;)
            network_waits->wait(&wait, NEVER);
    }
    this_process();
    schedule->idle_turns = 0;
    pass_turn();
    signals_deliver();
}

/* Passes the turn, or moves the clock once every process is stuck. Fails when that cannot help. */
static int idle(struct wait *wait, uint64_t wake_time) {
    self->wake_time = wake_time;
    schedule->idle_turns = wait->is_stuck ? schedule->idle_turns + 1 : 0;
    wait->is_stuck = 1;
    if (schedule->idle_turns < schedule->alive) {
        pass_turn();
        return 0;
    }
    for (struct process *other = self->next; other != self; other = other->next)
        if (other->state == ALIVE && other->wake_time < wake_time)
            wake_time = other->wake_time;
    if (wake_time == NEVER)
        return -1;
    schedule->now = wake_time;
    schedule->idle_turns = 0;
    catch_up();
    return 0;
}

int wait_for_change(struct wait *wait) {
    this_process();
    catch_up();
    uint64_t next_timer = run_timers ? run_timers() : NEVER;
    enum delivery delivery = signals_deliver();
    if (delivery == HANDLER_INTERRUPTS || (delivery == HANDLERS_RESTART && !wait->restarts))
        return fail(EINTR);
    if (delivery == HANDLERS_RESTART)
        return wait->is_stuck = 0;
    if (network_waits)
        return network_waits->wait(wait, next_timer);
    if (sleeping_nanoseconds >= wait->deadline)
        return fail(ETIMEDOUT);
    if (idle(wait, next_timer < wait->deadline ? next_timer : wait->deadline) < 0)
        __everypath_unsupported("a deadlock: every process waits for something that cannot happen");
    return 0;
}

static int sleep_until(uint64_t deadline) {
    int saved_errno = errno;
    struct wait wait = {.deadline = deadline, .is_sleep = 1};
    while (wait_for_change(&wait) == 0)
        continue;
    if (errno == EINTR)
        return -1;
    errno = saved_errno;
    return 0;
}

void schedule_sleeps(void) {
    sleep_among_others = sleep_until;
}

static void leave(int wait_status, enum ending ending) {
    /* glibc's `exit` gives back what was read ahead, which moves the position for other processes. */
    for (FILE *stream = all_streams; stream && ending == IN_ORDER; stream = stream->chain)
        if (stream->read_next != stream->read_end)
            drop_read_ahead(stream);
    descriptors_close_from(0);
    for (struct process *other = self->next; other != self; other = other->next)
        if (other->parent == self)
            other->parent = NULL;
    struct process *parent = self->parent;
    self->wait_status = wait_status;
    self->state = parent && !parent->discards_children ? ENDED : REAPED;
    if (parent) {
        int signal = wait_status & 0x7f;
        struct cause cause = {CLD_EXITED + (signal != 0), self->id, signal | wait_status >> 8};
        signal_post(parent, SIGCHLD, cause);
    }
    schedule->idle_turns = 0;
    if (self->id != FIRST_PROCESS_ID) {
        schedule->alive--;
        __everypath_end_process(next_in_turn());
    }
    for (struct wait wait = {0}; schedule->alive > 1;)
        if (idle(&wait, NEVER) < 0)
            __everypath_unsupported("a deadlock: a process outlives the first, and waits for ever");
}

static int start_child(void) {
    if (network_waits)
        __everypath_unsupported("`fork` on a node of a network");
    __everypath_assumes("processes take turns in one fixed order, each until it waits or ends");
    note_unflushed_output(EVERY_DESCRIPTOR);
    file_system();
    descriptors_share();
    schedule_sleeps();
    leave_other_processes = leave;
    struct process *child = add_process(this_process());
    catch_up();
    if (__everypath_fork())
        return child->id;
    self = child;
    run_timers = NULL;
    catch_up();
    signals_deliver();
    return 0;
}

int fork(void) {
    return start_child();
}

int vfork(void) {
    return start_child();
}

static int is_awaited(struct process *process, int wanted) {
    if (process->parent != self || process->state == REAPED)
        return 0;
    if (wanted > 0)
        return process->id == wanted;
    return wanted == -1 || process->group == (wanted ? -wanted : self->group);
}

static int wait_for_child(int wanted, int *status, int flags) {
    struct wait wait = {.deadline = NEVER, .restarts = 1};
    if (flags & ~KNOWN_WAIT_FLAGS)
        return fail(EINVAL);
    if (flags & WNOHANG)
        take_turns();
    this_process();
    do {
        int has_child = 0;
        for (struct process *child = self->next; child != self; child = child->next) {
            if (!is_awaited(child, wanted))
                continue;
            has_child = 1;
            if (child->state != ENDED)
                continue;
            child->state = REAPED;
            if (status)
                *status = child->wait_status;
            signals_deliver();
            return child->id;
        }
        if (!has_child)
            return fail(ECHILD);
        if (flags & WNOHANG)
            return 0;
    } while (wait_for_change(&wait) == 0);
    return -1;
}

int wait(int *status) {
    return wait_for_child(-1, status, 0);
}

int waitpid(int wanted, int *status, int flags) {
    return wait_for_child(wanted, status, flags);
}

int sched_yield(void) {
    take_turns();
    return 0;
}
