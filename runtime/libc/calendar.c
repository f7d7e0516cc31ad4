/* Between seconds and dates. It is all arithmetic, so a symbolic time does not fork. */
#include "calendar.h"

enum { DAY = 86400, DAYS_IN_400_YEARS = 146097, DAYS_FROM_MARCH_0_TO_1970 = 719468 };

int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

/* Years are counted from March, which puts the leap day last. */
static int64_t days_before_march(int64_t year) {
    return 365 * year + floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
}

/* From 1970 to the first day of a month, which is counted from January of the year 0. */
static int64_t days_before_month(int64_t month) {
    int64_t year = floor_divide(month - 2, 12);
    int64_t from_march = month - 2 - 12 * year;
    return days_before_march(year) + (153 * from_march + 2) / 5 - DAYS_FROM_MARCH_0_TO_1970;
}

int64_t seconds_of(const struct date *date) {
    int64_t days = days_before_month(12 * (date->year + (int64_t)1900) + date->month) + date->day - 1;
    return ((days * 24 + date->hour) * 60 + date->minute) * 60 + date->second;
}

static struct date *split(int64_t seconds, struct date *date, const char *zone) {
    int64_t days = floor_divide(seconds, DAY), from_zero = days + DAYS_FROM_MARCH_0_TO_1970;
    /* The estimate is right, or one too large. */
    int64_t march_year = floor_divide((from_zero + 2) * 400, DAYS_IN_400_YEARS);
    march_year -= days_before_march(march_year) > from_zero;
    int64_t month = 12 * march_year + 2 + (5 * (from_zero - days_before_march(march_year)) + 2) / 153;
    int64_t year = floor_divide(month, 12);
    if (year - 1900 != (int)(year - 1900)) {
        errno = EOVERFLOW;
        return NULL;
    }
    int time_of_day = seconds - days * DAY;
    *date = (struct date){
        .second = time_of_day % 60,
        .minute = time_of_day / 60 % 60,
        .hour = time_of_day / 3600,
        .day = days - days_before_month(month) + 1,
        .month = month - 12 * year,
        .year = year - 1900,
        .weekday = days + 4 - 7 * floor_divide(days + 4, 7),
        .day_of_year = days - days_before_month(12 * year),
        .zone = zone,
    };
    return date;
}

char *tzname[2] = {"GMT", "GMT"};
long timezone;
int daylight;

static void require_utc(void) {
    const char *zone = environment_value("TZ");
    if (zone && *zone && string_compare(zone, "UTC", SIZE_MAX) && string_compare(zone, "UTC0", SIZE_MAX))
        __everypath_unsupported("a time zone other than UTC");
    tzname[0] = tzname[1] = "UTC";
}

struct date *local_date(long seconds, struct date *date) {
    require_utc();
    return split(seconds, date, "UTC");
}

static long normalize(struct date *date, int64_t seconds, const char *zone) {
    if (seconds != (long)seconds)
        return fail(EOVERFLOW);
    return split(seconds, date, zone) ? seconds : -1;
}

static struct date shared_date;

struct date *gmtime(const long *seconds) {
    return split(*seconds, &shared_date, "GMT");
}

struct date *gmtime_r(const long *seconds, struct date *date) {
    return split(*seconds, date, "GMT");
}

struct date *localtime(const long *seconds) {
    return local_date(*seconds, &shared_date);
}

struct date *localtime_r(const long *seconds, struct date *date) {
    return local_date(*seconds, date);
}

long timegm(struct date *date) {
    return normalize(date, seconds_of(date), "GMT");
}

long mktime(struct date *date) {
    require_utc();
    /* In a zone that has no summer time, glibc takes it to be an hour ahead. */
    return normalize(date, seconds_of(date) - 3600 * (date->is_summer_time > 0), "UTC");
}

void tzset(void) {
    require_utc();
}
