/* Dates as text. */
#include "calendar.h"
#include "format.h"

static const char weekday_names[][10] = {"Sunday",   "Monday", "Tuesday",  "Wednesday",
                                         "Thursday", "Friday", "Saturday", "?"};
static const char month_names[][10] = {"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December",
                                       "?"};

/* The GNU flags and the width that may follow a `%`. */
struct style {
    /* '_', '-', '0', or 0 for the conversion's own padding. */
    int padding;
    int upper_case;
    int width;
};

static void format_date(struct sink *sink, const char *cursor, const struct date *date, int upper_case);

static const char *weekday_name(const struct date *date) {
    return weekday_names[select_int((unsigned)date->weekday < 7, date->weekday, 7)];
}

static const char *month_name(const struct date *date) {
    return month_names[select_int((unsigned)date->month < 12, date->month, 12)];
}

static void put_text(struct sink *sink, const struct style *style, const char *text, size_t limit) {
    size_t length = string_length(text, limit);
    sink_pad(sink, style->padding == '0' ? '0' : ' ', length, style->width);
    for (size_t index = 0; goes_on((index < length) & (index < limit), index); index++) {
        int byte = load_if(index < length, text + index);
        sink_put_if(sink, index < length, style->upper_case ? TO_UPPER(byte) : byte);
    }
}

static void put_number(struct sink *sink, const struct style *style, int64_t value, int digits,
                       int usual_padding) {
    int padding = style->padding ? style->padding : usual_padding;
    if (padding == '-' || digits < style->width)
        digits = style->width;
    struct directive directive = {
        .zero_padded = padding == '0', .width = digits, .precision = -1, .conversion = 'd'};
    format_integer(sink, &directive, value, 64);
}

static void put_composite(struct sink *sink, const struct style *style, const char *directives,
                          const struct date *date) {
    struct sink measured = {0};
    if (style->width)
        format_date(&measured, directives, date, 0);
    sink_pad(sink, style->padding == '0' ? '0' : ' ', measured.count, style->width);
    format_date(sink, directives, date, style->upper_case);
}

static int days_in(int64_t year) {
    return 365 + ((year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0)));
}

/* An ISO 8601 week belongs to the year that holds its Thursday. */
static int iso_week(const struct date *date, int64_t *year) {
    int thursday = date->day_of_year - (date->weekday + 6) % 7 + 3;
    *year = date->year + (int64_t)1900;
    int early = thursday < 0, late = thursday >= days_in(*year);
    thursday += early * days_in(*year - 1) - late * days_in(*year);
    *year += late - early;
    return thursday / 7 + 1;
}

static int last_two_digits(int64_t year) {
    return year - 100 * floor_divide(year, 100);
}

/* Returns 0 when `letter` is not a number's. */
static int put_numeric(struct sink *sink, const struct style *style, int letter,
                       const struct date *date) {
    int64_t value, year = 0;
    int digits = 2;
    switch (letter) {
    case 'C': value = floor_divide(date->year + (int64_t)1900, 100); digits = 1; break;
    case 'd': case 'e': value = date->day; break;
    case 'G': iso_week(date, &value); digits = 1; break;
    case 'g': iso_week(date, &year); value = last_two_digits(year); break;
    case 'H': case 'k': value = date->hour; break;
    case 'I': case 'l': value = (date->hour + 11) % 12 + 1; break;
    case 'j': value = date->day_of_year + 1; digits = 3; break;
    case 'M': value = date->minute; break;
    case 'm': value = date->month + 1; break;
    case 'S': value = date->second; break;
    case 's': value = seconds_of(date); digits = 1; break;
    case 'U': value = (date->day_of_year + 7 - date->weekday) / 7; break;
    case 'u': value = (date->weekday + 6) % 7 + 1; digits = 1; break;
    case 'V': value = iso_week(date, &year); break;
    case 'W': value = (date->day_of_year + 7 - (date->weekday + 6) % 7) / 7; break;
    case 'w': value = date->weekday; digits = 1; break;
    case 'Y': value = date->year + (int64_t)1900; digits = 1; break;
    case 'y': value = last_two_digits(date->year); break;
    default: return 0;
    }
    int spaced = letter == 'e' || letter == 'k' || letter == 'l' || letter == 's';
    put_number(sink, style, value, digits, spaced ? '_' : '0');
    return 1;
}

