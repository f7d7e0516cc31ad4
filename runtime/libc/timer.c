/* Timers. They count the time in which the program waits, so they fire only during a wait. */
#include "scheduler.h"

enum { TIMER_LIMIT = 8, ITIMER_REAL = 0, SIGEV_SIGNAL = 0, TIMER_ABSTIME = 1 };

struct itimerval {
    struct timeval interval, value;
};

struct itimerspec {
    struct timespec interval, value;
};

struct sigevent {
    void *value;
    int signal, notification;
};

/* The first is that of `alarm` and `setitimer`. A deadline of 0 is one that is not set. */
static struct timer {
    int signal;
    uint64_t deadline, interval;
} timers[TIMER_LIMIT] = {{SIGALRM}};

static uint64_t run_due_timers(void) {
    uint64_t next = NEVER;
    for (struct timer *timer = timers; timer < timers + TIMER_LIMIT; timer++) {
        if (timer->deadline && timer->deadline <= sleeping_nanoseconds) {
            signal_post(this_process(), timer->signal, (struct cause){timer == timers ? SI_KERNEL : SI_TIMER});
            timer->deadline = timer->interval ? deadline_after(0, timer->interval) : 0;
        }
        if (timer->deadline && timer->deadline < next)
            next = timer->deadline;
    }
    return next;
}

static struct itimerspec read_timer(struct timer *timer) {
    /* A child starts with no hook, and must not see its parent's timers. */
    for (size_t index = 0; !run_timers && index < TIMER_LIMIT; index++)
        timers[index].deadline = timers[index].interval = 0;
    uint64_t left = timer->deadline > sleeping_nanoseconds ? timer->deadline - sleeping_nanoseconds : 0;
    return (struct itimerspec){{timer->interval / SECOND, timer->interval % SECOND},
                               {left / SECOND, left % SECOND}};
}

static int is_valid(struct timespec time) {
    return (time.seconds >= 0) & ((unsigned long)time.nanoseconds < SECOND);
}

static int set_timer(struct timer *timer, struct itimerspec setting, struct itimerspec *before) {
    if (!(is_valid(setting.value) & is_valid(setting.interval)))
        return fail(EINVAL);
    struct itimerspec earlier = read_timer(timer);
    if (before)
        *before = earlier;
    __everypath_assumes("a timer fires only while the program waits");
    timer->interval = (uint64_t)setting.interval.seconds * SECOND + setting.interval.nanoseconds;
    timer->deadline = 0;
    if (setting.value.seconds | setting.value.nanoseconds)
        timer->deadline = deadline_after(setting.value.seconds, setting.value.nanoseconds);
    run_timers = run_due_timers;
    schedule_sleeps();
    return 0;
}

unsigned alarm(unsigned seconds) {
    struct itimerspec before;
    set_timer(timers, (struct itimerspec){.value = {seconds}}, &before);
    struct timespec left = before.value;
    return left.seconds + ((left.nanoseconds >= SECOND / 2) | ((left.seconds == 0) & (left.nanoseconds != 0)));
}

static struct timer *interval_timer(int which) {
    if (which != ITIMER_REAL)
        __everypath_unsupported("a timer of processor time");
    return timers;
}

static struct itimerval coarse(struct itimerspec setting) {
    return (struct itimerval){{setting.interval.seconds, setting.interval.nanoseconds / 1000},
                              {setting.value.seconds, setting.value.nanoseconds / 1000}};
}

int setitimer(int which, const struct itimerval *given, struct itimerval *before) {
    struct itimerspec earlier, setting = {{given->interval.seconds, given->interval.microseconds * 1000},
                                          {given->value.seconds, given->value.microseconds * 1000}};
    if (set_timer(interval_timer(which), setting, &earlier) < 0)
        return -1;
    if (before)
        *before = coarse(earlier);
    return 0;
}

int getitimer(int which, struct itimerval *setting) {
    *setting = coarse(read_timer(interval_timer(which)));
    return 0;
}

int timer_create(int clock, const struct sigevent *event, struct timer **result) {
    enum { CLOCK_MONOTONIC = 1 };
    if ((unsigned)clock > CLOCK_MONOTONIC || (event && event->notification != SIGEV_SIGNAL))
        __everypath_unsupported("a timer that sends no signal, or counts on another clock");
    if (event && !IS_BETWEEN(event->signal, 1, LAST_SIGNAL))
        return fail(EINVAL);
    struct timer *timer = timers;
    while (timer->signal)
        if (++timer == timers + TIMER_LIMIT)
            __everypath_unsupported("more than 7 timers");
    timer->signal = event ? each_value_up_to(event->signal, LAST_SIGNAL) : SIGALRM;
    *result = timer;
    return 0;
}

int timer_settime(struct timer *timer, int flags, const struct itimerspec *setting, struct itimerspec *before) {
    if (flags & TIMER_ABSTIME)
        __everypath_unsupported("a timer with an absolute time");
    return timer->signal ? set_timer(timer, *setting, before) : fail(EINVAL);
}

int timer_gettime(struct timer *timer, struct itimerspec *setting) {
    *setting = read_timer(timer);
    return timer->signal ? 0 : fail(EINVAL);
}

int timer_delete(struct timer *timer) {
    if (!timer->signal)
        return fail(EINVAL);
    *timer = (struct timer){0};
    return 0;
}
