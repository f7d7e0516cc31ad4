/* A clock that depends on the path alone. The calendar starts at a fixed second, each reading takes
 * a millisecond of processor time, so that waiting loops end, and sleeping moves the calendar.
 * sdk/c/clock.c gives a replay the same readings. */
#include "libc.h"

enum { START_SECOND = 1700000000, READING_NANOSECONDS = 1000000, SECOND = 1000000000 };

enum {
    CLOCK_REALTIME = 0,
    CLOCK_PROCESS_CPUTIME_ID = 2,
    CLOCK_THREAD_CPUTIME_ID = 3,
    CLOCK_REALTIME_COARSE = 5,
    CLOCK_BOOTTIME = 7,
};

struct timespec {
    long seconds, nanoseconds;
};

struct timeval {
    long seconds, microseconds;
};

static uint64_t working_nanoseconds, sleeping_nanoseconds;

static int read_clock(int clock, struct timespec *result) {
    if (!IS_BETWEEN(clock, CLOCK_REALTIME, CLOCK_BOOTTIME))
        return fail(EINVAL);
    uint64_t now = working_nanoseconds += READING_NANOSECONDS;
    if (clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID)
        now += sleeping_nanoseconds;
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

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    (void)remaining;
    if ((duration->seconds < 0) | (duration->nanoseconds < 0) | (duration->nanoseconds >= SECOND))
        return fail(EINVAL);
    sleeping_nanoseconds += (uint64_t)duration->seconds * SECOND + duration->nanoseconds;
    return 0;
}

unsigned sleep(unsigned seconds) {
    sleeping_nanoseconds += (uint64_t)seconds * SECOND;
    return 0;
}

int usleep(unsigned microseconds) {
    sleeping_nanoseconds += (uint64_t)microseconds * 1000;
    return 0;
}

double difftime(long later, long earlier) {
    return (long double)later - earlier;
}
