#include <everypath.h>

int starts;

void start_once(void) {
    int *all_starts = everypath_shared("starts", sizeof *all_starts);
    ++*all_starts;
    starts++;
}
