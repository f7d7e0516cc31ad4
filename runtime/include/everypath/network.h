/* The model of a network. Ordinary UDP and TCP sockets need none of these calls. */
#ifndef EVERYPATH_NETWORK_H
#define EVERYPATH_NETWORK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Nodes count from 0. A program that runs alone is node 0 of 1. */
int everypath_node_id(void);
int everypath_node_count(void);

/* Packets for a stack of one's own. `to` is a node, or EVERYPATH_NEIGHBOURS for each that has a link to this one. */
void everypath_send_packet(int to, const void *bytes, size_t size);
enum { EVERYPATH_NEIGHBOURS = -2 };

/* Gives the size of the next packet, cut to `capacity`, or -1 once that many milliseconds have passed without
 * one. A negative time never passes. `from` may be null. */
long everypath_receive_packet(void *bytes, size_t capacity, int *from, long milliseconds);

/* Takes this node off the network, or puts it back. Packets from and to a node that has left are lost. */
void everypath_leave_network(void);
void everypath_join_network(void);

/* Runs `check` on this node, even if it has exited, when nothing more can happen in the network. */
void everypath_when_quiet(void (*check)(void));

/* Within such a check: copies what the node has in the global variable at `address`. */
void everypath_peek(int node, const void *address, size_t size, void *copy);

#ifdef __cplusplus
}
#endif

#endif
