/* <strings.h> for targets that have no C library of their own. */
#ifndef EVERYPATH_BARE_METAL_STRINGS_H
#define EVERYPATH_BARE_METAL_STRINGS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
void bzero(void *, size_t);
int ffs(int);

#ifdef __cplusplus
}
#endif

#endif
