/* Link this into a replay, so that the program reads the same times as it did in the engine.
 *
 * The rules are those of runtime/libc/clock.c: the calendar starts at a fixed second, each reading
 * takes a millisecond of processor time, and sleeping moves the calendar without waiting. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Weak, since a program may have a `sleep` or a `clock` of its own. */
#define REPLACEABLE __attribute__((weak))

enum { START_SECOND = 1700000000, READING_NANOSECONDS = 1000000, SECOND = 1000000000 };

static uint64_t working_nanoseconds, sleeping_nanoseconds;

static int read_clock(clockid_t clock, struct timespec *result) {
    uint64_t now;
    if (clock < CLOCK_REALTIME || clock > CLOCK_BOOTTIME) {
        errno = EINVAL;
        return -1;
    }
    now = working_nanoseconds += READING_NANOSECONDS;
    if (clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID)
        now += sleeping_nanoseconds;
    result->tv_sec = (time_t)(now / SECOND);
    result->tv_nsec = (long)(now % SECOND);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        result->tv_sec += START_SECOND;
    return 0;
}

static time_t read_seconds(time_t *result) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result)
        *result = now.tv_sec;
    return now.tv_sec;
}

static int read_time_of_day(struct timeval *result, void *zone) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result) {
        result->tv_sec = now.tv_sec;
        result->tv_usec = now.tv_nsec / 1000;
    }
    if (zone) {
        ((struct timezone *)zone)->tz_minuteswest = 0;
        ((struct timezone *)zone)->tz_dsttime = 0;
    }
    return 0;
}

static int read_utc(struct timespec *result, int base) {
    if (base != TIME_UTC)
        return 0;
    read_clock(CLOCK_REALTIME, result);
    return base;
}

static int pass_time(const struct timespec *duration, struct timespec *remaining) {
    (void)remaining;
    if (duration->tv_sec < 0 || duration->tv_nsec < 0 || duration->tv_nsec >= SECOND) {
        errno = EINVAL;
        return -1;
    }
    sleeping_nanoseconds += (uint64_t)duration->tv_sec * SECOND + (uint64_t)duration->tv_nsec;
    return 0;
}

/* For a wait that times out. */
void __everypath_pass_time_until(clockid_t clock, const struct timespec *time) {
    const uint64_t longest = INT64_MAX / SECOND, now = working_nanoseconds + sleeping_nanoseconds;
    time_t start = clock == CLOCK_REALTIME ? START_SECOND : 0;
    uint64_t seconds = (uint64_t)time->tv_sec - (uint64_t)start;
    uint64_t then = (seconds < longest ? seconds : longest) * SECOND + (uint64_t)time->tv_nsec;
    if (time->tv_sec >= start && then > now)
        sleeping_nanoseconds += then - now;
}

static int pass_time_on(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining) {
    if (clock < CLOCK_REALTIME || clock > CLOCK_BOOTTIME || time->tv_sec < 0 || time->tv_nsec < 0 ||
        time->tv_nsec >= SECOND)
        return EINVAL;
    if (flags & TIMER_ABSTIME)
        __everypath_pass_time_until(clock, time);
    else
        pass_time(time, remaining);
    return 0;
}

/* clang's sanitizers bring weak definitions of these, which come first in the link and so beat
 * ours. Each of theirs jumps to `__interceptor_NAME`, which is there to be overridden. */
#define OVERRIDE(name, implementation)                                                  \
    extern __typeof__(name) name __attribute__((weak, alias(#implementation)));         \
    extern __typeof__(name) __interceptor_##name __attribute__((alias(#implementation)))

OVERRIDE(clock_gettime, read_clock);
OVERRIDE(time, read_seconds);
OVERRIDE(gettimeofday, read_time_of_day);
OVERRIDE(timespec_get, read_utc);
OVERRIDE(nanosleep, pass_time);
OVERRIDE(clock_nanosleep, pass_time_on);

REPLACEABLE clock_t clock(void) {
    working_nanoseconds += READING_NANOSECONDS;
    return (clock_t)(working_nanoseconds / 1000);
}

REPLACEABLE unsigned sleep(unsigned seconds) {
    sleeping_nanoseconds += (uint64_t)seconds * SECOND;
    return 0;
}

REPLACEABLE int usleep(useconds_t microseconds) {
    sleeping_nanoseconds += (uint64_t)microseconds * 1000;
    return 0;
}
