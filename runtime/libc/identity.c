/* Who runs the program: an ordinary user with one group, in a namespace of its own. */
#include "file_system.h"
#include "scheduler.h"

static unsigned assumed_id(unsigned id) {
    __everypath_assumes("the program runs as user 1000 and group 1000");
    return id;
}

static int set_id(unsigned id, unsigned own) {
    return id == assumed_id(own) ? 0 : fail(id == -1u ? EINVAL : EPERM);
}

#define ID_FUNCTIONS(kind, own)                                                                  \
    unsigned get##kind(void) {                                                                   \
        return assumed_id(own);                                                                  \
    }                                                                                            \
    unsigned gete##kind(void) {                                                                  \
        return assumed_id(own);                                                                  \
    }                                                                                            \
    int getres##kind(unsigned *real, unsigned *effective, unsigned *saved) {                     \
        *real = *effective = *saved = assumed_id(own);                                           \
        return 0;                                                                                \
    }                                                                                            \
    int set##kind(unsigned id) {                                                                 \
        return set_id(id, own);                                                                  \
    }                                                                                            \
    int sete##kind(unsigned id) {                                                                \
        return set_id(id, own);                                                                  \
    }                                                                                            \
    int setre##kind(unsigned real, unsigned effective) {                                         \
        return set_id(real == -1u ? own : real, own) | set_id(effective == -1u ? own : effective, own); \
    }

ID_FUNCTIONS(uid, USER_ID)
ID_FUNCTIONS(gid, GROUP_ID)

int getgroups(int size, unsigned *groups) {
    if (size < 0)
        return fail(EINVAL);
    if (size)
        *groups = assumed_id(GROUP_ID);
    return 1;
}

int setgroups(size_t count, const unsigned *groups) {
    (void)count, (void)groups;
    return fail(EPERM);
}

static struct process *process_with_id(int id) {
    struct process *self = this_process(), *process = self;
    __everypath_assumes("process ids count from 2");
    do {
        if (process->state != REAPED && (id == 0 || id == process->id))
            return process;
    } while ((process = process->next) != self);
    errno = ESRCH;
    return NULL;
}

int getpid(void) {
    return process_with_id(0)->id;
}

int getppid(void) {
    struct process *parent = process_with_id(0)->parent;
    return parent ? parent->id : INIT_ID;
}

int getpgrp(void) {
    return process_with_id(0)->group;
}

int getpgid(int id) {
    struct process *process = process_with_id(id);
    return process ? process->group : -1;
}

int getsid(int id) {
    struct process *process = process_with_id(id);
    return process ? process->session : -1;
}

int setpgid(int id, int group) {
    if (group < 0)
        return fail(EINVAL);
    struct process *self = this_process(), *process = process_with_id(id), *member = self;
    if (!process || (process != self && process->parent != self))
        return fail(ESRCH);
    if (process->session == process->id || process->session != self->session)
        return fail(EPERM);
    if (group == 0 || group == process->id) {
        process->group = process->id;
        return 0;
    }
    while (member->state == REAPED || member->group != group || member->session != self->session)
        if ((member = member->next) == self)
            return fail(EPERM);
    process->group = member->group;
    return 0;
}

int setsid(void) {
    struct process *self = process_with_id(0);
    return self->group == self->id ? fail(EPERM) : (self->group = self->session = self->id);
}

static int niceness;

static int set_niceness(int wanted) {
    enum { NICEST = 19 };
    if (wanted < niceness)
        return fail(EACCES);
    niceness = select_int(wanted < NICEST, wanted, NICEST);
    return 0;
}

static void require_own_priority(int which, unsigned who) {
    if (which != 0 || (who && who != (unsigned)this_process()->id))
        __everypath_unsupported("the priority of another process");
    __everypath_assumes("the program starts with a niceness of 0");
}

int getpriority(int which, unsigned who) {
    require_own_priority(which, who);
    return niceness;
}

int setpriority(int which, unsigned who, int wanted) {
    require_own_priority(which, who);
    return set_niceness(wanted);
}

int nice(int increment) {
    require_own_priority(0, 0);
    return set_niceness(niceness + increment) < 0 ? fail(EPERM) : niceness;
}
