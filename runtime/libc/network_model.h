/* The network. Each node is a process, which runs until it waits. Then one event happens: a packet arrives, or
 * a time-out ends a wait. Time passes only when no packet is due. */
#ifndef RUNTIME_NETWORK_MODEL_H
#define RUNTIME_NETWORK_MODEL_H

#include "scheduler.h"
#include "world.h"

enum { MILLISECOND = 1000000, LARGEST_PACKET = 65535 };

typedef uint64_t node_set;
#define ONLY(node) ((node_set)1 << (node))
#define LOWEST(nodes) __builtin_ctzll(nodes)
#define FOR_EACH_NODE(node, nodes) \
    for (node_set rest = (nodes), node; rest && (node = LOWEST(rest), 1); rest &= rest - 1)

/* For limits that a path may meet thousands of times. */
#define ASSUME_ONCE(limit)            \
    do {                              \
        static int is_listed;         \
        if (!is_listed)               \
            everypath_assumes(limit); \
        is_listed = 1;                \
    } while (0)

/* In the host's byte order. */
struct endpoint {
    uint32_t address;
    uint16_t port;
};

/* From CONNECT on, they are segments of TCP. */
enum packet_kind { RAW, DATAGRAM, PORT_UNREACHABLE, CONNECT, ACCEPTED, DATA, FINISH, RESET };
#define IS_SEGMENT(packet) ((packet)->header.kind >= CONNECT)

struct header {
    enum packet_kind kind;
    int to;
    struct endpoint source, destination;
    /* The receiver's end of a connection. The sender's differs in the lowest bit. */
    unsigned connection;
    int is_broadcast, wants_refusal;
};

struct packet {
    struct packet *next;
    struct header header;
    int from;
    /* A held packet becomes late when another overtakes it or time passes. Only then can it arrive, and it need not. */
    enum { ON_TIME, HELD, LATE } timing;
    int is_offered, is_postponed, waits_for_sender;
    /* The first two may be symbolic. */
    size_t size, taken, capacity;
    unsigned char *bytes;
};

enum manner {
    /* Packets that are due may come before the time-out. */
    LISTENING,
    SLEEPING,
    /* The node could go on, but would see more if certain packets came first. */
    LINGERING,
};

/* What other nodes must know of a node. */
struct member {
    int process;
    node_set reaches, reached_by;
    int has_left, has_exited, has_checks, takes_raw_packets, status;
    /* On their way here, in the order in which they were sent. */
    struct packet *inbox;
    struct socket *sockets;
    unsigned ports_taken;

    uint64_t deadline;
    enum manner manner;
    int is_time_out_postponed;
    /* The instants at which it both met a time-out and got a packet. */
    unsigned close_calls;
};

struct network {
    uint64_t now;
    unsigned drops, duplicates, reorders, reboots, connections;
    int started, is_quiet;
    node_set has_mail, is_due;
    /* At this instant. */
    node_set timed_out, got_packet;
    struct packet *spare_packets;
    struct {
        unsigned sent;
        int has_paused, has_stopped;
    } outside;
    struct member members[];
};

/* Both are in shared memory, and null without a network. */
extern struct network *network PRIVATE(network);
extern struct member *own_member PRIVATE(own_member);

/* network.c */
void require_network(void) PRIVATE(require_network);
void offer_reboot(void) PRIVATE(offer_reboot);
/* Lets one event happen at this node, and says whether it was the time-out. */
int await_event(uint64_t deadline, enum manner manner) PRIVATE(await_event);
uint32_t address_of_node(int node) PRIVATE(address_of_node);

/* network_time.c */
void use_virtual_time(void) PRIVATE(use_virtual_time);
/* Lets a packet arrive that a socket is marked as awaiting, or not, and says which. It clears the marks. */
int linger(void) PRIVATE(linger);

/* network_order.c */
struct event {
    /* Negative when nothing more can happen. */
    int node;
    /* Null for a time-out. */
    struct packet *packet;
};
struct event next_event(void) PRIVATE(next_event);
/* As `everypath_choose`, for any count. */
unsigned choose_among(unsigned count) PRIVATE(choose_among);

/* network_links.c */
struct packet *make_packet(struct header header, size_t size) PRIVATE(make_packet);
struct packet *copy_packet(const struct packet *packet) PRIVATE(copy_packet);
void discard_packet(struct packet *packet) PRIVATE(discard_packet);
void append_packet(struct packet **queue, struct packet *packet) PRIVATE(append_packet);
/* These take the packet over. One to the node itself arrives at once. */
void transmit(struct packet *packet) PRIVATE(transmit);
void transmit_to_neighbours(struct packet *packet) PRIVATE(transmit_to_neighbours);
void arrive(struct packet *packet) PRIVATE(arrive);
void rejoin(void) PRIVATE(rejoin);

/* network_packets.c */
void take_raw_packet(struct packet *packet) PRIVATE(take_raw_packet);

/* network_outside.c. Null if none comes now. */
struct packet *packet_from_outside(int can_time_pass) PRIVATE(packet_from_outside);

#endif
