/* Node 0 sends two messages to node 1. The first path that fails loses both, though one loss is enough. */
#include <assert.h>
#include <everypath/model.h>

int main(void) {
    int lost = 0;
    everypath_event(EVERYPATH_OUTSIDE, 0, "%s", "<img src=x> \"go\" \033[2J");
    for (int message = 1; message <= 2; message++) {
        if (everypath_choose(2) == 0) {
            everypath_fault(0, 1, "message %d is lost", message);
            lost++;
        } else {
            everypath_event(0, 1, "message %d", message);
            everypath_event(1, 0, "answer %d", message);
        }
    }
    everypath_event(1, 1, "time-out");
    assert(lost == 0);
    return 0;
}
