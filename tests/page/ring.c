/* A token goes round many nodes, and is damaged once on the way. */
#include <assert.h>
#include <everypath/model.h>

#ifndef NODES
#define NODES 20
#endif

int main(void) {
    for (int hop = 0; hop < 3000; hop++) {
        if (hop == 1500)
            everypath_fault(hop % NODES, hop % NODES, "a bit flips");
        everypath_event(hop % NODES, (hop + 1) % NODES, "hop %d", hop);
    }
    assert(!"the token is whole");
}
