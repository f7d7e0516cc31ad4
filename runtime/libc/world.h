/* What the models of networks and firmware share. */
#ifndef RUNTIME_WORLD_H
#define RUNTIME_WORLD_H

#include "libc.h"

#include <everypath/firmware.h>
#include <everypath/model.h>
#include <everypath/network.h>
#include <everypath/world.h>

#define world __everypath_world

/* Builtins. While a model is at work, no access is watched and no cycle is counted. The first call says
 * whether one was. */
int __everypath_work_as_model(int is_model);
uint64_t __everypath_cycles(void);

/* Returns once in a process for each node. Only a program that is given nodes calls it, through the
 * function `__everypath_start_nodes` that everypath writes for it. */
void __everypath_start_network(void);

/* Set by that call, and otherwise null. */
struct node_calls {
    /* Just before a write to persistent storage. It may reboot the node. */
    void (*may_reboot)(void);
    /* The node's process is about to be replaced by a fresh one. */
    void (*before_restart)(void);
    /* The node does nothing more. It does not return. */
    void (*halt)(void);
};
extern const struct node_calls *node_calls PRIVATE(node_calls);

/* What `everypath_node_id` and `everypath_node_count` give. */
extern int own_node PRIVATE(own_node), node_count PRIVATE(node_count);

/* As `everypath_shared`, for the runtime's own names, which are apart from the program's. */
void *shared_by_name(const char *name, size_t size) PRIVATE(shared_by_name);

/* Set once there is a handler: each unmasked one may run now. */
extern void (*offer_interrupts)(void) PRIVATE(offer_interrupts);

#endif
