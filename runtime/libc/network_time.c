/* How the waits, polls and clock readings of a node spend the network's time. */
#include "socket.h"

enum { FREE_LOOKS = 64, PAUSE_GROWTH = 16 };

/* Since the node last got a packet or really waited. */
static unsigned polls, looks;
static uint64_t time_polled;

static void note_progress(void) {
    polls = looks = 0;
    time_polled = 0;
}

/* A loop that polls must let packets arrive and time pass, and must reach the end of time in few rounds. */
static uint64_t pause_of_poll(void) {
    if (!polls++)
        return 0;
    ASSUME_ONCE("when a node polls in vain again and again, each poll after the first takes "
                "1 ms at first, and up to 1 s later");
    uint64_t pause = time_polled / PAUSE_GROWTH / MILLISECOND * MILLISECOND;
    pause = pause < MILLISECOND ? MILLISECOND : pause > SECOND ? SECOND : pause;
    time_polled += pause;
    return pause;
}

static int wait_in_network(struct wait *wait, uint64_t next_timer) {
    if (wait->has_expired)
        return fail(ETIMEDOUT);
    send_gathered();
    if (!wait->has_begun) {
        wait->has_begun = 1;
        if (wait->deadline <= network->now)
            wait->deadline = network->now + pause_of_poll();
        else
            note_progress();
    }
    offer_reboot();
    int is_timer_first = next_timer < wait->deadline;
    if (!await_event(is_timer_first ? next_timer : wait->deadline, wait->is_sleep ? SLEEPING : LISTENING)) {
        note_progress();
        return 0;
    }
    wait->has_expired = !is_timer_first;
    if (!polls)
        everypath_event(own_node, own_node, "%s at %u ms", wait->is_sleep ? "wakes" : "times out",
                        network->now / MILLISECOND);
    return 0;
}

/* Whether the node has looked at the clock or at ready sockets so often that it seems to spin. */
static int is_spinning(void) {
    if (network->is_quiet || ++looks <= FREE_LOOKS)
        return 0;
    ASSUME_ONCE("after 64 calls without a wait, reading the clock or using a socket takes 1 ms");
    return 1;
}

int linger(void) {
    int has_arrived = 0;
    if (is_spinning())
        has_arrived = !await_event(network->now + MILLISECOND, LISTENING);
    else if (!network->is_quiet)
        has_arrived = !await_event(network->now, LINGERING);
    for (struct socket *socket = own_member->sockets; socket; socket = socket->next)
        socket->awaited_kinds = 0;
    if (has_arrived)
        note_progress();
    return has_arrived;
}

static void spend_reading(void) {
    if (!is_spinning())
        return;
    send_gathered();
    for (uint64_t end = network->now + MILLISECOND; !await_event(end, SLEEPING);)
        continue;
}

void use_virtual_time(void) {
    static const struct network_waits waits = {wait_in_network, linger};
    network_waits = &waits;
    before_shared_reading = spend_reading;
    schedule_sleeps();
}
