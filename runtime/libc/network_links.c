/* Packets on their way. Each fault is chosen as the packet is sent, so it is tried once, whatever the order of
 * the deliveries. */
#include "socket.h"

enum { SMALL_PACKET = 256, LAST_EARLY_CUT = 64 };

struct packet *make_packet(struct header header, size_t size) {
    struct packet *packet = network->spare_packets;
    if (packet)
        network->spare_packets = packet->next;
    else
        packet = __everypath_shared_allocate(sizeof *packet);
    size_t needed = is_symbolic_size(size) || size > SMALL_PACKET ? LARGEST_PACKET : SMALL_PACKET;
    if (packet->capacity < needed) {
        __everypath_shared_free(packet->bytes);
        packet->bytes = __everypath_shared_allocate(packet->capacity = needed);
    }
    *packet = (struct packet){.header = header, .size = size, .capacity = packet->capacity, .bytes = packet->bytes};
    return packet;
}

/* Packets are used again, since each shared object that there has ever been slows the switch between nodes. */
void discard_packet(struct packet *packet) {
    /* Later reads would have to look through a write of symbolic length. */
    if (is_symbolic_size(packet->size))
        packet->capacity = 0;
    packet->next = network->spare_packets;
    network->spare_packets = packet;
}

struct packet *copy_packet(const struct packet *packet) {
    struct packet *copy = make_packet(packet->header, packet->size);
    copy->from = packet->from;
    memcpy(copy->bytes, packet->bytes, packet->size);
    return copy;
}

void append_packet(struct packet **queue, struct packet *packet) {
    while (*queue)
        queue = &(*queue)->next;
    packet->next = NULL;
    *queue = packet;
}

enum telling { AS_EVENT, AS_FAULT };

static void tell(enum telling telling, int from, int to, const char *fate, const struct packet *packet) {
    static const char *const formats[] = {
        [RAW] = "%s%b",
        [DATAGRAM] = "%sUDP %b to port %u",
        [PORT_UNREACHABLE] = "%sport unreachable",
        [CONNECT] = "%sconnect to port %u",
        [ACCEPTED] = "%sconnection accepted",
        [DATA] = "%sTCP %b",
        [FINISH] = "%send of stream",
        [RESET] = "%sreset",
    };
    const char *format = formats[packet->header.kind];
    unsigned port = packet->header.destination.port;
    if (packet->header.kind == CONNECT && telling == AS_FAULT)
        everypath_fault(from, to, format, fate, port);
    else if (packet->header.kind == CONNECT)
        everypath_event(from, to, format, fate, port);
    else if (telling == AS_FAULT)
        everypath_fault(from, to, format, fate, packet->bytes, packet->size, port);
    else
        everypath_event(from, to, format, fate, packet->bytes, packet->size, port);
}

static void hand_in(struct packet *packet) {
    if (packet->header.kind == RAW)
        take_raw_packet(packet);
    else if (IS_SEGMENT(packet))
        take_segment(packet);
    else
        take_datagram(packet);
}

void arrive(struct packet *packet) {
    const char *fate = own_member->has_left ? "not received: " : packet->timing == LATE ? "late: " : "";
    tell(AS_EVENT, packet->from, own_node, fate, packet);
    if (packet->header.kind == CONNECT && may_hold(packet->size != 0))
        everypath_event(packet->from, own_node, "TCP %b", packet->bytes, packet->size);
    if (own_member->has_left)
        discard_packet(packet);
    else
        hand_in(packet);
}

static int strikes(unsigned *budget, const char *fate, const struct packet *packet) {
    if (!*budget || !everypath_choose(2))
        return 0;
    --*budget;
    tell(AS_FAULT, own_node, packet->header.to, fate, packet);
    return 1;
}

static void put_on_link(struct packet *packet) {
    append_packet(&network->members[packet->header.to].inbox, packet);
    network->has_mail |= ONLY(packet->header.to);
}

static void send_datagram(struct packet *packet) {
    if (strikes(&network->drops, "lost: ", packet)) {
        discard_packet(packet);
        return;
    }
    unsigned copies = 1, held = 0;
    while (strikes(&network->duplicates, "duplicated: ", packet))
        copies++;
    while (held < copies && strikes(&network->reorders, "delayed: ", packet))
        held++;
    while (copies--) {
        struct packet *copy = copies ? copy_packet(packet) : packet;
        copy->timing = copies < held ? HELD : ON_TIME;
        put_on_link(copy);
    }
}

/* Shortens the segment, and returns the rest. */
static struct packet *split(struct packet *packet) {
    size_t cut = 1;
    while (cut + 1 < packet->size && everypath_choose(2))
        cut = cut < LAST_EARLY_CUT ? cut + 1 : packet->size - 1;
    struct packet *rest = make_packet(packet->header, packet->size - cut);
    rest->from = own_node;
    memcpy(rest->bytes, packet->bytes + cut, rest->size);
    packet->size = cut;
    return rest;
}

static void send_segment(struct packet *packet) {
    for (struct packet *rest; packet; packet = rest) {
        int is_split = network->reorders && packet->size > 1 && strikes(&network->reorders, "split: ", packet);
        rest = is_split ? split(packet) : NULL;
        if (strikes(&network->reorders, "delayed: ", packet))
            packet->timing = HELD;
        packet->waits_for_sender = own_member->has_left;
        put_on_link(packet);
    }
}

static void send_to_other(struct packet *packet) {
    int to = packet->header.to;
    if (to != EVERYPATH_OUTSIDE && !(own_member->reaches & ONLY(to))) {
        tell(AS_EVENT, own_node, own_node, "no link for: ", packet);
        discard_packet(packet);
    } else if (own_member->has_left && (to == EVERYPATH_OUTSIDE || !IS_SEGMENT(packet))) {
        tell(AS_EVENT, own_node, own_node, "not sent: ", packet);
        discard_packet(packet);
    } else if (to == EVERYPATH_OUTSIDE) {
        tell(AS_EVENT, own_node, to, "", packet);
        discard_packet(packet);
    } else if (IS_SEGMENT(packet)) {
        send_segment(packet);
    } else if (network->members[to].has_exited && !packet->header.wants_refusal) {
        /* No fault would make a difference. */
        put_on_link(packet);
    } else {
        send_datagram(packet);
    }
}

void transmit(struct packet *packet) {
    if (network->is_quiet && packet->header.to != own_node && !own_member->has_exited)
        __everypath_unsupported("sending within a check of the quiet network");
    int was_model = __everypath_work_as_model(1);
    packet->from = own_node;
    if (packet->header.to == own_node)
        hand_in(packet);
    else
        send_to_other(packet);
    __everypath_work_as_model(was_model);
}

void transmit_to_neighbours(struct packet *packet) {
    FOR_EACH_NODE(node, own_member->reaches) {
        packet->header.to = node;
        transmit(copy_packet(packet));
    }
    packet->header.to = EVERYPATH_OUTSIDE;
    if (world.outside_packets && own_node == 0)
        transmit(packet);
    else
        discard_packet(packet);
}

void rejoin(void) {
    own_member->has_left = 0;
    FOR_EACH_NODE(node, network->has_mail)
        for (struct packet *packet = network->members[node].inbox; packet; packet = packet->next)
            if (packet->from == own_node)
                packet->waits_for_sender = 0;
}
