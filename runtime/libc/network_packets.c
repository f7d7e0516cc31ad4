/* The interface for stacks of one's own. */
#include "socket.h"
#include "threads.h"

static struct packet *received;

void take_raw_packet(struct packet *packet) {
    append_packet(&received, packet);
}

void everypath_send_packet(int to, const void *bytes, size_t size) {
    require_network();
    if ((to < EVERYPATH_NEIGHBOURS) | (to >= node_count))
        misuse("`everypath_send_packet` is given a node that does not exist");
    if (size > LARGEST_PACKET)
        __everypath_unsupported("a packet of more than 65,535 bytes");
    to = fork_on_value(to, EVERYPATH_NEIGHBOURS, node_count - 1);
    send_gathered();
    if (to != own_node)
        offer_reboot();
    struct packet *packet = make_packet((struct header){RAW, to}, size);
    if (may_hold(size != 0))
        memcpy(packet->bytes, bytes, size);
    if (to == EVERYPATH_NEIGHBOURS)
        transmit_to_neighbours(packet);
    else
        transmit(packet);
}

long everypath_receive_packet(void *bytes, size_t capacity, int *from, long milliseconds) {
    require_network();
    own_member->takes_raw_packets = 1;
    if (!received) {
        int saved_errno = errno;
        struct wait wait = {.deadline = NEVER};
        if ((uint64_t)milliseconds < INT64_MAX / MILLISECOND)
            wait.deadline = deadline_after(0, (uint64_t)milliseconds * MILLISECOND);
        while (!received && !wait.has_expired)
            wait_for_change(&wait);
        errno = saved_errno;
    }
    struct packet *packet = received;
    if (!packet)
        return -1;
    received = packet->next;
    size_t size = select_size(packet->size < capacity, packet->size, capacity);
    if (may_hold(size != 0))
        memcpy(bytes, packet->bytes, size);
    if (from)
        *from = packet->from;
    discard_packet(packet);
    return size;
}

void everypath_leave_network(void) {
    require_network();
    send_gathered();
    if (!own_member->has_left)
        everypath_event(own_node, own_node, "leaves the network");
    own_member->has_left = 1;
}

void everypath_join_network(void) {
    require_network();
    send_gathered();
    if (own_member->has_left)
        everypath_event(own_node, own_node, "joins the network");
    rejoin();
}