static void put_zone_offset(struct sink *sink, const struct style *style, const struct date *date) {
    if (date->is_summer_time < 0)
        return;
    long minutes = (long)select_size(date->zone_offset < 0, -date->zone_offset, date->zone_offset) / 60;
    sink_put_if(sink, 1, select_int(date->zone_offset < 0, '-', '+'));
    put_number(sink, style, minutes / 60 * 100 + minutes % 60, 4, '0');
}

/* Returns 0 when `letter` is not known. */
static int put_conversion(struct sink *sink, const struct style *style, int letter,
                          const struct date *date) {
    switch (letter) {
    case 'a': put_text(sink, style, weekday_name(date), 3); break;
    case 'A': put_text(sink, style, weekday_name(date), 9); break;
    case 'b': case 'h': put_text(sink, style, month_name(date), 3); break;
    case 'B': put_text(sink, style, month_name(date), 9); break;
    case 'p': put_text(sink, style, &"AMPM"[2 * (date->hour > 11)], 2); break;
    case 'P':
        put_text(sink, &(struct style){style->padding, 0, style->width}, &"ampm"[2 * (date->hour > 11)], 2);
        break;
    case 'Z': put_text(sink, style, date->zone ? date->zone : "UTC", SIZE_MAX); break;
    case 'z': put_zone_offset(sink, style, date); break;
    case 'n': put_text(sink, style, "\n", 1); break;
    case 't': put_text(sink, style, "\t", 1); break;
    case '%': put_text(sink, style, "%", 1); break;
    case 'c': put_composite(sink, style, "%a %b %e %H:%M:%S %Y", date); break;
    case 'D': case 'x': put_composite(sink, style, "%m/%d/%y", date); break;
    case 'F': put_composite(sink, style, "%Y-%m-%d", date); break;
    case 'R': put_composite(sink, style, "%H:%M", date); break;
    case 'r': put_composite(sink, style, "%I:%M:%S %p", date); break;
    case 'T': case 'X': put_composite(sink, style, "%H:%M:%S", date); break;
    default: return put_numeric(sink, style, letter, date);
    }
    return 1;
}

static void format_date(struct sink *sink, const char *cursor, const struct date *date, int upper_case) {
    while (*cursor) {
        const char *start = cursor++;
        if (*start != '%') {
            sink_put_if(sink, 1, *start);
            continue;
        }
        struct style style = {.upper_case = upper_case};
        for (; *cursor == '_' || *cursor == '-' || *cursor == '0' || *cursor == '^'; cursor++) {
            if (*cursor == '^')
                style.upper_case = 1;
            else
                style.padding = *cursor;
        }
        if (*cursor == '#')
            __everypath_unsupported("the # flag of strftime");
        for (; IS_DIGIT(*cursor); cursor++)
            style.width = (style.width * 10 + *cursor - '0') & INT_MAX;
        /* The C locale has no eras and no other digits. */
        cursor += *cursor == 'E' || *cursor == 'O';
        int letter = *cursor;
        cursor += letter != 0;
        if (!put_conversion(sink, &style, letter, date))
            put_text(sink, &style, start, cursor - start);
    }
}

size_t strftime(char *text, size_t size, const char *directives, const struct date *date) {
    struct sink sink = {.text = text, .capacity = size};
    format_date(&sink, directives, date, 0);
    store_if(sink.count < size, text + sink.count, 0);
    return select_size(sink.count < size, sink.count, 0);
}

enum { STANDARD_SIZE = 26 };

static char shared_text[128];

static char *describe(const struct date *date, char *text, size_t size) {
    if (!date) {
        errno = EINVAL;
        return NULL;
    }
    size_t length = format_to_text(text, size, "%.3s %.3s%3d %.2d:%.2d:%.2d %d\n",
                                   (unsigned)date->weekday < 7 ? weekday_name(date) : "???",
                                   (unsigned)date->month < 12 ? month_name(date) : "???", date->day,
                                   date->hour, date->minute, date->second, date->year + 1900);
    if (length < size)
        return text;
    errno = EOVERFLOW;
    return NULL;
}

char *asctime(const struct date *date) {
    return describe(date, shared_text, sizeof shared_text);
}

char *asctime_r(const struct date *date, char *text) {
    return describe(date, text, STANDARD_SIZE);
}

char *ctime(const long *seconds) {
    struct date date;
    return describe(local_date(*seconds, &date), shared_text, sizeof shared_text);
}

char *ctime_r(const long *seconds, char *text) {
    struct date date;
    return describe(local_date(*seconds, &date), text, STANDARD_SIZE);
}
