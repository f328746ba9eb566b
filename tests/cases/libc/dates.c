#include <stdio.h>
#include <time.h>

int main(void) {
    time_t moments[] = {0, -1, 951782400, 951868799, 1709251199, 4107542400, -2203891201, 1735689599};
    for (int i = 0; i < 8; i++) {
        struct tm *date = gmtime(&moments[i]);
        char text[200];
        size_t size = strftime(text, sizeof text, "%A %B %d %Y|%j %U %W %u %w|%r|%F %T|%D %C %%", date);
        printf("%zu %s|%s", size, text, asctime(date));
    }
    struct tm date = {.tm_year = 123, .tm_mon = 13, .tm_mday = 31, .tm_hour = 12};
    mktime(&date);
    printf("%d-%d-%d %d %d\n", date.tm_year, date.tm_mon, date.tm_mday, date.tm_wday, date.tm_yday);
    char small[4];
    printf("%zu %d %g\n", strftime(small, sizeof small, "%Y", &date), clock() >= 0, difftime(5, 2));
}
