/* `poll`, for the rest of the library. */
#ifndef RUNTIME_POLL_H
#define RUNTIME_POLL_H

#include "file_system.h"

struct pollfd {
    int descriptor;
    short wanted, returned;
};

int poll_entries(struct pollfd *entries, size_t count, int milliseconds) PRIVATE(poll_entries);

#endif
