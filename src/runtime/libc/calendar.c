// Dates, and their text. The virtual CPU's local time is UTC.
//
// Days are counted in years that start in March, so that a leap day is a year's last.
#include "libc.h"

enum { DAY = 24 * 60 * 60, DAYS_TO_1970 = 719468, DAYS_IN_400_YEARS = 146097 };

static const char weekday_names[7][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                          "Thursday", "Friday", "Saturday"};
static const char month_names[12][10] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};

static long floor_divide(long dividend, long divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

// From 1970 to the first of a month. January is month 0, and months may lie outside their year.
static long days_until(long year, long month) {
    year += floor_divide(month - 2, 12);
    long from_march = month - 2 - floor_divide(month - 2, 12) * 12;
    long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return year * 365 + leap_days + (153 * from_march + 2) / 5 - DAYS_TO_1970;
}

static struct tm *split_time(time_t moment, struct tm *date) {
    long days = floor_divide(moment, DAY), seconds = moment - days * DAY;
    long year = 1971 + floor_divide(days * 400, DAYS_IN_400_YEARS);
    while (days_until(year, 0) > days)
        year--;
    int month = 11;
    while (days_until(year, month) > days)
        month--;
    *date = (struct tm){
        .tm_sec = seconds % 60,
        .tm_min = seconds / 60 % 60,
        .tm_hour = seconds / 3600,
        .tm_mday = days - days_until(year, month) + 1,
        .tm_mon = month,
        .tm_year = year - 1900,
        .tm_wday = days + 4 - floor_divide(days + 4, 7) * 7,
        .tm_yday = days - days_until(year, 0),
        .tm_zone = "UTC",
    };
    return date;
}

struct tm *gmtime(const time_t *moment) {
    static struct tm date;
    return split_time(*moment, &date);
}

struct tm *localtime(const time_t *moment) {
    return gmtime(moment);
}

time_t mktime(struct tm *date) {
    long days = days_until(date->tm_year + 1900L, date->tm_mon) + date->tm_mday - 1;
    time_t moment = days * DAY + date->tm_hour * 3600L + date->tm_min * 60L + date->tm_sec;
    split_time(moment, date);
    return moment;
}

// The letters that stand for several others.
static const char *date_abbreviation(int letter) {
    switch (letter) {
    case 'c': return "%a %b %e %T %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T':
    case 'X': return "%H:%M:%S";
    case 'n': return "\n";
    case 't': return "\t";
    case 'z': return "+0000";
    case 'Z': return "UTC";
    }
    return NULL;
}

static int print_date_field(char *text, int letter, const struct tm *date) {
    const char *weekday = weekday_names[(unsigned)date->tm_wday % 7];
    const char *month = month_names[(unsigned)date->tm_mon % 12];
    int days_since_monday = (date->tm_wday + 6) % 7;
    switch (letter) {
    case 'a': return sprintf(text, "%.3s", weekday);
    case 'A': return sprintf(text, "%s", weekday);
    case 'b':
    case 'h': return sprintf(text, "%.3s", month);
    case 'B': return sprintf(text, "%s", month);
    case 'C': return sprintf(text, "%02d", date->tm_year / 100 + 19);
    case 'd': return sprintf(text, "%02d", date->tm_mday);
    case 'e': return sprintf(text, "%2d", date->tm_mday);
    case 'H': return sprintf(text, "%02d", date->tm_hour);
    case 'I': return sprintf(text, "%02d", (date->tm_hour + 11) % 12 + 1);
    case 'j': return sprintf(text, "%03d", date->tm_yday + 1);
    case 'm': return sprintf(text, "%02d", date->tm_mon + 1);
    case 'M': return sprintf(text, "%02d", date->tm_min);
    case 'p': return sprintf(text, date->tm_hour < 12 ? "AM" : "PM");
    case 'S': return sprintf(text, "%02d", date->tm_sec);
    case 'u': return sprintf(text, "%d", days_since_monday + 1);
    case 'U': return sprintf(text, "%02d", (date->tm_yday + 7 - date->tm_wday) / 7);
    case 'w': return sprintf(text, "%d", date->tm_wday);
    case 'W': return sprintf(text, "%02d", (date->tm_yday + 7 - days_since_monday) / 7);
    case 'y': return sprintf(text, "%02d", (date->tm_year + 1900) % 100);
    case 'Y': return sprintf(text, "%d", date->tm_year + 1900);
    case '%': return sprintf(text, "%%");
    }
    const char *format = date_abbreviation(letter);
    return format ? (int)strftime(text, 100, format, date) : sprintf(text, "%%%c", letter);
}

size_t strftime(char *text, size_t capacity, const char *format, const struct tm *date) {
    size_t size = 0;
    for (; *format; format++) {
        char field[100];
        field[0] = *format;
        int field_size = *format == '%' && format[1] ? print_date_field(field, *++format, date) : 1;
        if (size + field_size >= capacity)
            return 0;
        memcpy(text + size, field, field_size);
        size += field_size;
    }
    if (capacity > 0)
        text[size] = 0;
    return size;
}

char *asctime(const struct tm *date) {
    static char text[100];
    strftime(text, sizeof text, "%c\n", date);
    return text;
}

char *ctime(const time_t *moment) {
    return asctime(localtime(moment));
}
