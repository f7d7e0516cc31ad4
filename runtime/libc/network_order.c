/* Which event comes next.
 *
 * Events at different nodes commute, and none takes another node's event away. So it is enough to pick one node,
 * and to try each event that can be its next. That is one of those it has now, or one that others have yet to
 * cause. For the second case its events are postponed until something else has happened to it, and a path on
 * which nothing does is a repetition. */
#include "socket.h"

enum { MOST_CHOICES = 256, MOST_CLOSE_CALLS = 4 };

_Noreturn void klee_silent_exit(int status);

/* The events that can happen to one node now. */
struct prospect {
    /* Those that are not postponed. The time-out counts first. */
    unsigned offered;
    int offers_time_out;
    /* Postponed or not: whether time cannot pass before one of them, and whether one is a late packet. */
    int is_urgent, has_late;
    /* The nodes whose next packet would be one more. */
    node_set open_links;
};

unsigned choose_among(unsigned count) {
    unsigned skipped = 0;
    for (; count > MOST_CHOICES; count -= MOST_CHOICES, skipped += MOST_CHOICES)
        if (!everypath_choose(2))
            return skipped + everypath_choose(MOST_CHOICES);
    return count > 1 ? skipped + everypath_choose(count) : skipped;
}

/* TCP sends a segment again until it gets through, and keeps the order of a connection. */
static int is_stalled(const struct member *member, const struct packet *packet) {
    if (packet->waits_for_sender || member->has_left)
        return 1;
    for (const struct packet *earlier = member->inbox; earlier != packet; earlier = earlier->next)
        if (earlier->header.connection == packet->header.connection)
            return 1;
    return 0;
}

static int leads_to_awaited(const struct member *member, const struct packet *first) {
    for (const struct packet *packet = first; packet; packet = first->timing == LATE ? NULL : packet->next) {
        struct socket *socket = packet->from == first->from ? socket_for(member, &packet->header) : NULL;
        if (socket && socket->awaited_kinds >> packet->header.kind & 1)
            return 1;
    }
    return 0;
}

/* Nodes that beat in step would otherwise double the paths with each beat. */
static int is_time_out_first(const struct member *member) {
    if (member->manner != LISTENING || member->close_calls < MOST_CLOSE_CALLS)
        return member->manner == SLEEPING;
    ASSUME_ONCE("once a node has met a time-out or polled at the instant of a packet 4 times, "
                "its time-outs and polls come before such packets");
    return 1;
}

static struct prospect survey(int node) {
    struct member *member = network->members + node;
    struct prospect prospect = {.open_links = member->reached_by};
    if (network->is_due & ONLY(node)) {
        prospect.is_urgent = 1;
        prospect.offered = prospect.offers_time_out = !member->is_time_out_postponed;
        if (is_time_out_first(member)) {
            prospect.open_links = 0;
            return prospect;
        }
    }
    node_set busy_links = 0;
    for (struct packet *packet = member->inbox; packet; packet = packet->next) {
        node_set link = packet->timing == ON_TIME ? ONLY(packet->from) : 0;
        packet->is_offered = 0;
        if (packet->timing == HELD || busy_links & link || (IS_SEGMENT(packet) && is_stalled(member, packet)))
            continue;
        busy_links |= link;
        if (member->manner == LINGERING && !leads_to_awaited(member, packet))
            continue;
        prospect.open_links &= ~link;
        prospect.is_urgent |= link != 0;
        prospect.has_late |= link == 0;
        prospect.offered += packet->is_offered = !packet->is_postponed;
    }
    return prospect;
}

static struct event happen(int node, struct packet *packet) {
    struct member *member = network->members + node;
    if (packet)
        network->got_packet |= ONLY(node);
    else if (member->manner == LISTENING)
        network->timed_out |= ONLY(node);
    member->is_time_out_postponed = 0;
    int is_overtaken = packet != NULL;
    for (struct packet **place = &member->inbox; *place;) {
        struct packet *other = *place;
        if (other == packet) {
            *place = other->next;
            is_overtaken = 0;
            continue;
        }
        if (other->timing == HELD && is_overtaken && other->from == packet->from)
            other->timing = LATE;
        other->is_postponed = 0;
        place = &other->next;
    }
    if (!member->inbox)
        network->has_mail &= ~ONLY(node);
    return (struct event){node, packet};
}

static struct event take_offer(int node, const struct prospect *prospect, unsigned index) {
    if (prospect->offers_time_out && index-- == 0)
        return happen(node, NULL);
    struct packet *packet = network->members[node].inbox;
    while (!packet->is_offered || index--)
        packet = packet->next;
    return happen(node, packet);
}

static void postpone(int node, const struct prospect *prospect) {
    network->members[node].is_time_out_postponed |= prospect->offers_time_out;
    for (struct packet *packet = network->members[node].inbox; packet; packet = packet->next)
        packet->is_postponed |= packet->is_offered;
}

