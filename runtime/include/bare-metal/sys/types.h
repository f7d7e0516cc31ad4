/* <sys/types.h> for targets that have no C library of their own. */
#ifndef EVERYPATH_BARE_METAL_SYS_TYPES_H
#define EVERYPATH_BARE_METAL_SYS_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;

#endif
