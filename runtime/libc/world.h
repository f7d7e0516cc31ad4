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

/* The process's cycles. Once the program has seen them, no later state is the same as an earlier one. */
uint64_t __everypath_cycles(int is_seen_by_the_program);
void __everypath_spend_cycles(uint64_t cycles);

/* The engine calls `on_trap` in the place of an instruction, as a model, and that ends by resuming. */
enum trap { TRAP_ACCESS, TRAP_REPEAT, TRAP_IDLE, TRAP_COPY, TRAP_MOVE, TRAP_FILL };
void __everypath_begin_models(void (*on_trap)(enum trap, char *to, char *from, size_t size));
_Noreturn void __everypath_resume(void *result);

typedef void hook(const struct everypath_access *access);

/* With this among the accesses, the hook sees a copy word by word. */
enum { BY_WORDS = 4 };
void __everypath_watch(const volatile void *start, size_t size, int accesses, hook *, void *context);

/* The hook is the first for any access that is watched, or that conflicts with code which starts from
 * the shared functions and pointers. */
void __everypath_watch_sharing(hook *);
void __everypath_share(const void *root);

/* Null after the last. The trapped access is then performed, unless it has been. */
hook *__everypath_next_hook(struct everypath_access *access);
void __everypath_perform(void);

unsigned __everypath_choose(unsigned count);

#define IN_USE ((void *)-1)
void *__everypath_map(uint64_t start, uint64_t size, unsigned fill);

/* Whether they surely are. It neither forks nor minds unset bits. */
int __everypath_is_same_byte(const void *left, const void *right);

/* The format is that of an event. */
void __everypath_check_deadline(int is_late, const char *format, ...);

void on_trap(enum trap trap, char *to, char *from, size_t size) PRIVATE(on_trap);

/* As `everypath_shared`, with a block for each node. */
void *kept_by_node(const char *name, size_t size) PRIVATE(kept_by_node);

/* Set by the first persistent storage, and by the first deadline. */
extern void (*save_persistent)(void) PRIVATE(save_persistent);
extern void (*miss_deadlines)(void) PRIVATE(miss_deadlines);

/* Adds a sentence to the summary's assumptions, with the number in the place of its `#`. A `$` is the s of a plural. */
void assume_budget(const char *sentence, unsigned budget) PRIVATE(assume_budget);

/* Returns once in a process for each node. Only a program that is given nodes calls it, through the
 * function `__everypath_start_nodes` that everypath writes for it. */
void __everypath_start_network(void);

/* Set by that call, and otherwise null. */
struct node_calls {
    /* Just before a write to persistent storage. It may reboot the node. */
    void (*may_reboot)(void);
    /* The node's process is about to be replaced by a fresh one. */
    void (*before_restart)(void);
    /* In the fresh process, and in the first. */
    void (*after_start)(void);
    /* The node does nothing more. It does not return. */
    void (*halt)(void);
};
extern const struct node_calls *node_calls PRIVATE(node_calls);

/* What `everypath_node_id` and `everypath_node_count` give. */
extern int own_node PRIVATE(own_node), node_count PRIVATE(node_count);

/* As `everypath_shared`, for the runtime's own names, which are apart from the program's. */
void *shared_by_name(const char *name, size_t size) PRIVATE(shared_by_name);

/* Set once there is a handler: each unmasked one may run now. It says whether one did. */
extern int (*offer_interrupts)(void) PRIVATE(offer_interrupts);

#endif
