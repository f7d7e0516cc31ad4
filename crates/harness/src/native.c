/* The engine's calls that a generated harness makes, for a native build. */
#include <stdio.h>
#include <stdlib.h>

/* These bytes are for the engine's report. */
void __everypath_write(int descriptor, const void *bytes, size_t count) {}

/* Only the engine asks. */
_Bool __everypath_is_on_heap(const void *pointer) {
    return 1;
}

void __everypath_unsupported(const char *what) {
    fprintf(stderr, "the harness cannot go on: %s\n", what);
    abort();
}
