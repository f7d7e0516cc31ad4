/* The path's clock, for the rest of the library. */
#ifndef RUNTIME_CLOCK_H
#define RUNTIME_CLOCK_H

#include "libc.h"

enum { START_SECOND = 1700000000, SECOND = 1000000000 };

struct timespec {
    long seconds, nanoseconds;
};

struct timeval {
    long seconds, microseconds;
};

/* The calendar. Unlike the program's readings, this takes no time. */
struct timespec calendar_time(void) PRIVATE(calendar_time);

/* How long this process and its ancestors have waited. Timers and time limits count in this. */
extern uint64_t sleeping_nanoseconds PRIVATE(sleeping_nanoseconds);

#define NEVER UINT64_MAX

/* The value of `sleeping_nanoseconds` after a wait, which stays below NEVER. */
uint64_t deadline_after(uint64_t seconds, uint64_t nanoseconds) PRIVATE(deadline_after);

/* Moves the calendar to a time of this clock, unless that has passed. It fails as `sleep_among_others` does. */
int pass_time_until(int clock, const struct timespec *time) PRIVATE(pass_time_until);

/* Set once there is a timer or another process. Fails with EINTR when a handler ends the sleep. */
extern int (*sleep_among_others)(uint64_t deadline) PRIVATE(sleep_among_others);

/* Set on the nodes of a network. They share one time, of which a reading takes none, unless this spends some. */
extern void (*before_shared_reading)(void) PRIVATE(before_shared_reading);

#endif
