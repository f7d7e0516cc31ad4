/* What `nl_langinfo` says about the C locale. */
#include "libc.h"

#define ITEM(category, index) ((category) << 16 | (index))

enum { CHARACTERS, NUMBERS, TIME, COLLATION, MONEY, MESSAGES };

/* In the order of <langinfo.h>, from ABDAY_1 to ERA_T_FMT. */
static const char time_items[] =
    "Sun\0Mon\0Tue\0Wed\0Thu\0Fri\0Sat\0"
    "Sunday\0Monday\0Tuesday\0Wednesday\0Thursday\0Friday\0Saturday\0"
    "Jan\0Feb\0Mar\0Apr\0May\0Jun\0Jul\0Aug\0Sep\0Oct\0Nov\0Dec\0"
    "January\0February\0March\0April\0May\0June\0July\0August\0September\0October\0November\0December\0"
    "AM\0PM\0%a %b %e %H:%M:%S %Y\0%m/%d/%y\0%H:%M:%S\0%I:%M:%S %p\0\0\0\0\0\0";

enum { SHORT_MONTHS = 14, MONTHS = 26, TIME_ITEM_COUNT = 50, LONE_MONTHS = 111, LONE_SHORT_MONTHS = 135 };

static const char *time_item(int index) {
    return nth_string(time_items, fork_on_value(index, 0, TIME_ITEM_COUNT - 1));
}

static const char *item_text(int item) {
    switch (item) {
    case ITEM(CHARACTERS, 14):
        return "ANSI_X3.4-1968";
    case ITEM(NUMBERS, 0):
        return ".";
    case ITEM(NUMBERS, 1) ... ITEM(NUMBERS, 2):
    case ITEM(MONEY, 0) ... ITEM(MONEY, 6):
    case ITEM(MESSAGES, 2) ... ITEM(MESSAGES, 3):
        return "";
    case ITEM(MONEY, 7) ... ITEM(MONEY, 14):
        return "\377";
    case ITEM(MONEY, 15):
        return "-";
    case ITEM(MESSAGES, 0):
        return "^[yY]";
    case ITEM(MESSAGES, 1):
        return "^[nN]";
    case ITEM(TIME, 108):
        return "%a %b %e %H:%M:%S %Z %Y";
    }
    int index = item - ITEM(TIME, 0);
    if (IS_BETWEEN(index, 0, TIME_ITEM_COUNT - 1))
        return time_item(index);
    if (IS_BETWEEN(index, LONE_MONTHS, LONE_MONTHS + 11))
        return time_item(index - LONE_MONTHS + MONTHS);
    if (IS_BETWEEN(index, LONE_SHORT_MONTHS, LONE_SHORT_MONTHS + 11))
        return time_item(index - LONE_SHORT_MONTHS + SHORT_MONTHS);
    if ((item & 0xffff) == 0xffff)
        return "C";
    __everypath_unsupported("an item of nl_langinfo that is private to glibc");
}

const char *nl_langinfo(int item) {
    return item_text(item);
}

const char *nl_langinfo_l(int item, void *locale) {
    return item_text(item);
}

int rpmatch(const char *answer) {
    int letter = *answer | 0x20;
    return select_int(letter == 'y', 1, select_int(letter == 'n', 0, -1));
}
