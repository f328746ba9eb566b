// Comparing strings without regard to case.
#ifndef _STRINGS_H
#define _STRINGS_H

typedef unsigned long size_t;

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
void bzero(void *, size_t);

#endif
