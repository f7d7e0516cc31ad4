/* How everypath tells its models of the flags and the project file. It is no interface for programs. */
#ifndef EVERYPATH_WORLD_H
#define EVERYPATH_WORLD_H

#include <stdint.h>

struct __everypath_range {
    uint32_t least, most;
};

struct __everypath_world {
    /* 0 without a network. */
    int nodes;
    /* For each node, in the host's byte order. */
    const uint32_t *addresses;
    /* Node `a` reaches node `b` if links[a * nodes + b] is set. Null if all reach all. */
    const unsigned char *links;
    unsigned drops, duplicates, reorders, reboots;
    /* Packets that come from outside the network, and the most bytes in each. */
    unsigned outside_packets, outside_packet_size;
    /* No time-out later than this is waited for. */
    uint64_t horizon_milliseconds;
    /* Whether deliveries that commute are tried in each order too. */
    int tries_every_order;

    unsigned interrupts, power_losses;
    struct __everypath_range hertz, millivolts;

    /* Runs on each node at each start, before constructors. It may be null. */
    void (*describe_board)(void);
};

extern const struct __everypath_world __everypath_world;

#endif
