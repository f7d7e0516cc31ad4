/* The first build of the input makes it symbolic, and later ones copy it. */
static __SIZE_TYPE__ everypath_tape_read, everypath_tape_end;
static char everypath_tape[1 << 22];

#define EVERYPATH_BYTES(address, size, name)                                                          \
    do {                                                                                              \
        __SIZE_TYPE__ everypath_bytes = (size);                                                       \
        if (everypath_bytes > sizeof everypath_tape - everypath_tape_read)                            \
            __everypath_unsupported("a comparison with over 4 MiB of input");                         \
        if (everypath_tape_read < everypath_tape_end) {                                               \
            __builtin_memcpy((void *)(address), everypath_tape + everypath_tape_read, everypath_bytes); \
        } else {                                                                                      \
            klee_make_symbolic((void *)(address), everypath_bytes, name);                             \
            __builtin_memcpy(everypath_tape + everypath_tape_end, (void *)(address), everypath_bytes); \
            everypath_tape_end += everypath_bytes;                                                    \
        }                                                                                             \
        everypath_tape_read += everypath_bytes;                                                       \
    } while (0)
#include <everypath/inputs.h>
