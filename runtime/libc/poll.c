/* Waiting for several descriptors at once. */
#include "poll.h"

#include "scheduler.h"

enum { POLLRDNORM = 0x40, POLLWRNORM = 0x100, WORD_BITS = 8 * sizeof(long) };
enum { READABLE, WRITABLE, EXCEPTIONAL, SET_COUNT };

static int events_of(int descriptor) {
    int saved_errno = errno, events = POLLIN | POLLOUT;
    struct open_file *file = usable_file(descriptor, -1);
    errno = saved_errno;
    if (!file)
        return POLLNVAL;
    if (file->channel)
        events = POLLOUT;
    else if (file->node && file->node->operations->events)
        events = file->node->operations->events(file);
    return events | (events & POLLIN ? POLLRDNORM : 0) | (events & POLLOUT ? POLLWRNORM : 0);
}

static int count_ready(struct pollfd *entries, size_t count) {
    int ready = 0;
    for (struct pollfd *entry = entries; entry < entries + count; entry++) {
        int events = entry->descriptor < 0 ? 0 : events_of(entry->descriptor);
        entry->returned = events & (entry->wanted | POLLERR | POLLHUP | POLLNVAL);
        ready += entry->returned != 0;
    }
    return ready;
}

/* Several sockets may become ready before the node gets to look. */
static int gets_one_more_packet(struct pollfd *entries, size_t count) {
    int is_any_awaited = 0;
    for (struct pollfd *entry = entries; entry < entries + count; entry++) {
        if (entry->descriptor < 0 || entry->returned & (POLLNVAL | POLLHUP) || !(entry->wanted & ~entry->returned))
            continue;
        struct open_file *file = descriptor_file(entry->descriptor);
        if (file->node && file->node->operations->await) {
            file->node->operations->await(file);
            is_any_awaited = 1;
        }
    }
    return is_any_awaited && network_waits->linger();
}

/* Returns how many have events, 0 at the deadline, or fails. */
static int wait_for_events(struct pollfd *entries, size_t count, uint64_t deadline) {
    int saved_errno = errno;
    struct wait wait = {.deadline = deadline};
    if (!network_waits && deadline == sleeping_nanoseconds)
        take_turns();
    do {
        int ready = count_ready(entries, count);
        while (ready && network_waits && gets_one_more_packet(entries, count))
            ready = count_ready(entries, count);
        if (ready)
            return ready;
    } while (wait_for_change(&wait) == 0);
    if (errno == EINTR)
        return -1;
    errno = saved_errno;
    return 0;
}

int poll_entries(struct pollfd *entries, size_t count, int milliseconds) {
    if (count > DESCRIPTOR_LIMIT)
        return fail(EINVAL);
    return wait_for_events(entries, count,
                           milliseconds < 0 ? NEVER : deadline_after(0, (uint64_t)milliseconds * 1000000));
}

int poll(struct pollfd *entries, size_t count, int milliseconds) {
    return poll_entries(entries, count, milliseconds);
}

int __poll_chk(struct pollfd *entries, size_t count, int milliseconds, size_t room) {
    require_room(count, room / sizeof *entries);
    return poll_entries(entries, count, milliseconds);
}

static int is_in(const unsigned long *set, int descriptor) {
    return set && set[descriptor / WORD_BITS] >> descriptor % WORD_BITS & 1;
}

int select(int end, unsigned long *readable, unsigned long *writable, unsigned long *exceptional,
           struct timeval *limit) {
    static const short counted[SET_COUNT] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, 0};
    unsigned long *sets[SET_COUNT] = {readable, writable, exceptional};
    if (end < 0 || (limit && ((limit->seconds < 0) | (limit->microseconds < 0))))
        return fail(EINVAL);
    end = each_value_up_to(end, DESCRIPTOR_LIMIT);
    struct pollfd entries[end + 1];
    for (int descriptor = 0; descriptor < end; descriptor++) {
        int wanted = (is_in(readable, descriptor) ? POLLIN : 0) | (is_in(writable, descriptor) ? POLLOUT : 0);
        if ((wanted || is_in(exceptional, descriptor)) && !descriptor_file(descriptor))
            return -1;
        entries[descriptor] = (struct pollfd){wanted ? descriptor : -1, wanted};
    }
    uint64_t deadline = limit ? deadline_after(limit->seconds, (uint64_t)limit->microseconds * 1000) : NEVER;
    int result = wait_for_events(entries, end, deadline), ready = 0;
    if (limit) {
        uint64_t left = deadline > sleeping_nanoseconds ? deadline - sleeping_nanoseconds : 0;
        *limit = (struct timeval){left / SECOND, left % SECOND / 1000};
    }
    if (result < 0)
        return -1;
    for (int set = 0; set < SET_COUNT; set++) {
        for (int descriptor = 0; descriptor < end; descriptor++) {
            if (is_in(sets[set], descriptor) && !(entries[descriptor].returned & counted[set]))
                sets[set][descriptor / WORD_BITS] ^= 1ul << descriptor % WORD_BITS;
            ready += is_in(sets[set], descriptor);
        }
    }
    return ready;
}

long __fdelt_chk(long descriptor) {
    require_room((unsigned long)descriptor, DESCRIPTOR_LIMIT - 1);
    return descriptor / WORD_BITS;
}
