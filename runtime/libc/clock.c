/* A clock that depends on the path alone. The calendar starts at a fixed second, each reading takes
 * a millisecond of processor time, so that waiting loops end, and sleeping moves the calendar.
 * sdk/c/clock.c gives a replay the same readings. */
#include "clock.h"

enum { READING_NANOSECONDS = 1000000 };

enum {
    CLOCK_REALTIME = 0,
    CLOCK_PROCESS_CPUTIME_ID = 2,
    CLOCK_THREAD_CPUTIME_ID = 3,
    CLOCK_REALTIME_COARSE = 5,
    CLOCK_MONOTONIC_COARSE = 6,
    CLOCK_BOOTTIME = 7,
};

static uint64_t working_nanoseconds;
uint64_t sleeping_nanoseconds;
int (*sleep_among_others)(uint64_t deadline);
void (*before_shared_reading)(void);

static uint64_t elapsed_nanoseconds(void) {
    return before_shared_reading ? sleeping_nanoseconds : working_nanoseconds + sleeping_nanoseconds;
}

struct timespec calendar_time(void) {
    uint64_t now = elapsed_nanoseconds();
    return (struct timespec){START_SECOND + now / SECOND, now % SECOND};
}

static int is_valid(const struct timespec *time) {
    return (time->seconds >= 0) & (time->nanoseconds >= 0) & (time->nanoseconds < SECOND);
}

static int read_clock(int clock, struct timespec *result) {
    if (!IS_BETWEEN(clock, CLOCK_REALTIME, CLOCK_BOOTTIME))
        return fail(EINVAL);
    uint64_t now = working_nanoseconds += READING_NANOSECONDS;
    if (clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID) {
        if (before_shared_reading)
            before_shared_reading();
        now = elapsed_nanoseconds();
    }
    result->seconds = now / SECOND;
    result->nanoseconds = now % SECOND;
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        result->seconds += START_SECOND;
    return 0;
}

int clock_gettime(int clock, struct timespec *result) {
    return read_clock(clock, result);
}

long time(long *result) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result)
        *result = now.seconds;
    return now.seconds;
}

int gettimeofday(struct timeval *result, void *zone) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result)
        *result = (struct timeval){now.seconds, now.nanoseconds / 1000};
    if (zone)
        memset(zone, 0, 2 * sizeof(int));
    return 0;
}

int timespec_get(struct timespec *result, int base) {
    enum { TIME_UTC = 1 };
    if (base != TIME_UTC)
        return 0;
    read_clock(CLOCK_REALTIME, result);
    return base;
}

long clock(void) {
    working_nanoseconds += READING_NANOSECONDS;
    return working_nanoseconds / 1000;
}

int clock_getres(int clock, struct timespec *result) {
    if (!IS_BETWEEN(clock, CLOCK_REALTIME, CLOCK_BOOTTIME))
        return fail(EINVAL);
    if (clock == CLOCK_REALTIME_COARSE || clock == CLOCK_MONOTONIC_COARSE)
        __everypath_unsupported("the resolution of a coarse clock");
    if (result)
        *result = (struct timespec){0, 1};
    return 0;
}

int clock_settime(int clock, const struct timespec *time) {
    return fail(clock == CLOCK_REALTIME && is_valid(time) ? EPERM : EINVAL);
}

int settimeofday(const struct timeval *time, const void *zone) {
    (void)time, (void)zone;
    return fail(EPERM);
}

uint64_t deadline_after(uint64_t seconds, uint64_t nanoseconds) {
    const uint64_t longest = INT64_MAX / SECOND, last = NEVER / 4 * 3;
    uint64_t wait = select_u64(seconds < longest, seconds, longest) * SECOND + nanoseconds;
    return select_u64(wait < last - sleeping_nanoseconds, sleeping_nanoseconds + wait, last);
}

static int pass_time(uint64_t seconds, uint64_t nanoseconds, struct timespec *remaining) {
    if (!sleep_among_others) {
        sleeping_nanoseconds += seconds * SECOND + nanoseconds;
        return 0;
    }
    uint64_t deadline = deadline_after(seconds, nanoseconds);
    if (sleep_among_others(deadline) == 0)
        return 0;
    uint64_t left = select_u64(deadline > sleeping_nanoseconds, deadline - sleeping_nanoseconds, 0);
    if (remaining)
        *remaining = (struct timespec){left / SECOND, left % SECOND};
    return -1;
}

int pass_time_until(int clock, const struct timespec *time) {
    uint64_t start = clock == CLOCK_REALTIME ? START_SECOND : 0, now = elapsed_nanoseconds();
    const uint64_t longest = INT64_MAX / SECOND;
    uint64_t seconds = time->seconds - start;
    uint64_t then = select_u64(seconds < longest, seconds, longest) * SECOND + time->nanoseconds;
    uint64_t wait = select_u64((time->seconds >= (long)start) & (then > now), then - now, 0);
    if (before_shared_reading)
        return sleep_among_others(deadline_after(0, wait));
    sleeping_nanoseconds += wait;
    return 0;
}

int clock_nanosleep(int clock, int flags, const struct timespec *time, struct timespec *remaining) {
    enum { TIMER_ABSTIME = 1 };
    if (!is_valid(time) || !IS_BETWEEN(clock, CLOCK_REALTIME, CLOCK_BOOTTIME))
        return EINVAL;
    if (!(flags & TIMER_ABSTIME))
        return pass_time(time->seconds, time->nanoseconds, remaining) ? EINTR : 0;
    if (sleep_among_others && !before_shared_reading)
        __everypath_unsupported("sleeping until a time, with timers or other processes");
    return pass_time_until(clock, time) ? EINTR : 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    if (!is_valid(duration))
        return fail(EINVAL);
    return pass_time(duration->seconds, duration->nanoseconds, remaining);
}

unsigned sleep(unsigned seconds) {
    struct timespec remaining = {0};
    pass_time(seconds, 0, &remaining);
    return remaining.seconds;
}

int usleep(unsigned microseconds) {
    return pass_time(0, (uint64_t)microseconds * 1000, NULL);
}

double difftime(long later, long earlier) {
    return (long double)later - earlier;
}
