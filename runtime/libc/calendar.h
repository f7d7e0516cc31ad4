/* Dates in the Gregorian calendar. The local zone is UTC. */
#ifndef RUNTIME_CALENDAR_H
#define RUNTIME_CALENDAR_H

#include "libc.h"

/* `struct tm`. */
struct date {
    int second, minute, hour;
    int day;
    /* From 0. */
    int month;
    /* From 1900. */
    int year;
    /* From 0, which is Sunday, and the first of January. */
    int weekday, day_of_year;
    int is_summer_time;
    long zone_offset;
    const char *zone;
};

/* Null, with errno set, when the year does not fit. */
struct date *local_date(long seconds, struct date *date) PRIVATE(local_date);

/* Fields may be outside their ranges. */
int64_t seconds_of(const struct date *date) PRIVATE(seconds_of);

int64_t floor_divide(int64_t dividend, int64_t divisor) PRIVATE(floor_divide);

#endif
