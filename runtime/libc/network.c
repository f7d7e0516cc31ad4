/* The life of a node: its start, its turns, its reboots and its end. */
#include "socket.h"
#include "stream.h"
#include "threads.h"

enum { MOST_CHECKS = 64, FIRST_ADDRESS = 0x7f000101 };

struct network *network;
struct member *own_member;

/* What the process that gets the turn is to do. */
static struct order {
    enum task { GO_ON, RUN_CHECKS, COPY_OUT } task;
    int sender, receiver;
    struct packet *packet;
    const void *address;
    void *copy;
    size_t size;
} *order;

static void (*checks[MOST_CHECKS])(void);
static unsigned check_count;

static void carry_out(enum task task) {
    sleeping_nanoseconds = network->now;
    if (task == COPY_OUT) {
        memcpy(order->copy, order->address, order->size);
        return;
    }
    __everypath_work_as_model(0);
    for (unsigned index = 0; index < check_count; index++)
        checks[index]();
    __everypath_work_as_model(1);
    flush_standard_output();
}

/* Returns when this node is told to go on. Until then it serves the others. */
static void hand_over(int node, enum task task) {
    if (node == own_node) {
        if (task != GO_ON)
            carry_out(task);
        return;
    }
    flush_standard_output();
    own_member->process = __everypath_process_number();
    for (;; task = GO_ON) {
        order->task = task, order->sender = own_node, order->receiver = node;
        __everypath_switch(network->members[node].process);
        if (order->task == GO_ON)
            return;
        node = order->sender;
        carry_out(order->task);
    }
}

static _Noreturn void end_path(void) {
    int status = 0;
    for (int node = node_count; node--;)
        status = select_int(network->members[node].status != 0, network->members[node].status, status);
    flush_standard_output();
    __everypath_exit_at_once(status);
}

static _Noreturn void become_quiet(void) {
    network->is_quiet = 1;
    for (int node = 0; node < node_count; node++)
        if (network->members[node].has_checks)
            hand_over(node, RUN_CHECKS);
    end_path();
}

int await_event(uint64_t deadline, enum manner manner) {
    if (network->is_quiet)
        __everypath_unsupported("waiting within a check of the quiet network");
    int was_model = __everypath_work_as_model(1);
    own_member->deadline = deadline;
    own_member->manner = manner;
    if (deadline <= network->now)
        network->is_due |= ONLY(own_node);
    struct event event = network->started < node_count ? (struct event){network->started++} : next_event();
    if (event.node < 0)
        become_quiet();
    order->packet = event.packet;
    hand_over(event.node, GO_ON);
    network->is_due &= ~ONLY(own_node);
    sleeping_nanoseconds = network->now;
    struct packet *packet = order->packet;
    if (packet)
        arrive(packet);
    __everypath_work_as_model(was_model);
    return !packet;
}

void offer_reboot(void) {
    if (!network->reboots || network->is_quiet || own_member->has_exited || !everypath_choose(2))
        return;
    network->reboots--;
    everypath_fault(own_node, own_node, "reboots");
    everypath_restart();
}

static void before_restart(void) {
    if (network->is_quiet)
        __everypath_unsupported("a restart within a check of the quiet network");
    send_gathered();
    flush_standard_output();
    own_member->sockets = NULL;
    own_member->has_checks = own_member->takes_raw_packets = 0;
    rejoin();
}

static void after_start(void) {
    sleeping_nanoseconds = network->now;
}

/* The process stays, to refuse what still comes, and for the checks. */
static _Noreturn void retire(void) {
    if (network->is_quiet)
        end_path();
    for (;;)
        await_event(NEVER, LISTENING);
}

static void send_and_offer_reboot(void) {
    send_gathered();
    offer_reboot();
}

static void halt(void) {
    send_and_offer_reboot();
    own_member->has_exited = own_member->has_left = 1;
    retire();
}

static void exit_node(int wait_status, enum ending ending) {
    send_and_offer_reboot();
    if (ending == IN_ORDER)
        __everypath_check_leaks();
    int signal = wait_status & 0x7f;
    own_member->status = select_int(signal != 0, 128 + signal, wait_status >> 8);
    for (struct socket *socket = own_member->sockets; socket; socket = socket->next)
        linger_before_closing(socket);
    own_member->has_exited = 1;
    everypath_event(own_node, own_node, "exits with %d", own_member->status);
    for (struct socket *socket = own_member->sockets; socket; socket = socket->next)
        close_socket(socket);
    retire();
}

static void state_limits(void) {
    char text[200];
    format_to_text(text, sizeof text,
                   "the network's faults are at most: --drop %u, --duplicate %u, --reorder %u, --reboot %u",
                   world.drops, world.duplicates, world.reorders, world.reboots);
    everypath_assumes(text);
    everypath_assumes("nodes start together and compute in no time; without a fault, a packet arrives before "
                      "time passes, and in order on its link");
    if (world.reboots)
        everypath_assumes("a node reboots just before it sends, waits, exits or writes to persistent storage, "
                          "and is up again at once");
}

static void lay_links(void) {
    node_set all = ~(node_set)0 >> (64 - node_count);
    for (int from = 0; from < node_count; from++) {
        struct member *member = network->members + from;
        if (!world.links)
            member->reaches = member->reached_by = all & ~ONLY(from);
        for (int to = 0; world.links && to < node_count; to++) {
            if (to != from && world.links[from * node_count + to]) {
                member->reaches |= ONLY(to);
                network->members[to].reached_by |= ONLY(from);
            }
        }
    }
}

void __everypath_start_network(void) {
    static const struct node_calls calls = {.may_reboot = send_and_offer_reboot,
                                            .before_restart = before_restart,
                                            .after_start = after_start,
                                            .halt = halt};
    int was_model = __everypath_work_as_model(1);
    node_count = world.nodes;
    node_calls = &calls;
    leave_other_processes = exit_node;
    use_virtual_time();
    order = __everypath_shared_allocate(sizeof *order);
    network = __everypath_shared_allocate(sizeof *network + node_count * sizeof *network->members);
    network->drops = world.drops, network->duplicates = world.duplicates;
    network->reorders = world.reorders, network->reboots = world.reboots;
    network->started = 1;
    lay_links();
    state_limits();
    for (int node = 1; node < node_count; node++) {
        int process = __everypath_fork();
        if (!process)
            break;
        network->members[node].process = process;
    }
    own_node = order->receiver;
    own_member = network->members + own_node;
    __everypath_work_as_model(was_model);
}

uint32_t address_of_node(int node) {
    return world.addresses ? world.addresses[node] : FIRST_ADDRESS + node;
}

void require_network(void) {
    if (!network)
        __everypath_unsupported("using the network without --nodes or --sym-packets");
}

void everypath_when_quiet(void (*check)(void)) {
    require_network();
    if (check_count == MOST_CHECKS)
        __everypath_unsupported("more than 64 checks of the quiet network on one node");
    checks[check_count++] = check;
    own_member->has_checks = 1;
}

void everypath_peek(int node, const void *address, size_t size, void *copy) {
    require_network();
    if (!network->is_quiet)
        misuse("`everypath_peek` is called outside a check that was given to `everypath_when_quiet`");
    if ((unsigned)node >= (unsigned)node_count)
        misuse("`everypath_peek` is given a node that does not exist");
    int was_model = __everypath_work_as_model(1);
    void *between = __everypath_shared_allocate(size);
    order->address = address, order->size = size, order->copy = between;
    hand_over(fork_on_value(node, 0, node_count - 1), COPY_OUT);
    memcpy(copy, between, size);
    __everypath_shared_free(between);
    __everypath_work_as_model(was_model);
}