/* Whether the events of the `active` nodes can lead to a packet on one of the node's open links. */
static int may_get_more(int node, const struct prospect *prospect, node_set active) {
    node_set seen = active | ONLY(node);
    for (node_set waiting = active & ~ONLY(node); waiting && prospect->open_links;) {
        int sender = LOWEST(waiting);
        const struct member *member = network->members + sender;
        waiting &= waiting - 1;
        /* A node that has exited only answers the sender. */
        if (member->has_exited && !member->inbox)
            continue;
        if (prospect->open_links & ONLY(sender))
            return 1;
        waiting |= member->reaches & ~seen;
        seen |= member->reaches;
    }
    return 0;
}

static uint64_t next_deadline(void) {
    uint64_t next = NEVER;
    for (const struct member *member = network->members; member < network->members + node_count; member++)
        if (member->deadline < next)
            next = member->deadline;
    return next;
}

static int is_within_horizon(uint64_t time) {
    uint64_t horizon = world.horizon_milliseconds;
    return horizon < NEVER / MILLISECOND ? time <= horizon * MILLISECOND : time != NEVER;
}

static int may_go_on_later(void) {
    return is_within_horizon(next_deadline()) || (world.outside_packets && !network->outside.has_stopped);
}

/* These two give no node when all that is left may wait. */
static struct event pick_from_all(const struct prospect *prospects, node_set active) {
    unsigned count = 0;
    int is_urgent = 0;
    FOR_EACH_NODE(node, active)
        count += prospects[node].offered, is_urgent |= prospects[node].is_urgent;
    unsigned index = choose_among(count + (!is_urgent && may_go_on_later()));
    FOR_EACH_NODE(node, active) {
        if (index < prospects[node].offered)
            return take_offer(node, prospects + node, index);
        index -= prospects[node].offered;
    }
    return (struct event){-1};
}

static int may_postpone(int node, const struct prospect *prospect, node_set active) {
    if (!prospect->is_urgent && (active != ONLY(node) || may_go_on_later()))
        return 1;
    return may_get_more(node, prospect, active);
}

static struct event pick_from_one(struct prospect *prospects, node_set active, node_set postponed) {
    for (;;) {
        FOR_EACH_NODE(node, postponed)
            if (prospects[node].is_urgent && !may_get_more(node, prospects + node, active))
                klee_silent_exit(0);
        if (!active)
            return (struct event){-1};
        FOR_EACH_NODE(node, active) {
            const struct prospect *prospect = prospects + node;
            /* Its answers are the same in any order. */
            if (network->members[node].has_exited && !prospect->has_late)
                return take_offer(node, prospect, 0);
            if (!may_postpone(node, prospect, active))
                return take_offer(node, prospect, choose_among(prospect->offered));
        }
        int node = LOWEST(active);
        unsigned index = choose_among(prospects[node].offered + 1);
        if (index < prospects[node].offered)
            return take_offer(node, prospects + node, index);
        postpone(node, prospects + node);
        active &= ~ONLY(node), postponed |= ONLY(node);
    }
}

static struct event pick_at_this_instant(void) {
    struct prospect prospects[node_count];
    node_set active = 0, postponed = 0;
    FOR_EACH_NODE(node, network->has_mail | network->is_due) {
        prospects[node] = survey(node);
        *(prospects[node].offered ? &active : &postponed) |= ONLY(node);
    }
    return world.tries_every_order ? pick_from_all(prospects, active) : pick_from_one(prospects, active, postponed);
}

static void move_time_to(uint64_t time) {
    network->now = time;
    FOR_EACH_NODE(node, network->timed_out & network->got_packet)
        network->members[node].close_calls++;
    network->timed_out = network->got_packet = 0;
    for (int node = 0; node < node_count; node++)
        if (network->members[node].deadline <= time)
            network->is_due |= ONLY(node);
    FOR_EACH_NODE(node, network->has_mail) {
        for (struct packet *packet = network->members[node].inbox; packet; packet = packet->next) {
            packet->is_postponed = 0;
            if (packet->timing == HELD)
                packet->timing = LATE;
        }
    }
}

static void note_end_of_time(void) {
    char text[200];
    format_to_text(text, sizeof text,
                   "time ends after %llu ms (--max-virtual-time): no later time-out comes, and the network "
                   "counts as quiet",
                   (unsigned long long)world.horizon_milliseconds);
    everypath_assumes(text);
    everypath_event(EVERYPATH_OUTSIDE, EVERYPATH_OUTSIDE, "time ends at %u ms", world.horizon_milliseconds);
}

struct event next_event(void) {
    uint64_t deadline;
    for (;; move_time_to(deadline)) {
        struct event event = pick_at_this_instant();
        if (event.node >= 0)
            return event;
        deadline = next_deadline();
        int can_time_pass = is_within_horizon(deadline);
        struct packet *packet = world.outside_packets ? packet_from_outside(can_time_pass) : NULL;
        if (packet)
            return happen(0, packet);
        if (!can_time_pass)
            break;
    }
    /* A packet that is delayed for ever would be a loss. */
    FOR_EACH_NODE(node, network->has_mail)
        for (struct packet *packet = network->members[node].inbox; packet; packet = packet->next)
            if (packet->timing != ON_TIME)
                klee_silent_exit(0);
    if (deadline != NEVER)
        note_end_of_time();
    return (struct event){-1};
}
