/* Symbolic packets from outside the network. They come to node 0 when nothing else is due. */
#include "socket.h"
#include "stream.h"

enum { STRANGER_ADDRESS = (int)0xc0000201, STRANGER_PORT = 50000 };

/* The ways in which the outside can act are counted, and the one with the wanted number is kept. */
struct ways {
    unsigned count, wanted;
    struct header header;
};

static void add_way(struct ways *ways, struct header header) {
    if (ways->count++ == ways->wanted)
        ways->header = header;
}

static void add_ways_to(const struct socket *socket, int has_packets_left, struct ways *ways) {
    struct header header = {.source = socket->peer, .destination = socket->local, .connection = socket->connection};
    if (!header.destination.address)
        header.destination.address = address_of_node(0);
    if (socket->type == SOCK_DGRAM && socket->local.port && has_packets_left) {
        if (socket->state == CONNECTED && socket->peer_node != EVERYPATH_OUTSIDE)
            return;
        if (socket->state != CONNECTED)
            header.source = socket->last_stranger.port ? socket->last_stranger
                                                       : (struct endpoint){STRANGER_ADDRESS, STRANGER_PORT};
        header.kind = DATAGRAM;
        add_way(ways, header);
    } else if (socket->state == ACCEPTING && has_packets_left) {
        header.kind = CONNECT;
        header.source = (struct endpoint){STRANGER_ADDRESS, STRANGER_PORT + network->outside.sent};
        add_way(ways, header);
    } else if (socket->type == SOCK_STREAM && socket->state == CONNECTED && !socket->has_peer_finished &&
               socket->peer_node == EVERYPATH_OUTSIDE) {
        header.kind = DATA;
        if (has_packets_left)
            add_way(ways, header);
        header.kind = FINISH;
        add_way(ways, header);
    }
}

static struct ways list_ways(unsigned wanted) {
    struct ways ways = {.wanted = wanted};
    int has_packets_left = network->outside.sent < world.outside_packets;
    if (network->members->takes_raw_packets && has_packets_left)
        add_way(&ways, (struct header){RAW});
    for (const struct socket *socket = network->members->sockets; socket; socket = socket->next)
        if (!socket->is_closed)
            add_ways_to(socket, has_packets_left, &ways);
    return ways;
}

static struct packet *make_symbolic_packet(struct header header) {
    unsigned most = world.outside_packet_size, number = ++network->outside.sent;
    if (most > LARGEST_PACKET)
        __everypath_unsupported("a packet of more than 65,535 bytes");
    struct packet *packet = make_packet(header, most);
    if (!most)
        return packet;
    char name[32];
    unsigned char bytes[most];
    format_to_text(name, sizeof name, "packet%u", number);
    klee_make_symbolic(bytes, most, name);
    memcpy(packet->bytes, bytes, most);
    format_to_text(name, sizeof name, "packet%u_size", number);
    packet->size = (unsigned)klee_range(header.kind == DATA, most + 1, name);
    return packet;
}

static void state_limits(void) {
    char text[300];
    format_to_text(text, sizeof text,
                   "at most %u packets of up to %u bytes come from one host outside, each while node 0 waits, with "
                   "at most one time-out before it; that host resets no connection",
                   world.outside_packets, world.outside_packet_size);
    everypath_assumes(text);
}

struct packet *packet_from_outside(int can_time_pass) {
    if (network->outside.has_stopped || network->members->has_exited || network->members->has_left)
        return NULL;
    unsigned count = list_ways(-1).count;
    if (!count)
        return NULL;
    if (!network->outside.sent)
        state_limits();
    unsigned choice = choose_among(count + 1 + (can_time_pass && !network->outside.has_paused));
    network->outside.has_stopped = choice == count;
    network->outside.has_paused = choice > count;
    if (choice >= count)
        return NULL;
    struct header header = list_ways(choice).header;
    if (header.kind == CONNECT)
        header.connection = new_connection();
    struct packet *packet = header.kind == FINISH ? make_packet(header, 0) : make_symbolic_packet(header);
    packet->from = EVERYPATH_OUTSIDE;
    return packet;
}
