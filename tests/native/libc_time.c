/* The calendar in UTC, and what holds for any clock. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "generate.h"

static void describe(const struct tm *date) {
    static const char *const formats[] = {
        "%a %A %b %B %c", "%C %d %D %e %F %g %G", "%h %H %I %j %k %l %m %M%n", "%p %P %r %R %s %S%t%T",
        "%u %U %V %w %W %x %X", "%y %Y %z %Z %% %Ey %Od %q", "%-d %_m %05e %^a %^B %10A %12F %_5Y %-j %^c"};
    char text[100];
    printf("%d %d %d %s", date->tm_wday, date->tm_yday, date->tm_isdst, asctime(date));
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        size_t length = strftime(text, below(8) ? sizeof text : 20, formats[index], date);
        printf("%zu %.*s\n", length, (int)length, text);
    }
}

static void clocks(void) {
    struct timespec before, after;
    struct timeval day;
    time_t stored, now = time(&stored);
    clock_t start = clock();
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(2000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    gettimeofday(&day, NULL);
    while (clock() == start)
        continue;
    long long passed = (after.tv_sec - before.tv_sec) * 1000000000LL + after.tv_nsec - before.tv_nsec;
    printf("%d %d %d %g\n", now == stored, passed >= 2000000, day.tv_sec >= now, difftime(5, 7));
}

int main(void) {
    static const time_t edges[] = {0, -1, 951782400, 951868799, 1104537600, 1230508800, 2147483647};
    setenv("TZ", "UTC0", 1);
    tzset();
    for (size_t index = 0; index < COUNT_OF(edges); index++) {
        describe(gmtime(edges + index));
        printf("%s", ctime(edges + index));
    }
    for (int round = 0; round < 30 * SCALE; round++) {
        time_t seconds = (time_t)(any_bits() % 40000000000) - 20000000000;
        struct tm date;
        describe(localtime_r(&seconds, &date));
        date.tm_mon += (int)below(60) - 30;
        date.tm_mday += (int)below(800) - 400;
        date.tm_sec += (int)below(200000) - 100000;
        printf("%lld\n", (long long)(round % 2 ? mktime(&date) : timegm(&date)));
        describe(&date);
    }
    clocks();
    return 0;
}
