/* The clock and the supply of a microcontroller, and deadlines. */
#include "world.h"

int atexit(void (*function)(void));

enum { MOST_DEADLINES = 16, MOST_NAME_BYTES = 60, MICROSECONDS = 1000000 };

/* One that is not set is all zeros, so that a loop which meets its deadlines can come back to the same state. */
static struct deadline {
    char name[MOST_NAME_BYTES + 1];
    int is_set;
    uint32_t microseconds;
    uint64_t start;
} deadlines[MOST_DEADLINES];

static uint32_t input_within(struct __everypath_range range, const char *name) {
    if (range.least == range.most)
        return range.least;
    int was_model = __everypath_work_as_model(1);
    struct {
        int is_drawn;
        uint32_t value;
    } *input = kept_by_node(name, sizeof *input);
    if (!input->is_drawn) {
        uint32_t value;
        klee_make_symbolic(&value, sizeof value, name + 1);
        klee_assume(value >= range.least);
        klee_assume(value <= range.most);
        input->is_drawn = 1;
        input->value = value;
    }
    __everypath_work_as_model(was_model);
    return input->value;
}

uint32_t everypath_clock_hertz(void) {
    return input_within(world.hertz, "\1clock_hertz");
}

uint32_t everypath_supply_millivolts(void) {
    return input_within(world.millivolts, "\1supply_millivolts");
}

/* Handlers take time, so it matters whether they come before a reading. */
static uint64_t read_cycles(int is_seen_by_the_program) {
    if (offer_interrupts)
        offer_interrupts();
    __everypath_assumes("each instruction takes one cycle, and a loop that changes nothing is run once");
    return __everypath_cycles(is_seen_by_the_program);
}

uint64_t everypath_cycles(void) {
    return read_cycles(1);
}

void everypath_spend_cycles(uint32_t cycles) {
    __everypath_spend_cycles(cycles);
}

static struct deadline *find_deadline(const char *name) {
    for (struct deadline *deadline = deadlines; deadline < deadlines + MOST_DEADLINES; deadline++)
        if (deadline->is_set && !string_compare(deadline->name, name, MOST_NAME_BYTES))
            return deadline;
    return NULL;
}

static void check(const struct deadline *deadline, uint64_t now) {
    uint64_t cycles = now - deadline->start, hertz = everypath_clock_hertz();
    __everypath_check_deadline(cycles * MICROSECONDS > deadline->microseconds * hertz,
                               "`%s` is due in %u microseconds, and takes %u cycles at %u Hz", deadline->name,
                               deadline->microseconds, cycles, hertz);
}

static void check_at_exit(void) {
    int was_model = __everypath_work_as_model(1);
    uint64_t now = read_cycles(0);
    for (struct deadline *deadline = deadlines; deadline < deadlines + MOST_DEADLINES; deadline++)
        if (deadline->is_set)
            check(deadline, now);
    __everypath_work_as_model(was_model);
}

static void miss_all(void) {
    for (struct deadline *deadline = deadlines; deadline < deadlines + MOST_DEADLINES; deadline++)
        __everypath_check_deadline(deadline->is_set, "`%s` is due in %u microseconds, and this may wait for ever",
                                   deadline->name, deadline->microseconds);
}

/* One that is set already stays as it is. */
void everypath_set_deadline(const char *name, uint32_t microseconds) {
    int was_model = __everypath_work_as_model(1);
    if (!miss_deadlines)
        atexit(check_at_exit);
    miss_deadlines = miss_all;
    uint64_t now = read_cycles(0);
    if (!find_deadline(name)) {
        struct deadline *deadline = deadlines;
        while (deadline->is_set)
            if (++deadline == deadlines + MOST_DEADLINES)
                __everypath_unsupported("more than 16 deadlines at once");
        *deadline = (struct deadline){.is_set = 1, .microseconds = microseconds, .start = now};
        memcpy(deadline->name, name, string_length(name, MOST_NAME_BYTES));
    }
    __everypath_work_as_model(was_model);
}

void everypath_meet_deadline(const char *name) {
    int was_model = __everypath_work_as_model(1);
    uint64_t now = read_cycles(0);
    struct deadline *deadline = find_deadline(name);
    if (deadline) {
        check(deadline, now);
        memset(deadline, 0, sizeof *deadline);
    }
    __everypath_work_as_model(was_model);
}
